package io.muster.portal.sessions;

import io.muster.core.session.SessionApp;

/** How a session appears on the second origin. The address says which, so serving it needs no application's file. */
enum Mount {
    /** The application is told the whole path. */
    WHOLE("/session/"),
    /** The application believes that it is at the root. */
    STRIPPED("/app/"),
    TERMINAL("/terminal/");

    private final String prefix;

    Mount(String prefix) {
        this.prefix = prefix;
    }

    static Mount of(SessionApp app) {
        return app.name().equals(SessionApp.TERMINAL) ? TERMINAL : app.stripPrefix() ? STRIPPED : WHOLE;
    }

    String prefix() {
        return prefix;
    }

    String base(Object job) {
        return prefix + job + "/";
    }
}
