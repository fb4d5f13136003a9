package io.muster.commands.muster;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.muster.commands.muster.Explanation.Words;
import io.muster.commands.shell.Shell;
import io.muster.commands.text.Times;
import io.muster.core.api.JobView;
import io.muster.core.job.Exit;
import io.muster.core.job.Job;
import io.muster.core.job.JobFiles;
import io.muster.core.job.JobState;
import io.muster.core.job.Run;
import io.muster.core.job.Verdict;
import io.muster.core.node.Partition;
import io.muster.core.resource.MemoryRequest;
import io.muster.core.value.HostList;
import io.muster.core.value.MemorySize;
import io.muster.core.value.Signal;
import io.muster.core.value.TimeLimit;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** How a job that has left the queue is doing, or how it ended. */
final class RunWords {
    private static final double MEBIBYTE = 1 << 20;
    private static final int NOT_EXECUTABLE = 126;
    private static final int NOT_FOUND = 127;

    private final Shell shell;
    private final JobView view;
    private final Job job;
    private final String elapsed;
    private final String nodes;

    RunWords(Shell shell, JobView view) {
        this.shell = shell;
        this.view = view;
        job = view.job();
        elapsed = TimeLimit.clock(job.elapsed(shell.now()));
        nodes = job.run().map(run -> run.allocation().nodeList()).orElse("");
    }

    static String counted(int count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }

    static String byOrBecause(Verdict verdict) {
        return verdict.by() != null
                ? "by " + verdict.by().name()
                : "because " + requireNonNullElse(verdict.detail(), "its time was up");
    }

    Words words(JobState.Active state) {
        Set<String> held = Set.copyOf(job.nodesHeld());
        List<String> silent = shell.cluster().nodes().stream()
                .filter(node -> held.contains(node.spec().name()) && node.silent())
                .map(node -> node.spec().name())
                .toList();
        String advice = silent.isEmpty()
                ? ""
                : "node %s is not responding, so this is the last that is known".formatted(HostList.fold(silent));
        return switch (state) {
            case JobState.Configuring _ -> CloudWords.configuring(shell, job);
            case JobState.Running _
            when job.atGate() -> new Words("waits on %s for its GPUs to pass their check".formatted(nodes), advice);
            case JobState.Running(var run)
            when run.eviction() != null ->
                new Words(
                        "is being preempted by %s, and has until %s to save its work"
                                .formatted(
                                        run.eviction().preemptor(),
                                        Times.of(shell).format(run.eviction().due())),
                        advice);
            case JobState.Suspended(var run, var _)
            when run.eviction() != null ->
                new Words(
                        "was suspended after %s to lend its CPUs to %s"
                                .formatted(elapsed, run.eviction().preemptor()),
                        "it resumes by itself when they are free");
            case JobState.Running _ ->
                new Words(
                        "has been running on %s for %s, with %s"
                                .formatted(
                                        nodes,
                                        elapsed,
                                        view.limit().unlimited() ? "no time limit" : "a time limit of " + view.limit()),
                        advice);
            case JobState.Suspended _ ->
                new Words(
                        "was suspended by an administrator after " + elapsed,
                        "ask one to run: scontrol resume " + job.label());
            case JobState.Completing completing
            when completing.report() != null ->
                new Words(
                        "has ended, and %s has yet to finish cleaning up after it"
                                .formatted(HostList.fold(job.nodesHeld())),
                        advice);
            case JobState.Completing completing ->
                new Words(
                        "is being %s %s, and its processes on %s have yet to end"
                                .formatted(
                                        completing.verdict().requeue() ? "requeued" : "ended",
                                        byOrBecause(completing.verdict()),
                                        HostList.fold(job.nodesHeld())),
                        advice);
        };
    }

    Words words(JobState.Ended end) {
        Verdict verdict = end.verdict();
        return switch (verdict.status()) {
            case COMPLETED ->
                !job.spec().hasScript()
                        ? new Words("completed on %s after %s".formatted(nodes, elapsed), gpuUse())
                        : new Words(
                                "completed on %s after %s, using at most %s of its %s of memory"
                                        .formatted(
                                                nodes, elapsed, size(end.usage().peakMemory()), memory()),
                                gpuUse());
            case FAILED -> failure(end);
            case OUT_OF_MEMORY ->
                new Words(
                        verdict.detail() != null || !job.spec().hasScript()
                                ? "ran out of its %s of memory: %s"
                                        .formatted(memory(), requireNonNullElse(verdict.detail(), "a task was killed"))
                                : "was killed for memory at %s of %s"
                                        .formatted(size(end.usage().peakMemory()), memory()),
                        moreMemory(end.usage().peakMemory()));
            case PREEMPTED ->
                new Words(
                        "was preempted after %s %s".formatted(elapsed, byOrBecause(verdict)),
                        "run it again, in a QOS or partition that is not preempted if it must finish");
            case TIMEOUT ->
                verdict.detail() != null
                        ? new Words(
                                "was ended after %s %s".formatted(elapsed, byOrBecause(verdict)),
                                "ask an administrator for a longer reservation")
                        : new Words(
                                "ran out of time at its limit of " + view.limit(), moreTime(requireNonNull(end.run())));
            case CANCELLED ->
                new Words(
                        "was cancelled %s %s"
                                .formatted(
                                        end.run() == null ? "before it started" : "after " + elapsed,
                                        byOrBecause(verdict)),
                        "");
            case DEADLINE ->
                new Words(
                        "could not start in time to end by its deadline",
                        "submit it with a later --deadline, or with --time-min");
            case NODE_FAIL ->
                new Words(
                        "was ended after %s %s".formatted(elapsed, byOrBecause(verdict)),
                        job.spec().hasScript()
                                ? "submit it again, without --no-requeue if it may restart by itself"
                                : "run it again");
            case REQUEUED, PENDING, CONFIGURING, RUNNING, SUSPENDED, COMPLETING ->
                new Words("was requeued " + byOrBecause(verdict), "");
        };
    }

    private Words failure(JobState.Ended end) {
        String obstacle = end.verdict().detail();
        if (obstacle != null && job.spec().hasScript()) {
            return new Words(
                    "could not be started on %s: %s".formatted(nodes, obstacle), "put that right and submit it again");
        }
        Exit exit = end.exit();
        String log = JobFiles.of(job).error();
        String advice = !job.spec().hasScript()
                ? "its errors went to the command that started it"
                : log.equals("/dev/null")
                        ? "its errors went to /dev/null, so submit it with --error=FILE to see them"
                        : "its errors are in " + log;
        if (exit.signal() != 0) {
            return new Words("was killed by %s after %s".formatted(new Signal(exit.signal()), elapsed), advice);
        }
        String meaning = switch (exit.status()) {
            case NOT_FOUND -> ", which from a shell means that a command was not found";
            case NOT_EXECUTABLE -> ", which from a shell means that a file was not executable";
            default ->
                exit.status() > 128 && exit.status() < 160
                        ? ", which from a shell means that a command died of " + new Signal(exit.status() - 128)
                        : "";
        };
        return new Words("failed after %s with exit status %d%s".formatted(elapsed, exit.status(), meaning), advice);
    }

    private String gpuUse() {
        return job.run()
                .map(Run::gpuUse)
                .filter(use -> use.gpus() > 0)
                .map(use -> use.gpus() == 1
                        ? "its GPU was %d%% busy, and held %s at most".formatted(use.percent(), size(use.fullest()))
                        : "its %d GPUs were %d%% busy, and the fullest held %s"
                                .formatted(use.gpus(), use.percent() / use.gpus(), size(use.fullest())))
                .orElse("");
    }

    private MemorySize memory() {
        return new MemorySize(
                job.run().orElseThrow().allocation().first().resources().memory());
    }

    /** Half as much again, or a quarter over a peak that polling let pass the limit; in the option that the job used. */
    private String moreMemory(long peak) {
        if (job.spec().resources().selection() != null) {
            return "give its chunks more, with mem= in -l select";
        }
        MemoryRequest asked = requireNonNull(job.spec().resources().memory());
        long now = asked.size().mebibytes();
        if (now == 0) {
            return "it had all of the node's memory, so it needs a larger node";
        }
        long more = (long) Math.ceil(now * Math.max(1.5, 1.25 * peak / memory().bytes()));
        long unit = more >= 1024 ? 1024 : more >= 100 ? 50 : 1;
        return "try " + asked.per().option() + "=" + new MemorySize(Math.ceilDiv(more, unit) * unit);
    }

    private String moreTime(Run run) {
        TimeLimit most = shell.cluster().partitions().stream()
                .filter(partition -> partition.name().equals(run.partition()))
                .map(Partition::maxTime)
                .findFirst()
                .orElse(TimeLimit.UNLIMITED);
        if (!most.exceeds(run.limit())) {
            return "partition %s allows no more, so use another, or save the work on a warning with --signal=B:USR1@120"
                    .formatted(run.partition());
        }
        var longer =
                new TimeLimit((int) Math.min(most.minutes(), 2L * run.limit().minutes()));
        return job.spec().pbs() == null
                ? "try --time=" + longer
                : "try -l walltime=%d:%02d:00".formatted(longer.minutes() / 60, longer.minutes() % 60);
    }

    private static String size(long bytes) {
        double mebibytes = bytes / MEBIBYTE;
        return mebibytes >= 1024
                ? String.format(Locale.ROOT, "%.1fG", mebibytes / 1024)
                : (long) Math.ceil(mebibytes) + "M";
    }
}
