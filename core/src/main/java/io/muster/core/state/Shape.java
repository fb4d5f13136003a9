package io.muster.core.state;

import io.muster.core.job.JobSpec;
import io.muster.core.resource.ResourceRequest;
import io.muster.core.value.TimeLimit;
import org.jspecify.annotations.Nullable;

/** All that decides whether a job fits. If the first job of a shape cannot start, none behind it can. */
public record Shape(
        ResourceRequest resources,
        @Nullable TimeLimit limit,
        @Nullable TimeLimit minTime) {
    public static Shape of(JobSpec spec) {
        return new Shape(spec.resources(), spec.timeLimit(), spec.minTime());
    }
}
