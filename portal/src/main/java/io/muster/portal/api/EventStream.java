package io.muster.portal.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import io.muster.core.api.JobNews;
import io.muster.core.job.JobRef;
import io.muster.core.value.BadInputException;
import io.muster.portal.rest.Bodies;
import io.muster.portal.web.Door;
import io.muster.portal.web.Problem;
import io.muster.portal.web.Visit;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import tools.jackson.databind.json.JsonMapper;

/** Jobs' events as server-sent events. A stream writes on its own thread, so a slow reader holds up nobody else. */
final class EventStream {
    private static final int MOST_PER_USER = 50;

    /** How often a quiet stream finds out whether its reader, and the reader's token, are still there. */
    private static final Duration HEARTBEAT = Duration.ofSeconds(15);

    private final Door door;
    private final Map<Long, Semaphore> slots = new ConcurrentHashMap<>();

    EventStream(Door door) {
        this.door = door;
    }

    void serve(Visit visit) throws IOException {
        Map<String, String> given = Bodies.parameters(visit, Set.of("after", "job"));
        List<JobRef> jobs = JobRef.parseList(given.getOrDefault("job", ""));
        String after = requireNonNullElse(visit.http().header("Last-Event-ID"), given.getOrDefault("after", ""));
        if (!after.matches("\\d{0,18}")) {
            throw new BadInputException("Resume with the id of an event, which is a number.");
        }
        Semaphore own = slots.computeIfAbsent(visit.visitor().id(), _ -> new Semaphore(MOST_PER_USER));
        if (!own.tryAcquire()) {
            throw new Problem(
                    HttpStatus.TOO_MANY_REQUESTS,
                    "You have %d streams open. One can follow all your jobs.".formatted(MOST_PER_USER));
        }
        try {
            follow(visit, after.isEmpty() ? JobNews.FROM_NOW : Long.parseLong(after), jobs);
        } finally {
            own.release();
        }
    }

    private void follow(Visit visit, long after, List<JobRef> jobs) throws IOException {
        Context http = visit.http();
        JobNews news = visit.cluster().news(visit.caller(), after, Duration.ZERO);
        // Proxies such as nginx would otherwise hold events back.
        http.contentType("text/event-stream").header("X-Accel-Buffering", "no");
        OutputStream out = http.res().getOutputStream();
        var text = new StringBuilder("event: ready\ndata: {}\n\n");
        Instant checked = visit.now();
        while (true) {
            if (news.missed()) {
                text.append("id: %d\nevent: missed\ndata: {}\n\n".formatted(news.cursor()));
            }
            for (JobNews.Item item : news.items()) {
                if (jobs.isEmpty() || jobs.stream().anyMatch(ref -> ref.names(item.job()))) {
                    Views.OfEvent.of(item)
                            .ifPresent(event -> text.append("id: %d\ndata: %s\n\n"
                                    .formatted(item.id(), JsonMapper.shared().writeValueAsString(event))));
                }
            }
            // An id without data is no event, but moves the place from which the reader would resume.
            out.write(text.append("id: %d\n\n".formatted(news.cursor()))
                    .toString()
                    .getBytes(UTF_8));
            out.flush();
            text.setLength(0);
            news = visit.cluster().news(visit.caller(), news.cursor(), HEARTBEAT);
            if (!visit.now().isBefore(checked.plus(HEARTBEAT))) {
                if (!stillAdmitted(http)) {
                    return;
                }
                checked = visit.now();
            }
        }
    }

    private boolean stillAdmitted(Context http) {
        try {
            return door.identify(http).isPresent();
        } catch (Problem _) {
            return false;
        }
    }
}
