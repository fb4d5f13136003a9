package io.muster.core.api;

import io.muster.core.host.Joining;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The {@code portal} section of {@code cluster.yaml}. It is sent to every host, so it names files and holds no secret.
 *
 * @param listen an IP address; anything but loopback is served as HTTPS
 * @param url where browsers reach it, without a path; null for the controller's own address
 * @param contentUrl where they reach users' files and sessions; null for another port of the portal's host
 * @param certificate the site's, as a PEM file; null for one from the cluster's authority
 * @param viewers users, and groups as {@code @NAME}, who may look and change nothing
 * @param templates a folder of the site's job scripts
 * @param apps a folder of the site's applications for sessions
 */
@RecordBuilder
public record PortalSettings(
        String listen,
        @Nullable String url,
        @Nullable String contentUrl,
        @Nullable String certificate,
        @Nullable String key,
        Duration sessionLifetime,
        int requestsPerMinute,
        List<String> viewers,
        @Nullable String templates,
        @Nullable String apps,
        @Nullable Oidc oidc)
        implements PortalSettingsBuilder.With {
    public static final PortalSettings DEFAULT = PortalSettingsBuilder.builder()
            .listen(Joining.DEFAULT.listen())
            .sessionLifetime(Duration.ofDays(7))
            .requestsPerMinute(6000)
            .viewers(List.of())
            .build();

    /**
     * The site's OpenID Connect provider.
     *
     * @param secretFile null for a client without a secret
     * @param claim the one that holds the user's name on the cluster
     * @param domain if given, the claim must end in {@code @} and this, which is then dropped
     */
    public record Oidc(
            String issuer,
            String clientId,
            @Nullable String secretFile,
            String claim,
            @Nullable String domain) {}
}
