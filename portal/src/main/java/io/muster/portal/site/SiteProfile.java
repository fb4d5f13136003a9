package io.muster.portal.site;

import java.util.List;
import java.util.Map;

/**
 * What the site has said of itself in the portal. Its components' names are the stored format, and what was left out is empty.
 *
 * @param setUp the first-run page has been answered or put off
 * @param viewers besides those of {@code portal.viewers}
 */
public record SiteProfile(
        boolean setUp, String name, String administrator, String sshKey, CloudAccount cloud, List<String> viewers) {
    public static final SiteProfile BLANK = new SiteProfile(false, "", "", "", CloudAccount.NONE, List.of());

    /**
     * Where new clusters go.
     *
     * @param provider {@code ec2}, {@code azure}, or empty
     * @param variables the credentials, as that cloud's tools take them from the environment; none to use the controller's
     */
    public record CloudAccount(String provider, String region, Map<String, String> variables) {
        public static final CloudAccount NONE = new CloudAccount("", "", Map.of());

        /** Without the credentials. */
        @Override
        public String toString() {
            return provider.isEmpty() ? "none" : (provider + " " + region).strip();
        }
    }

    SiteProfile withViewers(List<String> changed) {
        return new SiteProfile(setUp, name, administrator, sshKey, cloud, changed);
    }

    SiteProfile asSetUp() {
        return new SiteProfile(true, name, administrator, sshKey, cloud, viewers);
    }
}
