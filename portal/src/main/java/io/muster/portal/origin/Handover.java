package io.muster.portal.origin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.muster.portal.web.BrowserDoor;
import io.muster.portal.web.Digests;
import io.muster.portal.web.Links;
import io.muster.portal.web.Problem;
import io.muster.portal.web.Role;
import io.muster.portal.web.Routes;
import io.muster.portal.web.Visit;
import java.time.Duration;
import java.util.UUID;

/**
 * Takes a login from the portal to the second origin, in three redirects. The ticket is good only in the browser that
 * asked for it; otherwise a link could put someone into its sender's session, whose scripts would then share their origin.
 */
public final class Handover {
    private static final String NONCE = "nonce";

    private static final Cache<String, Ticket> TICKETS = Caffeine.newBuilder()
            .expireAfterWrite(Duration.ofMinutes(1))
            .maximumSize(100_000)
            .build();

    private record Ticket(String state, String pass) {}

    private Handover() {}

    public static void addToPortal(Routes routes) {
        routes.get("/handover", Role.USER, Handover::grant);
    }

    public static void addToContent(Routes routes) {
        routes.get("/", Role.STRANGER, visit -> visit.redirect(Origins.portal(visit)));
        routes.get("/enter", Role.STRANGER, Handover::enter);
    }

    static void begin(Visit visit, String next) {
        String nonce = BrowserDoor.cookie(visit.http(), NONCE)
                .orElseGet(() -> UUID.randomUUID().toString());
        BrowserDoor.setCookie(visit, NONCE, nonce, Duration.ofHours(1));
        redirect(visit, Links.to(Origins.portal(visit) + "/handover", "state", stateOf(nonce), "next", next));
    }

    private static void grant(Visit visit) {
        String ticket = UUID.randomUUID().toString();
        TICKETS.put(ticket, new Ticket(visit.query("state"), ContentDoor.passOf(visit)));
        redirect(visit, Links.to(Origins.content(visit) + "/enter", "ticket", ticket, "next", visit.query("next")));
    }

    private static void enter(Visit visit) {
        Ticket ticket = TICKETS.asMap().remove(visit.query("ticket"));
        if (ticket == null
                || BrowserDoor.cookie(visit.http(), NONCE)
                        .filter(nonce -> stateOf(nonce).equals(ticket.state()))
                        .isEmpty()) {
            throw Problem.forbidden(
                    "This link is used, too old, or was made for another browser. Open it from the portal again.");
        }
        BrowserDoor.setCookie(
                visit,
                ContentDoor.PASS,
                ticket.pass(),
                visit.backend().settings().sessionLifetime());
        redirect(visit, Links.local(visit.query("next"), "/"));
    }

    /** A picture on one of the portal's pages may take this way too. */
    private static void redirect(Visit visit, String to) {
        visit.http().header("Cross-Origin-Resource-Policy", "cross-origin");
        visit.redirect(to);
    }

    private static String stateOf(String nonce) {
        return Digests.of(nonce.getBytes(UTF_8));
    }
}
