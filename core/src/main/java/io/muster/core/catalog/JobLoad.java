package io.muster.core.catalog;

import static java.util.Objects.requireNonNullElse;

import io.muster.core.job.Attempt;
import io.muster.core.job.Job;
import io.muster.core.job.JobState;
import io.muster.core.job.Run;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** All that the {@link Activity} takes from an attempt. CPUs and GPUs are those of one of its {@code count} tasks. */
public record JobLoad(
        Attempt attempt,
        Activity.Owner owner,
        @Nullable Instant eligible,
        @Nullable Instant start,
        @Nullable Instant end,
        int count,
        int cpus,
        int gpus) {
    public static JobLoad of(Job job) {
        Run run = job.run().orElse(null);
        var totals = run == null ? null : run.allocation().totals();
        return new JobLoad(
                job.attempt(),
                new Activity.Owner(
                        requireNonNullElse(job.spec().account(), ""),
                        job.origin().user().name()),
                job.eligibleAt(),
                run == null ? null : run.start(),
                job.state() instanceof JobState.Ended ended ? ended.at() : null,
                job.count(),
                totals == null ? 0 : totals.cpus(),
                totals == null ? 0 : totals.gpus());
    }
}
