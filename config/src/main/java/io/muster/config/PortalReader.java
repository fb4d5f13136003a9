package io.muster.config;

import io.muster.core.api.PortalSettings;
import io.muster.core.api.PortalSettingsBuilder;
import java.net.InetAddress;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** Reads the {@code portal} section. */
final class PortalReader {
    private static final List<String> OIDC = List.of("issuer", "clientId", "clientSecretFile", "userClaim", "domain");
    private static final List<Key<PortalSettingsBuilder>> KEYS = List.of(
            new Key<>("listen", (to, value) -> to.listen(HostsReader.listen(value))),
            new Key<>("url", (to, value) -> to.url(origin(value))),
            new Key<>("contentUrl", (to, value) -> to.contentUrl(origin(value))),
            new Key<>("certificate", (to, value) -> to.certificate(HooksReader.absolutePath(value))),
            new Key<>("key", (to, value) -> to.key(HooksReader.absolutePath(value))),
            new Key<>(
                    "sessionLifetime",
                    (to, value) -> to.sessionLifetime(value.duration(Duration.ofMinutes(1), Duration.ofDays(365)))),
            new Key<>("requestsPerMinute", (to, value) -> to.requestsPerMinute(value.number(60, 100_000_000))),
            new Key<>("viewers", (to, value) -> to.viewers(value.words())),
            new Key<>("templates", (to, value) -> to.templates(HooksReader.absolutePath(value))),
            new Key<>("apps", (to, value) -> to.apps(HooksReader.absolutePath(value))),
            new Key<>("oidc", (to, value) -> to.oidc(oidc(new Section(value, OIDC)))));

    private PortalReader() {}

    static PortalSettings read(Value value) {
        var section = new Section(value, Key.names(KEYS));
        PortalSettingsBuilder portal = PortalSettingsBuilder.builder(PortalSettings.DEFAULT);
        section.applyTo(portal, KEYS);
        boolean loopback = InetAddress.ofLiteral(portal.listen()).isLoopbackAddress();
        section.refuse("certificate", portal.key() == null, "Its key is missing. Add 'key: FILE'.");
        section.refuse("key", portal.certificate() == null, "Its certificate is missing. Add 'certificate: FILE'.");
        section.refuse(
                "certificate",
                loopback,
                "On loopback the portal is plain HTTP. Add 'listen: all', or leave the certificate out.");
        for (String key : List.of("url", "contentUrl")) {
            section.refuse(
                    key,
                    !loopback
                            && section.find(key)
                                    .map(PortalReader::origin)
                                    .orElse("")
                                    .startsWith("http:"),
                    "Beyond loopback the portal is HTTPS. Start the address with https://.");
        }
        section.refuse(
                "contentUrl",
                String.valueOf(portal.contentUrl()).equals(portal.url()),
                "Users' content must not share the portal's address. Give it another host name.");
        return portal.build();
    }

    private static String origin(Value value) {
        String url = secure(value).toLowerCase(Locale.ROOT).replaceFirst("/$", "");
        if (!url.matches("https?://[^/?#@]+")) {
            throw value.error(
                    "The portal needs a host to itself. Write an address without a path, like https://hpc.example.org.");
        }
        return url;
    }

    private static PortalSettings.Oidc oidc(Section section) {
        return new PortalSettings.Oidc(
                secure(section.require("issuer")),
                section.require("clientId").text(),
                section.find("clientSecretFile").map(HooksReader::absolutePath).orElse(null),
                section.find("userClaim").map(Value::text).orElse("preferred_username"),
                section.find("domain").map(Value::text).orElse(null));
    }

    private static String secure(Value value) {
        URI url = URI.create(value.url());
        if (!url.getScheme().equalsIgnoreCase("https") && !url.getHost().matches("localhost|127(\\.\\d+){3}|\\[::1]")) {
            throw value.error("Logins would cross the network unencrypted. Start the address with https://.");
        }
        return value.url();
    }
}
