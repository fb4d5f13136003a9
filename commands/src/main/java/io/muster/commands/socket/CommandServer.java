package io.muster.commands.socket;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.muster.commands.shell.Command;
import io.muster.commands.shell.Invocation;
import io.muster.commands.shell.InvocationBuilder;
import io.muster.commands.shell.Shell;
import io.muster.core.api.Cluster;
import io.muster.core.api.Stay;
import io.muster.core.api.UnavailableException;
import io.muster.core.user.UserDirectory;
import io.muster.core.user.Way;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.nio.file.attribute.UserPrincipal;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import jdk.net.ExtendedSocketOptions;
import jdk.net.UnixDomainPrincipal;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs commands for the stubs that connect to a Unix socket.
 *
 * <p>The thread that accepts a connection serves it, which saves a hand-over, and first makes sure that another is
 * left accepting. A slow or silent caller thus holds one thread and nobody else.
 */
public final class CommandServer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(CommandServer.class);
    private static final int BACKLOG = 4096;
    private static final int MOST_IDLE_THREADS = 32;

    /** Commands may wait for their jobs, so one user can have good reason for thousands. */
    private static final int MOST_PER_USER = 4096;

    private static final Duration PAUSE_AFTER_FAULT = Duration.ofMillis(200);

    private final ServerSocketChannel listener;
    private final Command command;
    private final Cluster cluster;
    private final UserDirectory users;
    private final Set<SocketChannel> connections = ConcurrentHashMap.newKeySet();
    private final Map<UserPrincipal, Integer> open = new ConcurrentHashMap<>();
    private final AtomicInteger idleThreads = new AtomicInteger();
    private final Thread.Builder threads = Thread.ofPlatform().daemon().name("command");

    private CommandServer(ServerSocketChannel listener, Command command, Cluster cluster, UserDirectory users) {
        this.listener = listener;
        this.command = command;
        this.cluster = cluster;
        this.users = users;
    }

    /**
     * Starts serving every local user. An older socket is replaced in one step, because a stub that finds none gives
     * up at once. The path may be relative, and must be where the whole would be over 100 bytes long.
     */
    public static CommandServer start(Path socket, Command command, Cluster cluster, UserDirectory users)
            throws IOException {
        Path draft = socket.resolveSibling(socket.getFileName() + ".new");
        Files.deleteIfExists(draft);
        var listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
        try {
            listener.bind(UnixDomainSocketAddress.of(draft), BACKLOG);
            Files.setPosixFilePermissions(draft, PosixFilePermissions.fromString("rw-rw-rw-"));
            Files.move(draft, socket, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            listener.close();
            throw e;
        }
        var server = new CommandServer(listener, command, cluster, users);
        server.addThread();
        return server;
    }

    /** Hangs up on every caller. The socket's file stays, which tells stubs to wait for the next server. */
    @Override
    public void close() throws IOException {
        listener.close();
        for (SocketChannel connection : connections) {
            connection.close();
        }
    }

    private void addThread() {
        idleThreads.incrementAndGet();
        try {
            threads.start(this::acceptAndServe);
        } catch (OutOfMemoryError e) {
            idleThreads.decrementAndGet();
            LOG.warn("No more threads can be started, so new commands wait for those that are running", e);
        }
    }

    private void acceptAndServe() {
        while (listener.isOpen()) {
            SocketChannel connection = accept();
            if (connection == null) {
                continue;
            }
            if (idleThreads.decrementAndGet() == 0) {
                addThread();
            }
            serve(connection);
            if (idleThreads.get() >= MOST_IDLE_THREADS) {
                return;
            }
            idleThreads.incrementAndGet();
        }
    }

    private @Nullable SocketChannel accept() {
        try {
            return listener.accept();
        } catch (IOException e) {
            if (listener.isOpen()) {
                LOG.warn("Cannot accept a command: {}", e.toString());
                LockSupport.parkNanos(PAUSE_AFTER_FAULT.toNanos());
            }
            return null;
        }
    }

    private void serve(SocketChannel connection) {
        connections.add(connection);
        try (connection) {
            var terminal = new StubTerminal(connection);
            UnixDomainPrincipal peer = connection.getOption(ExtendedSocketOptions.SO_PEERCRED);
            try {
                terminal.exit(
                        open.merge(peer.user(), 1, Integer::sum) > MOST_PER_USER
                                ? refuse(
                                        terminal,
                                        "You already have %d commands under way. Look for a loop that starts them faster than they end."
                                                .formatted(MOST_PER_USER))
                                : answer(peer, terminal));
            } finally {
                open.computeIfPresent(peer.user(), (_, count) -> count == 1 ? null : count - 1);
            }
        } catch (IOException | StubTerminal.CallerGoneException e) {
            LOG.debug("A caller went away: {}", e.toString());
        } catch (RuntimeException e) {
            LOG.error("Cannot serve a command", e);
        } finally {
            connections.remove(connection);
        }
    }

    private int answer(UnixDomainPrincipal peer, StubTerminal terminal) throws IOException {
        Optional<InvocationBuilder> request = terminal.request();
        if (request.isEmpty()) {
            return refuse(terminal, "This command and its controller are of different versions. Run: muster restart");
        }
        Invocation invocation;
        Stay stay;
        try {
            invocation = request.get().caller(Callers.of(peer, users)).build();
            stay = cluster.stay(invocation.caller().user(), Way.COMMAND, invocation.name());
        } catch (UnavailableException e) {
            return refuse(terminal, String.valueOf(e.getMessage()));
        }
        try (stay) {
            terminal.belongTo(stay);
            return run(new Shell(invocation, terminal, cluster, users, InstantSource.system()));
        }
    }

    private static int refuse(StubTerminal terminal, String cause) {
        terminal.err(("error: " + cause + "\n").getBytes(UTF_8));
        return 1;
    }

    private int run(Shell shell) {
        try {
            return shell.run(command);
        } catch (StubTerminal.CallerGoneException e) {
            throw e;
        } catch (RuntimeException | StackOverflowError e) {
            LOG.error("{} failed for {}", shell.name(), shell.caller().user().name(), e);
            shell.errorLine("%s: error: A fault in Muster (%s). The log in the cluster's folder has the details."
                    .formatted(shell.name(), e.getClass().getSimpleName()));
            return 1;
        }
    }
}
