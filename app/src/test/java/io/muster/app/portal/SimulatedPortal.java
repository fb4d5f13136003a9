package io.muster.app.portal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.muster.app.Folders;
import io.muster.app.RealCluster;
import io.muster.app.SiteFile;
import io.muster.app.clusters.RegistryDesk;
import io.muster.app.sim.PretendUsers;
import io.muster.app.sim.SimulatedCluster;
import io.muster.config.AppFiles;
import io.muster.core.api.Cluster;
import io.muster.core.api.PortalLogins;
import io.muster.core.api.Reply;
import io.muster.core.api.Request;
import io.muster.core.audit.AuditTrail;
import io.muster.core.catalog.JobCatalog;
import io.muster.core.user.Caller;
import io.muster.portal.Portal;
import io.muster.portal.web.Address;
import io.muster.portal.web.Backend;
import io.muster.portal.web.Tunnels;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;

/** The real portal on a loopback port, in front of a {@link SimulatedCluster}, whichever controller that has at the time. */
public final class SimulatedPortal implements AutoCloseable {
    private static boolean built;

    private final SimulatedCluster cluster;
    private final Backend backend;
    private final Portal portal;
    private final Path folder;
    private volatile Tunnels tunnels = _ -> {
        throw new IOException("its node is simulated");
    };

    public SimulatedPortal(SimulatedCluster cluster) throws IOException {
        this.cluster = cluster;
        folder = Files.createTempDirectory("muster-site");
        var site = new SiteFile(folder.resolve("site.json"));
        backend = new Backend(
                current(Cluster.class, cluster::controller),
                current(PortalLogins.class, () -> cluster.controller().logins()),
                current(JobCatalog.class, () -> cluster.controller().catalog()),
                new PretendUsers(),
                cluster::now,
                new Loopback(),
                job -> tunnels.open(job),
                () -> AppFiles.shelf(
                        cluster.controller().about().settings().portal().apps()),
                shepherd(),
                current(AuditTrail.class, () -> cluster.controller().auditTrail()),
                site,
                new RegistryDesk(folder.resolve("clusters"), site));
        portal = Portal.start(backend, new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    }

    public String url() {
        return "http://127.0.0.1:" + portal.port();
    }

    /** Where the site's profile and the registry of clusters are. */
    public Path folder() {
        return folder;
    }

    public String contentUrl() {
        return "http://127.0.0.1:" + portal.contentPort();
    }

    /** Stands in for the nodes' side of sessions. */
    public void reachSessionsBy(Tunnels way) {
        tunnels = way;
    }

    public Backend backend() {
        return backend;
    }

    public WebClient stranger() {
        return new WebClient(url());
    }

    /** Logged in by a link from {@code muster login}. */
    public WebClient as(String user) {
        WebClient client = stranger();
        client.logIn(link(user));
        return client;
    }

    /** The path of a fresh link. */
    public String link(String user) {
        return URI.create(
                        ((Reply.Link) cluster.controller().request(Caller.ROOT, new Request.LogIn(user, false))).url())
                .getPath();
    }

    @Override
    public void close() throws IOException {
        portal.close();
        Folders.remove(folder);
    }

    /** Built if need be. Files are real, so acting as alice or bob takes root. */
    public static synchronized Path shepherd() throws IOException {
        Path sources = RealCluster.CHECKOUT.resolve("native");
        if (!built) {
            Process make = new ProcessBuilder("make", "-s", "-C", sources.toString(), "target/muster-shepherd")
                    .redirectErrorStream(true)
                    .start();
            String printed = new String(make.getInputStream().readAllBytes(), UTF_8);
            assertThat(make.onExit().join().exitValue()).as(printed).isZero();
            built = true;
        }
        return sources.resolve("target/muster-shepherd");
    }

    private static <T> T current(Class<T> type, Supplier<T> target) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (_, method, arguments) -> {
                    try {
                        return method.invoke(target.get(), arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                }));
    }

    private final class Loopback implements Address {
        @Override
        public String url() {
            return SimulatedPortal.this.url();
        }

        @Override
        public int contentPort() {
            return portal.contentPort();
        }

        @Override
        public Set<String> names() {
            return Set.of();
        }

        @Override
        public SSLContext tls() {
            throw new AssertionError("loopback is plain");
        }
    }
}
