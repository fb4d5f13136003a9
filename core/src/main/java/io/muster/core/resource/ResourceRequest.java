package io.muster.core.resource;

import io.muster.core.value.MemorySize;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a job asks for, as it was asked: null or zero stands for an option that was not given, which
 * {@code scontrol} and the job's environment both tell apart from its default.
 *
 * @param memory always set once the job is admitted, to the partition's default if need be
 * @param gpus over the whole job
 * @param sockets the fewest that a node must have, like {@code coresPerSocket} and {@code threadsPerCore}
 * @param wholeCores every CPU asked for gets a core to itself
 * @param overcommit one task's worth of CPUs per node, however many tasks
 * @param spread as many nodes as possible, evenly loaded
 * @param preference used in place of {@code constraint} when it lets the job start as soon
 * @param gres the site's own resources, on each node
 * @param reservations any one of which it runs in
 * @param selection set if it was asked for in PBS's terms, of which the sizes here are then a summary
 */
@RecordBuilder
public record ResourceRequest(
        @Nullable Range nodes,
        int tasks,
        int tasksPerNode,
        int tasksPerSocket,
        int tasksPerGpu,
        int cpusPerTask,
        int cpusPerGpu,
        int minCpusPerNode,
        @Nullable MemoryRequest memory,
        @Nullable GpuCount gpus,
        @Nullable GpuCount gpusPerNode,
        @Nullable GpuCount gpusPerTask,
        @Nullable MemorySize tmpDisk,
        int sockets,
        int coresPerSocket,
        int threadsPerCore,
        boolean wholeCores,
        boolean exclusive,
        boolean overcommit,
        boolean spread,
        boolean contiguous,
        boolean fewestNodes,
        @Nullable Constraint constraint,
        @Nullable Constraint preference,
        List<String> requiredNodes,
        List<String> excludedNodes,
        Counts gres,
        Counts licenses,
        List<String> reservations,
        @Nullable SwitchLimit switches,
        @Nullable Selection selection)
        implements ResourceRequestBuilder.With {

    /** One task on one CPU. */
    public static final ResourceRequest DEFAULT = ResourceRequestBuilder.builder()
            .requiredNodes(List.of())
            .excludedNodes(List.of())
            .gres(Counts.NONE)
            .licenses(Counts.NONE)
            .reservations(List.of())
            .build();

    /** What a step gets unless it asks for something else; null for all that the job has on each node. */
    public @Nullable MemoryRequest memoryOfSteps() {
        return selection == null ? memory : null;
    }

    public boolean wantsGpus() {
        return gpus != null || gpusPerNode != null || gpusPerTask != null;
    }
}
