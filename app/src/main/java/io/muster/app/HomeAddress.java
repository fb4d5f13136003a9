package io.muster.app;

import static java.util.Objects.requireNonNull;

import io.muster.core.api.PortalSettings;
import io.muster.core.host.Joining;
import io.muster.core.value.BadInputException;
import io.muster.portal.web.Address;
import io.muster.protocol.CertificateAuthority;
import io.muster.protocol.Credentials;
import io.muster.protocol.SiteCertificate;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.URI;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;

/** Where a home's portal is reached, and the certificate that it shows. Both follow the settings in force. */
final class HomeAddress implements Address {
    private final Home home;
    private final Ports ports;
    private final Supplier<PortalSettings> settings;
    private final Joining joining;
    private Set<String> certified = Set.of();
    private Instant renewal = Instant.MIN;

    HomeAddress(Home home, Ports ports, Joining joining, Supplier<PortalSettings> settings) {
        this.home = home;
        this.ports = ports;
        this.joining = joining;
        this.settings = settings;
    }

    static String url(PortalSettings portal, Joining joining, Ports ports) {
        return portal.url() != null
                ? portal.url()
                : "%s://%s:%d"
                        .formatted(
                                isPlain(portal) ? "http" : "https",
                                hosts(portal, joining).getFirst(),
                                ports.first());
    }

    /** Throws if the site's certificate could not be served. */
    static void check(PortalSettings portal) {
        try {
            Optional<SiteCertificate> site = ofSite(portal);
            if (site.isPresent()) {
                site.get().check();
            }
        } catch (IOException e) {
            throw new BadInputException("%s%s. Correct portal.certificate and portal.key in cluster.yaml."
                    .formatted(e instanceof FileSystemException ? "Cannot read " : "", e.getMessage()));
        }
    }

    @Override
    public String url() {
        return url(settings.get(), joining, ports);
    }

    @Override
    public int contentPort() {
        return ports.forContent();
    }

    @Override
    public Set<String> names() {
        PortalSettings portal = settings.get();
        var names = new TreeSet<>(Set.of(URI.create(url()).getHost().toLowerCase(Locale.ROOT)));
        if (portal.contentUrl() != null) {
            names.add(URI.create(portal.contentUrl()).getHost());
        }
        try {
            if (!isPlain(portal)) {
                names.add(Files.readString(Path.of("/proc/sys/kernel/hostname"))
                        .strip()
                        .toLowerCase(Locale.ROOT));
            }
            Optional<SiteCertificate> site = ofSite(portal);
            names.addAll(site.isPresent() ? site.get().names() : List.of());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return names;
    }

    @Override
    public SSLContext tls() {
        return SiteCertificate.tls(() -> ofSite(settings.get()).orElseGet(this::ofCluster));
    }

    private synchronized SiteCertificate ofCluster() {
        var names = new TreeSet<>(names());
        names.addAll(List.of("localhost", "127.0.0.1"));
        names.addAll(hosts(settings.get(), joining));
        try {
            Credentials files = Credentials.in(home.keys(), "portal");
            if (!names.equals(certified) || Instant.now().isAfter(renewal)) {
                CertificateAuthority.open(home.keys()).certifyForBrowsers(files, names);
                certified = names;
                renewal = files.renewalDue();
            }
            return new SiteCertificate(files.certificate(), files.key());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Optional<SiteCertificate> ofSite(PortalSettings portal) {
        return Optional.ofNullable(portal.certificate())
                .map(certificate -> new SiteCertificate(Path.of(certificate), Path.of(requireNonNull(portal.key()))));
    }

    private static List<String> hosts(PortalSettings portal, Joining joining) {
        return HomePremises.hosts(joining.withListen(portal.listen()));
    }

    private static boolean isPlain(PortalSettings portal) {
        return InetAddress.ofLiteral(portal.listen()).isLoopbackAddress();
    }
}
