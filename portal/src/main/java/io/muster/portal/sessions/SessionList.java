package io.muster.portal.sessions;

import com.github.benmanes.caffeine.cache.AsyncCache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.muster.core.api.JobView;
import io.muster.core.catalog.JobSearch;
import io.muster.core.job.Attempt;
import io.muster.core.job.Job;
import io.muster.core.job.Status;
import io.muster.core.session.SessionApp;
import io.muster.portal.jobs.JobWords;
import io.muster.portal.origin.Origins;
import io.muster.portal.web.Problem;
import io.muster.portal.web.Role;
import io.muster.portal.web.Visit;
import io.muster.portal.web.Words;
import java.io.IOException;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** The page of a user's sessions, and of the applications that they may start. */
public final class SessionList {
    /** Followed by the application's name, it is the name of a session's job. */
    static final String JOB_PREFIX = "portal/";

    private static final int MOST = 50;
    private static final String NOT_FOUND_STATUS = "127";

    /** Whether each session has been heard listening. A silent node must not hold up the page. */
    private final AsyncCache<Attempt, Boolean> listening = Caffeine.newBuilder()
            .expireAfterAccess(Duration.ofHours(1))
            .executor(Thread::startVirtualThread)
            .buildAsync();

    /** {@code mistakes} are those in the site's files, for administrators. */
    public record Page(List<Card> sessions, List<SessionApp> apps, List<String> mistakes) {}

    /** {@code address} is empty until it can be opened, and {@code left} unless it runs. */
    public record Card(JobView view, String title, String address, String left, String note) {}

    void show(Visit visit) {
        SessionApp.Shelf shelf = visit.backend().apps().get();
        var search = new JobSearch(JOB_PREFIX, visit.visitor().id(), null, "", null);
        List<Card> cards = visit.backend().catalog().queue(search, null, MOST, visit.isPartial()).jobs().stream()
                .filter(view -> view.job().spec().name().startsWith(JOB_PREFIX)
                        && view.job().array() == null)
                .sorted(Comparator.comparing(view -> view.job().ended()))
                .map(view -> card(visit, view, appOf(view.job(), shelf)))
                .toList();
        boolean administrator = visit.role().includes(Role.ADMINISTRATOR);
        visit.render("sessions/list", new Page(cards, shelf.apps(), administrator ? shelf.mistakes() : List.of()));
    }

    /** A session outlives its application's file. */
    private static SessionApp appOf(Job job, SessionApp.Shelf shelf) {
        String name = job.spec().name().substring(JOB_PREFIX.length());
        return shelf.apps().stream()
                .filter(app -> app.name().equals(name))
                .findFirst()
                .orElseGet(() -> new SessionApp(name, name, "", false, "", Map.of(), List.of(), ""));
    }

    private Card card(Visit visit, JobView view, SessionApp app) {
        Job job = view.job();
        if (job.status() != Status.RUNNING) {
            return new Card(view, app.title(), "", "", noteOn(view, app));
        }
        String left = view.end()
                .map(end -> Duration.between(visit.now(), end))
                .map(rest -> Words.length(rest.toMinutes() > 0 ? Duration.ofMinutes(rest.toMinutes()) : rest))
                .orElse("No limit");
        return listens(visit, view)
                ? new Card(
                        view,
                        app.title(),
                        Origins.content(visit) + Mount.of(app).base(job.id()),
                        left,
                        "")
                : new Card(view, app.title(), "", left, "Its job is running, and the program is starting.");
    }

    private static String noteOn(JobView view, SessionApp app) {
        Job job = view.job();
        if (JobWords.exit(job).equals(NOT_FOUND_STATUS)) {
            return Optional.of(app.missing())
                    .filter(text -> !text.isEmpty())
                    .orElse("A program that it needs is not installed on the node. The job's log names it.");
        }
        if (job.status() == Status.OUT_OF_MEMORY) {
            return "It used more memory than it asked for. Start another with more.";
        }
        if (job.status() == Status.FAILED) {
            return "It ended with an error. The job's page has the cause.";
        }
        return job.pending() ? "It waits for its turn. The job's page says why, and for how long." : "";
    }

    private boolean listens(Visit visit, JobView view) {
        Attempt attempt = view.job().attempt();
        var answer = listening.get(attempt, _ -> probe(visit, view));
        boolean heard = answer.copy()
                .completeOnTimeout(false, 150, TimeUnit.MILLISECONDS)
                .join();
        if (!answer.getNow(true)) {
            listening.synchronous().invalidate(attempt);
        }
        return heard;
    }

    private static boolean probe(Visit visit, JobView view) {
        try {
            OwnSession.connect(visit, view).close();
            return true;
        } catch (IOException | Problem _) {
            return false;
        }
    }
}
