package io.muster.commands.scontrol;

import io.muster.core.api.ErrorCode;
import io.muster.core.api.JobAction;
import io.muster.core.api.JobFilter;
import io.muster.core.api.Request;
import io.muster.core.job.JobRef;
import io.muster.core.job.Status;
import io.muster.core.value.BadInputException;
import io.muster.core.value.HostList;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The subcommands that do one thing to a list of jobs. */
final class JobControl {
    private static final Pattern BY_NAME = Pattern.compile("(?i)(?:job)?name=(.*)", Pattern.DOTALL);
    private static final Pattern BY_ID = Pattern.compile("(?i)^job(?:id)?=");

    private JobControl() {}

    static void apply(Session session, String subcommand, List<String> words, JobAction action) {
        apply(session, subcommand, words, JobFilter.ALL, action);
    }

    static void requeue(Session session, String subcommand, List<String> words, JobAction.Requeue action) {
        if (words.stream().anyMatch(word -> word.regionMatches(true, 0, "State=", 0, "State=".length()))) {
            throw session.shell.error("State is not supported: a requeued job is either pending or held", "");
        }
        List<String> jobs = words.stream()
                .filter(word -> !word.equalsIgnoreCase("Incomplete"))
                .toList();
        Set<Status> statuses = jobs.size() < words.size() ? Set.of(Status.RUNNING, Status.SUSPENDED) : Set.of();
        apply(session, subcommand, jobs, JobFilter.ALL.withStatuses(statuses), action);
    }

    /** Reads a list of ids. It is never empty, since a filter without ids would select every job. */
    static List<JobRef> parseIds(String list) {
        List<String> ids = HostList.items(list);
        return (ids.isEmpty() ? List.of(list) : ids)
                .stream()
                        .map(id -> parseId(id, ErrorCode.INVALID_JOB_ID.text() + " for job " + id))
                        .toList();
    }

    /** Aborts with the error if the text is no id. */
    static JobRef parseId(String text, String error) {
        try {
            return JobRef.parse(text);
        } catch (BadInputException e) {
            throw Session.abort(error, String.valueOf(e.getMessage()));
        }
    }

    private static void apply(
            Session session, String subcommand, List<String> words, JobFilter among, JobAction action) {
        Session.expect(subcommand, words, 1, Integer.MAX_VALUE);
        var names = new LinkedHashSet<String>();
        var ids = new ArrayList<JobRef>();
        for (String word : words) {
            Matcher byName = BY_NAME.matcher(word);
            if (byName.matches()) {
                names.add(byName.group(1));
            } else {
                ids.addAll(parseIds(BY_ID.matcher(word).replaceFirst("")));
            }
        }
        if (!ids.isEmpty()) {
            session.request(new Request.Control(among.withJobs(ids), action));
        }
        if (!names.isEmpty()) {
            session.request(new Request.Control(among.withNames(names), action));
        }
    }
}
