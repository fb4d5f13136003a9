package io.muster.portal.jobs;

import io.muster.core.job.Gate;
import io.muster.core.job.Hold;
import io.muster.core.job.Job;
import io.muster.core.job.JobEvent;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A job's history in words. */
public final class Timeline {
    private static final int MOST = 40;

    public record Moment(Instant at, String text, String tone) {}

    private final List<Moment> moments = new ArrayList<>();
    private @Nullable Hold hold;

    private Timeline() {}

    /** The latest, oldest first. A task's record begins when it is split from its array, so its submission is made up for. */
    static List<Moment> of(Job job, List<JobEvent.Logged> events) {
        var timeline = new Timeline();
        if (job.restarts() == 0 && events.stream().noneMatch(logged -> logged.event() instanceof JobEvent.Submitted)) {
            timeline.moments.add(new Moment(job.queuedAt(), "Submitted", ""));
        }
        events.forEach(timeline::add);
        return timeline.moments.subList(Math.max(0, timeline.moments.size() - MOST), timeline.moments.size());
    }

    private void add(JobEvent.Logged logged) {
        JobEvent event = logged.event();
        String text =
                words(event, logged.by() == null ? "" : " by " + logged.by().name());
        String tone = event instanceof JobEvent.Ended end
                ? JobWords.tone(end.verdict().status())
                : event instanceof JobEvent.Started ? "info" : "";
        if (!text.isEmpty()) {
            moments.add(new Moment(event instanceof JobEvent.Ended end ? end.at() : logged.at(), text, tone));
        }
    }

    /** Empty for what is mere bookkeeping. */
    private String words(JobEvent event, String by) {
        return switch (event) {
            case JobEvent.Submitted _ -> "Submitted" + by;
            case JobEvent.Gated(var gate) -> gated(gate, by);
            case JobEvent.Amended _, JobEvent.Throttled _ -> "Changed" + by;
            case JobEvent.Started started ->
                "Started on " + started.allocation().nodeList();
            case JobEvent.Placed placed -> "Waiting for " + placed.allocation().nodeList() + " to boot";
            case JobEvent.Unplaced(var why) -> "Back in the queue: " + why;
            case JobEvent.Admitted _ -> "Its GPUs passed their check";
            case JobEvent.LimitChanged(var limit) -> "Time limit set to " + JobWords.limit(limit) + by;
            case JobEvent.Warned _ -> "Sent its warning signal";
            case JobEvent.Suspended _ -> "Suspended" + by;
            case JobEvent.Resumed _ -> "Resumed" + by;
            case JobEvent.Preempted(var eviction) -> "Told to make way for job " + eviction.by();
            case JobEvent.Reprieved _ -> "No longer has to make way";
            case JobEvent.Ended(var verdict, var _, var _) ->
                JobWords.state(verdict.status())
                        + (verdict.by() == null ? "" : " by " + verdict.by().name())
                        + (verdict.detail() == null ? "" : ": " + verdict.detail());
            case JobEvent.Requeued _ -> "Queued again";
            case JobEvent.Measured _,
                    JobEvent.Preferred _,
                    JobEvent.Progressed _,
                    JobEvent.Stopping _,
                    JobEvent.Clearing _ -> "";
        };
    }

    private String gated(Gate gate, String by) {
        boolean wasHeld = hold != null && hold != Hold.NONE;
        hold = gate.hold();
        if (hold != Hold.NONE) {
            return wasHeld ? "" : "Held" + by;
        }
        return wasHeld
                ? "Released" + by
                : gate.open() ? "Became eligible" : gate.dependency().broken() ? "A dependency failed" : "";
    }
}
