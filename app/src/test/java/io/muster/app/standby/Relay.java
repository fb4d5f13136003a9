package io.muster.app.standby;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.atomic.AtomicBoolean;

/** Stands between a controller and its test's database, and can hang up just as a commit is confirmed. */
final class Relay implements AutoCloseable {
    private final ServerSocket listener = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
    private final AtomicBoolean dropping = new AtomicBoolean();

    Relay(int port) throws IOException {
        Thread.ofPlatform().daemon().start(() -> serve(port));
    }

    String url() {
        return "postgresql://muster@127.0.0.1:%d/postgres?sslmode=disable".formatted(listener.getLocalPort());
    }

    /** That of the next transaction that has inserted something. */
    void dropNextCommitsAnswer() {
        dropping.set(true);
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }

    private void serve(int port) {
        try {
            while (true) {
                Socket client = listener.accept();
                var server = new Socket(InetAddress.getLoopbackAddress(), port);
                Thread.ofPlatform().daemon().start(() -> pass(client, server, false));
                Thread.ofPlatform().daemon().start(() -> pass(server, client, true));
            }
        } catch (IOException _) {
            // The test is over.
        }
    }

    private void pass(Socket from, Socket to, boolean answers) {
        byte[] buffer = new byte[1 << 16];
        boolean inserted = false;
        try (from;
                to) {
            to.setTcpNoDelay(true);
            for (int size; (size = from.getInputStream().read(buffer)) > 0; ) {
                String text = new String(buffer, 0, size, ISO_8859_1);
                inserted |= answers && dropping.get() && text.contains("INSERT 0");
                if (inserted && text.contains("COMMIT") && dropping.getAndSet(false)) {
                    return;
                }
                to.getOutputStream().write(buffer, 0, size);
            }
        } catch (IOException _) {
            // The other direction has ended.
        }
    }
}
