package io.muster.core.catalog;

import io.muster.core.gpu.GpuUse;
import io.muster.core.job.Attempt;
import org.jspecify.annotations.Nullable;

/**
 * What an attempt is using on one node.
 *
 * @param cpus how many were busy, on average since the last reading
 * @param memory in bytes
 * @param gpus as they are now, not at their peak; null if none is measured
 */
public record UseReading(
        Attempt attempt, double cpus, long memory, @Nullable GpuUse gpus) {}
