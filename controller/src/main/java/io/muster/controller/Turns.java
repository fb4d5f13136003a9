package io.muster.controller;

import io.muster.core.api.Stay;
import io.muster.core.api.UnavailableException;
import io.muster.core.user.Identity;
import io.muster.core.user.Way;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongSupplier;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Shares the controller's processors among users. However many commands a user has under way, only a few of them work
 * on heavy queries at a time, and the rest wait in the user's own line. Threads get equal time from the kernel, so a
 * runaway loop then costs everyone else no more than one busy user does.
 */
final class Turns {
    /** Commands may wait for their jobs, so there can be very many. Web requests share a pool of threads. */
    private static final int MOST_COMMANDS = 10_000;

    private static final int MOST_WEB_REQUESTS = 100;

    /** A turn that has lasted so long lets the user's next query begin beside it, up to {@link #MOST_SLOW} more. */
    private static final Duration SLOW = Duration.ofSeconds(2);

    private static final int MOST_SLOW = 3;

    /** A write that has lasted so long is held up by its reader, and takes no processor. */
    private static final Duration STALLED = Duration.ofMillis(100);

    private static final ThreadLocal<Visit> CURRENT = new ThreadLocal<>();

    private final ReentrantLock lock = new ReentrantLock();
    private final Map<String, Line> lines = new HashMap<>();
    private final Gauges gauges;
    private final int width;
    private final Duration patience;
    private final LongSupplier nanos;

    /**
     * Makes the lines.
     *
     * @param width how many turns each user has at once
     * @param patience how long a query waits for one before it is refused
     */
    Turns(Gauges gauges, int width, Duration patience, LongSupplier nanos) {
        this.gauges = gauges;
        this.width = width;
        this.patience = patience;
        this.nanos = nanos;
    }

    static Turns ofThisMachine(Gauges gauges) {
        return new Turns(
                gauges,
                Math.max(1, Runtime.getRuntime().availableProcessors() / 4),
                Duration.ofMinutes(1),
                System::nanoTime);
    }

    static UnavailableException tooMany(Identity user, int limit) {
        return new UnavailableException(
                "User %s already has %d requests under way, so this one was refused. Look for a loop that starts them faster than they end."
                        .formatted(user.name(), limit));
    }

    /**
     * Counts what this thread does as the user's, until the result is closed.
     *
     * @param vouched false if only a compute node says who it is, which must not use up the user's turns elsewhere
     */
    Stay enter(Identity user, Way way, boolean vouched, String what) {
        boolean web = way != Way.COMMAND;
        int limit = web ? MOST_WEB_REQUESTS : MOST_COMMANDS;
        lock.lock();
        try {
            Line line = lines.computeIfAbsent(user.id() + (web ? " web" : vouched ? "" : " nodes"), Line::new);
            if (line.open >= limit) {
                gauges.refused(user);
                throw tooMany(user, limit);
            }
            line.open++;
            var visit = new Visit(user, what, line);
            CURRENT.set(visit);
            return visit;
        } finally {
            lock.unlock();
        }
    }

    /** Waits for a turn, which this thread's command keeps until it rests or ends, since its printing costs as much. */
    void take() {
        Visit visit = CURRENT.get();
        if (visit != null) {
            visit.take();
        }
    }

    /** This thread is about to wait. */
    void rest() {
        Visit visit = CURRENT.get();
        if (visit != null) {
            visit.rest();
        }
    }

    int open() {
        return sum(line -> line.open);
    }

    int waiting() {
        return sum(line -> line.waiting.size());
    }

    private int sum(ToIntFunction<Line> figure) {
        lock.lock();
        try {
            return lines.values().stream().mapToInt(figure).sum();
        } finally {
            lock.unlock();
        }
    }

    private static final class Line {
        final String key;
        final Deque<Visit> waiting = new ArrayDeque<>();
        final List<Visit> working = new ArrayList<>();
        int open;

        Line(String key) {
            this.key = key;
        }
    }

    private final class Visit implements Stay {
        private final Identity user;
        private final String what;
        private final Line line;
        private final Condition called = lock.newCondition();
        private final long began = nanos.getAsLong();
        private long turnBegan;
        private volatile @Nullable Long writeBegan;

        Visit(Identity user, String what, Line line) {
            this.user = user;
            this.what = what;
            this.line = line;
        }

        @Override
        public void rest() {
            lock.lock();
            try {
                if (line.working.remove(this)) {
                    callNext();
                }
            } finally {
                lock.unlock();
            }
        }

        @Override
        public void writing(Runnable write) {
            writeBegan = nanos.getAsLong();
            try {
                write.run();
            } finally {
                writeBegan = null;
            }
        }

        @Override
        public void close() {
            CURRENT.remove();
            lock.lock();
            try {
                rest();
                if (--line.open == 0) {
                    lines.remove(line.key);
                }
            } finally {
                lock.unlock();
            }
            gauges.served(user, what, Duration.ofNanos(nanos.getAsLong() - began));
        }

        void take() {
            lock.lock();
            try {
                if (!line.working.contains(this)) {
                    line.waiting.add(this);
                    awaitTurn();
                }
            } finally {
                lock.unlock();
            }
        }

        private void awaitTurn() {
            long deadline = nanos.getAsLong() + patience.toNanos();
            try {
                while (!equals(line.waiting.peek()) || !hasRoom()) {
                    if (deadline - nanos.getAsLong() <= 0) {
                        gauges.refused(user);
                        throw tooMany(user, line.open - 1);
                    }
                    var _ = called.awaitNanos((equals(line.waiting.peek()) ? STALLED : SLOW).toNanos());
                }
                turnBegan = nanos.getAsLong();
                line.working.add(this);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new UnavailableException("The controller is stopping", e);
            } finally {
                line.waiting.remove(this);
                callNext();
            }
        }

        private boolean hasRoom() {
            long now = nanos.getAsLong();
            List<Visit> busy =
                    line.working.stream().filter(other -> !other.stalled(now)).toList();
            return busy.size() < width + MOST_SLOW
                    && busy.stream()
                                    .filter(other -> now - other.turnBegan < SLOW.toNanos())
                                    .count()
                            < width;
        }

        private boolean stalled(long now) {
            Long since = writeBegan;
            return since != null && now - since >= STALLED.toNanos();
        }

        private void callNext() {
            if (!line.waiting.isEmpty()) {
                line.waiting.element().called.signal();
            }
        }
    }
}
