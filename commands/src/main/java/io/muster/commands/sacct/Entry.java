package io.muster.commands.sacct;

import io.muster.commands.table.Display;
import io.muster.commands.table.StepRef;
import io.muster.commands.text.Tres;
import io.muster.core.api.JobView;
import io.muster.core.api.Reason;
import io.muster.core.job.Exit;
import io.muster.core.job.Job;
import io.muster.core.job.JobSpec;
import io.muster.core.job.JobState;
import io.muster.core.job.Report;
import io.muster.core.job.Run;
import io.muster.core.job.Status;
import io.muster.core.job.Usage;
import io.muster.core.resource.Allocation;
import io.muster.core.resource.Resources;
import io.muster.core.resource.Totals;
import io.muster.core.user.Identity;
import io.muster.core.value.MemorySize;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * One row of sacct: a job, or its batch step.
 *
 * @param task one task of a folded record, or {@link Display#WHOLE_RECORD}
 * @param window the times to which the start and the end are cut
 */
record Entry(JobView view, int task, boolean step, Display display, Units units, Window window) {
    /** Accounting leaves out the reasons that only say that a job is in line, or how it ended. */
    static String reasonOf(JobView view) {
        Reason.Code code = view.reason().code();
        boolean told = view.job().pending() && code != Reason.Code.PRIORITY && code != Reason.Code.RESOURCES;
        return (told ? code : Reason.Code.NONE).text();
    }

    Job job() {
        return view.job();
    }

    JobSpec spec() {
        return job().spec();
    }

    String id(String ofJob) {
        return step ? ofJob + "." + StepRef.BATCH : ofJob;
    }

    String state() {
        return switch (job().state()) {
            // Tools take any word that they do not know for an end, and accounting has none for a job that is ending.
            case JobState.Completing _ -> Status.RUNNING.name();
            case JobState.Pending _, JobState.Running _, JobState.Suspended _ ->
                job().status().name();
            case JobState.Ended end when step -> stepStatus(end).name();
            case JobState.Ended end -> {
                Identity by = end.verdict().by();
                yield job().status().name()
                        + (job().status() == Status.CANCELLED && by != null ? " by " + by.id() : "");
            }
        };
    }

    Exit exit() {
        if (job().state() instanceof JobState.Ended end) {
            return step ? end.scriptExit() : end.exit();
        }
        return Exit.ZERO;
    }

    /** Nothing until the node has reported the script's end. */
    Optional<Usage> usage() {
        return job().state() instanceof JobState.Ended end && end.report() instanceof Report.Exited
                ? Optional.of(end.usage())
                : Optional.empty();
    }

    /** What was given, or else what is asked for. The batch step has the job's share of its first node. */
    Totals totals() {
        if (!step) {
            return view.totals();
        }
        Resources share = firstShare().resources();
        return new Totals(
                1, 1, share.cpus(), new MemorySize(share.memory()), share.gpus().size());
    }

    Totals requested() {
        return step ? totals() : job().requested();
    }

    String allocatedTres() {
        if (job().run().isEmpty()) {
            return "";
        }
        String tres = Tres.accountingOrder(totals(), units::memory);
        // Only the job is billed.
        return step ? tres.substring(tres.indexOf("cpu=")) : tres;
    }

    String nodeList() {
        return step
                ? firstShare().node()
                : job().run().map(run -> run.allocation().nodeList()).orElse("None assigned");
    }

    Optional<Instant> submitted() {
        return step ? start() : Optional.of(job().queuedAt());
    }

    Optional<Instant> eligible() {
        return step
                ? start()
                : Optional.ofNullable(job().eligibleAt())
                        .or(() -> Optional.ofNullable(job().gate().notBefore()));
    }

    Optional<Instant> start() {
        return job().pending() ? Optional.empty() : view.start().map(window::clamp);
    }

    Optional<Instant> end() {
        if (job().ended()) {
            return view.end().map(window::clamp);
        }
        return job().active() && !window.equals(Window.ALWAYS)
                ? Optional.of(window.clamp(display.now()))
                : Optional.empty();
    }

    /** In whole seconds between the start and the end as they are shown, so that the columns add up. */
    Duration elapsed() {
        Duration span = between(start().orElse(display.now()), end().orElse(display.now()));
        Duration running = span.minusSeconds(suspended().toSeconds());
        return running.isNegative() ? Duration.ZERO : running;
    }

    Duration suspended() {
        Duration earlier = job().run().map(Run::paused).orElse(Duration.ZERO);
        return job().state() instanceof JobState.Suspended(var _, var since)
                ? earlier.plus(between(since, display.now()))
                : earlier;
    }

    /** How long it was eligible before it started. */
    Duration planned() {
        return eligible()
                .map(since -> between(since, start().orElse(display.now())))
                .orElse(Duration.ZERO);
    }

    Duration cpuTime() {
        return elapsed().multipliedBy(totals().cpus());
    }

    Duration plannedCpuTime() {
        return planned().multipliedBy(requested().cpus());
    }

    private Allocation.Share firstShare() {
        return job().run().orElseThrow().allocation().first();
    }

    private static Duration between(Instant first, Instant last) {
        return Duration.ofSeconds(Math.max(0, last.getEpochSecond() - first.getEpochSecond()));
    }

    /** A step's state tells how its own process ended, whatever ended the job. */
    private static Status stepStatus(JobState.Ended end) {
        if (end.verdict().status() == Status.OUT_OF_MEMORY) {
            return Status.OUT_OF_MEMORY;
        }
        Exit exit = end.scriptExit();
        if (exit.status() != 0) {
            return Status.FAILED;
        }
        return exit.ok() && end.report() instanceof Report.Exited ? Status.COMPLETED : Status.CANCELLED;
    }
}
