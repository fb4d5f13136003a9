package io.muster.commands.pbs;

import static java.util.Objects.requireNonNullElse;

import io.muster.commands.shell.CommandException;
import io.muster.commands.shell.Shell;
import io.muster.commands.text.Texts;
import io.muster.core.api.HistoryQuery;
import io.muster.core.api.JobFilter;
import io.muster.core.api.JobView;
import io.muster.core.job.Job;
import io.muster.core.job.JobId;
import io.muster.core.job.JobRef;
import io.muster.core.value.BadInputException;
import io.muster.core.value.IndexSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A job as PBS names it: {@code 12}, {@code 13[]}, {@code 13[2]} or {@code 13[2-5]}, with or without its server. */
public record PbsId(JobRef ref, boolean array, String server) {
    private static final Pattern FORM =
            Pattern.compile("(\\d{1,18})(\\[([\\d,:-]*)])?(?:\\.([\\w.-]*)\\*?)?(?:@[\\w.:-]+)?");

    /** The name that ends every id: the cluster's, which is the same on every host. */
    static String server(Shell shell) {
        return shell.cluster().about().settings().name();
    }

    /** Nothing if the text is no such id. */
    public static Optional<PbsId> read(Shell shell, String text) {
        Matcher form = FORM.matcher(text.strip());
        if (!form.matches()) {
            return Optional.empty();
        }
        try {
            String indices = requireNonNullElse(form.group(3), "");
            var ref = new JobRef(
                    new JobId(Long.parseLong(form.group(1))), indices.isEmpty() ? null : IndexSet.parse(indices));
            String own = server(shell);
            String named = requireNonNullElse(form.group(4), "");
            // Listings cut an id short, and people copy it from there.
            boolean ours = own.startsWith(named) || named.startsWith(own + ".");
            return Optional.of(new PbsId(ref, form.group(2) != null, ours ? own : named));
        } catch (BadInputException _) {
            return Optional.empty();
        }
    }

    /** The id of a job of this cluster, whether or not there is such a job. */
    static PbsId parse(Shell shell, String text) {
        PbsId id = read(shell, text).orElseThrow(() -> malformed(shell, text));
        if (!id.server.equals(server(shell))) {
            throw PbsError.UNKNOWN_JOB.about(shell, id.toString(), "Ids here end in ." + server(shell));
        }
        return id;
    }

    static CommandException malformed(Shell shell, String text) {
        return new CommandException(
                1,
                shell.name() + ": illegally formed job identifier: " + Texts.printable(text),
                "Write it like 12, 13[] for an array, or 13[2] for one of its subjobs.");
    }

    static boolean forgotten(Job job) {
        return job.ended() && job.spec().pbs() != null && job.spec().pbs().forgotten();
    }

    /** Its records in the queue, or else in history; never none. */
    List<JobView> find(Shell shell) {
        var found = new ArrayList<>(shell.cluster().jobs(JobFilter.of(ref), false));
        if (found.stream().allMatch(view -> view.job().ended())) {
            found.clear();
            shell.cluster().history(HistoryQuery.of(List.of(ref)), found::addAll);
        }
        found.removeIf(view -> forgotten(view.job()));
        if (found.isEmpty()) {
            throw PbsError.UNKNOWN_JOB.about(shell, toString(), "");
        }
        return found;
    }

    @Override
    public String toString() {
        return ref.id() + (array ? "[" + (ref.tasks() == null ? "" : ref.tasks()) + "]" : "") + "." + server;
    }
}
