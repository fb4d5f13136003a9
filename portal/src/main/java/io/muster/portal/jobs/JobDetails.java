package io.muster.portal.jobs;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.muster.core.api.JobView;
import io.muster.core.catalog.JobCatalog;
import io.muster.core.job.Hold;
import io.muster.core.job.Job;
import io.muster.core.job.JobId;
import io.muster.core.job.Status;
import io.muster.portal.rest.CommandCall;
import io.muster.portal.web.Visit;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** Puts a job's page together. The page asks again every few seconds, so what is costly at scale is kept for a while. */
final class JobDetails {
    /** Up to so many tasks in an array, or jobs in the queue, everything is worked out afresh. */
    private static final int FEW = 1000;

    private static final int LONGEST_SCRIPT = 64 << 10;
    private static final int MOST_KEPT = 1000;

    private final Cache<JobId, Map<Status, Long>> tallies = Caffeine.newBuilder()
            .expireAfterWrite(Duration.ofSeconds(10))
            .maximumSize(MOST_KEPT)
            .build();
    private final Cache<List<?>, List<JobPage.Why>> advice = Caffeine.newBuilder()
            .expireAfterWrite(Duration.ofSeconds(30))
            .maximumSize(MOST_KEPT)
            .build();

    void show(Visit visit) {
        Subject subject = Subject.of(visit);
        Job job = subject.job();
        JobCatalog catalog = visit.backend().catalog();
        Graph graph = Graph.around(
                job.leadId(),
                visit.backend(),
                each -> each.wholeArray()
                        ? JobWords.overall(tally(catalog, each.job()))
                        : each.job().status());
        if (!subject.wholeArray()) {
            List<Timeline.Moment> timeline = Timeline.of(job, visit.cluster().events(job.id()));
            visit.render(
                    "jobs/job",
                    new JobPage(
                            subject,
                            job.status(),
                            Offers.to(visit),
                            why(visit, subject.view()),
                            timeline,
                            graph,
                            script(visit, subject),
                            null));
            return;
        }
        Map<Status, Long> tally = tally(catalog, job);
        List<JobView> samples = tally.keySet().stream()
                .filter(status ->
                        status == Status.PENDING || JobWords.tone(status).equals("bad"))
                .flatMap(status -> catalog.tasks(job.leadId(), status, null, 1).jobs().stream())
                .toList();
        Status chosen = JobFilters.statusOf(visit);
        JobCatalog.Cursor after = JobCatalog.Cursor.parse(visit.query("after"));
        var tasks = new JobPage.Tasks(
                tally,
                chosen,
                catalog.tasks(job.leadId(), chosen, after, JobList.PAGE),
                after != null,
                samples.stream()
                        .map(JobView::job)
                        .filter(Job::pending)
                        .map(each -> each.gate().hold())
                        .findFirst()
                        .orElse(Hold.NONE));
        List<JobPage.Why> why =
                samples.stream().flatMap(sample -> why(visit, sample).stream()).toList();
        visit.render(
                "jobs/job",
                new JobPage(
                        subject,
                        JobWords.overall(tally),
                        Offers.to(visit),
                        why,
                        List.of(),
                        graph,
                        script(visit, subject),
                        tasks));
    }

    private Map<Status, Long> tally(JobCatalog catalog, Job task) {
        return requireNonNull(task.array()).shape().count() <= FEW
                ? catalog.tally(task.leadId())
                : tallies.get(task.leadId(), catalog::tally);
    }

    /** Advice for a job in line takes trial passes of the scheduler. Behind a long queue it comes with the first refresh. */
    private List<JobPage.Why> why(Visit visit, JobView view) {
        Job job = view.job();
        long queued = visit.backend().catalog().queued(null, true).getOrDefault(Status.PENDING, 0L);
        if (!job.pending() || !job.gate().open() || queued <= FEW) {
            return ask(visit, job);
        }
        List<?> key = List.of(
                visit.visitor().id(), job.id(), job.spec(), view.reason().word());
        return visit.isPartial()
                ? advice.get(key, _ -> ask(visit, job))
                : requireNonNullElse(advice.getIfPresent(key), List.of());
    }

    private static List<JobPage.Why> ask(Visit visit, Job job) {
        String task = job.array() == null
                ? job.label()
                : job.leadId() + "_" + job.array().tasks().first();
        return List.of(JsonMapper.shared()
                .readValue(new CommandCall(visit).run("muster", List.of("why", "--json", task)), JobPage.Why[].class));
    }

    /** It never changes, so a refresh leaves it out. */
    private static @Nullable String script(Visit visit, Subject subject) {
        if (visit.isPartial()
                || !subject.belongsTo(visit.visitor())
                || !subject.job().spec().hasScript()) {
            return null;
        }
        return visit.cluster()
                .payload(visit.caller(), subject.job().id())
                .map(payload -> payload.script().utf8())
                .map(text -> text.length() > LONGEST_SCRIPT ? text.substring(0, LONGEST_SCRIPT) + "\n…" : text)
                .orElse(null);
    }
}
