package io.muster.portal.jobs;

import io.muster.core.catalog.JobCatalog;
import io.muster.core.job.Hold;
import io.muster.core.job.Status;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The page of a job, a task or an array.
 *
 * @param script null unless it is the visitor's
 * @param tasks null unless it is an array
 */
public record JobPage(
        Subject subject,
        Status status,
        Offers offers,
        List<Why> why,
        List<Timeline.Moment> timeline,
        Graph graph,
        @Nullable String script,
        @Nullable Tasks tasks) {
    /** The part of {@code muster why --json} that is shown. */
    public record Why(
            String job,
            Status state,
            String cause,
            String advice,
            List<String> details,
            List<String> earlier,
            List<String> warnings) {
        public String sentence() {
            return "Job " + job + " " + cause + (advice.isEmpty() ? "." : "; " + advice);
        }
    }

    /** One page of an array's tasks, of those in one state if {@code chosen} is set. */
    public record Tasks(
            Map<Status, Long> tally, @Nullable Status chosen, JobCatalog.Page found, boolean later, Hold hold) {
        public boolean someFailed() {
            return tally.keySet().stream()
                    .anyMatch(status -> status != Status.COMPLETED && !Status.UNFINISHED.contains(status));
        }
    }

    public boolean ended() {
        return !Status.UNFINISHED.contains(status);
    }

    public boolean waits() {
        return tasks == null ? status == Status.PENDING : tasks.tally().containsKey(Status.PENDING);
    }

    public boolean held() {
        return (tasks == null ? subject.job().gate().hold() : tasks.hold()) != Hold.NONE;
    }

    /** Whether its parts go on refreshing by themselves. */
    public String liveness() {
        return ended() && graph.boxes().stream().noneMatch(box -> Status.UNFINISHED.contains(box.status()))
                ? "manual"
                : "always";
    }
}
