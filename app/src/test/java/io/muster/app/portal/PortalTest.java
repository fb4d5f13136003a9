package io.muster.app.portal;

import io.muster.app.sim.SimulatedTest;
import java.io.IOException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Gives each test a fresh standard cluster with its portal. */
public abstract class PortalTest extends SimulatedTest {
    protected SimulatedPortal portal;

    @BeforeEach
    protected void startPortal() throws IOException {
        portal = new SimulatedPortal(cluster);
    }

    @AfterEach
    protected void stopPortal() throws IOException {
        portal.close();
    }
}
