package io.muster.portal.origin;

import io.muster.core.api.PortalSettings;
import io.muster.portal.web.Visit;
import java.net.URI;

/** Where each of the two origins is, for a browser that is at the other. Unless configured, they differ by port alone. */
public final class Origins {
    private Origins() {}

    public static String content(Visit visit) {
        String configured = visit.backend().settings().contentUrl();
        return configured != null
                ? configured
                : atPort(visit, visit.backend().address().contentPort());
    }

    public static String portal(Visit visit) {
        PortalSettings settings = visit.backend().settings();
        String url = visit.backend().address().url();
        return settings.url() != null || settings.contentUrl() != null
                ? url
                : atPort(visit, URI.create(url).getPort());
    }

    private static String atPort(Visit visit, int port) {
        return "%s://%s:%d".formatted(visit.http().scheme(), visit.http().req().getServerName(), port);
    }
}
