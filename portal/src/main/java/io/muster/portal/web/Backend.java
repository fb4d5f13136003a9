package io.muster.portal.web;

import io.muster.core.api.Cluster;
import io.muster.core.api.PortalLogins;
import io.muster.core.api.PortalSettings;
import io.muster.core.audit.AuditTrail;
import io.muster.core.catalog.JobCatalog;
import io.muster.core.session.SessionApp;
import io.muster.core.user.UserDirectory;
import io.muster.portal.access.FileAccess;
import io.muster.portal.clusters.ClusterDesk;
import io.muster.portal.site.SiteStore;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.function.Supplier;

/** All that the portal can reach. */
public record Backend(
        Cluster cluster,
        PortalLogins logins,
        JobCatalog catalog,
        UserDirectory users,
        InstantSource clock,
        Address address,
        Tunnels tunnels,
        Supplier<SessionApp.Shelf> apps,
        Path shepherd,
        AuditTrail audit,
        SiteStore site,
        ClusterDesk clusters) {
    public FileAccess filesOf(UserDirectory.Login user) {
        return new FileAccess(shepherd, user);
    }

    public PortalSettings settings() {
        return cluster.about().settings().portal();
    }
}
