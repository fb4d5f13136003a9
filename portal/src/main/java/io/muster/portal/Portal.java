package io.muster.portal;

import io.muster.portal.api.ApiRoutes;
import io.muster.portal.jobs.JobPages;
import io.muster.portal.login.LoginPages;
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

    private Portal(LazyServer server) {
        this.server = server;
    }

    /** Takes the port at once. Everything else is loaded when the first connection comes. */
    public static Portal start(Backend backend, InetSocketAddress address) throws IOException {
        return new Portal(LazyServer.bind(
                address, backend.address(), config -> new Gate(backend).serve(routes(backend), config)));
    }

    /** Every route that is served. */
    public static Routes routes(Backend backend) {
        var routes = new Routes(new BrowserDoor(backend));
        Assets.addTo(routes);
        LoginPages.addTo(routes);
        JobPages.addTo(routes);
        SubmitPage.addTo(routes);
        SlurmRoutes.addTo(routes, backend);
        ApiRoutes.addTo(routes, backend);
        return routes;
    }

    public int port() {
        return server.port();
    }

    @Override
    public void close() throws IOException {
        server.close();
    }
}
