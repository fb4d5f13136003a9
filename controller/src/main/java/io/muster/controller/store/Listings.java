package io.muster.controller.store;

import io.muster.core.catalog.JobCatalog;
import io.muster.core.catalog.JobLoad;
import io.muster.core.catalog.JobSearch;
import io.muster.core.catalog.UsePoint;
import io.muster.core.job.Attempt;
import io.muster.core.job.Job;
import io.muster.core.job.JobId;
import io.muster.core.job.JobState;
import io.muster.core.job.Status;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the store knows for a {@link JobCatalog}, whose methods say what these give. */
public interface Listings {
    List<Job> ended(JobSearch search, JobCatalog.@Nullable Cursor after, int most);

    /** In the order of {@link #ended}, but with the earlier attempts of requeued jobs too. */
    List<JobLoad> loads(Instant since, JobCatalog.Cursor after, int most);

    List<Job> tasks(JobId lead, @Nullable Status status, JobCatalog.@Nullable Cursor after, int most);

    Map<Status, Long> tally(JobId lead);

    List<JobCatalog.Link> links(JobId lead, int most);

    List<UsePoint> use(Attempt attempt);

    static JobCatalog.Cursor placeInHistory(Job job) {
        return new JobCatalog.Cursor(
                ((JobState.Ended) job.state()).at().toEpochMilli(), job.id().number());
    }

    static JobCatalog.Cursor placeAmongTasks(Job job) {
        return new JobCatalog.Cursor(JobRows.taskOf(job), job.id().number());
    }
}
