package io.muster.core.rules;

import static io.muster.core.rules.Refusals.refuse;

import io.muster.core.api.ErrorCode;
import io.muster.core.api.Refusal;
import io.muster.core.node.NodeSpec;
import io.muster.core.node.Partition;
import io.muster.core.resource.MemoryRequest;
import io.muster.core.resource.Range;
import io.muster.core.resource.ResourceRequest;
import io.muster.core.schedule.Chunk;
import io.muster.core.schedule.Demand;
import io.muster.core.schedule.Placer;
import io.muster.core.schedule.Size;
import io.muster.core.value.HostList;
import io.muster.core.value.MemorySize;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/** Says which limit a request breaks when it does not fit a partition even with every node empty. */
final class Misfit {
    private static final String SIZES = "sinfo -N -o '%N %P %c %m %G %f'";

    private final ResourceRequest request;
    private final Partition partition;
    private final List<NodeSpec> nodes;
    private final Chunk chunk;

    private Misfit(ResourceRequest request, Partition partition, List<NodeSpec> nodes) {
        this.request = request;
        this.partition = partition;
        this.nodes = nodes;
        this.chunk = Demand.of(request, 0).chunks().getFirst();
    }

    /** Nothing if the request fits. */
    static Optional<Refusal> of(ResourceRequest request, Partition partition, List<NodeSpec> nodes) {
        if (Placer.place(Demand.of(request, partition.maxNodes()), nodes, NodeSpec::capacity)
                .isPresent()) {
            return Optional.empty();
        }
        if (request.selection() != null) {
            return ChunkMisfit.of(request.selection(), partition, nodes);
        }
        var misfit = new Misfit(request, partition, nodes);
        return misfit.nodeCount()
                .or(misfit::cpus)
                .or(misfit::gpus)
                .or(misfit::gres)
                .or(misfit::memory)
                .or(misfit::features)
                .or(misfit::together);
    }

    private Optional<Refusal> nodeCount() {
        Set<String> inside = new HashSet<>(partition.nodes());
        List<String> outside = request.requiredNodes().stream()
                .filter(name -> !inside.contains(name))
                .toList();
        if (!outside.isEmpty()) {
            return refuse(
                    ErrorCode.NODES_NOT_IN_PARTITION,
                    "%s is not in partition %s.".formatted(HostList.fold(outside), partition.name()),
                    "Name its partition with -p; see: sinfo -N");
        }
        Range wanted = chunk.spread().nodes();
        if (wanted.min() > nodes.size()) {
            return refuse(
                    ErrorCode.INVALID_NODE_COUNT,
                    "The job needs %d nodes, but partition %s has %d."
                            .formatted(wanted.min(), partition.name(), nodes.size()),
                    "Lower --nodes.");
        }
        if (wanted.min() > wanted.max()) {
            return refuse(
                    ErrorCode.INVALID_NODE_COUNT,
                    "The job names %d nodes, but its count of nodes, tasks or GPUs allows only %d."
                            .formatted(wanted.min(), wanted.max()),
                    "Name fewer, or raise that count.");
        }
        if (partition.maxNodes() > 0 && fits(request)) {
            return refuse(
                    ErrorCode.INVALID_NODE_COUNT,
                    "The job needs more than the %d nodes that partition %s gives one job."
                            .formatted(partition.maxNodes(), partition.name()),
                    "Ask for less, or use another partition.");
        }
        if (chunk.count() > (long) wanted.max() * chunk.spread().each().max()) {
            return refuse(
                    ErrorCode.NO_MATCHING_NODE,
                    "%d tasks do not fit on %d nodes at %d each."
                            .formatted(
                                    chunk.count(),
                                    wanted.max(),
                                    chunk.spread().each().max()),
                    "Make --ntasks, --nodes and --ntasks-per-node agree.");
        }
        return Optional.empty();
    }

    private Optional<Refusal> cpus() {
        long total = request.overcommit() ? 0 : pieces() * chunk.size().cpusEach();
        long have = nodes.stream().mapToLong(NodeSpec::cpus).sum();
        if (total > have) {
            return refuse(
                    ErrorCode.TOO_MANY_CPUS,
                    "The job needs %d CPUs, but partition %s has %d in all.".formatted(total, partition.name(), have),
                    "Lower --ntasks or --cpus-per-task.");
        }
        return perNode(
                ErrorCode.NODE_LACKS_CPUS,
                cpusPerNode(),
                NodeSpec::cpus,
                count -> count + " CPUs",
                "Ask for fewer CPUs on each node");
    }

    private Optional<Refusal> gpus() {
        Optional<String> type = Demand.gpuType(request);
        ToLongFunction<NodeSpec> have = node -> node.gpus() != null
                        && type.map(node.gpus().type()::equalsIgnoreCase).orElse(true)
                ? node.gpuCount()
                : 0;
        String kind = type.map(name -> " " + name).orElse("") + " GPUs";
        long total = Math.max(chunk.size().gpusInAll(), pieces() * chunk.size().gpusEach());
        long inAll = nodes.stream().mapToLong(have).sum();
        if (total > inAll) {
            return refuse(
                    ErrorCode.NO_MATCHING_NODE,
                    "The job needs %d%s, but partition %s has %d in all."
                            .formatted(total, kind, partition.name(), inAll),
                    "Ask for fewer, or find a partition that has them: " + SIZES);
        }
        return perNode(
                ErrorCode.NO_MATCHING_NODE,
                gpusPerNode(),
                have,
                count -> count + kind,
                "Ask for fewer GPUs on each node");
    }

    private Optional<Refusal> gres() {
        return request.gres().names().stream()
                .flatMap(name -> perNode(
                        ErrorCode.NO_MATCHING_NODE,
                        request.gres().get(name),
                        node -> node.gres().get(name),
                        count -> count + " of " + name,
                        "Lower --gres")
                        .stream())
                .findFirst();
    }

    private Optional<Refusal> memory() {
        MemoryRequest memory = chunk.size().memory();
        if (!fits(request.withMemory(null))) {
            return Optional.empty();
        }
        long times = switch (memory.per()) {
            case NODE -> 1;
            case CPU ->
                request.exclusive()
                        ? nodes.stream().mapToLong(NodeSpec::cpus).min().orElse(1)
                        : cpusPerNode();
            case GPU -> gpusPerNode();
        };
        String fix = "Lower " + memory.per().option();
        return perNode(
                        ErrorCode.NODE_LACKS_MEMORY,
                        memory.size().mebibytes() * times,
                        node -> node.memory().mebibytes(),
                        amount -> new MemorySize(amount) + " of memory",
                        fix)
                .or(() -> refuse(
                        ErrorCode.NO_MATCHING_NODE,
                        "The nodes of partition %s that suit the job have too little memory for %s=%s."
                                .formatted(partition.name(), memory.per().option(), memory.size()),
                        fix + ", or see the nodes' sizes: " + SIZES));
    }

    private Optional<Refusal> features() {
        if (request.constraint() != null && fits(request.withConstraint(null))) {
            return refuse(
                    ErrorCode.NO_MATCHING_NODE,
                    "Too few nodes of partition %s match --constraint=%s."
                            .formatted(partition.name(), request.constraint()),
                    "Loosen it, or see the nodes' features: " + SIZES);
        }
        if (!request.excludedNodes().isEmpty() && fits(request.withExcludedNodes(List.of()))) {
            return refuse(
                    ErrorCode.NO_MATCHING_NODE,
                    "--exclude leaves too few nodes in partition %s.".formatted(partition.name()),
                    "Exclude fewer.");
        }
        MemorySize disk = request.tmpDisk();
        return perNode(
                        ErrorCode.NODE_LACKS_DISK,
                        disk == null ? 0 : disk.mebibytes(),
                        node -> node.tmpDisk().mebibytes(),
                        amount -> new MemorySize(amount) + " of temporary disk",
                        "Lower --tmp")
                .or(() -> perNode(
                        ErrorCode.NO_MATCHING_NODE,
                        request.sockets(),
                        NodeSpec::sockets,
                        count -> count + " sockets",
                        "Lower --sockets-per-node"))
                .or(() -> perNode(
                        ErrorCode.NO_MATCHING_NODE,
                        request.coresPerSocket(),
                        NodeSpec::coresPerSocket,
                        count -> count + " cores a socket",
                        "Lower --cores-per-socket"))
                .or(() -> perNode(
                        ErrorCode.NO_MATCHING_NODE,
                        request.threadsPerCore(),
                        NodeSpec::threadsPerCore,
                        count -> count + " threads a core",
                        "Lower --threads-per-core"));
    }

    private Optional<Refusal> together() {
        return refuse(
                ErrorCode.NO_MATCHING_NODE,
                "No set of nodes in partition %s has all that the job asks for at once.".formatted(partition.name()),
                "Ask for less, or compare with the nodes' sizes: " + SIZES);
    }

    private Optional<Refusal> perNode(
            ErrorCode code, long needed, ToLongFunction<NodeSpec> have, Function<Long, String> words, String fix) {
        long most = nodes.stream().mapToLong(have).max().orElse(0);
        if (needed <= most) {
            return Optional.empty();
        }
        return refuse(
                code,
                "The job needs %s on one node, but no node in partition %s has more than %s."
                        .formatted(words.apply(needed), partition.name(), words.apply(most)),
                fix + ", or find a partition with larger nodes: " + SIZES);
    }

    private long pieces() {
        return chunk.count() > 0
                ? chunk.count()
                : (long) chunk.spread().nodes().min() * chunk.spread().each().min();
    }

    /** What the fullest node must take of a total when it is spread over as many nodes as allowed. */
    private long busiest(long total) {
        return Math.ceilDiv(
                total, Math.clamp(nodes.size(), 1, chunk.spread().nodes().max()));
    }

    private long piecesPerNode() {
        return Math.max(chunk.spread().each().min(), busiest(chunk.count()));
    }

    private long gpusPerNode() {
        Size size = chunk.size();
        return Math.max(size.gpusPerNode(), Math.max(piecesPerNode() * size.gpusEach(), busiest(size.gpusInAll())));
    }

    private long cpusPerNode() {
        Size size = chunk.size();
        long forTasks = (size.overcommit() ? 1 : piecesPerNode()) * size.cpusEach();
        return Math.max(size.minCpusPerNode(), Math.max(forTasks, gpusPerNode() * size.cpusPerGpu()));
    }

    private boolean fits(ResourceRequest changed) {
        return Placer.place(Demand.of(changed, 0), nodes, NodeSpec::capacity).isPresent();
    }
}
