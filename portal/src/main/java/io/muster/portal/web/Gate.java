package io.muster.portal.web;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.github.bucket4j.Bucket;
import io.javalin.config.JavalinConfig;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import io.javalin.http.HttpResponseException;
import io.javalin.http.HttpStatus;
import io.javalin.router.EndpointNotFound;
import io.muster.core.api.UnavailableException;
import io.muster.core.value.BadInputException;
import io.muster.portal.access.FileRefusal;
import java.io.IOException;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.eclipse.jetty.ee10.servlet.ServletContextRequest;
import org.eclipse.jetty.io.EofException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What every request passes: the headers, the check of its host, its door, the rate limit and the role. */
public final class Gate {
    /** Of a body that is read whole. One that is streamed has no limit. */
    public static final int LARGEST_BODY = 24 << 20;

    private static final Logger LOG = LoggerFactory.getLogger(Gate.class);
    private static final int REFUSALS_PER_MINUTE = 600;
    private static final int MOST_BUCKETS = 100_000;

    /** Only a name can be made to point here by someone else's site, so addresses are safe. */
    private static final Pattern ALWAYS_OURS = Pattern.compile("localhost|\\d{1,3}(\\.\\d{1,3}){3}|\\[[0-9a-f:.]+]");

    private static final Map<String, String> HEADERS = Map.of(
            "Content-Security-Policy",
            "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
                    + " form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
            "X-Content-Type-Options",
            "nosniff",
            "Referrer-Policy",
            "same-origin",
            "Cross-Origin-Opener-Policy",
            "same-origin",
            "Cross-Origin-Resource-Policy",
            "same-origin",
            "Cache-Control",
            "no-store");

    private final Backend backend;
    private final Cache<String, Bucket> buckets = Caffeine.newBuilder()
            .expireAfterAccess(Duration.ofMinutes(1))
            .maximumSize(MOST_BUCKETS)
            .build();

    public Gate(Backend backend) {
        this.backend = backend;
    }

    public void serve(Routes routes, JavalinConfig config) {
        var pages = new Pages(routes.menu());
        config.http.maxRequestSize = LARGEST_BODY;
        for (Route route : routes.all()) {
            config.routes.addHttpHandler(
                    route.method(), route.path(), http -> pass(route, new Visit(http, backend, pages)));
        }
        config.routes.exception(
                EndpointNotFound.class, (_, http) -> pass(missing(routes, http), new Visit(http, backend, pages)));
    }

    /** It is refused by the door of the route that its path is most like, so a program gets no HTML. */
    private static Route missing(Routes routes, Context http) {
        String first = http.path().replaceFirst("^(/[^/]*).*", "$1/");
        Door door = routes.all().stream()
                .filter(route -> route.path().startsWith(first))
                .map(Route::door)
                .findFirst()
                .orElse(routes.door());
        return new Route(
                HandlerType.GET, http.path(), door.equals(routes.door()) ? Role.STRANGER : Role.VIEWER, door, _ -> {
                    throw Problem.notFound("There is nothing at this address.");
                });
    }

    private void pass(Route route, Visit visit) {
        Context http = visit.http();
        HEADERS.forEach(http::header);
        try {
            checkHost(http);
            route.door().identify(http).ifPresent(visit::admit);
            checkRole(route, visit);
            try (var _ = visit.stay(route)) {
                route.action().answer(visit);
            }
        } catch (IOException | RuntimeException e) {
            if (!http.res().isCommitted()) {
                Problem problem = counted(problemOf(route, e), visit);
                route.door().refuse(visit.withStatus(problem.status()), problem);
            } else {
                LOG.debug("The answer to {} broke off", route, e);
                // Closing tells the client that the answer is not whole. Jetty's abort would too, but Javalin logs that
                // as a bug.
                ServletContextRequest.getServletContextRequest(http.req())
                        .getServletChannel()
                        .getEndPoint()
                        .close(e);
            }
        }
    }

    private void checkHost(Context http) {
        String host = http.req().getServerName().toLowerCase(Locale.ROOT);
        if (!ALWAYS_OURS.matcher(host).matches() && !backend.address().names().contains(host)) {
            throw new Problem(
                    HttpStatus.MISDIRECTED_REQUEST,
                    "This portal does not answer to the name %s. If it should, set portal.url in cluster.yaml."
                            .formatted(host));
        }
    }

    private void checkRole(Route route, Visit visit) {
        if (visit.role() == Role.STRANGER) {
            if (route.least() != Role.STRANGER) {
                throw new Problem(HttpStatus.UNAUTHORIZED, "This needs a login or a valid token.");
            }
            return;
        }
        int limit = backend.settings().requestsPerMinute();
        if (!allows("user " + visit.visitor().name(), limit, visit)) {
            throw new Problem(
                    HttpStatus.TOO_MANY_REQUESTS,
                    "You have made more than %d requests in a minute. Wait a moment.".formatted(limit));
        }
        if (!visit.role().includes(route.least())) {
            throw Problem.forbidden("This takes the role of %s, and yours is %s. Ask an administrator."
                    .formatted(route.least().text(), visit.role().text()));
        }
    }

    /** Only strangers' failures count against their address, which behind a proxy is everyone's. */
    private Problem counted(Problem problem, Visit visit) {
        return visit.role() != Role.STRANGER || allows("address " + visit.http().ip(), REFUSALS_PER_MINUTE, visit)
                ? problem
                : new Problem(
                        HttpStatus.TOO_MANY_REQUESTS,
                        "Too many requests from this address have failed. Wait a moment.");
    }

    private boolean allows(String who, int perMinute, Visit visit) {
        boolean allowed = buckets.get(
                        perMinute + " " + who,
                        _ -> Bucket.builder()
                                .addLimit(limit ->
                                        limit.capacity(perMinute).refillGreedy(perMinute, Duration.ofMinutes(1)))
                                .build())
                .tryConsume(1);
        if (!allowed) {
            visit.http().header("Retry-After", "1");
        }
        return allowed;
    }

    private static Problem problemOf(Route route, Exception failure) {
        String message = String.valueOf(failure.getMessage());
        return switch (failure) {
            case Problem problem -> problem;
            case BadInputException _ -> new Problem(HttpStatus.BAD_REQUEST, message);
            case UnavailableException _ -> new Problem(HttpStatus.SERVICE_UNAVAILABLE, message);
            case FileRefusal refusal -> new Problem(refusal.status(), message);
            case EofException _ -> new Problem(HttpStatus.BAD_REQUEST, "The request broke off.");
            case HttpResponseException e
            when e.getStatus() == HttpStatus.CONTENT_TOO_LARGE.getCode() ->
                new Problem(
                        HttpStatus.CONTENT_TOO_LARGE,
                        "The request is larger than %d MiB.".formatted(LARGEST_BODY >> 20));
            case HttpResponseException e -> new Problem(HttpStatus.forStatus(e.getStatus()), message);
            default -> {
                LOG.error("{} failed", route, failure);
                yield new Problem(
                        HttpStatus.INTERNAL_SERVER_ERROR, "Muster has a bug. The controller's log has the details.");
            }
        };
    }
}
