package io.muster.portal.sessions;

import io.javalin.http.HttpStatus;
import io.muster.core.api.JobView;
import io.muster.core.value.BadInputException;
import io.muster.portal.origin.ContentDoor;
import io.muster.portal.web.Visit;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.time.Duration;
import java.util.concurrent.CompletionException;
import java.util.function.BooleanSupplier;
import org.eclipse.jetty.ee10.servlet.ServletContextRequest;
import org.eclipse.jetty.ee10.websocket.server.JettyWebSocketServerContainer;
import org.eclipse.jetty.websocket.api.Callback;
import org.eclipse.jetty.websocket.api.Session;
import org.eclipse.jetty.websocket.api.StatusCode;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Carries bytes between a terminal's WebSocket and its socket; {@code native/shepherd/console.h} says what they mean. */
public final class TerminalSocket implements Session.Listener.AutoDemanding {
    private static final Logger LOG = LoggerFactory.getLogger(TerminalSocket.class);

    /** The page sends something twice a minute. */
    private static final Duration IDLE = Duration.ofMinutes(5);

    private final ByteChannel terminal;
    private final BooleanSupplier loggedIn;

    private TerminalSocket(ByteChannel terminal, BooleanSupplier loggedIn) {
        this.terminal = terminal;
        this.loggedIn = loggedIn;
    }

    static void open(Visit visit) throws IOException {
        JobView view = OwnSession.named(visit);
        // Jetty must see the header that is hidden from Javalin.
        HttpServletRequest request = ServletContextRequest.getServletContextRequest(
                        visit.http().req())
                .getServletApiRequest();
        if (request.getHeader("Upgrade") == null) {
            throw new BadInputException("This address takes a WebSocket. Have any proxy pass the Upgrade header on.");
        }
        var socket = new TerminalSocket(OwnSession.connect(visit, view), ContentDoor.stillLoggedIn(visit));
        boolean upgraded = false;
        try {
            upgraded = JettyWebSocketServerContainer.getContainer(request.getServletContext())
                    .upgrade((_, _) -> socket, request, visit.http().res());
        } finally {
            if (!upgraded) {
                visit.withStatus(HttpStatus.BAD_REQUEST);
                socket.hangUp();
            }
        }
    }

    @Override
    public void onWebSocketOpen(Session browser) {
        browser.setIdleTimeout(IDLE);
        Thread.startVirtualThread(() -> show(browser));
    }

    @Override
    public void onWebSocketBinary(ByteBuffer frames, Callback done) {
        try {
            if (loggedIn.getAsBoolean()) {
                terminal.write(frames);
            } else {
                hangUp();
            }
        } catch (IOException _) {
            hangUp();
        }
        done.succeed();
    }

    @Override
    public void onWebSocketClose(int status, String reason, Callback done) {
        hangUp();
        done.succeed();
    }

    @Override
    public void onWebSocketError(Throwable cause) {
        LOG.debug("A terminal's WebSocket broke", cause);
        hangUp();
    }

    /** The page connects again by itself unless the close is normal, which means that the terminal let it go. */
    private void show(Session browser) {
        int status = StatusCode.NORMAL;
        try (terminal) {
            var buffer = ByteBuffer.allocate(64 << 10);
            while (terminal.read(buffer.clear()) >= 0 && loggedIn.getAsBoolean()) {
                Callback.Completable.with(sent -> browser.sendBinary(buffer.flip(), sent))
                        .join();
            }
        } catch (IOException | CompletionException _) {
            status = StatusCode.TRY_AGAIN_LATER;
        }
        browser.close(status, "", Callback.NOOP);
    }

    private void hangUp() {
        try {
            terminal.close();
        } catch (IOException e) {
            LOG.debug("Cannot close a terminal's tunnel", e);
        }
    }
}
