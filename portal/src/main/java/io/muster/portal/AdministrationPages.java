package io.muster.portal;

import io.muster.portal.cloud.CloudPage;
import io.muster.portal.cloud.CostPage;
import io.muster.portal.clusters.ClusterPages;
import io.muster.portal.load.Overview;
import io.muster.portal.load.UseByAccount;
import io.muster.portal.nodes.NodePage;
import io.muster.portal.site.AuditLog;
import io.muster.portal.site.SitePage;
import io.muster.portal.site.UserRoles;
import io.muster.portal.web.Routes;

/** The pages about the cluster as a whole, in the menu's order. What any user's commands show, any viewer may see. */
final class AdministrationPages {
    private AdministrationPages() {}

    static void addTo(Routes routes) {
        Overview.addTo(routes);
        NodePage.addTo(routes);
        UseByAccount.addTo(routes);
        CostPage.addTo(routes);
        CloudPage.addTo(routes);
        ClusterPages.addTo(routes);
        UserRoles.addTo(routes);
        AuditLog.addTo(routes);
        SitePage.addTo(routes);
    }
}
