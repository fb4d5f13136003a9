package io.muster.core.user;

import java.util.Locale;

/** How a request reached the cluster. */
public enum Way {
    COMMAND,
    PORTAL,
    REST;

    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }
}
