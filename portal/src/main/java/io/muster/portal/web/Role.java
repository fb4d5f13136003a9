package io.muster.portal.web;

import java.util.Locale;

/** What someone may do, in rising order. The last two are the administrator levels of accounting. */
public enum Role {
    /** Has not logged in. */
    STRANGER,
    /** May look, and changes nothing. */
    VIEWER,
    /** Runs jobs, and has files. */
    USER,
    OPERATOR,
    ADMINISTRATOR;

    public boolean includes(Role other) {
        return compareTo(other) >= 0;
    }

    public String text() {
        return name().toLowerCase(Locale.ROOT);
    }
}
