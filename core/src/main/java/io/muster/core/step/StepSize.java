package io.muster.core.step;

import io.muster.core.resource.GpuCount;
import io.muster.core.resource.MemoryRequest;
import io.muster.core.resource.ResourceRequest;
import io.muster.core.value.IndexSet;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a step's tasks take of one node.
 *
 * @param exact only the CPUs that the tasks need, where otherwise all the job's on the node
 * @param cpusPerTask unless {@code exact}, it is the job's own and only guides how tasks are spread
 * @param memory null for all the job's on the node
 * @param allGpus it names no number of GPUs, and so gets all the job's on the node
 * @param gpusInAll over the whole step, at least one on each node; 0 when they are counted in another way
 */
record StepSize(
        boolean exact,
        boolean overcommit,
        boolean wholeCores,
        int cpusPerTask,
        int cpusPerGpu,
        @Nullable MemoryRequest memory,
        boolean allGpus,
        int gpusPerTask,
        int gpusPerNode,
        int gpusInAll,
        int tasksPerGpu) {

    /** Slurm's MaxTasksPerNode is 512; this leaves room for the largest machines. */
    static final int MOST_TASKS = 4096;

    private static final StepSize EVERYTHING = new StepSize(false, true, false, 1, 0, null, true, 0, 0, 0, 0);

    static StepSize of(ResourceRequest job, StepRequest request, Distribution distribution) {
        if (request.externalLauncher()) {
            return EVERYTHING;
        }
        ResourceRequest asked = request.resources();
        boolean gpus = !request.noGpus();
        int perTask = gpus ? count(asked.gpusPerTask()) : 0;
        int perNode = gpus ? count(asked.gpusPerNode()) : 0;
        // The job's own total reaches every srun in it as SLURM_GPUS, and says nothing about a step on fewer nodes.
        boolean ownTotal =
                gpus && perTask + perNode == 0 && !request.ownsJob() && !Objects.equals(asked.gpus(), job.gpus());
        int inAll = ownTotal ? count(asked.gpus()) : 0;
        if (gpus && perTask + perNode + inAll == 0) {
            // It differs from what the job holds only under --exclusive.
            perNode = job.gpusPerTask() == null ? count(job.gpusPerNode()) : 0;
        }
        MemoryRequest memory = asked.memory() == null ? job.memoryOfSteps() : asked.memory();
        boolean allMemory = memory == null || memory.size().mebibytes() == 0 || request.ownsJob();
        // A job is placed without regard to how often its list names each node.
        boolean unplanned = request.ownsJob() && distribution.nodes() == Distribution.OverNodes.ARBITRARY;
        return new StepSize(
                request.exact() || (!request.ownsJob() && (asked.exclusive() || asked.cpusPerGpu() > 0)),
                asked.overcommit() || job.overcommit() || unplanned,
                asked.wholeCores() || job.wholeCores(),
                Math.max(1, asked.cpusPerTask()),
                request.ownsJob() && !request.exact() ? 0 : asked.cpusPerGpu(),
                allMemory ? null : memory,
                gpus && perTask + perNode + inAll == 0,
                perTask,
                perNode,
                inAll,
                gpus ? asked.tasksPerGpu() : 0);
    }

    /** The most tasks that the room takes; 0 if it cannot be used at all. */
    int capacity(Room room) {
        int fits = 0;
        int fails = (overcommit ? MOST_TASKS : room.cpus().size()) + 1;
        while (fails - fits > 1) {
            int tasks = (fits + fails) / 2;
            if (lack(room, tasks, gpusFor(room, tasks)).isEmpty()) {
                fits = tasks;
            } else {
                fails = tasks;
            }
        }
        return fits;
    }

    /** How many tasks have CPUs of their own in the room. */
    int seats(Room room) {
        return room.cpus().size() / cpusPerTask / threads(room);
    }

    /** The fewest GPUs that go with so many tasks. */
    int gpusFor(Room room, int tasks) {
        return allGpus
                ? room.share().resources().gpus().size()
                : Math.clamp(
                        (long) tasks * gpusPerTask, Math.max(gpusPerNode, Math.min(1, gpusInAll)), Integer.MAX_VALUE);
    }

    /** What the room has too little of. */
    Optional<Lack> lack(Room room, int tasks, int gpus) {
        long cpus = cpus(room, tasks, gpus);
        if (cpus > room.cpus().size()) {
            return Optional.of(Lack.CPUS);
        }
        if (gpus > room.gpus().size()) {
            return Optional.of(Lack.GPUS);
        }
        return room.reserved(memory(room, tasks, gpus)) > room.memory() ? Optional.of(Lack.MEMORY) : Optional.empty();
    }

    /** What the tasks get, given that they fit. */
    Step.Place take(Room room, IndexSet ranks, int gpus) {
        int tasks = ranks.size();
        return new Step.Place(
                room.node(),
                ranks,
                room.cpus().lowest((int) cpus(room, tasks, gpus)),
                memory(room, tasks, gpus),
                room.gpus().lowest(gpus));
    }

    private long cpus(Room room, int tasks, int gpus) {
        long needed = cpusNeeded(room, tasks, gpus);
        return exact ? needed : Math.max(needed, room.share().resources().cpus());
    }

    private long cpusNeeded(Room room, int tasks, int gpus) {
        long needed = Math.max((long) tasks * (exact ? cpusPerTask : 1), (long) gpus * cpusPerGpu) * threads(room);
        return overcommit ? Math.clamp(room.cpus().size(), 1, needed) : needed;
    }

    private long memory(Room room, int tasks, int gpus) {
        long all = room.share().resources().memory();
        if (memory == null) {
            return all;
        }
        long size = memory.size().mebibytes();
        return switch (memory.per()) {
            case NODE -> size;
            case GPU -> gpus == 0 ? all : size * gpus;
            // CPUs that come along unasked bring memory only as far as the job has it.
            case CPU ->
                Math.max(
                        size * cpusNeeded(room, tasks, gpus) / threads(room),
                        Math.min(all, size * cpus(room, tasks, gpus) / threads(room)));
        };
    }

    /** How many of the node's CPUs go to each that is asked for. */
    private int threads(Room room) {
        return wholeCores ? Math.max(1, room.share().threadsPerCore()) : 1;
    }

    private static int count(@Nullable GpuCount gpus) {
        return gpus == null ? 0 : gpus.count();
    }

    enum Lack {
        CPUS,
        GPUS,
        MEMORY
    }
}
