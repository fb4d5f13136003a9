package io.muster.cloud.ec2;

import io.muster.cloud.aws.AwsErrors;
import io.muster.cloud.aws.AwsSession;
import io.muster.core.cloud.Answer;
import io.muster.core.cloud.Ec2Venue;
import io.muster.core.cloud.Failure;
import io.muster.core.cloud.Group;
import io.muster.core.cloud.Instance;
import io.muster.core.cloud.LaunchOrder;
import io.muster.core.cloud.Launched;
import io.muster.core.cloud.MachineType;
import io.muster.core.cloud.Owner;
import io.muster.core.cloud.Provider;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.ec2.Ec2Client;

/** One cluster's instances in one region. */
public final class Ec2Provider implements Provider {
    /** A just-made instance profile is unknown to EC2 for a few seconds, and so is repeated this often. */
    private static final int MOST_TRIES_WITH_NEW_PROFILE = 4;

    private final Owner owner;
    private final AwsSession session;
    private final PacedEc2 ec2;
    private final Ec2Prices prices;
    private final StatusWatch statuses;
    private final Map<String, Blueprint> blueprints = new ConcurrentHashMap<>();
    private final Map<String, Integer> triesWithUnknownProfile = new ConcurrentHashMap<>();

    public Ec2Provider(Ec2Venue venue, Owner owner, InstantSource clock) {
        this.owner = owner;
        session = new AwsSession(venue.access());
        ec2 = new PacedEc2(session.client(Ec2Client.builder()));
        prices = new Ec2Prices(ec2, session, venue.access(), clock);
        statuses = new StatusWatch(ec2, clock);
    }

    @Override
    public Answer<List<MachineType>> describe(Group group) {
        return answer(() -> prices.typesOf(fetch(group)));
    }

    @Override
    public Launched launch(LaunchOrder order) {
        Group group = order.group();
        Answer<List<Instance>> answer = answer(() -> {
            Blueprint known = blueprints.get(group.name());
            Blueprint blueprint = known != null && known.group().equals(group) ? known : fetch(group);
            return ec2.run(RunRequest.of(order, blueprint)).instances().stream()
                    .map(given -> Listing.read(given).withToken(order.launch().token()))
                    .toList();
        });
        return switch (answer) {
            case Answer.Given<List<Instance>>(var instances) -> {
                triesWithUnknownProfile.remove(group.name());
                yield Launched.of(instances);
            }
            case Answer.Failed<List<Instance>>(var failure) -> refused(order, failure);
        };
    }

    @Override
    public Answer<List<Instance>> list() {
        return answer(() -> statuses.annotate(Listing.of(ec2, owner)));
    }

    /** One unknown id fails a whole call, so after a refusal those that are still listed are tried alone. */
    @Override
    public Optional<Failure> terminate(List<String> instances) {
        return terminateEach(instances).flatMap(failure -> {
            if (failure.kind() == Failure.Kind.TRANSIENT) {
                return Optional.of(failure);
            }
            return switch (answer(() -> stillThere(instances))) {
                case Answer.Given<List<String>>(var left) -> terminateAround(left);
                case Answer.Failed<List<String>>(var unlisted) -> Optional.of(unlisted);
            };
        });
    }

    @Override
    public String console(String instance) {
        return ec2.console(instance);
    }

    /** AWS advises waiting up to five minutes for a new instance to show. */
    @Override
    public Duration lag() {
        return Duration.ofMinutes(5);
    }

    @Override
    public Duration listEvery() {
        return Duration.ofSeconds(2);
    }

    @Override
    public void close() {
        ec2.close();
        session.close();
    }

    private Blueprint fetch(Group group) {
        Blueprint blueprint = Blueprint.fetch(ec2, group);
        blueprints.put(group.name(), blueprint);
        return blueprint;
    }

    private Launched refused(LaunchOrder order, Failure failure) {
        if (failure.code().equals("IdempotentParameterMismatch")) {
            return launchedBefore(order.launch().token(), failure);
        }
        boolean early = failure.message().contains("Invalid IAM Instance Profile")
                && triesWithUnknownProfile.merge(order.group().name(), 1, Integer::sum) < MOST_TRIES_WITH_NEW_PROFILE;
        return Launched.failed(early ? forNow(failure) : failure);
    }

    /** The token's first call worked, and the newest image or the group's settings have changed since. */
    private Launched launchedBefore(String token, Failure mismatch) {
        if (answer(() -> Listing.of(ec2, owner)) instanceof Answer.Given<List<Instance>>(var all)) {
            List<Instance> own =
                    all.stream().filter(each -> each.token().equals(token)).toList();
            if (!own.isEmpty()) {
                return Launched.of(own);
            }
        }
        return Launched.failed(forNow(mismatch));
    }

    private List<String> stillThere(List<String> ids) {
        Set<String> there = Listing.of(ec2, owner).stream()
                .filter(each -> each.state() != Instance.State.ENDING && each.state() != Instance.State.GONE)
                .map(Instance::id)
                .collect(Collectors.toSet());
        return ids.stream().filter(there::contains).toList();
    }

    /** An instance that someone has protected fails its whole call too, and must not keep the others on the bill. */
    private Optional<Failure> terminateAround(List<String> ids) {
        Optional<Failure> failure = terminateEach(ids);
        if (ids.size() < 2
                || failure.filter(it -> it.code().equals("OperationNotPermitted"))
                        .isEmpty()) {
            return failure;
        }
        Optional<Failure> first = terminateAround(ids.subList(0, ids.size() / 2));
        return terminateAround(ids.subList(ids.size() / 2, ids.size())).or(() -> first);
    }

    private Optional<Failure> terminateEach(List<String> ids) {
        try {
            PacedEc2.batches(ids, PacedEc2.MOST_INSTANCES).forEach(ec2::terminate);
            return Optional.empty();
        } catch (SdkException e) {
            return Optional.of(AwsErrors.failureOf(e));
        }
    }

    private static Failure forNow(Failure failure) {
        return new Failure(Failure.Kind.TRANSIENT, failure.code(), failure.message());
    }

    static <T> Answer<T> answer(Supplier<T> calls) {
        try {
            return new Answer.Given<>(calls.get());
        } catch (SdkException e) {
            return new Answer.Failed<>(AwsErrors.failureOf(e));
        } catch (Unfit e) {
            return new Answer.Failed<>(e.failure());
        }
    }
}
