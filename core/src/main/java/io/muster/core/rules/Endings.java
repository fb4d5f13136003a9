package io.muster.core.rules;

import io.muster.core.job.Attempt;
import io.muster.core.job.Gate;
import io.muster.core.job.Job;
import io.muster.core.job.JobEvent;
import io.muster.core.job.JobState;
import io.muster.core.job.Report;
import io.muster.core.job.Status;
import io.muster.core.job.Verdict;
import io.muster.core.node.Node;
import io.muster.core.state.JobArray;
import io.muster.core.state.JobTable;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** How attempts end, and when another follows. */
public final class Endings {
    /** An attempt requeued sooner than this after its start may be crashing. */
    private static final Duration QUICK = Duration.ofMinutes(1);

    /** So many quick requeues in a row go without delay; after that the delay doubles from two seconds. */
    private static final int FREE_REQUEUES = 5;

    private static final Duration LONGEST_BACK_OFF = Duration.ofMinutes(5);

    private Endings() {}

    /** Takes a node's word that an attempt is over. A late or repeated report is normal, and is dropped. */
    public static void reported(Transaction tx, String node, Attempt attempt, Report report) {
        Job job = tx.state().jobs().find(attempt.job());
        if (job == null
                || job.restarts() != attempt.number()
                || !(job.state() instanceof JobState.Active active)
                || !job.runsOn(node)) {
            return;
        }
        Verdict verdict = active instanceof JobState.Completing completing && !beatenBy(completing.verdict(), report)
                ? completing.verdict()
                : verdictOf(job, node, report);
        Instant at = switch (report) {
            case Report.Exited exited -> exited.at();
            case Report.NotStarted notStarted -> notStarted.at();
            case Report.Lost _ -> tx.now();
        };
        // The node's clock is not the controller's.
        Instant start = active.run().start();
        end(tx, job, verdict, report, at.isAfter(tx.now()) ? tx.now() : at.isBefore(start) ? start : at);
    }

    /** Ends an unfinished job: at once if it has no processes that can be reached, otherwise when its node says so. */
    static void stop(Transaction tx, Job job, Verdict verdict) {
        Node host = job.run()
                .map(run -> tx.state().nodes().get(run.allocation().first().node()))
                .orElse(null);
        if (host == null || (!host.responding() && host.status().down())) {
            end(tx, job, verdict, null, tx.now());
        } else {
            tx.apply(job, new JobEvent.Stopping(verdict));
        }
    }

    /** Ends a job that has lost one of its nodes. If it was already ending, that verdict stands. */
    static void nodeFailed(Transaction tx, Job job, String detail) {
        stop(
                tx,
                job,
                job.state() instanceof JobState.Completing completing
                        ? completing.verdict()
                        : nodeFailure(job, detail));
    }

    /** Queues the next attempt of a job that has ended. */
    static void requeue(Transaction tx, Job job) {
        Instant now = tx.now();
        boolean quick =
                job.run().filter(run -> run.start().plus(QUICK).isAfter(now)).isPresent();
        int inARow = quick ? job.quickRequeues() + 1 : 0;
        Duration delay = Duration.ofSeconds(1L << Math.clamp(inARow - FREE_REQUEUES, 0, 30));
        Instant notBefore = inARow > FREE_REQUEUES
                ? now.plus(delay.compareTo(LONGEST_BACK_OFF) < 0 ? delay : LONGEST_BACK_OFF)
                : null;
        JobArray array = tx.state().jobs().array(job.leadId());
        Job current = array != null
                        && array.unfinished() > 0
                        && job.array() != null
                        && array.throttle() != job.array().throttle()
                ? tx.apply(job, new JobEvent.Throttled(array.throttle()))
                : job;
        // A job that was cancelled before it started still waits for whatever it did then.
        Gate gate = notBefore == null ? job.gate() : job.gate().withNotBefore(notBefore);
        Dependencies.review(tx, tx.apply(current, new JobEvent.Requeued(inARow, gate)), JobTable.EMPTY);
    }

    private static void end(Transaction tx, Job job, Verdict verdict, @Nullable Report report, Instant at) {
        Job ended = tx.apply(job, new JobEvent.Ended(verdict, report, at));
        if (verdict.requeue()) {
            requeue(tx, ended);
        }
    }

    /** A job that finished by itself while Muster was away or mistaken keeps its true outcome. */
    private static boolean beatenBy(Verdict verdict, Report report) {
        return report instanceof Report.Exited exited
                && !exited.stopped()
                && (verdict.status() == Status.TIMEOUT
                        || (verdict.status() == Status.NODE_FAIL
                                && exited.exit().ok()));
    }

    private static Verdict verdictOf(Job job, String node, Report report) {
        return switch (report) {
            case Report.Exited exited
            when exited.stopped() -> Verdict.because(Status.CANCELLED, "the cluster was shut down");
            case Report.Exited exited when exited.outOfMemory() -> Verdict.of(Status.OUT_OF_MEMORY);
            case Report.Exited exited -> Verdict.of(exited.exit().ok() ? Status.COMPLETED : Status.FAILED);
            case Report.NotStarted notStarted -> Verdict.because(Status.FAILED, notStarted.cause());
            case Report.Lost lost -> nodeFailure(job, "node " + node + " lost it: " + lost.cause());
        };
    }

    private static Verdict nodeFailure(Job job, String detail) {
        return new Verdict(Status.NODE_FAIL, null, detail, job.spec().requeue());
    }
}
