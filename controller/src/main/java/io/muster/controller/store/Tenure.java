package io.muster.controller.store;

import io.muster.controller.store.Database.Session;
import io.muster.core.api.UnavailableException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/**
 * One controller's time as the leader, under one epoch. Once it has lapsed it is never held again: after a silence or a
 * commit of unknown outcome, the state in memory may not be the one that is stored. The next tenure loads it afresh.
 */
public final class Tenure implements Backend {
    /** How long a report to the database is good for. It is shorter than {@link Lease#SILENCE}, so no two overlap. */
    static final Duration TRUSTED = Duration.ofSeconds(4);

    private static final Duration LONGEST_QUERY = Duration.ofSeconds(20);

    private final Postgres server;
    private final long epoch;
    private final LongSupplier nanos;
    private final Duration patience;
    private final CountDownLatch closed = new CountDownLatch(1);
    private long renewedAt;
    private boolean lapsed;

    /** For so long after the last report a failed write waits, in case another leader is about to take it. */
    Tenure(Postgres server, long epoch, LongSupplier nanos, long began, Duration patience) {
        this.server = server;
        this.epoch = epoch;
        this.nanos = nanos;
        this.patience = patience;
        renewedAt = began;
    }

    /** Higher than that of every earlier tenure. */
    public long epoch() {
        return epoch;
    }

    /** Whether this controller may act on the world now. */
    public synchronized boolean holds() {
        lapsed |= nanos.getAsLong() - renewedAt >= TRUSTED.toNanos();
        return !lapsed;
    }

    /** Brings the tables up to date, which only a leader may do. */
    public SqlStore openStore() {
        server.migrate(false);
        return new SqlStore(new Database(this));
    }

    /** Replaces the configuration that the next leader starts from. */
    public void publish(Charter charter) {
        try (var database = new Database(this)) {
            database.write(session -> {
                charter.write(session);
                return true;
            });
        }
    }

    /** Asks for the lease to go to another controller, which happens at this one's next report. */
    public void handTo(String heir) {
        try (var database = new Database(this)) {
            database.write(session -> session.update("UPDATE lease SET heir = ?", heir));
        }
    }

    /** Nobody is served under it any more, so another may begin. */
    public void close() {
        lapse();
        closed.countDown();
    }

    @Override
    public Connection connect() throws SQLException {
        return server.source(name(epoch, server), LONGEST_QUERY).getConnection();
    }

    /** The lock makes a takeover wait for this transaction, so the next leader loads all that was ever committed. */
    @Override
    public void fence(Session session) throws SQLException {
        if (!holds()
                || session.texts("SELECT epoch FROM lease WHERE epoch = ? AND holder IS NOT NULL FOR SHARE", epoch)
                        .isEmpty()) {
            lapse();
            throw new SQLException("this controller's lease has run out");
        }
    }

    /** A server that fails in a commit, as on a full disk, may yet find it in its log when it recovers. */
    @Override
    public UnavailableException refusal(SQLException cause, boolean committing) {
        if (!committing && !Postgres.isBreak(cause) && holds()) {
            return new UnavailableException(
                    "The controller's store cannot be written to, so nothing was changed: " + cause.getMessage(),
                    cause);
        }
        lapse();
        try {
            var _ = closed.await(patienceLeft(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
        return new UnavailableException(
                "The controller has lost its database, %s. Running jobs go on, and work is taken again once it is back."
                        .formatted(
                                committing
                                        ? "and cannot tell whether this change was stored: look before you try again"
                                        : "so nothing was changed"),
                cause);
    }

    @Override
    public List<String> neighbours(Session session) throws SQLException {
        return List.copyOf(server.neighbours(session).keySet());
    }

    @Override
    public Optional<Backend> neighbour(Session session, String cluster) throws SQLException {
        return Optional.ofNullable(server.neighbours(session).get(cluster))
                .map(schema -> new Neighbour(server.beside(schema)));
    }

    /** By which its successor finds the connections that it has left open. It fits the 63 bytes that are kept. */
    static String name(long epoch, Postgres server) {
        return "%d %x".formatted(epoch, server.schema().hashCode());
    }

    /** {@code at} is when the report began. */
    synchronized void renew(long at) {
        if (holds()) {
            renewedAt = at;
        }
    }

    synchronized void lapse() {
        lapsed = true;
    }

    boolean isClosed() {
        return closed.getCount() == 0;
    }

    private synchronized long patienceLeft() {
        return renewedAt + patience.toNanos() - nanos.getAsLong();
    }

    /** Another cluster's store, which is only read. */
    private record Neighbour(Postgres server) implements Backend {
        @Override
        public Connection connect() throws SQLException {
            return server.source("reader", LONGEST_QUERY).getConnection();
        }

        @Override
        public void fence(Session session) throws SQLException {
            throw new SQLException("%s is another cluster's".formatted(server));
        }

        @Override
        public UnavailableException refusal(SQLException cause, boolean committing) {
            return server.unreachable(cause);
        }
    }
}
