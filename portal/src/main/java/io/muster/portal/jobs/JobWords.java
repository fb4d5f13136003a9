package io.muster.portal.jobs;

import io.muster.core.api.JobView;
import io.muster.core.api.Reason;
import io.muster.core.job.Job;
import io.muster.core.job.JobState;
import io.muster.core.job.Report;
import io.muster.core.job.Status;
import io.muster.core.resource.Totals;
import io.muster.core.value.TimeLimit;
import io.muster.portal.web.Words;
import java.util.Comparator;
import java.util.Locale;
import java.util.Map;

/** How the pages name a job and its state. */
public final class JobWords {
    private static final int LONGEST_LABEL = 24;

    private JobWords() {}

    public static String state(Status status) {
        return switch (status) {
            case CONFIGURING -> "Booting nodes";
            case TIMEOUT -> "Timed out";
            case NODE_FAIL -> "Node failed";
            case DEADLINE -> "Missed deadline";
            case PENDING,
                    RUNNING,
                    SUSPENDED,
                    COMPLETING,
                    COMPLETED,
                    CANCELLED,
                    FAILED,
                    OUT_OF_MEMORY,
                    PREEMPTED,
                    REQUEUED ->
                status.name().charAt(0)
                        + status.name().substring(1).toLowerCase(Locale.ROOT).replace('_', ' ');
        };
    }

    /** The stylesheet's class. */
    public static String tone(Status status) {
        return switch (status) {
            case RUNNING, CONFIGURING, COMPLETING -> "info";
            case COMPLETED -> "good";
            case PENDING, SUSPENDED, PREEMPTED, REQUEUED -> "warn";
            case FAILED, TIMEOUT, NODE_FAIL, DEADLINE, OUT_OF_MEMORY -> "bad";
            case CANCELLED -> "";
        };
    }

    /** A long list of tasks is cut short. */
    public static String label(Job job) {
        String label = job.label();
        return label.length() > LONGEST_LABEL ? label.substring(0, LONGEST_LABEL - 2) + "…]" : label;
    }

    /** Tasks that are folded together have their array's page. */
    public static String page(Job job) {
        return "/jobs/" + (isFolded(job) ? job.leadId() : job.label());
    }

    public static boolean isFolded(Job job) {
        return job.array() != null && job.array().folded();
    }

    public static String size(Totals totals) {
        return (totals.nodes() > 1 ? Words.counted(totals.nodes(), "node") + ", " : "")
                + Words.counted(totals.cpus(), "CPU")
                + (totals.memory().bytes() > 0
                        ? ", " + Words.bytes(totals.memory().bytes())
                        : "")
                + (totals.gpus() > 0 ? ", " + Words.counted(totals.gpus(), "GPU") : "");
    }

    public static String limit(TimeLimit limit) {
        return limit.unlimited() ? "no limit" : Words.length(limit.length());
    }

    public static String nodes(Job job) {
        return job.run().map(run -> run.allocation().nodeList()).orElse("");
    }

    /** Where it runs or ran, or else why it waits. */
    public static String place(JobView view) {
        return !view.job().pending()
                ? nodes(view.job())
                : view.reason().code() == Reason.Code.NONE ? "" : view.reason().word();
    }

    /** Empty unless its script has ended. */
    public static String exit(Job job) {
        if (!(job.state() instanceof JobState.Ended end && end.report() instanceof Report.Exited exited)) {
            return "";
        }
        return exited.exit().signal() != 0
                ? "signal " + exited.exit().signal()
                : Integer.toString(exited.exit().status());
    }

    /** The state that best stands for an array: what is still going on, or else what went wrong. */
    static Status overall(Map<Status, Long> tally) {
        return tally.keySet().stream()
                .min(Comparator.comparing((Status status) -> status != Status.RUNNING)
                        .thenComparing(status -> !Status.UNFINISHED.contains(status))
                        .thenComparing(status -> !tone(status).equals("bad"))
                        .thenComparing(status -> status == Status.COMPLETED))
                .orElse(Status.PENDING);
    }
}
