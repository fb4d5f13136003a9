package io.muster.portal.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.javalin.http.Context;
import io.javalin.http.Cookie;
import io.javalin.http.HandlerType;
import io.javalin.http.HttpStatus;
import io.javalin.http.SameSite;
import io.muster.core.api.PortalLogins;
import java.net.URI;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The way in for pages: a session's cookie. Cookies know nothing of ports, and users' own applications are served from
 * another port of this host, so SameSite proves nothing here: whatever changes something must also bring the form token.
 */
public final class BrowserDoor implements Door {
    /** The portal's cookies all start so. Whatever passes requests on to a user's program must drop them. */
    public static final String COOKIE_PREFIX = "muster-";

    private static final String SESSION = "session";

    private final Backend backend;

    public BrowserDoor(Backend backend) {
        this.backend = backend;
    }

    @Override
    public Optional<Visitor> identify(Context http) {
        refuseTwins(http, SESSION);
        Optional<Visitor> visitor = session(http, backend).flatMap(session -> Visitor.named(session.user(), backend));
        if (visitor.isPresent() && !http.method().equals(HandlerType.GET) && !isFromOwnPage(http)) {
            throw Problem.forbidden(
                    "This was not sent by a page of your present login. Go back, reload the page, and try again.");
        }
        return visitor;
    }

    @Override
    public void refuse(Visit visit, Problem problem) {
        Context http = visit.http();
        if (visit.isPartial()) {
            http.contentType("text/plain; charset=utf-8")
                    .result(problem.getMessage().getBytes(UTF_8));
        } else if (problem.status() == HttpStatus.UNAUTHORIZED) {
            String here = http.path() + (http.queryString() == null ? "" : "?" + http.queryString());
            visit.redirect(
                    Links.to("/login", "next", http.method().equals(HandlerType.GET) && !here.equals("/") ? here : ""));
        } else {
            visit.render("problem", problem);
        }
    }

    public static Optional<PortalLogins.Session> session(Context http, Backend backend) {
        return cookie(http, SESSION).flatMap(backend.logins()::find);
    }

    /** Begins a session for this browser, in place of any that it had. */
    public static void logIn(Visit visit, String user, String client) {
        Backend backend = visit.backend();
        session(visit.http(), backend).ifPresent(old -> backend.logins().end(old::equals));
        setCookie(
                visit,
                SESSION,
                backend.logins().open(user, client),
                backend.settings().sessionLifetime());
    }

    public static void logOut(Visit visit) {
        session(visit.http(), visit.backend())
                .ifPresent(own -> visit.backend().logins().end(own::equals));
        setCookie(visit, SESSION, "", Duration.ZERO);
    }

    /** A script on another port can add a cookie of the same name for a longer path, so of two neither is believed. */
    public static Optional<String> cookie(Context http, String name) {
        List<String> values = valuesOf(http, name);
        return values.size() == 1 ? Optional.of(values.getFirst()) : Optional.empty();
    }

    /** Tells the user, who could otherwise never log in again. */
    public static void refuseTwins(Context http, String name) {
        if (valuesOf(http, name).size() > 1) {
            throw Problem.forbidden(
                    "Another page of this host has set a cookie that poses as your login. Clear this site's cookies.");
        }
    }

    private static List<String> valuesOf(Context http, String name) {
        return Stream.ofNullable(http.req().getCookies())
                .flatMap(Stream::of)
                .filter(cookie -> cookie.getName().equals(cookieName(http, name)))
                .map(cookie -> cookie.getValue())
                .distinct()
                .toList();
    }

    public static void setCookie(Visit visit, String name, String value, Duration lifetime) {
        Context http = visit.http();
        boolean secure = http.req().isSecure()
                || Stream.concat(
                                Stream.of(visit.backend().address().url()),
                                Stream.ofNullable(visit.backend().settings().contentUrl()))
                        .map(URI::create)
                        .anyMatch(url -> url.getScheme().equals("https")
                                && url.getHost().equalsIgnoreCase(http.req().getServerName()));
        http.cookie(new Cookie(
                cookieName(http, name), value, "/", (int) lifetime.toSeconds(), secure, true, null, SameSite.LAX));
    }

    /** Follows from the session's secret, and does not give it away. */
    static String formToken(Context http) {
        return Digests.of(("form " + cookie(http, SESSION).orElse("")).getBytes(UTF_8));
    }

    /** With the port, so that the clusters of one host do not log each other out. */
    private static String cookieName(Context http, String name) {
        return COOKIE_PREFIX + name + "-" + http.req().getLocalPort();
    }

    private static boolean isFromOwnPage(Context http) {
        String sent = http.header("X-Form-Token");
        if (sent == null && http.isFormUrlencoded()) {
            sent = http.formParam("token");
        }
        return requireNonNullElse(http.header("Sec-Fetch-Site"), "same-origin").equals("same-origin")
                && sent != null
                && MessageDigest.isEqual(sent.getBytes(UTF_8), formToken(http).getBytes(UTF_8));
    }
}
