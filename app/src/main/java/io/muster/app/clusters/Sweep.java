package io.muster.app.clusters;

import io.muster.cloud.CloudException;
import io.muster.core.cloud.Answer;
import io.muster.core.cloud.Failure;
import io.muster.core.cloud.Instance;
import io.muster.core.cloud.Provider;
import io.muster.core.cloud.Venue;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;

/** Ends every machine that a cluster's controller has launched, by its tags, with no help from that controller. */
record Sweep(Ledger ledger, Outside outside) {
    private static final Duration PATIENCE = Duration.ofMinutes(15);

    /** Azure deletes a resource group with all its machines. */
    private static final String PLACE_HAS_GONE = "ResourceGroupNotFound";

    /** A head takes a while to go, which covers the rest of a listing's lag. */
    private static final Duration LONGEST_LAG = Duration.ofSeconds(20);

    /** {@code abrupt} if the controller may have been cut off in a launch, which the listing may not show yet. */
    void run(boolean abrupt) throws InterruptedException {
        for (Venue venue : ledger.cluster().venues()) {
            try (Provider provider = outside.nodes(venue, ledger.owner(), ledger.folder())) {
                run(provider, abrupt ? Collections.min(List.of(provider.lag(), LONGEST_LAG)) : Duration.ZERO);
            } catch (CloudException | ClusterException e) {
                if (venue.provider().equals(ledger.cluster().provider())) {
                    throw e;
                }
                // Perhaps only the head could reach it, and what costs money in the head's cloud must still go.
                String doubt = "Any machines that are left on %s. %s".formatted(venue.provider(), e.getMessage());
                ledger.say("Not ended: " + doubt);
                ledger.kept(doubt);
            }
        }
    }

    private void run(Provider provider, Duration lag) throws InterruptedException {
        Instant begun = Instant.now();
        var told = new HashSet<String>();
        String trouble = "";
        while (Instant.now().isBefore(begun.plus(PATIENCE))) {
            Optional<Failure> failure;
            switch (provider.list()) {
                case Answer.Failed<List<Instance>>(var why) -> {
                    if (why.code().equals(PLACE_HAS_GONE)) {
                        return;
                    }
                    failure = Optional.of(why);
                }
                case Answer.Given<List<Instance>>(var all) -> {
                    List<String> left = ids(all, Instance.State.GONE);
                    if (left.isEmpty() && !Instant.now().isBefore(begun.plus(lag))) {
                        return;
                    }
                    trouble = "These have not ended: " + String.join(", ", left);
                    left.stream().filter(told::add).forEach(id -> ledger.say("Ending " + id));
                    List<String> live = ids(all, Instance.State.GONE, Instance.State.ENDING);
                    failure = live.isEmpty() ? Optional.empty() : provider.terminate(live);
                }
            }
            if (failure.isPresent()) {
                if (failure.get().kind() != Failure.Kind.TRANSIENT) {
                    throw new CloudException(failure.get());
                }
                trouble = failure.get().words();
            }
            Thread.sleep(provider.listEvery());
        }
        throw ClusterException.failed("Machines may still be running and billed. " + trouble);
    }

    private static List<String> ids(List<Instance> instances, Instance.State... except) {
        return instances.stream()
                .filter(instance -> !List.of(except).contains(instance.state()))
                .map(Instance::id)
                .toList();
    }
}
