package io.muster.portal.jobs;

import static java.util.Objects.requireNonNullElse;

import io.javalin.http.HttpStatus;
import io.muster.core.api.JobView;
import io.muster.core.api.UnavailableException;
import io.muster.core.catalog.JobCatalog;
import io.muster.core.catalog.JobCatalog.Cursor;
import io.muster.core.catalog.JobCatalog.Page;
import io.muster.core.catalog.JobSearch;
import io.muster.core.job.Job;
import io.muster.core.job.JobState;
import io.muster.core.job.Run;
import io.muster.core.job.Status;
import io.muster.core.node.Partition;
import io.muster.core.resource.Totals;
import io.muster.core.value.BadInputException;
import io.muster.portal.access.FileRefusal;
import io.muster.portal.web.Csv;
import io.muster.portal.web.Visit;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * A page of the queue or of history.
 *
 * @param here its address, to which an action returns
 * @param later it is not the first page
 */
public record JobList(
        JobFilters filters,
        Page found,
        Map<Status, Long> counts,
        List<String> partitions,
        Offers offers,
        String here,
        boolean later) {
    static final int PAGE = 50;

    /** With more waiting, the controller is busy enough for open pages to ask less often. */
    private static final int LONG_QUEUE = 25_000;

    private static final int EXPORTED_AT_ONCE = 1000;
    private static final List<String> HEADINGS = List.of(
            "JobID",
            "Name",
            "User",
            "Account",
            "Partition",
            "State",
            "Reason",
            "ExitCode",
            "Submit",
            "Start",
            "End",
            "ElapsedSeconds",
            "Nodes",
            "CPUs",
            "MemoryMiB",
            "GPUs",
            "NodeList");

    static void show(Visit visit, boolean history) {
        JobFilters filters = JobFilters.of(visit, history);
        JobSearch search = filters.search(visit);
        Cursor after = Cursor.parse(visit.query("after"));
        JobCatalog catalog = visit.backend().catalog();
        Page found =
                history ? catalog.history(search, after, PAGE) : catalog.queue(search, after, PAGE, visit.isPartial());
        if (!history && catalog.queued(null, true).getOrDefault(Status.PENDING, 0L) > LONG_QUEUE) {
            visit.http().header("Refresh-After", "10");
        }
        visit.render(
                "jobs/list",
                new JobList(
                        filters,
                        found,
                        history ? Map.of() : catalog.queued(search.user(), true),
                        visit.cluster().partitions().stream()
                                .map(Partition::name)
                                .toList(),
                        Offers.to(visit),
                        filters.link(filters.path()) + (after == null ? "" : "&after=" + after),
                        after != null));
    }

    static void export(Visit visit, boolean history) throws IOException {
        JobSearch search = JobFilters.of(visit, history).search(visit);
        JobCatalog catalog = visit.backend().catalog();
        var csv = new Csv(visit, history ? "history.csv" : "jobs.csv", HEADINGS);
        Cursor after = null;
        do {
            Page page = history
                    ? catalog.history(search, after, EXPORTED_AT_ONCE)
                    : catalog.queue(search, after, EXPORTED_AT_ONCE, after != null);
            for (JobView view : page.jobs()) {
                csv.row(cells(view, visit.now()));
            }
            after = page.next();
        } while (after != null);
        csv.finish();
    }

    /** A page asks for this once it is shown, so that a slow file system holds up nothing else. */
    static void warnIfHomeIsFull(Visit visit) throws IOException {
        String home = visit.visitor().login().home();
        try {
            if (visit.files().room(home) == 0) {
                visit.render("jobs/homeIsFull", home);
            }
        } catch (FileRefusal | UnavailableException | BadInputException _) {
            visit.withStatus(HttpStatus.NO_CONTENT);
        }
    }

    public long count(Status status) {
        return counts.getOrDefault(status, 0L);
    }

    private static List<Object> cells(JobView view, Instant now) {
        Job job = view.job();
        Totals totals = view.totals();
        return List.of(
                job.label(),
                job.spec().name(),
                job.origin().user().name(),
                requireNonNullElse(job.spec().account(), ""),
                view.partition(),
                job.status(),
                view.reason().word(),
                job.state() instanceof JobState.Ended end ? end.exit() : "",
                job.queuedAt(),
                job.run().<Object>map(Run::start).orElse(""),
                job.state() instanceof JobState.Ended end ? end.at() : "",
                job.elapsed(now).toSeconds(),
                totals.nodes(),
                totals.cpus(),
                totals.memory().mebibytes(),
                totals.gpus(),
                JobWords.nodes(job));
    }
}
