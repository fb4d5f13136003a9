package io.muster.core.schedule;

import static java.util.Objects.requireNonNullElse;

import io.muster.core.node.NodeSpec;
import io.muster.core.node.Partition;
import io.muster.core.node.Traits;
import io.muster.core.resource.Constraint;
import io.muster.core.resource.GpuCount;
import io.muster.core.resource.MemoryRequest;
import io.muster.core.resource.Range;
import io.muster.core.resource.ResourceRequest;
import io.muster.core.resource.Selection;
import io.muster.core.value.MemorySize;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A request in the scheduler's terms: chunks that must all be placed at once.
 *
 * @param together null where each chunk is placed without regard to the others
 */
public record Demand(List<Chunk> chunks, @Nullable Together together) {
    private static final int MANY = Integer.MAX_VALUE;
    private static final MemoryRequest LEAST_MEMORY = new MemoryRequest(new MemorySize(1), MemoryRequest.Per.NODE);

    /** The rule over all the chunks of a selection; {@code mostNodes} is 0 for any number. */
    public record Together(Selection selection, boolean wholeNodes, int mostNodes) {}

    public Demand(List<Chunk> chunks) {
        this(chunks, null);
    }

    /** The demands that would satisfy a request in a partition, the preferred one first. */
    public static List<Demand> choices(ResourceRequest request, Partition partition) {
        Demand plain = of(request, partition.maxNodes());
        return request.preference() == null
                ? List.of(plain)
                : List.of(of(request.withConstraint(request.preference()), partition.maxNodes()), plain);
    }

    /** Compiles Slurm's options, or PBS's selection; {@code nodeLimit} is 0 for none. */
    public static Demand of(ResourceRequest request, int nodeLimit) {
        Selection selection = request.selection();
        if (selection != null) {
            return new Demand(
                    selection.kinds().stream()
                            .map(kind -> chunk(kind, selection.arrangement(), request))
                            .toList(),
                    new Together(selection, request.exclusive(), nodeLimit));
        }
        int gpusPerNode = count(request.gpusPerNode());
        int gpusEach = count(request.gpusPerTask());
        int gpusInAll = count(request.gpus());
        int tasks = request.tasks();
        int tasksPerNode = request.tasksPerNode();
        Range nodes = request.nodes();
        if (request.tasksPerGpu() > 0) {
            if (gpusPerNode > 0) {
                tasksPerNode = product(gpusPerNode, request.tasksPerGpu());
            } else if (gpusInAll == 0) {
                gpusInAll = Math.ceilDiv(Math.max(1, tasks), request.tasksPerGpu());
            } else if (tasks == 0) {
                tasks = product(gpusInAll, request.tasksPerGpu());
            }
        }
        if (gpusInAll > 0 && gpusEach > 0) {
            tasks = tasks > 0 ? tasks : Math.ceilDiv(gpusInAll, gpusEach);
            gpusInAll = 0;
        }
        if (gpusInAll > 0 && gpusPerNode > 0) {
            int needed = Math.ceilDiv(gpusInAll, gpusPerNode);
            nodes = new Range(needed, needed);
            gpusInAll = 0;
        }
        var size = new Size(
                Math.max(1, request.cpusPerTask()),
                gpusEach,
                gpusPerNode,
                gpusInAll,
                request.cpusPerGpu(),
                request.minCpusPerNode(),
                requireNonNullElse(request.memory(), LEAST_MEMORY),
                request.wholeCores(),
                request.overcommit(),
                request.exclusive(),
                request.gres(),
                false);
        int most = Math.min(nodes == null ? MANY : nodes.max(), nodeLimit == 0 ? MANY : nodeLimit);
        most = Math.min(most, Math.min(tasks == 0 ? MANY : tasks, gpusInAll == 0 ? MANY : gpusInAll));
        int fixed = Math.max(1, tasksPerNode);
        var spread = new Chunk.Spread(
                new Range(
                        Math.max(
                                nodes == null ? 1 : nodes.min(),
                                request.requiredNodes().size()),
                        most),
                tasks == 0 ? new Range(fixed, fixed) : new Range(1, tasksPerNode == 0 ? tasks : tasksPerNode),
                request.tasksPerSocket(),
                !request.fewestNodes() && (nodes != null || (request.spread() && tasks > 0)),
                request.spread() || request.exclusive() || request.overcommit(),
                request.contiguous());
        return new Demand(List.of(new Chunk(tasks, size, spread, eligibility(request))));
    }

    /** The type of GPU that a request names, in whichever option. */
    public static Optional<String> gpuType(ResourceRequest request) {
        return typeOf(request.gpus()).or(() -> typeOf(request.gpusPerNode())).or(() -> typeOf(request.gpusPerTask()));
    }

    private static Chunk chunk(Selection.Kind kind, Selection.Arrangement arrangement, ResourceRequest request) {
        MemoryRequest memory = kind.memory() == null
                ? requireNonNullElse(request.memory(), LEAST_MEMORY)
                : new MemoryRequest(kind.memory(), MemoryRequest.Per.NODE);
        boolean scatter = arrangement == Selection.Arrangement.SCATTER;
        Chunk.Eligibility ofJob = eligibility(request);
        return new Chunk(
                kind.count(),
                new Size(kind.cpus(), kind.gpus(), 0, 0, 0, 0, memory, false, false, false, kind.gres(), true),
                new Chunk.Spread(
                        new Range(scatter ? kind.count() : 1, kind.count()),
                        new Range(1, scatter ? 1 : kind.count()),
                        0,
                        false,
                        false,
                        false),
                new Chunk.Eligibility(
                        ofJob.test().and(node -> kind.traits().stream().allMatch(trait -> Traits.has(node, trait))),
                        ofJob.alternatives(),
                        Set.of()));
    }

    private static Chunk.Eligibility eligibility(ResourceRequest request) {
        Set<String> excluded = Set.copyOf(request.excludedNodes());
        String type = gpuType(request).orElse(null);
        long disk = request.tmpDisk() == null ? 0 : request.tmpDisk().mebibytes();
        Predicate<NodeSpec> test = node -> !excluded.contains(node.name())
                && (type == null || (node.gpus() != null && node.gpus().type().equalsIgnoreCase(type)))
                && node.tmpDisk().mebibytes() >= disk
                && node.sockets() >= request.sockets()
                && node.coresPerSocket() >= request.coresPerSocket()
                && node.threadsPerCore() >= request.threadsPerCore();
        Constraint constraint = request.constraint();
        return new Chunk.Eligibility(
                test,
                constraint == null ? List.of(Constraint.Alternative.ANY_NODE) : constraint.alternatives(),
                Set.copyOf(request.requiredNodes()));
    }

    private static Optional<String> typeOf(@Nullable GpuCount gpus) {
        return Optional.ofNullable(gpus == null ? null : gpus.type());
    }

    private static int count(@Nullable GpuCount gpus) {
        return gpus == null ? 0 : gpus.count();
    }

    private static int product(int one, int other) {
        return (int) Math.min(MANY, (long) one * other);
    }
}
