package io.muster.portal.login;

import static java.util.Objects.requireNonNullElse;

import io.javalin.http.HttpStatus;
import io.muster.core.api.PortalLogins;
import io.muster.portal.web.BrowserDoor;
import io.muster.portal.web.Links;
import io.muster.portal.web.Role;
import io.muster.portal.web.Routes;
import io.muster.portal.web.Visit;
import io.muster.portal.web.Visitor;
import java.util.List;
import java.util.Optional;

/** Logging in by link, logging out, and the page of one's own sessions. */
public final class LoginPages {
    private static final List<String> BROWSERS = List.of("Firefox", "Edg", "Chrome", "Safari", "curl");
    private static final List<String> SYSTEMS = List.of("Android", "iPhone", "iPad", "Windows", "Mac", "Linux");

    /** The page for strangers. {@code trouble} is empty unless a login has just failed. */
    public record Welcome(boolean provider, String next, String trouble) {}

    public record Account(Visitor visitor, List<PortalLogins.Session> sessions, String current) {}

    private LoginPages() {}

    public static void addTo(Routes routes) {
        var provider = new OidcLogin();
        routes.get("/login", Role.STRANGER, LoginPages::welcome);
        routes.get("/login/{ticket}", Role.STRANGER, LoginPages::redeem);
        routes.get("/oidc/start", Role.STRANGER, provider::start);
        routes.get("/oidc/callback", Role.STRANGER, provider::finish);
        routes.post("/logout", Role.VIEWER, visit -> {
            BrowserDoor.logOut(visit);
            visit.redirect("/login");
        });
        routes.get("/account", Role.VIEWER, LoginPages::account);
        routes.post("/account/end", Role.VIEWER, LoginPages::end);
    }

    /** Lets in a user whose name has been proved. */
    static void admit(Visit visit, String user, String next) {
        if (Visitor.named(user, visit.backend()).isEmpty()) {
            turnAway(visit, "The cluster has no user named %s. Ask an administrator for an account.".formatted(user));
            return;
        }
        BrowserDoor.logIn(visit, user, client(visit));
        visit.redirect(Links.local(next, "/"));
    }

    static void turnAway(Visit visit, String trouble) {
        visit.withStatus(HttpStatus.FORBIDDEN)
                .render("login/welcome", new Welcome(visit.backend().settings().oidc() != null, "", trouble));
    }

    private static void welcome(Visit visit) {
        String next = Links.local(visit.query("next"), "");
        if (visit.role() == Role.STRANGER) {
            visit.render("login/welcome", new Welcome(visit.backend().settings().oidc() != null, next, ""));
        } else {
            visit.redirect(Links.local(next, "/"));
        }
    }

    private static void redeem(Visit visit) {
        String ticket = visit.http().pathParam("ticket");
        if ("cross-site".equals(visit.http().header("Sec-Fetch-Site"))) {
            // Otherwise any page could put its visitors into its author's account, unnoticed.
            visit.render("login/confirm", Links.to("/login/" + Links.encode(ticket), "next", visit.query("next")));
            return;
        }
        Optional<String> user = visit.backend().logins().redeem(ticket);
        if (user.isPresent()) {
            admit(visit, user.get(), visit.query("next"));
        } else if (visit.role() == Role.STRANGER) {
            turnAway(visit, "That link has been used, or is too old. Each works once, for 15 minutes.");
        } else {
            visit.redirect(
                    "/jobs",
                    "That link has been used, but you are still logged in as %s."
                            .formatted(visit.visitor().name()));
        }
    }

    private static void account(Visit visit) {
        List<PortalLogins.Session> own = visit.backend().logins().sessions().reversed().stream()
                .filter(session -> session.user().equals(visit.visitor().name()))
                .toList();
        visit.render("login/account", new Account(visit.visitor(), own, current(visit)));
    }

    /** Without an id, all but this browser's. */
    private static void end(Visit visit) {
        String id = visit.field("session");
        String current = current(visit);
        visit.backend()
                .logins()
                .end(session -> session.user().equals(visit.visitor().name())
                        && (id.isEmpty()
                                ? !session.id().equals(current)
                                : session.id().equals(id)));
        visit.redirect(
                "/account", id.isEmpty() ? "Your other browsers are logged out." : "That browser is logged out.");
    }

    private static String current(Visit visit) {
        return BrowserDoor.session(visit.http(), visit.backend())
                .map(PortalLogins.Session::id)
                .orElse("");
    }

    private static String client(Visit visit) {
        String agent = requireNonNullElse(visit.http().userAgent(), "");
        return BROWSERS.stream()
                        .filter(agent::contains)
                        .findFirst()
                        .orElse("A browser")
                        .replace("Edg", "Edge")
                + SYSTEMS.stream()
                        .filter(agent::contains)
                        .findFirst()
                        .map(system -> " on " + system)
                        .orElse("")
                + ", from " + visit.http().ip();
    }
}
