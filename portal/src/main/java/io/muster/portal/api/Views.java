package io.muster.portal.api;

import io.muster.commands.json.NodeJson;
import io.muster.core.account.Association;
import io.muster.core.account.Tres;
import io.muster.core.api.JobNews;
import io.muster.core.api.JobView;
import io.muster.core.api.NodeView;
import io.muster.core.job.Exit;
import io.muster.core.job.Job;
import io.muster.core.job.JobEvent;
import io.muster.core.job.JobFiles;
import io.muster.core.job.JobId;
import io.muster.core.job.JobSpec;
import io.muster.core.job.JobState;
import io.muster.core.job.Run;
import io.muster.core.job.Status;
import io.muster.core.node.NodeSpec;
import io.muster.core.node.NodeStatus;
import io.muster.core.node.Partition;
import io.muster.core.priority.ShareView;
import io.muster.core.resource.Totals;
import io.muster.core.user.Identity;
import io.muster.core.value.TimeLimit;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The objects of the API. {@code openapi.yaml} describes them, and a test holds it to them. */
final class Views {
    private Views() {}

    record OfJob(
            String job,
            long id,
            int count,
            String name,
            String user,
            @Nullable String account,
            @Nullable String qos,
            String partition,
            Status state,
            String reason,
            long priority,
            int restarts,
            List<String> nodes,
            int nodeCount,
            int cpus,
            long memoryMiB,
            int gpus,
            @Nullable Integer timeLimitMinutes,
            Instant submittedAt,
            @Nullable Instant startedAt,
            @Nullable Instant endedAt,
            @Nullable Exit exit,
            String workDir,
            @Nullable String output,
            @Nullable String comment) {
        static OfJob of(JobView view) {
            Job job = view.job();
            JobSpec spec = job.spec();
            Totals totals = view.totals();
            return new OfJob(
                    job.label(),
                    job.id().number(),
                    job.count(),
                    spec.name(),
                    job.origin().user().name(),
                    spec.account(),
                    spec.qos(),
                    view.partition(),
                    job.status(),
                    view.reason().word(),
                    view.priority(),
                    job.restarts(),
                    nodesOf(job),
                    totals.nodes(),
                    totals.cpus(),
                    totals.memory().mebibytes(),
                    totals.gpus(),
                    minutes(view.limit()),
                    job.queuedAt(),
                    job.run().map(Run::start).orElse(null),
                    job.state() instanceof JobState.Ended end ? end.at() : null,
                    exitOf(job),
                    spec.batch().workDir(),
                    spec.hasScript() ? JobFiles.of(job).output() : null,
                    spec.comment());
        }
    }

    record OfEvent(
            String event,
            Instant time,
            @Nullable String by,
            String job,
            long id,
            String name,
            String user,
            Status state,
            List<String> nodes,
            @Nullable Exit exit) {
        /** Nothing for an event that changes nothing that the API shows. */
        static Optional<OfEvent> of(JobNews.Item item) {
            Job job = item.job();
            Identity by = item.logged().by();
            return Optional.ofNullable(word(item.logged().event()))
                    .map(word -> new OfEvent(
                            word,
                            item.logged().at(),
                            by == null ? null : by.name(),
                            job.label(),
                            job.id().number(),
                            job.spec().name(),
                            job.origin().user().name(),
                            job.status(),
                            nodesOf(job),
                            exitOf(job)));
        }

        private static @Nullable String word(JobEvent event) {
            return switch (event) {
                case JobEvent.Submitted _ -> "submitted";
                case JobEvent.Gated _,
                        JobEvent.Amended _,
                        JobEvent.Throttled _,
                        JobEvent.LimitChanged _,
                        JobEvent.Placed _,
                        JobEvent.Unplaced _ -> "changed";
                case JobEvent.Started _ -> "started";
                case JobEvent.Suspended _ -> "suspended";
                case JobEvent.Resumed _ -> "resumed";
                case JobEvent.Stopping _ -> "ending";
                // An attempt that gives way to the next is no end, and a client that waits for one must not take it so.
                case JobEvent.Ended end -> end.verdict().requeue() ? null : "ended";
                case JobEvent.Requeued _ -> "requeued";
                case JobEvent.Admitted _,
                        JobEvent.Measured _,
                        JobEvent.Preferred _,
                        JobEvent.Warned _,
                        JobEvent.Progressed _,
                        JobEvent.Preempted _,
                        JobEvent.Reprieved _,
                        JobEvent.Clearing _ -> null;
            };
        }
    }

    record Amount(long total, long used) {}

    record OfNode(
            String name,
            String state,
            List<String> flags,
            List<String> partitions,
            List<String> features,
            Amount cpus,
            Amount memoryMiB,
            Amount gpus,
            List<Long> jobs,
            @Nullable String reason,
            @Nullable String group) {
        static OfNode of(NodeView node) {
            NodeSpec spec = node.spec();
            List<String> states = NodeJson.states(node);
            NodeStatus.Reason reason = node.status().reason();
            return new OfNode(
                    spec.name(),
                    states.getFirst(),
                    states.subList(1, states.size()),
                    node.partitions(),
                    spec.features(),
                    new Amount(spec.cpus(), node.used().cpus()),
                    new Amount(spec.memory().mebibytes(), node.used().memory()),
                    new Amount(spec.gpuCount(), node.used().gpus().size()),
                    node.jobs().stream().map(JobId::number).toList(),
                    reason == null ? null : reason.text(),
                    node.rental() == null ? null : node.rental().group());
        }
    }

    record OfPartition(
            String name,
            boolean byDefault,
            Partition.State state,
            List<String> nodes,
            @Nullable Integer maxTimeMinutes,
            @Nullable Integer defaultTimeMinutes,
            @Nullable Integer maxNodes) {
        static OfPartition of(Partition partition) {
            return new OfPartition(
                    partition.name(),
                    partition.byDefault(),
                    partition.state(),
                    partition.nodes(),
                    minutes(partition.maxTime()),
                    minutes(partition.limitFor(null)),
                    partition.maxNodes() == 0 ? null : partition.maxNodes());
        }
    }

    record OfShare(
            String account,
            @Nullable String user,
            @Nullable String partition,
            @Nullable String parent,
            @Nullable Integer shares,
            double usageHours,
            @Nullable Double fairShare) {
        static OfShare of(ShareView view) {
            Association association = view.association();
            Association.Key key = association.key();
            return new OfShare(
                    key.account(),
                    key.ofUser() ? key.user() : null,
                    key.partition().isEmpty() ? null : key.partition(),
                    association.above(),
                    association.shares() == Association.PARENTS_SHARES ? null : association.shares(),
                    view.used().of(Tres.BILLING) / Duration.ofHours(1).toSeconds(),
                    key.ofUser() ? view.fairShare() : null);
        }
    }

    private static List<String> nodesOf(Job job) {
        return job.run().map(run -> run.allocation().nodes()).orElse(List.of());
    }

    private static @Nullable Exit exitOf(Job job) {
        return job.state() instanceof JobState.Ended end ? end.scriptExit() : null;
    }

    private static @Nullable Integer minutes(TimeLimit limit) {
        return limit.unlimited() ? null : limit.minutes();
    }
}
