package io.muster.portal.origin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import io.javalin.http.HttpStatus;
import io.muster.core.api.PortalLogins;
import io.muster.portal.web.Backend;
import io.muster.portal.web.BrowserDoor;
import io.muster.portal.web.Digests;
import io.muster.portal.web.Door;
import io.muster.portal.web.Problem;
import io.muster.portal.web.Visit;
import io.muster.portal.web.Visitor;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;

/**
 * The way in to the second origin: a cookie with a pass, which ends with the login that it came from and opens nothing on
 * the portal. Applications have no form token, so a request that another origin's page has made is refused here.
 */
public final class ContentDoor implements Door {
    static final String PASS = "pass";

    private final Backend backend;

    public record Refused(Problem problem, String portal) {}

    public ContentDoor(Backend backend) {
        this.backend = backend;
    }

    @Override
    public Optional<Visitor> identify(Context http) {
        BrowserDoor.refuseTwins(http, PASS);
        Optional<String> pass = BrowserDoor.cookie(http, PASS);
        Optional<Visitor> visitor =
                pass.flatMap(backend.logins()::holderOf).flatMap(login -> Visitor.named(login.user(), backend));
        if (visitor.isPresent() && !isFromHere(http) && !isNavigation(http) && !isEmbedded(http, pass.orElseThrow())) {
            throw Problem.forbidden("A page of another site asked for this. Open it from the portal.");
        }
        return visitor;
    }

    @Override
    public void refuse(Visit visit, Problem problem) {
        Context http = visit.http();
        if (problem.status() == HttpStatus.UNAUTHORIZED && (isNavigation(http) || isGetOf(http, "image"))) {
            Handover.begin(visit, http.path() + (http.queryString() == null ? "" : "?" + http.queryString()));
        } else if (isNavigation(http)) {
            visit.render("origin/refused", new Refused(problem, Origins.portal(visit)));
        } else {
            http.contentType("text/plain; charset=utf-8")
                    .result(problem.getMessage().getBytes(UTF_8));
        }
    }

    /** On the portal: the parameter {@code embed} that lets its page show the file at a path. It does not replace the pass. */
    public static String embedding(Visit visit, String path) {
        return embedding(passOf(visit), path);
    }

    /** For a connection that outlasts its request: whether its login still holds. */
    public static BooleanSupplier stillLoggedIn(Visit visit) {
        PortalLogins logins = visit.backend().logins();
        String pass = BrowserDoor.cookie(visit.http(), PASS).orElse("");
        return () -> logins.holderOf(pass).isPresent();
    }

    static String passOf(Visit onPortal) {
        Backend backend = onPortal.backend();
        return backend.logins()
                .passOf(BrowserDoor.session(onPortal.http(), backend).orElseThrow());
    }

    private static String embedding(String pass, String path) {
        return Digests.of((pass + " " + path).getBytes(UTF_8));
    }

    private static boolean isEmbedded(Context http, String pass) {
        return isGetOf(http, "image")
                && embedding(pass, String.valueOf(http.queryParam("path"))).equals(http.queryParam("embed"));
    }

    /** A WebSocket's handshake may have only the origin. */
    private static boolean isFromHere(Context http) {
        String origin = http.header("Origin");
        return (origin == null || origin.replaceFirst("^https?://", "").equalsIgnoreCase(http.header("Host")))
                && Set.of("same-origin", "none").contains(requireNonNullElse(http.header("Sec-Fetch-Site"), "none"));
    }

    private static boolean isNavigation(Context http) {
        return isGetOf(http, "document");
    }

    private static boolean isGetOf(Context http, String destination) {
        return http.method().equals(HandlerType.GET)
                && http.header("Upgrade") == null
                && http.header("Origin") == null
                && requireNonNullElse(http.header("Sec-Fetch-Dest"), "document").equals(destination);
    }
}
