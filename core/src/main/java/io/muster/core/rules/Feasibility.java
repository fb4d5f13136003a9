package io.muster.core.rules;

import static java.util.Objects.requireNonNull;

import io.muster.core.api.Refusal;
import io.muster.core.job.JobSpec;
import io.muster.core.node.NodeSpec;
import io.muster.core.node.Partition;
import io.muster.core.resource.MemoryRequest;
import io.muster.core.resource.ResourceRequest;
import io.muster.core.resource.Totals;
import io.muster.core.schedule.Demand;
import io.muster.core.schedule.Placer;
import io.muster.core.state.ClusterState;
import io.muster.core.user.Caller;
import io.muster.core.user.Identity;
import io.muster.core.value.MemorySize;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Whether a job could ever run, judged against empty nodes, at submission and after every update. */
sealed interface Feasibility {
    record Never(Refusal refusal) implements Feasibility {}

    /** The spec has its defaults filled in, and names only the partitions that could run it. */
    record Possible(JobSpec spec, Totals requested, List<String> warnings) implements Feasibility {}

    static Feasibility of(ClusterState state, Caller caller, Identity owner, JobSpec spec, Instant now) {
        List<String> names = spec.partitions().isEmpty()
                ? state.partitions().stream()
                        .filter(Partition::byDefault)
                        .map(Partition::name)
                        .toList()
                : spec.partitions().stream().distinct().toList();
        Optional<Refusal> malformed = SpecChecks.ofNames(state, spec, names)
                .or(() -> SpecChecks.ofTexts(spec))
                .or(() -> SpecChecks.ofSpec(spec, now));
        if (malformed.isPresent()) {
            return new Never(malformed.get());
        }
        List<Partition> partitions = names.stream()
                .map(name -> requireNonNull(state.partitionsByName().get(name)))
                .toList();
        ResourceRequest given = spec.resources();
        ResourceRequest request = given.with()
                .memory(given.memory() == null ? defaultMemory(state, partitions) : given.memory())
                .exclusive(given.exclusive() || partitions.stream().anyMatch(Partition::exclusive))
                .requiredNodes(given.requiredNodes().stream().distinct().toList())
                .excludedNodes(given.excludedNodes().stream().distinct().toList())
                .reservations(given.reservations().stream().distinct().toList())
                .switches(
                        given.switches() == null
                                ? null
                                : given.switches()
                                        .waitingAtMost(
                                                state.site().layout().switches().longestWait()))
                .build();
        JobSpec filled = Entitlement.withDefaults(state.accounts(), owner.name(), spec.withResources(request), names);
        var usable = new ArrayList<Partition>();
        var refusals = new ArrayList<Refusal>();
        for (Partition unlifted : partitions) {
            Partition partition = state.partitionFor(filled, unlifted);
            Entitlement.ofPartition(state, owner.name(), filled, partition)
                    .or(() -> Entitlement.ofReservation(state.accounts(), filled))
                    .or(() -> SpecChecks.ofPartition(state, caller, filled, partition))
                    .or(() -> ClaimChecks.of(state, caller, owner, filled))
                    .or(() -> UnsizedGroups.misfit(state, request, partition))
                    .or(() -> ClaimChecks.ofReservedNodes(state, request, partition))
                    .ifPresentOrElse(refusals::add, () -> usable.add(partition));
        }
        if (usable.isEmpty()) {
            return new Never(refusals.getFirst());
        }
        return new Possible(
                Entitlement.withTimeLimit(
                        state,
                        owner.name(),
                        filled.withPartitions(
                                usable.stream().map(Partition::name).toList()),
                        now),
                requested(state, request, usable.getFirst()),
                refusals.stream()
                        .map(refusal -> "A partition was left out. " + refusal.cause())
                        .toList());
    }

    /** Where nothing is configured, a CPU comes with its share of the node that has the least memory for each. */
    private static MemoryRequest defaultMemory(ClusterState state, List<Partition> partitions) {
        MemorySize size = partitions.getFirst().defaultMemoryPerCpu();
        size = size != null ? size : state.settings().defaultMemoryPerCpu();
        if (size == null) {
            size = new MemorySize(partitions.stream()
                    .flatMap(partition -> state.site().nodesOf(partition.name()).stream())
                    .filter(node -> UnsizedGroups.of(state, node).isEmpty())
                    .mapToLong(node -> Math.max(1, node.memory().mebibytes() / node.cpus()))
                    .min()
                    .orElse(1));
        }
        return new MemoryRequest(size, MemoryRequest.Per.CPU);
    }

    private static Totals requested(ClusterState state, ResourceRequest request, Partition partition) {
        List<NodeSpec> nodes = state.site().nodesOf(partition.name());
        ResourceRequest least =
                request.with().exclusive(false).fewestNodes(true).build();
        return Placer.place(Demand.of(least, 0), nodes, NodeSpec::capacity)
                .or(() -> Placer.place(Demand.of(request, partition.maxNodes()), nodes, NodeSpec::capacity))
                .orElseThrow()
                .totals();
    }
}
