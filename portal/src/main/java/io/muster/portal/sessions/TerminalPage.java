package io.muster.portal.sessions;

import io.muster.core.api.JobView;
import io.muster.portal.origin.Origins;
import io.muster.portal.web.Visit;

/** The page of a terminal. {@code socket} is the path of its WebSocket. */
public record TerminalPage(JobView view, String socket, String portal) {
    /** xterm.js writes styles into the page, and some browsers do not count a WebSocket as 'self'. */
    private static final String POLICY = "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline';"
            + " img-src 'self'; base-uri 'none'; frame-ancestors 'none'; connect-src 'self' ";

    static void show(Visit visit) {
        JobView view = OwnSession.named(visit);
        visit.http()
                .header(
                        "Content-Security-Policy",
                        POLICY + Origins.content(visit).replaceFirst("^http", "ws"));
        visit.render(
                "sessions/terminal",
                new TerminalPage(view, Mount.TERMINAL.base(view.job().id()) + "socket", Origins.portal(visit)));
    }
}
