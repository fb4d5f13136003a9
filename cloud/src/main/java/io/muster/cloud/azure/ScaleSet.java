package io.muster.cloud.azure;

import com.azure.core.http.HttpMethod;
import io.muster.cloud.CloudException;
import io.muster.core.cloud.Failure;
import io.muster.core.cloud.Instance;
import io.muster.core.cloud.Launch;
import io.muster.core.cloud.LaunchOrder;
import io.muster.core.cloud.Launched;
import io.muster.core.cloud.Owner;
import io.muster.core.value.IndexSet;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * The uniform scale set of one InfiniBand group. All its launches share it, since the fabric joins only the VMs of one
 * set. Its capacity is only ever raised: lowering it would let Azure choose which VMs go.
 *
 * <p>Its VMs have no tags of their own. So the call that raises the capacity also tags the set with the launch's token
 * and with the VMs that were there before, and the others are that launch's, whatever becomes of the reply.
 */
final class ScaleSet {
    private static final String CHOICE_TAG = "muster-choice";
    private static final String EARLIER_TAG = "muster-earlier-";
    private static final int LONGEST_TAG = 256;

    private final Arm arm;
    private final String name;
    private final InstantSource clock;
    private final Throttle updates;
    private @Nullable Operation growth;

    ScaleSet(Arm arm, String name, InstantSource clock) {
        this.arm = arm;
        this.name = name;
        this.clock = clock;
        updates = new Throttle("changes to scale set " + name, 12, 4, clock);
    }

    static String nameFor(Owner owner, String group) {
        String plain = group.replaceAll("[^a-z0-9]", "");
        boolean changed = !plain.equals(group) || plain.length() > 30;
        return "muster-%s-%s".formatted(owner.id(), changed ? "%.30s-%x".formatted(plain, group.hashCode()) : plain);
    }

    /** Azure names a set's VMs {@code SET_N}; no other name of Muster's has that sign. */
    static Optional<String> holding(String instance) {
        return instance.contains("_") ? Optional.of(instance.substring(0, instance.indexOf('_'))) : Optional.empty();
    }

    static String pathOf(String member) {
        return "virtualMachineScaleSets/" + member.replace("_", "/virtualMachines/");
    }

    synchronized Launched launch(LaunchOrder order, Blueprint blueprint, Quota quota) {
        Launch launch = order.launch();
        Optional<Resource> found = find();
        if (found.filter(set -> set.tag(Owner.TOKEN_TAG).equals(launch.token())).isEmpty()) {
            grow(found, blueprint, quota.allow(launch, 0));
        }
        // Read before its VMs, so that a set which is at rest has them all.
        Resource set = find().orElseThrow(this::busy);
        List<Resource> members = members();
        List<Instance> own = instances(set, members).stream()
                .filter(instance -> instance.token().equals(launch.token()))
                .toList();
        boolean allNamed = !set.is("Failed") && members.size() >= capacity(set);
        if (own.size() >= (allNamed ? launch.least() : launch.count())) {
            return quota.explain(launch, Launched.of(own));
        }
        if (!set.is("Succeeded|Failed") || (growth != null && growth.running())) {
            return new Launched(List.of(), busy().failure());
        }
        return fellShort(order, own, members);
    }

    /** A set that is at rest with no VM is removed, so a cluster at zero nodes leaves nothing behind. */
    List<Instance> list(Resource listed) {
        List<Resource> members = members();
        if (members.isEmpty()) {
            var _ = CloudException.attempt(this::removeIfEmpty);
            return List.of();
        }
        // Read after its VMs, so that none is newer than the tags.
        return instances(find().orElse(listed), members);
    }

    /** Azure refuses the whole call if it names one VM that has gone. */
    synchronized void delete(List<String> instances) {
        ObjectNode body = JsonNodeFactory.instance.objectNode();
        members().stream()
                .filter(member -> instances.contains(member.name()) && !member.is("Deleting"))
                .forEach(member -> body.withArray("/instanceIds").add(String.valueOf(number(member))));
        if (!body.isEmpty()) {
            var _ = arm.call(HttpMethod.POST, url("/delete?forceDeletion=true"), body, updates)
                    .accepted();
        }
    }

    /** Capacity is an absolute number and user data is the whole set's, so no other change may be under way. */
    private void grow(Optional<Resource> found, Blueprint blueprint, int count) {
        List<Resource> members = found.isEmpty() ? List.of() : members();
        String choice = blueprint.choice().words();
        if (found.filter(set -> !set.is("Succeeded|Failed")).isPresent()
                || members.stream().anyMatch(member -> member.is("Creating|Deleting"))) {
            throw busy();
        }
        if (found.filter(set -> !set.tag(CHOICE_TAG).equals(choice)).isPresent()) {
            if (members.isEmpty()) {
                remove();
                throw busy();
            }
            throw new CloudException(
                    Failure.Kind.CAPACITY,
                    "",
                    "Scale set %s is for %s, and can change to %s once its last VM has gone."
                            .formatted(name, found.get().tag(CHOICE_TAG), choice));
        }
        var tags = new TreeMap<>(Map.of(CHOICE_TAG, choice));
        String earlier =
                IndexSet.of(members.stream().mapToInt(ScaleSet::number)).ranges();
        for (int at = 0; at < earlier.length(); at += LONGEST_TAG) {
            tags.put(
                    EARLIER_TAG + at / LONGEST_TAG,
                    earlier.substring(at, Math.min(earlier.length(), at + LONGEST_TAG)));
        }
        int capacity = Math.max(members.size(), found.map(ScaleSet::capacity).orElse(0)) + count;
        growth = null;
        growth = new Operation(
                arm.call(HttpMethod.PUT, url(""), blueprint.scaleSet(capacity, tags), updates)
                        .accepted(),
                arm,
                clock);
    }

    /** Azure has finished, and has made fewer VMs than were asked for. */
    private Launched fellShort(LaunchOrder order, List<Instance> own, List<Resource> members) {
        Launch launch = order.launch();
        Failure failure = Optional.ofNullable(growth)
                .flatMap(Operation::failure)
                .or(() -> arm.find(url("/instanceView")).flatMap(Errors::inView))
                .filter(cause -> cause.kind() != Failure.Kind.TRANSIENT)
                .orElse(new Failure(
                        Failure.Kind.CAPACITY,
                        "",
                        "Scale set %s got %d of %d VMs.".formatted(name, own.size(), launch.count())));
        if (own.size() >= launch.least() || (order.begun() && !own.isEmpty())) {
            return new Launched(own, failure);
        }
        var _ = CloudException.attempt(
                members.isEmpty()
                        ? this::remove
                        : () -> delete(own.stream().map(Instance::id).toList()));
        return Launched.failed(failure);
    }

    private synchronized void removeIfEmpty() {
        if (find().filter(set -> set.is("Succeeded") && capacity(set) == 0).isPresent()) {
            remove();
        }
    }

    private void remove() {
        var _ = arm.call(HttpMethod.DELETE, url(""), null, updates).accepted();
    }

    /** Those of earlier launches are in the ledger already, and need no token. */
    private static List<Instance> instances(Resource set, List<Resource> members) {
        String ranges = IntStream.iterate(0, part -> part + 1)
                .mapToObj(part -> set.tag(EARLIER_TAG + part))
                .takeWhile(part -> !part.isEmpty())
                .collect(Collectors.joining());
        IndexSet earlier = ranges.isEmpty() ? IndexSet.EMPTY : IndexSet.parse(ranges);
        return members.stream()
                .map(member -> member.instance(
                        earlier.contains(number(member)) ? "" : set.tag(Owner.TOKEN_TAG), member.view()))
                .toList();
    }

    private Optional<Resource> find() {
        return arm.find(url("")).map(Resource::new);
    }

    private List<Resource> members() {
        return arm.list(url("/virtualMachines?$expand=instanceView")).stream()
                .map(Resource::new)
                .toList();
    }

    private CloudException busy() {
        return new CloudException(
                Failure.Kind.TRANSIENT, "", "Azure has yet to finish a change to scale set %s.".formatted(name));
    }

    private String url(String rest) {
        return arm.inGroup("virtualMachineScaleSets/" + name + rest);
    }

    private static int capacity(Resource set) {
        return set.json().at("/sku/capacity").asInt(0);
    }

    private static int number(Resource member) {
        return member.json().path("instanceId").asInt();
    }
}
