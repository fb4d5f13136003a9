package io.muster.core.job;

import io.muster.core.value.TimeLimit;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The times at which a job changes by itself. */
public final class Alarms {
    private Alarms() {}

    /** The earliest of them. */
    public static Optional<Instant> next(Job job) {
        if (job.state() instanceof JobState.Running(var run)) {
            return warning(job, run).or(() -> timeUp(run));
        }
        if (!job.pending()) {
            return Optional.empty();
        }
        Instant first = earlier(job.gate().notBefore(), lastStart(job.spec()).orElse(null));
        for (Condition condition : job.gate().dependency().conditions()) {
            first = earlier(first, condition.due());
        }
        return Optional.ofNullable(first);
    }

    public static Optional<Instant> timeUp(Run run) {
        return run.limit().unlimited() ? Optional.empty() : Optional.of(run.expectedEnd());
    }

    /** When the warning signal is due, unless it has been sent. It never precedes the script's first second. */
    public static Optional<Instant> warning(Job job, Run run) {
        Warning warning = job.spec().warning();
        if (warning == null || run.warned()) {
            return Optional.empty();
        }
        Instant settled = run.start().plusSeconds(1);
        return timeUp(run).map(end -> end.minus(warning.lead())).map(due -> due.isBefore(settled) ? settled : due);
    }

    /** The last moment at which the job could start and still meet its deadline. */
    public static Optional<Instant> lastStart(JobSpec spec) {
        TimeLimit least = spec.minTime() != null ? spec.minTime() : spec.timeLimit();
        Duration needed = least == null || least.unlimited() ? Duration.ofMinutes(1) : least.length();
        return Optional.ofNullable(spec.deadline()).map(deadline -> deadline.minus(needed));
    }

    private static @Nullable Instant earlier(@Nullable Instant one, @Nullable Instant other) {
        return one == null || (other != null && other.isBefore(one)) ? other : one;
    }
}
