package io.muster.agent;

import io.grpc.ChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Status;
import io.muster.protocol.Credentials;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * This host's connection to the leader, which is made again whenever it breaks. Every known controller is dialled all
 * the time, and the highest epoch is followed, so a leader that is frozen or cut off need not be noticed first. One
 * whose epoch is older than any that this host has met is never given a call.
 */
final class ControllerChannel implements AutoCloseable, ControllerLine.Watcher {
    private static final Logger LOG = LoggerFactory.getLogger(ControllerChannel.class);

    /** An absence this short is taken for a restart: commands wait it out, and the controller is dialled eagerly. */
    private static final Duration RESTART = Duration.ofSeconds(5);

    /** How long commands wait where a lease has to change hands. */
    private static final Duration TAKEOVER = Duration.ofSeconds(30);

    private static final Duration REDIAL_SOON = Duration.ofMillis(100);
    private static final Duration REDIAL_LATER = Duration.ofMillis(500);

    private final InetSocketAddress first;
    private final ChannelCredentials credentials;
    private final ScheduledExecutorService timer;
    private final Consumer<KnownControllers> keeper;
    private final List<ControllerLine> lines = new CopyOnWriteArrayList<>();
    private final List<Runnable> waiting = new ArrayList<>();
    private KnownControllers known;
    private ControllerLine current;
    private boolean connected;
    private boolean leased;
    private boolean redialling;
    private boolean closed;
    private long refused;
    private long lostAt = System.nanoTime();

    ControllerChannel(InetSocketAddress controller, Credentials credentials, ScheduledExecutorService timer)
            throws IOException {
        this(controller, credentials, timer, KnownControllers.NONE, _ -> {});
    }

    /** {@code keeper} hears of each new epoch before anything is done under it. */
    ControllerChannel(
            InetSocketAddress controller,
            Credentials credentials,
            ScheduledExecutorService timer,
            KnownControllers known,
            Consumer<KnownControllers> keeper)
            throws IOException {
        this.first = controller;
        this.credentials = credentials.forClient();
        this.timer = timer;
        this.known = known;
        this.keeper = keeper;
        leased = known.epoch() > 0;
        current = new ControllerLine(controller, this.credentials, this);
        lines.add(current);
        current.watch();
        learn(known.addresses());
    }

    /** Whether a stream ended because the controller went away, as opposed to turning it down. */
    static boolean isAbsence(Status status) {
        return switch (status.getCode()) {
            case OK, UNAVAILABLE, CANCELLED -> true;
            default -> false;
        };
    }

    /** For use once it is connected. */
    synchronized ManagedChannel channel() {
        return current.channel();
    }

    /** Where the leader is, or last was. */
    synchronized InetSocketAddress leader() {
        return current.address();
    }

    /** The controllers' addresses, for messages. */
    String place() {
        return lines.stream().map(ControllerLine::toString).distinct().collect(Collectors.joining(" or "));
    }

    /** Whether the controller has a shared store, in which it keeps receipts. */
    synchronized boolean isLeased() {
        return leased;
    }

    synchronized boolean isConnected() {
        return connected;
    }

    synchronized boolean isClosed() {
        return closed;
    }

    /** Whether the controller is there. Waits only for what is left of the time that a restart or a takeover takes. */
    synchronized boolean awaitConnection() throws InterruptedException {
        return awaitConnection(Duration.ofNanos(left(leased ? TAKEOVER : RESTART)));
    }

    synchronized boolean awaitConnection(Duration patience) throws InterruptedException {
        long end = System.nanoTime() + patience.toNanos();
        while (!connected && end - System.nanoTime() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, end - System.nanoTime());
        }
        return connected;
    }

    /** Runs a task on the timer, as soon as there is a leader. */
    synchronized void whenConnected(Runnable task) {
        if (connected) {
            after(Duration.ZERO, task);
        } else {
            waiting.add(task);
        }
    }

    /** Takes the leader's word for where the controllers are. */
    synchronized void learn(List<String> addresses) {
        remember(new KnownControllers(known.epoch(), addresses));
        var wanted = new LinkedHashSet<>(known.places());
        wanted.removeIf(
                place -> place.getHostString().equals(first.getHostString()) && place.getPort() == first.getPort());
        wanted.add(first);
        wanted.add(current.address());
        for (ControllerLine line : lines) {
            if (!wanted.remove(line.address())) {
                drop(line);
            }
        }
        wanted.forEach(this::dial);
        keepDialling();
    }

    /** Runs a task later on the timer, unless the agent has stopped by then. */
    @SuppressWarnings("FutureReturnValueIgnored")
    void after(Duration delay, Runnable task) {
        try {
            timer.schedule(task, delay.toMillis(), TimeUnit.MILLISECONDS);
        } catch (RejectedExecutionException _) {
            LOG.debug("The agent has stopped, and dials no more");
        }
    }

    @Override
    public synchronized void answered(ControllerLine line, long epoch) {
        if (!lines.contains(line) || !line.isReady() || (connected && epoch <= known.epoch())) {
            return;
        }
        if (epoch != 0 && epoch < known.epoch()) {
            if (refused != epoch) {
                LOG.warn(
                        "The controller at {} is refused: its epoch is {}, and {} has begun",
                        line,
                        epoch,
                        known.epoch());
            }
            refused = epoch;
            return;
        }
        remember(new KnownControllers(Math.max(epoch, known.epoch()), known.addresses()));
        if (!line.equals(current)) {
            LOG.info("The controller at {} leads now", line);
            // Its calls fail, and are made again on the new line.
            drop(current);
            dial(current.address());
            current = line;
        }
        leased = epoch > 0;
        connected = true;
        notifyAll();
        waiting.forEach(task -> after(Duration.ZERO, task));
        waiting.clear();
    }

    @Override
    public synchronized void lost(ControllerLine line) {
        if (connected && line.equals(current)) {
            lostAt = System.nanoTime();
            connected = false;
        }
        keepDialling();
    }

    @Override
    public void close() {
        synchronized (this) {
            closed = true;
        }
        lines.forEach(line -> line.channel().shutdownNow());
    }

    private void remember(KnownControllers news) {
        if (!news.equals(known)) {
            known = news;
            keeper.accept(news);
        }
    }

    /** Lines are opened and shut on the timer, since gRPC calls back from within and no lock may be held then. */
    private void dial(InetSocketAddress address) {
        if (!closed) {
            var line = new ControllerLine(address, credentials, this);
            lines.add(line);
            after(Duration.ZERO, line::watch);
        }
    }

    private void drop(ControllerLine line) {
        lines.remove(line);
        after(Duration.ZERO, line.channel()::shutdownNow);
    }

    private void keepDialling() {
        if (!redialling && !closed && (!connected || lines.size() > 1)) {
            redialling = true;
            after(!connected && left(RESTART) > 0 ? REDIAL_SOON : REDIAL_LATER, this::redial);
        }
    }

    private void redial() {
        for (ControllerLine line : lines) {
            if (!line.isReady()) {
                line.redial();
            } else if (!isConnected() || !line.hasAnswered()) {
                line.ask();
            }
        }
        synchronized (this) {
            redialling = false;
            keepDialling();
        }
    }

    private synchronized long left(Duration patience) {
        return lostAt + patience.toNanos() - System.nanoTime();
    }
}
