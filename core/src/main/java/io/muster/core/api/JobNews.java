package io.muster.core.api;

import io.muster.core.job.Job;
import io.muster.core.job.JobEvent;
import java.util.List;

/**
 * What has happened to jobs since a listener last asked.
 *
 * @param cursor what to ask with next
 * @param missed some events before these are no longer kept, so the listener should read the queue afresh
 */
public record JobNews(List<Item> items, long cursor, boolean missed) {
    /** As a cursor: nothing that has already happened. */
    public static final long FROM_NOW = 0;

    /** One event, with the job as it left it. Its id serves as a cursor. */
    public record Item(long id, JobEvent.Logged logged, Job job) {}
}
