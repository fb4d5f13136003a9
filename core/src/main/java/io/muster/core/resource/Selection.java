package io.muster.core.resource;

import io.muster.core.value.MemorySize;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A request in PBS's terms: {@code select} and {@code place}. Where a request has one, it alone decides the placement.
 *
 * @param select as it was written, like {@code place}, for display
 * @param group a resource of which all the job's nodes must have the same value
 */
public record Selection(
        List<Kind> kinds, Arrangement arrangement, @Nullable String group, String select, String place) {

    /**
     * So many equal chunks, each within one node.
     *
     * @param memory null for the default that goes with its CPUs
     * @param ranks {@code mpiprocs}: the tasks in each
     * @param threads {@code ompthreads}
     */
    public record Kind(
            int count,
            int cpus,
            @Nullable MemorySize memory,
            int gpus,
            int ranks,
            int threads,
            Counts gres,
            List<Trait> traits) {}

    /** A resource that a node has and no job uses up, like {@code gpu_model=a100} or {@code ib=True}. */
    public record Trait(String name, String value) {
        @Override
        public String toString() {
            return name + "=" + value;
        }
    }

    public enum Arrangement {
        FREE,
        /** All chunks on one node. */
        PACK,
        /** Each chunk on a node of its own. */
        SCATTER
    }

    /** The sum of something over all the chunks. */
    public int total(ToIntFunction<Kind> each) {
        return (int) Math.min(
                Integer.MAX_VALUE,
                kinds.stream()
                        .mapToLong(kind -> (long) kind.count * each.applyAsInt(kind))
                        .sum());
    }

    public int chunks() {
        return total(_ -> 1);
    }

    /** Of all the chunks together. */
    public Counts gres() {
        return kinds.stream().map(kind -> kind.gres.times(kind.count)).reduce(Counts.NONE, Counts::plus);
    }

    public boolean namesAllMemory() {
        return kinds.stream().allMatch(kind -> kind.memory != null);
    }

    /** The request with this in place of its sizes, which then say the same as nearly as Slurm's words can. */
    public ResourceRequest replacing(ResourceRequest request) {
        int gpus = total(Kind::gpus);
        int nodes = arrangement == Arrangement.PACK ? 1 : chunks();
        int cpusPerTask = kinds.stream()
                .mapToInt(kind -> kind.cpus / Math.max(1, kind.ranks))
                .min()
                .orElseThrow();
        MemoryRequest memory = kinds.stream()
                .filter(_ -> namesAllMemory())
                .flatMap(kind -> Stream.ofNullable(kind.memory))
                .max(Comparator.comparingLong(MemorySize::mebibytes))
                .map(size -> new MemoryRequest(size, MemoryRequest.Per.NODE))
                .orElse(null);
        return ResourceRequest.DEFAULT
                .with()
                .selection(this)
                .nodes(arrangement == Arrangement.FREE ? null : new Range(nodes, nodes))
                .tasks(Math.max(1, total(Kind::ranks)))
                .cpusPerTask(cpusPerTask)
                .overcommit(cpusPerTask == 0)
                .memory(memory)
                .gpus(new GpuCount(null, gpus).orNone())
                .exclusive(request.exclusive())
                .constraint(request.constraint())
                .preference(request.preference())
                .excludedNodes(request.excludedNodes())
                .licenses(request.licenses())
                .reservations(request.reservations())
                .switches(request.switches())
                .build();
    }
}
