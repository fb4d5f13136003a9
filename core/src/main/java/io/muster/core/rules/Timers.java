package io.muster.core.rules;

import static java.util.Objects.requireNonNull;

import io.muster.core.api.Settings;
import io.muster.core.job.Alarms;
import io.muster.core.job.Job;
import io.muster.core.job.JobEvent;
import io.muster.core.job.JobSpec;
import io.muster.core.job.JobState;
import io.muster.core.job.Precedence;
import io.muster.core.job.Status;
import io.muster.core.job.Verdict;
import io.muster.core.node.Node;
import io.muster.core.node.NodeSpec;
import io.muster.core.priority.Ranking;
import io.muster.core.resource.ResourceRequest;
import io.muster.core.state.ClusterState;
import io.muster.core.state.JobTable;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** What the passing of time does. */
public final class Timers {
    /** Bounds one decision; what is left is due again at once. */
    private static final int MOST_AT_ONCE = 10_000;

    private Timers() {}

    /** Whether {@link #fire} has anything to do. */
    public static boolean due(ClusterState state, Instant now) {
        return dueAlarm(state, now).isPresent()
                || stale(state, now).isPresent()
                || GpuWork.due(state, now)
                || Ranking.due(state, now)
                || ReservationLife.due(state, now)
                || Evictions.due(state)
                || Reboots.due(state, now)
                || NodeFaults.stuckJob(state, now).isPresent()
                || state.nodes().values().stream().anyMatch(node -> givenUp(state, node, now));
    }

    /**
     * {@link #fire}, with users already ranked by the caller's thread: at a large site that would hold up the writer. A
     * node's silence counts only until now, since the process may stand still before the writer gets to this.
     */
    public static Consumer<Transaction> prepared(ClusterState state, Instant now) {
        if (!Ranking.due(state, now)) {
            return tx -> fire(tx, now);
        }
        Ranking ranking = Ranking.of(state, now);
        return tx -> {
            if (Ranking.due(tx.state(), now)) {
                tx.put(ranking);
            }
            fire(tx, now);
        };
    }

    /** Takes so long off every node's silence, since the controller was not listening or its clock has jumped. */
    public static void excuse(Transaction tx, Duration missed) {
        for (Node node : tx.state().nodes().values()) {
            Instant since = node.silentSince();
            if (since != null) {
                tx.put(node.withSilentSince(Collections.min(List.of(since.plus(missed), tx.now()))));
            }
        }
    }

    public static void fire(Transaction tx) {
        fire(tx, tx.now());
    }

    private static void fire(Transaction tx, Instant asked) {
        Instant heardUntil = Collections.min(List.of(asked, tx.now()));
        for (NodeSpec spec : tx.state().site().layout().nodes()) {
            if (givenUp(tx.state(), tx.state().node(spec), heardUntil)) {
                NodeControl.giveUp(tx, spec);
            }
        }
        Evictions.review(tx);
        for (int done = 0; done < MOST_AT_ONCE && dueAlarm(tx.state(), tx.now()).isPresent(); done++) {
            ring(tx, dueAlarm(tx.state(), tx.now()).orElseThrow());
        }
        for (int done = 0;
                done < MOST_AT_ONCE && NodeFaults.stuckJob(tx.state(), tx.now()).isPresent();
                done++) {
            NodeFaults.giveUpOn(tx, NodeFaults.stuckJob(tx.state(), tx.now()).orElseThrow());
        }
        ReservationLife.advance(tx);
        Reboots.advance(tx);
        GpuWork.assign(tx);
        if (Ranking.due(tx.state(), tx.now())) {
            tx.put(Ranking.of(tx.state(), tx.now()));
        }
        // Dependants must learn of an ending before the job is forgotten.
        tx.finish();
        for (int done = 0; done < MOST_AT_ONCE && stale(tx.state(), tx.now()).isPresent(); done++) {
            tx.forget(stale(tx.state(), tx.now()).orElseThrow());
        }
    }

    private static void ring(Transaction tx, Job job) {
        Predicate<Instant> passed = time -> !time.isAfter(tx.now());
        Instant notBefore = job.gate().notBefore();
        if (job.state() instanceof JobState.Running(var run)) {
            Optional<Alarms.Milestone> milestone = Alarms.milestone(job, run).filter(next -> passed.test(next.at()));
            if (milestone.isPresent()) {
                tx.applyUnlogged(job, new JobEvent.Progressed(milestone.get().percent()));
            } else if (Alarms.warning(job, run).filter(passed).isPresent()) {
                tx.apply(job, new JobEvent.Warned());
            } else if (run.eviction() != null && passed.test(run.eviction().due())) {
                Endings.stop(tx, job, run.eviction().verdictOn(job.spec()));
            } else {
                Endings.stop(tx, job, Verdict.of(Status.TIMEOUT));
            }
        } else if (Alarms.lastStart(job.spec()).filter(passed).isPresent()) {
            Endings.stop(tx, job, Verdict.of(Status.DEADLINE));
        } else if (job.precedence() != null
                && job.precedence().kept() != null
                && passed.test(job.precedence().until())) {
            tx.applyUnlogged(
                    job,
                    new JobEvent.Preferred(new Precedence(
                            null, job.precedence().until(), job.precedence().fault())));
        } else if (Alarms.endOfSwitchWait(job).filter(passed).isPresent()) {
            ResourceRequest request = job.spec().resources();
            JobSpec lenient = job.spec()
                    .withResources(request.withSwitches(
                            requireNonNull(request.switches()).lapse()));
            tx.applyUnlogged(job, new JobEvent.Amended(lenient, job.requested()));
        } else if (notBefore != null && passed.test(notBefore)) {
            tx.apply(job, new JobEvent.Gated(job.gate().withNotBefore(null)));
        } else {
            Dependencies.review(tx, job, JobTable.EMPTY);
        }
    }

    private static Optional<Job> dueAlarm(ClusterState state, Instant now) {
        return state.indexes()
                .nextAlarm()
                .filter(alarm -> !alarm.at().isAfter(now))
                .map(alarm -> state.jobs().get(alarm.job()));
    }

    private static Optional<Job> stale(ClusterState state, Instant now) {
        Settings settings = state.settings();
        return state.indexes()
                .oldestEnding()
                .filter(ending -> state.jobs().endedCount() > settings.maxEndedJobs()
                        || !ending.at().plus(settings.minJobAge()).isAfter(now))
                .map(ending -> state.jobs().get(ending.job()));
    }

    private static boolean givenUp(ClusterState state, Node node, Instant now) {
        Instant since = node.silentSince();
        // Scaling gives up an elastic node, whose machine can be ended first.
        return since != null
                && node.power() == null
                && !since.plus(state.settings().nodeTimeout()).isAfter(now)
                && (!node.status().down() || !node.tenants().isEmpty());
    }
}
