package io.muster.core.catalog;

import io.muster.core.api.JobView;
import io.muster.core.job.Attempt;
import io.muster.core.job.Condition;
import io.muster.core.job.JobId;
import io.muster.core.job.Status;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Queries whose cost follows the page that is shown, not the size of the queue or the history. Only the controller's own process has them. */
public interface JobCatalog {
    /**
     * Jobs that are unfinished or have just ended, the newest first.
     *
     * @param mayLag for a page that refreshes itself: the list may be a few seconds old, and is then shared by all such pages
     */
    Page queue(JobSearch search, @Nullable Cursor after, int most, boolean mayLag);

    /** How many of those stand in each way, for one user or for all. Each task of an array counts. */
    Map<Status, Long> queued(@Nullable Long user, boolean mayLag);

    /** Jobs that have ended, the latest first. */
    Page history(JobSearch search, @Nullable Cursor after, int most);

    /** The records of an array in order of task, or the one of a plain job. */
    Page tasks(JobId lead, @Nullable Status status, @Nullable Cursor after, int most);

    /** How many of those tasks stand in each way. */
    Map<Status, Long> tally(JobId lead);

    /** To so many of a job's parents and as many of its children, whether or not the child still waits. */
    List<Link> links(JobId lead, int most);

    /** Oldest first; empty for a run too short to have been sampled. */
    List<UsePoint> use(Attempt attempt);

    Activity activity();

    /** {@code next} is null on the last page. */
    record Page(List<JobView> jobs, @Nullable Cursor next) {}

    /** The place of a page's last job in its order, which stays right while jobs come and go. */
    record Cursor(long rank, long id) {
        /** Null for anything but what {@link #toString} gives. */
        public static @Nullable Cursor parse(String text) {
            int dash = text.indexOf('-');
            return text.matches("\\d{1,18}-\\d{1,18}")
                    ? new Cursor(Long.parseLong(text.substring(0, dash)), Long.parseLong(text.substring(dash + 1)))
                    : null;
        }

        @Override
        public String toString() {
            return rank + "-" + id;
        }
    }

    /** A dependency. An array is one job here. */
    record Link(JobId parent, JobId child, Condition.Kind kind) {}
}
