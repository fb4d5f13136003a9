package io.muster.portal;

import io.muster.portal.api.ApiRoutes;
import io.muster.portal.files.FilePages;
import io.muster.portal.jobs.JobPages;
import io.muster.portal.login.LoginPages;
import io.muster.portal.origin.ContentDoor;
import io.muster.portal.origin.Handover;
import io.muster.portal.origin.Upgrades;
import io.muster.portal.sessions.SessionRoutes;
import io.muster.portal.slurmrest.SlurmRoutes;
import io.muster.portal.submit.SubmitPage;
import io.muster.portal.web.Assets;
import io.muster.portal.web.Backend;
import io.muster.portal.web.BrowserDoor;
import io.muster.portal.web.Gate;
import io.muster.portal.web.LazyServer;
import io.muster.portal.web.Routes;
import java.io.IOException;
import java.net.InetSocketAddress;

/** The portal of one controller. */
public final class Portal implements AutoCloseable {
    private final LazyServer server;
    private final LazyServer content;

    private Portal(LazyServer server, LazyServer content) {
        this.server = server;
        this.content = content;
    }

    /** Takes both ports at once. Everything else is loaded when the first connection comes. */
    public static Portal start(Backend backend, InetSocketAddress address, int contentPort) throws IOException {
        LazyServer server =
                LazyServer.bind(address, backend.address(), config -> new Gate(backend).serve(routes(backend), config));
        try {
            var second = new InetSocketAddress(address.getAddress(), contentPort);
            return new Portal(server, LazyServer.bind(second, backend.address(), config -> {
                Upgrades.routeAsRequests(config);
                new Gate(backend).serve(contentRoutes(backend), config);
            }));
        } catch (IOException e) {
            server.close();
            throw e;
        }
    }

    /** Every route of the portal's own origin. */
    public static Routes routes(Backend backend) {
        var routes = new Routes(new BrowserDoor(backend));
        Assets.addTo(routes);
        LoginPages.addTo(routes);
        JobPages.addTo(routes);
        SubmitPage.addTo(routes);
        SessionRoutes.addToPortal(routes);
        FilePages.addToPortal(routes);
        Handover.addToPortal(routes);
        AdministrationPages.addTo(routes);
        SlurmRoutes.addTo(routes, backend);
        ApiRoutes.addTo(routes, backend);
        return routes;
    }

    /** Every route of the second origin, which serves what users control. */
    public static Routes contentRoutes(Backend backend) {
        var routes = new Routes(new ContentDoor(backend));
        Assets.addTo(routes);
        Handover.addToContent(routes);
        SessionRoutes.addToContent(routes);
        FilePages.addToContent(routes);
        return routes;
    }

    public int contentPort() {
        return content.port();
    }

    public int port() {
        return server.port();
    }

    @Override
    public void close() throws IOException {
        try (content) {
            server.close();
        }
    }
}
