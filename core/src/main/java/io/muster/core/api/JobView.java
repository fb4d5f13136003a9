package io.muster.core.api;

import io.muster.core.job.Hold;
import io.muster.core.job.Job;
import io.muster.core.job.JobState;
import io.muster.core.job.Run;
import io.muster.core.resource.Allocation;
import io.muster.core.resource.Totals;
import io.muster.core.value.TimeLimit;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A job, with what is derived about it rather than stored.
 *
 * @param limit the time limit that it has, or would have if it started
 * @param forecast where and when a waiting job is expected to start, if that is known
 */
public record JobView(
        Job job, Reason reason, TimeLimit limit, @Nullable Forecast forecast) {
    /** A planned start. */
    public record Forecast(Instant start, String partition, Allocation allocation) {}

    /** As Slurm shows it: 0 while held, otherwise 1 or more. */
    public long priority() {
        return job.gate().hold() == Hold.NONE ? Math.max(1, job.priority()) : 0;
    }

    /** The partition that it runs in, or all that it may run in. */
    public String partition() {
        return job.run()
                .map(Run::partition)
                .orElseGet(() -> String.join(",", job.spec().partitions()));
    }

    /** What it was given, or else what it asks for. */
    public Totals totals() {
        return job.run().map(run -> run.allocation().totals()).orElse(job.requested());
    }

    /** When it started or is expected to. */
    public Optional<Instant> start() {
        return switch (job.state()) {
            case JobState.Pending _ ->
                Optional.ofNullable(
                        forecast != null ? forecast.start() : job.gate().notBefore());
            case JobState.Active active -> Optional.of(active.run().start());
            case JobState.Ended end -> Optional.of(job.run().map(Run::start).orElse(end.at()));
        };
    }

    /** When it ended or is expected to. */
    public Optional<Instant> end() {
        if (job.state() instanceof JobState.Ended end) {
            return Optional.of(end.at());
        }
        if (limit.unlimited()) {
            return Optional.empty();
        }
        return job.run().map(Run::expectedEnd).or(() -> start().map(start -> start.plus(limit.length())));
    }
}
