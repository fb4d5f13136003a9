package io.muster.core.rules;

import io.muster.core.gpu.GpuBlame;
import io.muster.core.job.Attempt;
import io.muster.core.job.Exit;
import io.muster.core.job.Gate;
import io.muster.core.job.Hold;
import io.muster.core.job.Job;
import io.muster.core.job.JobEvent;
import io.muster.core.job.JobState;
import io.muster.core.job.Precedence;
import io.muster.core.job.Report;
import io.muster.core.job.Run;
import io.muster.core.job.Status;
import io.muster.core.job.Usage;
import io.muster.core.job.Verdict;
import io.muster.core.state.JobArray;
import io.muster.core.state.JobTable;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** How attempts end, and when another follows. An attempt is over once each of its nodes is clear of it, or given up. */
public final class Endings {
    /** An attempt requeued sooner than this after its start may be crashing. */
    private static final Duration QUICK = Duration.ofMinutes(1);

    /** So many quick requeues in a row go without delay; after that the delay doubles from two seconds. */
    private static final int FREE_REQUEUES = 5;

    private static final Duration LONGEST_BACK_OFF = Duration.ofMinutes(5);

    private Endings() {}

    /**
     * Takes a node's word that nothing of an attempt is left on it. A late or repeated report is normal, and is dropped.
     *
     * @param fault why the node is unfit for more jobs
     */
    public static void finished(Transaction tx, String node, Attempt attempt, Report report, @Nullable String fault) {
        if (fault != null) {
            NodeFaults.drain(tx, node, fault);
        }
        NodeFaults.freedOf(tx, node, attempt::equals);
        Job job = tx.state().holding(node, attempt);
        if (job == null) {
            return;
        }
        Verdict verdict =
                fault != null && report instanceof Report.Lost && !(job.state() instanceof JobState.Completing)
                        ? nodeFailure(job, "node %s was not fit for it (%s)".formatted(node, fault))
                        : verdictAfter(job, node, report);
        windDown(tx, job, excused(tx, job, verdict), job.hasScriptOn(node) ? report : null, List.of(node));
    }

    /** Takes a node's word that the script has ended, though the node is not yet clear. */
    public static void exited(Transaction tx, String node, Attempt attempt, Report report) {
        Job job = tx.state().holding(node, attempt);
        if (job != null && job.hasScriptOn(node)) {
            windDown(tx, job, excused(tx, job, verdictAfter(job, node, report)), report, List.of());
        }
    }

    /** Ends a job without a script as the command that held it ended. */
    static void relinquish(Transaction tx, Job job, Verdict verdict, Exit exit, Usage usage) {
        if (!job.active() || job.configuring()) {
            stop(tx, job, Verdict.because(Status.CANCELLED, "the command that asked for it gave up"));
        } else if (!(job.state() instanceof JobState.Completing)) {
            boolean outOfMemory = verdict.status() == Status.OUT_OF_MEMORY;
            windDown(
                    tx,
                    job,
                    preempted(job).orElse(verdict),
                    new Report.Exited(exit, usage, false, outOfMemory, tx.now()),
                    List.of());
        }
    }

    /** Ends an unfinished job: at once if it has no processes that can be reached, otherwise when its nodes say so. */
    static void stop(Transaction tx, Job job, Verdict verdict) {
        windDown(tx, job, verdict, null, List.of());
    }

    /** Stops waiting for these nodes to be clear of a job that is ending. */
    static void abandon(Transaction tx, Job job, JobState.Completing state, List<String> nodes) {
        windDown(tx, job, state.verdict(), null, nodes);
    }

    /** Ends a job that has lost one of its nodes. */
    static void nodeFailed(Transaction tx, Job job, String node, String detail) {
        stop(tx, job, verdictAfterLoss(job, node, detail));
    }

    /** Queues the next attempt of a job that has ended. */
    static void requeue(Transaction tx, Job job) {
        Instant now = tx.now();
        boolean quick =
                job.run().filter(run -> run.start().plus(QUICK).isAfter(now)).isPresent();
        Optional<Verdict> verdict =
                job.state() instanceof JobState.Ended end && end.verdict().requeue()
                        ? Optional.of(end.verdict())
                        : Optional.empty();
        GpuBlame blame = verdict.map(Verdict::blame).orElse(null);
        // Neither of these is the job's own doing.
        boolean blameless = (blame != null && !blame.started()) || job.status() == Status.PREEMPTED;
        int inARow = blameless ? job.quickRequeues() : quick ? job.quickRequeues() + 1 : 0;
        Duration delay = Duration.ofSeconds(1L << Math.clamp(inARow - FREE_REQUEUES, 0, 30));
        Instant notBefore = inARow > FREE_REQUEUES && !blameless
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
        if (verdict.isPresent() && gate.hold() == Hold.NONE && History.isInDoubt(tx.state(), job)) {
            gate = gate.withHold(Hold.USER);
        }
        Job queued = tx.apply(current, new JobEvent.Requeued(inARow, gate));
        if (blame != null) {
            Instant until = now.plus(tx.state().settings().gpuHealth().keepNodesFor());
            queued = tx.applyUnlogged(
                    queued,
                    new JobEvent.Preferred(new Precedence(
                            job.run().orElseThrow().allocation(),
                            until,
                            blame.started() ? verdict.orElseThrow().detail() : null)));
        }
        Dependencies.review(tx, ReservationLife.requeued(tx, queued), JobTable.EMPTY);
    }

    /** Takes the job as far towards its end as its nodes allow, given that {@code clear} now hold nothing of it. */
    private static void windDown(Transaction tx, Job job, Verdict verdict, @Nullable Report news, List<String> clear) {
        if (job.configuring()
                && (verdict.requeue() || verdict.blame() != null || verdict.status() == Status.NODE_FAIL)) {
            Configurations.sendBack(tx, job, Objects.requireNonNullElse(verdict.detail(), "it was requeued"));
            return;
        }
        JobState.Completing earlier = job.state() instanceof JobState.Completing state ? state : null;
        Report report = earlier != null && earlier.report() != null ? earlier.report() : news;
        Set<String> clearNow = Set.copyOf(clear);
        List<String> awaited = job.nodesHeld().stream()
                .filter(name -> !job.configuring()
                        && !clearNow.contains(name)
                        && tx.state().mayAnswer(name))
                .toList();
        if (awaited.isEmpty()) {
            Job ended = tx.apply(job, new JobEvent.Ended(verdict, report, endOf(job, report, tx.now())));
            tx.learnFrom(ended);
            GpuJobs.ended(tx, ended);
            if (verdict.requeue()) {
                requeue(tx, ended);
            }
            return;
        }
        Job stopping = earlier != null && earlier.verdict().equals(verdict)
                ? job
                : tx.apply(job, new JobEvent.Stopping(verdict));
        var clearing = new JobEvent.Clearing(report, awaited);
        if (!stopping.after(clearing, tx.now()).equals(stopping)) {
            tx.applyUnlogged(stopping, clearing);
        }
    }

    /** A job's time ends with its script, whatever its nodes then need to clean up. */
    private static Instant endOf(Job job, @Nullable Report report, Instant now) {
        Instant at = switch (report) {
            case Report.Exited exited -> exited.at();
            case Report.NotStarted notStarted -> notStarted.at();
            case Report.Lost _ -> now;
            case null -> job.state() instanceof JobState.Completing state ? state.since() : now;
        };
        // The node's clock is not the controller's.
        Instant start = job.run().map(Run::start).orElse(now);
        return at.isAfter(now) ? now : at.isBefore(start) ? start : at;
    }

    /** A job that exits with an error on being warned of its machine's end has not failed by its own fault. */
    private static Verdict excused(Transaction tx, Job job, Verdict verdict) {
        return verdict.status() == Status.FAILED
                ? Interruptions.explain(tx.state(), job)
                        .map(detail -> nodeFailure(job, detail))
                        .orElse(verdict)
                : verdict;
    }

    /** A job in its grace period was told to save its work and go, so its exit status says nothing of whether that is done. */
    private static Optional<Verdict> preempted(Job job) {
        return job.state() instanceof JobState.Running(var run) && run.eviction() != null
                ? Optional.of(run.eviction().verdictOn(job.spec()))
                : Optional.empty();
    }

    private static Verdict verdictAfter(Job job, String node, Report report) {
        if (!(job.state() instanceof JobState.Completing completing)) {
            return preempted(job)
                    .filter(_ -> report instanceof Report.Exited)
                    .orElseGet(() -> verdictOf(job, node, report));
        }
        Verdict verdict = completing.verdict();
        if (job.hasScriptOn(node) && completing.report() == null && beatenBy(verdict, report)) {
            return verdictOf(job, node, report);
        }
        boolean byItself = verdict.status() == Status.COMPLETED || verdict.status() == Status.FAILED;
        return byItself && job.spec().hasScript() && report instanceof Report.Exited exited && exited.outOfMemory()
                ? Verdict.because(Status.OUT_OF_MEMORY, "a task on node %s was killed for memory".formatted(node))
                : verdict;
    }

    /** An earlier verdict stands, unless it is a failure that the loss explains: MPI notices one before Muster does. */
    private static Verdict verdictAfterLoss(Job job, String node, String detail) {
        return job.state() instanceof JobState.Completing completing
                        && (completing.verdict().status() != Status.FAILED || job.hasScriptOn(node))
                ? completing.verdict()
                : nodeFailure(job, detail);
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
            when exited.stopped() -> Verdict.because(Status.CANCELLED, "node %s was shut down".formatted(node));
            case Report.Exited _
            when !job.hasScriptOn(node) -> nodeFailure(job, "node " + node + " let go of it unasked");
            case Report.Exited exited when exited.outOfMemory() -> Verdict.of(Status.OUT_OF_MEMORY);
            case Report.Exited exited -> Verdict.of(exited.exit().ok() ? Status.COMPLETED : Status.FAILED);
            case Report.NotStarted notStarted -> Verdict.because(Status.FAILED, notStarted.cause());
            case Report.Lost lost -> nodeFailure(job, "node " + node + " lost it: " + lost.cause());
        };
    }

    private static Verdict nodeFailure(Job job, String detail) {
        return new Verdict(
                Status.NODE_FAIL,
                null,
                detail,
                job.spec().requeue() && job.spec().hasScript());
    }
}
