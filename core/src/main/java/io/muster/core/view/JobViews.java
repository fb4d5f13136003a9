package io.muster.core.view;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.muster.core.api.JobView;
import io.muster.core.api.Reason;
import io.muster.core.api.Reason.Code;
import io.muster.core.job.Charge;
import io.muster.core.job.Gate;
import io.muster.core.job.Job;
import io.muster.core.job.JobId;
import io.muster.core.job.JobState;
import io.muster.core.job.Report;
import io.muster.core.job.Run;
import io.muster.core.job.Verdict;
import io.muster.core.node.Partition;
import io.muster.core.priority.Factors;
import io.muster.core.priority.Priorities;
import io.muster.core.resource.ResourceRequest;
import io.muster.core.schedule.Barriers;
import io.muster.core.schedule.Obstacles;
import io.muster.core.schedule.Plan;
import io.muster.core.state.ClusterState;
import io.muster.core.state.JobArray;
import io.muster.core.state.Shape;
import io.muster.core.value.TimeLimit;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Makes the views for one query, working out each distinct request's obstacle only once. */
public final class JobViews {
    private final ClusterState state;
    private final Plan plan;
    private final Instant now;
    private final Priorities priorities;
    private final Bars bars;
    private final Map<Key, Optional<Reason>> obstacles = new HashMap<>();
    private final Map<Asker, Optional<Reason>> barriers = new HashMap<>();

    /** The plan may be a moment older than the state. */
    public JobViews(ClusterState state, Plan plan, Instant now) {
        this.state = state;
        this.plan = plan;
        this.now = now;
        priorities = new Priorities(state, now);
        bars = new Bars(state, now);
    }

    public JobView of(Job job) {
        boolean ready = job.pending() && job.gate().open();
        return new JobView(
                job,
                CloudViews.noted(state, reason(job)),
                limit(job),
                ready ? plan.forecasts().get(job.id()) : null,
                priority(job),
                billingAsked(job));
    }

    /** Only what the job's own record tells. */
    public JobView ofAnotherCluster(Job job) {
        boolean ready = job.pending() && job.gate().open();
        return new JobView(
                job,
                ready ? Reason.of(Code.NONE) : reason(job),
                limit(job),
                null,
                job.pending() ? Factors.unweighed(job.spec()).priority() : priority(job),
                billingAsked(job));
    }

    private long priority(Job job) {
        if (job.pending() || job.spec().priority() != null) {
            return priorities.best(job);
        }
        return job.run()
                .map(Run::charge)
                .map(Charge::priority)
                .orElseGet(() -> Factors.unweighed(job.spec()).priority());
    }

    private double billingAsked(Job job) {
        Partition partition = state.partitionsByName()
                .get(job.run()
                        .map(Run::partition)
                        .orElse(job.spec().partitions().getFirst()));
        return partition == null ? job.requested().cpus() : partition.costOf(job.requested());
    }

    private TimeLimit limit(Job job) {
        Optional<Run> run = job.run();
        if (run.isPresent()) {
            return run.get().limit();
        }
        Partition partition =
                state.partitionsByName().get(job.spec().partitions().getFirst());
        return partition == null
                ? requireNonNullElse(job.spec().timeLimit(), TimeLimit.UNLIMITED)
                : partition.limitFor(job.spec().timeLimit());
    }

    private Reason reason(Job job) {
        return switch (job.state()) {
            case JobState.Pending _ -> job.gate().open() ? inQueue(job) : Reason.of(atGate(job.gate()));
            case JobState.Configuring _, JobState.Running _, JobState.Suspended _ -> Reason.of(atGate(job.gate()));
            case JobState.Completing completing -> Reason.of(ending(job, completing.verdict(), null));
            case JobState.Ended end -> Reason.of(ending(job, end.verdict(), end.report()));
        };
    }

    private static Code atGate(Gate gate) {
        return switch (gate.hold()) {
            case USER -> Code.JOB_HELD_USER;
            case REQUEUED -> Code.REQUEUED_HELD;
            case RESERVATION_GONE -> Code.RESERVATION_DELETED;
            case ADMIN -> Code.JOB_HELD_ADMIN;
            case NONE -> whenNotHeld(gate);
        };
    }

    private static Code whenNotHeld(Gate gate) {
        if (!gate.dependency().met()) {
            return gate.dependency().broken() ? Code.DEPENDENCY_NEVER_SATISFIED : Code.DEPENDENCY;
        }
        return gate.notBefore() == null ? Code.NONE : Code.BEGIN_TIME;
    }

    private Reason inQueue(Job job) {
        JobArray array = state.jobs().array(job.leadId());
        if (array != null && !array.hasRoomFor(1)) {
            return Reason.of(Code.JOB_ARRAY_TASK_LIMIT);
        }
        if (job.precedence() != null && job.precedence().preempts()) {
            return Reason.of(Code.RESOURCES);
        }
        Reason reason = null;
        for (String partition : job.spec().partitions()) {
            List<JobId> first =
                    plan.firstInLine().getOrDefault(Barriers.line(partition, job, Optional.empty()), List.of());
            Optional<Reason> obstacle = obstacles
                    .computeIfAbsent(Key.of(partition, job), _ -> Obstacles.of(state, partition, job.spec()))
                    .or(() -> bars.of(job, partition, first.isEmpty()).map(Reason::of))
                    .or(() -> barrier(job, partition));

            if (obstacle.isPresent()) {
                reason = reason == null ? obstacle.get() : reason;
            } else if (first.contains(job.id())) {
                return Reason.of(Code.RESOURCES);
            } else {
                // With nobody first in line, the job is about to start or is newer than the plan.
                reason = Reason.of(!first.isEmpty() ? Code.PRIORITY : mayFindNoStart(job) ? Code.RESOURCES : Code.NONE);
            }
        }
        return requireNonNull(reason);
    }

    /** Its reservation may end, or its wait for switches lapse, before any start could be booked for it. */
    private static boolean mayFindNoStart(Job job) {
        ResourceRequest request = job.spec().resources();
        return !request.reservations().isEmpty() || request.switches() != null;
    }

    private Optional<Reason> barrier(Job job, String partition) {
        if (state.reservations().isEmpty() && job.spec().resources().licenses().isEmpty()) {
            return Optional.empty();
        }
        var asker = new Asker(
                Key.of(partition, job), job.origin().user().id(), job.spec().account());
        return barriers.computeIfAbsent(asker, _ -> Barriers.of(state, partition, job, now));
    }

    private static Code ending(Job job, Verdict verdict, @Nullable Report report) {
        return switch (verdict.status()) {
            case FAILED -> report instanceof Report.NotStarted ? Code.JOB_LAUNCH_FAILURE : Code.NON_ZERO_EXIT_CODE;
            case TIMEOUT -> Code.TIME_LIMIT;
            case DEADLINE -> Code.DEADLINE;
            case NODE_FAIL -> Code.NODE_DOWN;
            case OUT_OF_MEMORY -> Code.OUT_OF_MEMORY;
            case CANCELLED -> job.gate().dependency().broken() ? Code.DEPENDENCY_NEVER_SATISFIED : Code.NONE;
            case PENDING, CONFIGURING, RUNNING, SUSPENDED, COMPLETING, COMPLETED, PREEMPTED, REQUEUED -> Code.NONE;
        };
    }

    private record Key(
            String partition, Shape shape, @Nullable String qos) {
        static Key of(String partition, Job job) {
            return new Key(partition, Shape.of(job.spec()), job.spec().qos());
        }
    }

    private record Asker(Key key, long user, @Nullable String account) {}
}
