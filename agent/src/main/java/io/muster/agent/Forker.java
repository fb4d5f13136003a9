package io.muster.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The small process that forks a shepherd for each connection, which costs far less than starting a program from the
 * JVM. It exits when its input closes, so it never outlives the agent.
 */
final class Forker implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Forker.class);
    private static final String READY = "ready\n";

    private final Path program;
    private final Path socket;
    private volatile Process process;
    private boolean closed;

    Forker(Path program, Path socket) throws IOException {
        this.program = program;
        this.socket = socket;
        this.process = spawn();
    }

    /** A connection to a new shepherd, which waits for its launch. */
    SocketChannel fork() throws IOException {
        Process tried = process;
        try {
            return UnixSockets.connect(socket);
        } catch (IOException e) {
            replace(tried, e);
            return UnixSockets.connect(socket);
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        process.destroy();
    }

    private synchronized void replace(Process failed, IOException cause) throws IOException {
        if (closed) {
            throw cause;
        }
        if (process.equals(failed)) {
            LOG.warn("{} does not answer, and is started again: {}", program, cause.getMessage());
            failed.destroy();
            process = spawn();
        }
    }

    private Process spawn() throws IOException {
        var builder = new ProcessBuilder(program.toAbsolutePath().toString(), socket.toString());
        builder.environment().clear();
        Process started = builder.redirectErrorStream(true).start();
        try (InputStream output = started.getInputStream()) {
            String said = new String(output.readAllBytes(), UTF_8);
            if (!said.equals(READY)) {
                throw new IOException("%s did not start: %s".formatted(program, said.strip()));
            }
        }
        return started;
    }
}
