package io.muster.core.advice;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.muster.core.api.JobChange;
import io.muster.core.job.Job;
import io.muster.core.job.JobSpec;
import io.muster.core.node.Partition;
import io.muster.core.resource.GpuCount;
import io.muster.core.resource.GresRequest;
import io.muster.core.resource.MemoryRequest;
import io.muster.core.resource.Range;
import io.muster.core.resource.ResourceRequest;
import io.muster.core.state.ClusterState;
import io.muster.core.value.MemorySize;
import io.muster.core.value.TimeLimit;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A job's request with some knobs turned down, or in another partition or QOS.
 *
 * @param spans how far each knob that the job has can be turned, up to what it asks for
 * @param cuts those that are turned down
 * @param memory what it asks for, with all of a node's as a size
 */
record Wish(
        JobSpec spec,
        long memory,
        Map<Knob, Range> spans,
        Map<Knob, Integer> cuts,
        @Nullable String partition,
        @Nullable String qos) {

    /** Another partition or QOS has other terms, so moving counts as much as giving up half of something. */
    private static final double MOVE = 0.5;

    /** One {@code Key=Value} of {@code scontrol update}, as it is typed and as it is understood. */
    record Edit(String text, JobChange change) {}

    /** The request as it stands. */
    static Wish of(ClusterState state, Job job) {
        JobSpec spec = job.spec();
        ResourceRequest request = spec.resources();
        MemoryRequest perUnit = requireNonNull(request.memory());
        long memory = perUnit.size().mebibytes() > 0 || perUnit.per() != MemoryRequest.Per.NODE
                ? perUnit.size().mebibytes()
                : job.requested().memory().mebibytes() / job.requested().nodes();
        Partition first = state.partitionsByName().get(spec.partitions().getFirst());
        TimeLimit limit = first == null
                ? requireNonNullElse(spec.timeLimit(), TimeLimit.UNLIMITED)
                : first.limitFor(spec.timeLimit());
        GpuCount gpus = gpusOf(request);
        var spans = new EnumMap<Knob, Range>(Knob.class);
        for (Knob knob : Knob.values()) {
            Range span = switch (knob) {
                case MEMORY ->
                    new Range(1, perUnit.per() == MemoryRequest.Per.GPU ? 0 : (int) Math.ceilDiv(memory, step(memory)));
                case GPUS -> new Range(1, gpus == null ? 0 : gpus.count());
                case CPUS_PER_TASK -> new Range(1, request.cpusPerTask());
                case WHOLE_NODES -> new Range(1, request.exclusive() ? 2 : 1);
                case TASKS_PER_NODE -> new Range(1, request.tasks() > 0 ? 0 : request.tasksPerNode());
                case TASKS -> new Range(leastNodes(request), request.tasks());
                case NODES -> new Range(Math.max(1, request.requiredNodes().size()), leastNodes(request));
                case MINUTES ->
                    new Range(spec.minTime() == null ? 1 : spec.minTime().minutes(), (int)
                            limit.length().toMinutes());
            };
            // Only qalter changes the sizes of a selection.
            boolean turns = request.selection() == null || knob == Knob.MINUTES || knob == Knob.WHOLE_NODES;
            if (turns && span.min() < span.max()) {
                spans.put(knob, span);
            }
        }
        return new Wish(spec, memory, spans, Map.of(), null, null);
    }

    Wish with(Knob knob, int amount) {
        var changed = new EnumMap<Knob, Integer>(Knob.class);
        changed.putAll(cuts);
        changed.compute(knob, (_, _) -> amount < span(knob).max() ? amount : null);
        return new Wish(spec, memory, spans, changed, partition, qos);
    }

    Wish movedTo(@Nullable String otherPartition, @Nullable String otherQos) {
        return new Wish(spec, memory, spans, cuts, otherPartition, otherQos);
    }

    /** With every knob turned all the way down. */
    Wish least() {
        Wish least = this;
        for (Knob knob : spans.keySet()) {
            least = least.with(knob, span(knob).min());
        }
        return least;
    }

    Range span(Knob knob) {
        return requireNonNull(spans.get(knob));
    }

    /** The sum of the fractions given up. */
    double loss() {
        return MOVE * Stream.of(partition, qos).filter(Objects::nonNull).count()
                + cuts.entrySet().stream()
                        .mapToDouble(cut ->
                                1 - (double) cut.getValue() / span(cut.getKey()).max())
                        .sum();
    }

    List<Edit> edits() {
        ResourceRequest request = spec.resources();
        var edits = new ArrayList<Edit>();
        if (partition != null) {
            edits.add(new Edit("Partition=" + partition, new JobChange.Partitions(List.of(partition))));
        }
        if (qos != null) {
            edits.add(new Edit("QOS=" + qos, new JobChange.Qos(qos)));
        }
        int nodes = cuts.getOrDefault(Knob.NODES, leastNodes(request));
        cuts.forEach((knob, amount) -> edits.addAll(
                switch (knob) {
                    case MEMORY -> List.of(memoryEdit(amount));
                    case GPUS -> List.of(gpuEdit(amount, nodes));
                    case CPUS_PER_TASK -> List.of(new Edit("CPUsPerTask=" + amount, new JobChange.CpusPerTask(amount)));
                    case WHOLE_NODES -> List.of(new Edit("OverSubscribe=YES", new JobChange.Exclusive(false)));
                    case TASKS_PER_NODE ->
                        List.of(new Edit("TasksPerNode=" + amount, new JobChange.TasksPerNode(amount)));
                    case TASKS -> List.<Edit>of();
                    case NODES ->
                        List.of(new Edit("NumNodes=" + amount, new JobChange.Nodes(new Range(amount, amount))));
                    case MINUTES ->
                        List.of(new Edit("TimeLimit=" + amount, new JobChange.Limit(new TimeLimit(amount))));
                }));
        // Totals shrink with the nodes, or each of those left would have to hold more.
        int tasks = shareOf(cuts.getOrDefault(Knob.TASKS, request.tasks()), nodes);
        if (tasks != request.tasks()) {
            edits.add(new Edit("NumTasks=" + tasks, new JobChange.Tasks(tasks)));
        }
        if (request.gpus() != null && cuts.containsKey(Knob.NODES) && !cuts.containsKey(Knob.GPUS)) {
            edits.add(gpuEdit(request.gpus().count(), nodes));
        }
        return edits;
    }

    private int shareOf(int total, int nodes) {
        return (int) Math.ceilDiv((long) total * nodes, leastNodes(spec.resources()));
    }

    private Edit memoryEdit(int steps) {
        MemoryRequest.Per per = requireNonNull(spec.resources().memory()).per();
        var size = new MemorySize(steps * step(memory));
        return new Edit(
                (per == MemoryRequest.Per.CPU ? "MinMemoryCPU=" : "MinMemoryNode=") + size,
                new JobChange.Memory(new MemoryRequest(size, per)));
    }

    private Edit gpuEdit(int count, int nodes) {
        ResourceRequest request = spec.resources();
        String type = requireNonNull(gpusOf(request)).type();
        if (request.gpus() != null) {
            var total = new GpuCount(type, Math.max(nodes, shareOf(count, nodes)));
            return new Edit("TresPerJob=gres/gpu:" + total, new JobChange.Gpus(total));
        }
        var each = new GpuCount(type, count);
        return request.gpusPerNode() == null
                ? new Edit("TresPerTask=gres/gpu:" + each, new JobChange.GpusPerTask(each))
                : new Edit(
                        "Gres=gpu:" + each + (request.gres().isEmpty() ? "" : "," + request.gres()),
                        new JobChange.Gres(new GresRequest(each, request.gres())));
    }

    private static @Nullable GpuCount gpusOf(ResourceRequest request) {
        return request.gpus() != null
                ? request.gpus()
                : request.gpusPerNode() != null ? request.gpusPerNode() : request.gpusPerTask();
    }

    private static int leastNodes(ResourceRequest request) {
        return request.nodes() == null ? 1 : Math.max(1, request.nodes().min());
    }

    /** Round sizes read better, and take fewer trials to find. */
    private static long step(long mebibytes) {
        return mebibytes >= 16 * 1024 ? 1024 : mebibytes >= 1000 ? 100 : 10;
    }
}
