package io.muster.core.schedule;

import io.muster.core.node.NodeSpec;
import io.muster.core.resource.Counts;
import io.muster.core.resource.MemoryRequest;
import io.muster.core.resource.Resources;

/**
 * What a chunk's pieces take of a node.
 *
 * @param gpusInAll GPUs for the whole chunk, at least one on each node; 0 when they go per piece or per node
 * @param byPiece each piece takes {@code gres}, and the memory that is asked for by node
 */
public record Size(
        int cpusEach,
        int gpusEach,
        int gpusPerNode,
        int gpusInAll,
        int cpusPerGpu,
        int minCpusPerNode,
        MemoryRequest memory,
        boolean wholeCores,
        boolean overcommit,
        boolean exclusive,
        Counts gres,
        boolean byPiece) {

    /** The fewest GPUs that go with so many pieces on one node. */
    int gpusFor(int pieces) {
        return Math.clamp((long) pieces * gpusEach, Math.max(gpusPerNode, gpusInAll > 0 ? 1 : 0), Integer.MAX_VALUE);
    }

    boolean fits(NodeSpec node, Resources free, int pieces, int gpus) {
        long cpus = cpus(node, pieces, gpus);
        if (cpus > free.cpus() || gpus > free.gpus().size() || !free.gres().covers(gres(pieces))) {
            return false;
        }
        return exclusive
                ? free.cpus() == node.cpus()
                        && memory(node, pieces, node.cpus(), free.gpus().size()) <= free.memory()
                : memory(node, pieces, cpus, gpus) <= free.memory();
    }

    /** What the pieces get, given that they fit. A whole node comes without the GPUs that it withholds. */
    Resources take(NodeSpec node, Resources free, int pieces, int gpus) {
        int cpus = exclusive ? node.cpus() : (int) cpus(node, pieces, gpus);
        int devices = exclusive ? free.gpus().size() : gpus;
        return new Resources(
                cpus, memory(node, pieces, cpus, devices), free.gpus().lowest(devices), gres(pieces));
    }

    private Counts gres(int pieces) {
        return byPiece ? gres.times(pieces) : gres;
    }

    private long cpus(NodeSpec node, int pieces, int gpus) {
        long usable = Math.max(
                minCpusPerNode, Math.max((long) (overcommit ? 1 : pieces) * cpusEach, (long) gpus * cpusPerGpu));
        return Math.min(usable, Integer.MAX_VALUE) * threadsPerCpu(node);
    }

    private long memory(NodeSpec node, int pieces, long cpus, int gpus) {
        long asked = memory.size().mebibytes();
        if (asked == 0) {
            return node.memory().mebibytes();
        }
        return switch (memory.per()) {
            case NODE -> byPiece ? asked * pieces : asked;
            case CPU -> asked * (cpus / threadsPerCpu(node));
            case GPU -> asked * Math.max(1, gpus);
        };
    }

    private int threadsPerCpu(NodeSpec node) {
        return wholeCores ? node.threadsPerCore() : 1;
    }
}
