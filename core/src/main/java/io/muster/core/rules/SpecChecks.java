package io.muster.core.rules;

import static io.muster.core.rules.Refusals.refuse;

import io.muster.core.api.ErrorCode;
import io.muster.core.api.Refusal;
import io.muster.core.job.Alarms;
import io.muster.core.job.Batch;
import io.muster.core.job.JobSpec;
import io.muster.core.node.NodeSpec;
import io.muster.core.node.Partition;
import io.muster.core.resource.Constraint;
import io.muster.core.resource.GpuCount;
import io.muster.core.resource.MemoryRequest;
import io.muster.core.resource.Range;
import io.muster.core.resource.ResourceRequest;
import io.muster.core.schedule.Obstacles;
import io.muster.core.state.ClusterState;
import io.muster.core.state.Shape;
import io.muster.core.user.Caller;
import io.muster.core.value.TimeLimit;
import java.time.Instant;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What can be wrong with a job apart from the size of its request. */
final class SpecChecks {
    private static final int LONGEST_TEXT = 16_384;

    private SpecChecks() {}

    /** Partitions, nodes and features that do not exist. */
    static Optional<Refusal> ofNames(ClusterState state, JobSpec spec, List<String> partitions) {
        if (partitions.isEmpty()) {
            return refuse(
                    ErrorCode.INVALID_PARTITION,
                    "This cluster has no default partition.",
                    "Name one with --partition; sinfo lists them.");
        }
        for (String name : partitions) {
            if (!state.partitionsByName().containsKey(name)) {
                return Refusals.unknownPartition(state, name);
            }
        }
        ResourceRequest request = spec.resources();
        for (List<String> names : List.of(request.requiredNodes(), request.excludedNodes())) {
            for (String name : names) {
                if (!state.nodes().containsKey(name)) {
                    return Refusals.unknownNode(name);
                }
            }
        }
        if (!Collections.disjoint(new HashSet<>(request.excludedNodes()), request.requiredNodes())) {
            return refuse(
                    ErrorCode.INVALID_NODE_NAME,
                    "A node is named by both --nodelist and --exclude.",
                    "Take it out of one of them.");
        }
        return ofFeatures(state, request.constraint()).or(() -> ofFeatures(state, request.preference()));
    }

    /** Texts too long to keep with every job. */
    static Optional<Refusal> ofTexts(JobSpec spec) {
        Batch batch = spec.batch();
        if (Stream.of(
                        spec.name(),
                        spec.account(),
                        spec.qos(),
                        spec.wckey(),
                        spec.comment(),
                        spec.adminComment(),
                        spec.mailUser(),
                        batch.workDir(),
                        batch.input(),
                        batch.output(),
                        batch.error())
                .anyMatch(text -> text != null && text.length() > LONGEST_TEXT)) {
            return refuse(
                    ErrorCode.TOO_LARGE,
                    "A name, comment or path is over %d characters.".formatted(LONGEST_TEXT),
                    "Shorten it.");
        }
        return Optional.empty();
    }

    /** Options that contradict each other. */
    static Optional<Refusal> ofSpec(JobSpec spec, Instant now) {
        if (spec.minTime() != null && spec.timeLimit() != null && spec.minTime().exceeds(spec.timeLimit())) {
            return refuse(
                    ErrorCode.INVALID_MIN_TIME,
                    "--time-min is %s, more than the --time of %s.".formatted(spec.minTime(), spec.timeLimit()),
                    "Lower --time-min.");
        }
        if (Alarms.lastStart(spec).filter(now::isAfter).isPresent()) {
            return refuse(
                    ErrorCode.INVALID_TIME_LIMIT,
                    "Even if it started now, the job's time limit would reach past its deadline.",
                    "Move --deadline, or lower --time or --time-min.");
        }
        return spec.resources().selection() == null ? ofGpus(spec.resources()) : Optional.empty();
    }

    /** The partition's state, access lists and time limit. */
    static Optional<Refusal> ofPartition(ClusterState state, Caller caller, JobSpec spec, Partition partition) {
        String name = partition.name();
        if (!partition.state().takesJobs()) {
            return refuse(
                    ErrorCode.PARTITION_CLOSED,
                    "Partition %s is in state %s and takes no jobs.".formatted(name, partition.state()),
                    "Use another; sinfo lists them.");
        }
        if (!partition.admits(caller) && !state.administeredBy(caller)) {
            List<String> allowed = Stream.concat(
                            partition.allowUsers().stream(),
                            partition.allowGroups().stream().map(group -> "group " + group))
                    .toList();
            return refuse(
                    ErrorCode.GROUP_DENIED,
                    "Partition %s is only for %s.".formatted(name, String.join(", ", allowed)),
                    "Use another, or ask an administrator for access.");
        }
        TimeLimit asked = Obstacles.shortestLimit(partition, Shape.of(spec));
        if (asked.exceeds(partition.maxTime())) {
            return refuse(
                    ErrorCode.INVALID_TIME_LIMIT,
                    "The job asks for %s, but partition %s allows at most %s."
                            .formatted(asked, name, partition.maxTime()),
                    "Lower --time, or find a partition with a longer limit: sinfo -o '%P %l'");
        }
        return Optional.empty();
    }

    static Optional<Refusal> ofFeatures(ClusterState state, @Nullable Constraint constraint) {
        if (constraint == null) {
            return Optional.empty();
        }
        List<NodeSpec> nodes = state.site().layout().nodes();
        return constraint.features().stream()
                .filter(feature ->
                        nodes.stream().noneMatch(node -> node.features().contains(feature)))
                .findFirst()
                .map(feature -> new Refusal(
                        ErrorCode.INVALID_FEATURE,
                        "No node has the feature '" + feature + "'.",
                        "List the features with: sinfo -o '%N %f'"));
    }

    private static Optional<Refusal> ofGpus(ResourceRequest request) {
        GpuCount total = request.gpus();
        GpuCount each = request.gpusPerTask();
        GpuCount perNode = request.gpusPerNode();
        Range nodes = request.nodes();
        if (total == null) {
            boolean none = each == null && perNode == null && request.tasksPerGpu() == 0 && !request.exclusive();
            boolean sizedByGpu = request.cpusPerGpu() > 0
                    || (request.memory() != null && request.memory().per() == MemoryRequest.Per.GPU);
            return none && sizedByGpu
                    ? refuse(
                            ErrorCode.INVALID_GRES,
                            "--cpus-per-gpu and --mem-per-gpu need GPUs to count.",
                            "Add --gpus or --gres=gpu:N.")
                    : Optional.empty();
        }
        if (nodes != null && total.count() < nodes.min()) {
            return refuse(
                    ErrorCode.INVALID_GRES,
                    "--gpus=%d leaves some of the %d nodes without one.".formatted(total.count(), nodes.min()),
                    "Raise --gpus or lower --nodes.");
        }
        if (each != null && request.tasks() > 0 && (long) each.count() * request.tasks() != total.count()) {
            return refuse(
                    ErrorCode.INVALID_GRES,
                    "--gpus is not --ntasks times --gpus-per-task.",
                    "Leave one of the three out.");
        }
        if (perNode != null
                && (total.count() % perNode.count() != 0
                        || (nodes != null && !nodes.contains(total.count() / perNode.count())))) {
            return refuse(
                    ErrorCode.INVALID_GRES,
                    "--gpus is not the number of nodes times the GPUs per node.",
                    "Leave --gpus out.");
        }
        return Optional.empty();
    }
}
