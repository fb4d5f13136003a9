package io.muster.app;

import io.muster.agent.SystemDirectory;
import io.muster.controller.AgentServer;
import io.muster.controller.Controller;
import io.muster.core.api.Layout;
import io.muster.core.api.Settings;
import io.muster.core.user.Identity;
import io.muster.core.value.Bytes;
import io.muster.protocol.CertificateAuthority;
import io.muster.protocol.JoinClient;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Opens an empty controller on a scratch store, calls it once and closes it. A standby does so in advance, since loading
 * those classes would otherwise be most of a takeover.
 */
final class Rehearsal {
    private static final Logger LOG = LoggerFactory.getLogger(Rehearsal.class);

    private Rehearsal() {}

    static void run(Home home, Ports ports) {
        var loopback = InetAddress.getLoopbackAddress();
        var nothing = new Layout(Settings.DEFAULT, List.of(), List.of());
        try {
            CertificateAuthority authority = home.authority(home.runningLayout());
            // The daemon's scratch folder is private, and is emptied at its next start.
            Path scratch = Files.createTempFile("rehearsal", ".db");
            var premises = new HomePremises(home, ports, authority.pin(), Bytes.EMPTY);
            try (var controller = Controller.open(nothing, scratch, Identity.ROOT, premises, "", Installation.VERSION);
                    var server = AgentServer.start(
                            controller,
                            new SystemDirectory(),
                            new InetSocketAddress(loopback, 0),
                            authority.controller())) {
                JoinClient.leave(new InetSocketAddress(loopback, server.port()), authority.localAgent());
            }
        } catch (IOException | RuntimeException e) {
            LOG.debug("The rehearsal broke off, so a takeover may be slower", e);
        }
    }
}
