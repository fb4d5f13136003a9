package io.muster.commands.pbs;

import static java.util.Objects.requireNonNull;

import io.muster.commands.shell.CommandException;
import io.muster.commands.shell.Shell;
import io.muster.core.api.HistoryQuery;
import io.muster.core.api.JobFilter;
import io.muster.core.api.JobView;
import io.muster.core.job.JobId;
import io.muster.core.job.JobRef;
import io.muster.core.job.Status;
import io.muster.core.value.IndexSet;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Fetches jobs as PBS lists them. */
final class Survey {
    /** How far back a listing of finished jobs goes, as in PBS. A job that is named is found however old it is. */
    private static final Duration HISTORY = Duration.ofDays(14);

    private final Shell shell;
    private final boolean finishedToo;
    private final boolean subjobs;
    private final boolean forecast;

    Survey(Shell shell, boolean finishedToo, boolean subjobs, boolean forecast) {
        this.shell = shell;
        this.finishedToo = finishedToo;
        this.subjobs = subjobs;
        this.forecast = forecast;
    }

    /** Every job and array that the filter selects, by id. */
    List<Entry> matching(JobFilter filter) {
        var records = new ArrayList<>(unfinished(filter));
        List<JobRef> arrays = records.stream()
                .filter(view -> view.job().array() != null)
                .map(view -> JobRef.of(view.job().leadId()))
                .distinct()
                .toList();
        if (finishedToo) {
            addEnded(new HistoryQuery(filter, shell.now().minus(HISTORY), shell.now(), false), records);
        } else if (subjobs && !arrays.isEmpty()) {
            addEnded(HistoryQuery.of(arrays), records);
        }
        var byJob = new TreeMap<JobId, List<JobView>>();
        records.forEach(view -> byJob.computeIfAbsent(view.job().leadId(), _ -> new ArrayList<>())
                .add(view));
        return byJob.values().stream().map(Entry::of).flatMap(this::unfolded).toList();
    }

    List<Entry> named(PbsId id) {
        JobRef ref = id.ref();
        var records = new ArrayList<>(unfinished(JobFilter.of(ref)));
        if (records.isEmpty() || subjobs || ref.tasks() != null) {
            addEnded(HistoryQuery.of(List.of(ref)), records);
        }
        if (records.isEmpty()) {
            throw PbsError.UNKNOWN_JOB.about(shell, id.toString(), "");
        }
        Entry entry = Entry.of(records);
        if (entry.finished()
                && !finishedToo
                && unfinished(JobFilter.of(JobRef.of(ref.id()))).isEmpty()) {
            throw new CommandException(
                    PbsError.FINISHED.status(),
                    "%s: %s Job has finished, use -x or -H to obtain historical job information"
                            .formatted(shell.name(), id),
                    "");
        }
        // Slurm gives each subjob a number of its own, which names it here too.
        IndexSet tasks = ref.tasks();
        if (tasks == null && entry.job().leadId().equals(ref.id())) {
            return unfolded(entry).toList();
        }
        return entry.subjobs()
                .filter(each -> tasks == null
                        || tasks.intersects(requireNonNull(each.job().array()).tasks()))
                .toList();
    }

    private Stream<Entry> unfolded(Entry entry) {
        return subjobs ? Stream.concat(Stream.of(entry), entry.subjobs()) : Stream.of(entry);
    }

    private List<JobView> unfinished(JobFilter filter) {
        return shell.cluster().jobs(filter.withStatuses(Status.UNFINISHED), forecast);
    }

    /** A job that has ended since the queue was read is listed once, as it was. */
    private void addEnded(HistoryQuery query, List<JobView> records) {
        Set<JobId> known = records.stream().map(view -> view.job().id()).collect(Collectors.toSet());
        shell.cluster()
                .history(
                        query,
                        page -> page.stream()
                                .filter(view -> view.job().ended()
                                        && !known.contains(view.job().id()))
                                .filter(view -> !PbsId.forgotten(view.job()))
                                .forEach(records::add));
    }
}
