package io.muster.portal.sessions;

import io.javalin.http.HttpStatus;
import io.muster.core.api.JobFilter;
import io.muster.core.api.JobView;
import io.muster.core.api.Reply;
import io.muster.core.job.JobRef;
import io.muster.portal.web.Problem;
import io.muster.portal.web.Visit;
import java.io.IOException;
import java.nio.channels.ByteChannel;
import java.util.List;

/** Finds the session that an address names, for its owner alone: not even an administrator is let in. */
final class OwnSession {
    private OwnSession() {}

    static JobView named(Visit visit) {
        String id = visit.http().pathParam("job");
        List<JobView> found =
                id.matches("[1-9]\\d{0,17}") ? visit.cluster().jobs(JobFilter.of(JobRef.parse(id)), false) : List.of();
        JobView view = found.stream()
                .filter(each ->
                        each.job().origin().user().id() == visit.visitor().id())
                .findFirst()
                .orElseThrow(() -> Problem.notFound("You have no session with the job id %s.".formatted(id)));
        if (view.job().ended()) {
            throw new Problem(HttpStatus.GONE, "This session has ended. Start another.");
        }
        return view;
    }

    static ByteChannel connect(Visit visit, JobView view) {
        String cause = "its job is not running";
        if (visit.cluster().enter(visit.caller(), view.job().id()) instanceof Reply.Entry(var credential)) {
            try {
                return visit.backend().tunnels().open(credential);
            } catch (IOException e) {
                cause = String.valueOf(e.getMessage());
            }
        }
        throw unreachable(cause);
    }

    static Problem unreachable(String cause) {
        return new Problem(
                HttpStatus.BAD_GATEWAY,
                "The session cannot be reached: %s. Try again in a moment, or read its job's log.".formatted(cause));
    }
}
