package io.muster.core.api;

import io.muster.core.job.Status;
import java.time.Duration;
import java.util.List;

/**
 * Counts of jobs, kept up with each commit so that asking costs the same however many there are. Each task of an
 * array counts, and a job that waits in several partitions counts in the first.
 *
 * @param unfinished by partition and status, as things stand
 * @param ended the attempts that have ended since the controller started, which is when the other figures begin too
 * @param waited by all that {@code started}, from when each was eligible
 */
public record Census(List<Count> unfinished, List<Count> ended, long submitted, long started, Duration waited) {
    public static final Census NONE = new Census(List.of(), List.of(), 0, 0, Duration.ZERO);

    /** So many jobs, with what they hold or ask for. */
    public record Count(String partition, Status status, long jobs, long cpus, long gpus) {}
}
