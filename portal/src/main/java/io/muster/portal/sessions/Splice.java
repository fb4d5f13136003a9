package io.muster.portal.sessions;

import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import org.eclipse.jetty.ee10.servlet.ServletContextRequest;
import org.eclipse.jetty.io.AbstractConnection;
import org.eclipse.jetty.io.Connection;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.server.HttpStream;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.util.Blocker;
import org.eclipse.jetty.util.BufferUtil;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A browser's connection once it is a WebSocket to a session's program. The bytes pass unread, until the login ends. */
final class Splice extends AbstractConnection implements Connection.UpgradeTo {
    private static final Logger LOG = LoggerFactory.getLogger(Splice.class);
    private static final Duration IDLE = Duration.ofDays(1);

    private final ByteChannel program;
    private final ByteBuffer fromProgram;
    private final BooleanSupplier loggedIn;
    private final ByteBuffer fromBrowser = BufferUtil.allocate(64 << 10);

    private interface Pump {
        void run() throws IOException;
    }

    private Splice(EndPoint browser, ByteChannel program, ByteBuffer fromProgram, BooleanSupplier loggedIn) {
        super(browser, Thread::startVirtualThread);
        this.program = program;
        this.fromProgram = fromProgram;
        this.loggedIn = loggedIn;
    }

    /** Jetty makes the switch when the response has been sent. */
    static void takeOver(HttpServletRequest servlet, ByteChannel program, ByteBuffer unread, BooleanSupplier loggedIn) {
        Request request = ServletContextRequest.getServletContextRequest(servlet);
        var splice =
                new Splice(request.getConnectionMetaData().getConnection().getEndPoint(), program, unread, loggedIn);
        request.setAttribute(HttpStream.UPGRADE_CONNECTION_ATTRIBUTE, splice);
        Request.addCompletionListener(request, failure -> {
            if (failure != null) {
                splice.start(() -> {});
            }
        });
    }

    @Override
    public void onUpgradeTo(ByteBuffer early) {
        BufferUtil.append(fromBrowser, early);
    }

    @Override
    public void onOpen() {
        super.onOpen();
        getEndPoint().setIdleTimeout(IDLE.toMillis());
        start(this::toProgram);
        start(this::toBrowser);
    }

    @Override
    public void onFillable() {
        // Never asked for: the pump waits for input with a callback of its own.
    }

    /** The end of either direction ends both. */
    private void start(Pump pump) {
        Thread.startVirtualThread(() -> {
            try (program) {
                pump.run();
            } catch (IOException e) {
                LOG.debug("A session's WebSocket broke", e);
            } finally {
                close();
            }
        });
    }

    private void toProgram() throws IOException {
        while (getEndPoint().fill(fromBrowser) >= 0 && loggedIn.getAsBoolean()) {
            if (fromBrowser.hasRemaining()) {
                program.write(fromBrowser);
                BufferUtil.clear(fromBrowser);
            } else {
                try (Blocker.Callback readable = Blocker.callback()) {
                    getEndPoint().fillInterested(readable);
                    readable.block();
                }
            }
        }
    }

    private void toBrowser() throws IOException {
        while (loggedIn.getAsBoolean()) {
            try (Blocker.Callback written = Blocker.callback()) {
                getEndPoint().write(written, fromProgram);
                written.block();
            }
            if (program.read(fromProgram.clear()) < 0) {
                return;
            }
            fromProgram.flip();
        }
    }
}
