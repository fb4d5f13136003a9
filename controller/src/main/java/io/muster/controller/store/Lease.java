package io.muster.controller.store;

import io.muster.controller.store.Database.Session;
import io.muster.controller.store.Seats.Seat;
import io.muster.controller.store.Seats.Seen;
import io.muster.core.api.UnavailableException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One controller's part in choosing the leader. It owns no thread: whoever does calls {@link #round} every
 * {@link #ROUND}. No two hosts' clocks are compared. A standby takes the lease when it has itself watched the holder
 * stay silent, so a database that was away, or a clock that was set, deposes nobody.
 */
public final class Lease implements AutoCloseable {
    public static final Duration ROUND = Duration.ofMillis(400);

    /** Long enough for a standby to take over and be found. */
    public static final Duration CHANGE = Duration.ofSeconds(15);

    static final Duration SILENCE = Duration.ofSeconds(5);

    private static final Duration LONGEST_ANSWER = Duration.ofSeconds(3);

    /** One gap between rounds counts for no more than this, since the database may have stood still meanwhile. */
    private static final Duration LONGEST_GAP = Duration.ofSeconds(1);

    private final Postgres server;
    private final String authority;
    private final Seat own;
    private final LongSupplier nanos;
    private final Duration patience;
    private final String process = UUID.randomUUID().toString();
    private @Nullable Session session;
    private @Nullable Tenure tenure;
    private @Nullable Charter charter;
    private long revision;
    private boolean seated;
    private List<Object> watched = List.of();
    private long watchedAt;
    private long silentFor;

    /**
     * A round's result.
     *
     * @param tenure null unless this controller leads
     */
    public record Standing(@Nullable Tenure tenure, List<Seen> seats, Charter charter) {}

    /** Another process has started as this very controller, from a copy of its home or on a share without locks. */
    public static final class SupplantedException extends RuntimeException {
        SupplantedException() {
            super("Another controller has been started from this home, or from a copy of it, so this one stops.");
        }
    }

    private record Row(
            long epoch, @Nullable String holder, @Nullable String heir, long revision) {}

    /** {@code patience} is how long a write waits for a change of leader before it is refused: {@link #CHANGE}. */
    public Lease(Postgres server, String authority, Seat own, LongSupplier nanos, Duration patience) {
        this.server = server;
        this.authority = authority;
        this.own = own;
        this.nanos = nanos;
        this.patience = patience;
    }

    /**
     * Reports, and keeps, gives up or takes the lease. Throws {@link UnavailableException} if the database does not
     * answer or no longer holds this cluster.
     *
     * @param willing whether to take a lease that is to be had
     */
    public synchronized Standing round(boolean willing) {
        long began = nanos.getAsLong();
        try {
            if (session == null) {
                session = new Session(server.source(server.schema() + " lease", LONGEST_ANSWER)
                        .getConnection());
                session.update("SET idle_in_transaction_session_timeout = '3s'");
                session.update("SET lock_timeout = '2s'");
            }
            return round(session, willing, began);
        } catch (SQLException e) {
            hangUp();
            watched = List.of();
            throw server.unreachable(e);
        }
    }

    /** Gives the lease up, so that a standby need not wait. */
    @Override
    public synchronized void close() {
        Tenure last = tenure;
        if (last != null) {
            last.close();
        }
        try {
            if (session != null) {
                release(session, last == null ? -1 : last.epoch(), null);
                Seats.leave(session, process);
                session.commit();
            }
        } catch (SQLException _) {
            // The lease then runs out by itself.
        } finally {
            hangUp();
        }
    }

    private Standing round(Session open, boolean willing, long began) throws SQLException {
        read(open, "");
        if (!seated) {
            Seats.take(open, own, process);
        } else if (!Seats.report(open, own, process)) {
            if (!open.texts("SELECT 1 FROM controller WHERE name = ?", own.name())
                    .isEmpty()) {
                hangUp();
                throw new SupplantedException();
            }
            Seats.take(open, own, process);
        }
        open.commit();
        seated = true;

        Row row = read(open, "");
        List<Seen> seats = Seats.read(open);
        boolean member = seats.stream().anyMatch(seen -> seen.seat().name().equals(own.name()));
        Tenure held = keep(open, row, member, began);
        if (held == null && mayTake(row, seats) && willing && member && (tenure == null || tenure.isClosed())) {
            held = take(open, row, seats, began);
            seats = Seats.read(open);
            row = read(open, "");
        }
        if (charter == null || revision != row.revision) {
            charter = Charter.read(open);
            revision = row.revision;
        }
        open.commit();
        tenure = held != null ? held : tenure;
        return new Standing(held, seats, charter);
    }

    /** A tenure that has only lapsed names itself as the heir, so that a stumble moves no cluster. */
    private @Nullable Tenure keep(Session open, Row row, boolean member, long began) throws SQLException {
        Tenure last = tenure;
        if (last == null) {
            return null;
        }
        boolean ours = row.epoch == last.epoch() && row.holder != null;
        if (ours && member && last.holds() && row.heir == null) {
            last.renew(began);
            return last;
        }
        last.lapse();
        if (ours) {
            release(open, last.epoch(), row.heir != null ? row.heir : member ? own.name() : null);
        }
        return null;
    }

    private boolean mayTake(Row row, List<Seen> seats) {
        long now = nanos.getAsLong();
        List<Object> sight = List.of(row, beatOf(row, seats));
        silentFor = sight.equals(watched) ? silentFor + Math.min(now - watchedAt, LONGEST_GAP.toNanos()) : 0;
        watched = sight;
        watchedAt = now;
        String awaited = row.holder != null ? row.holder : row.heir;
        return awaited == null || awaited.equals(own.name()) || silentFor >= SILENCE.toNanos();
    }

    /**
     * The epoch is never below the time in seconds, so that it still rises after the database has been restored from
     * a backup. Locking the holder's row keeps it from reporting between the last look and the commit.
     */
    private @Nullable Tenure take(Session open, Row seen, List<Seen> seats, long began) throws SQLException {
        open.texts(
                "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = current_user"
                        + " AND datname = current_database() AND application_name = ?",
                "muster " + Tenure.name(seen.epoch, server));
        if (seen.holder != null) {
            open.texts("SELECT name FROM controller WHERE name = ? FOR UPDATE", seen.holder);
        }
        if (!read(open, " FOR UPDATE").equals(seen) || beatOf(seen, Seats.read(open)) != beatOf(seen, seats)) {
            return null;
        }
        List<String> epoch = open.texts("""
                UPDATE lease SET holder = ?, heir = NULL,
                epoch = GREATEST(epoch + 1, CAST(EXTRACT(EPOCH FROM now()) AS BIGINT)) RETURNING epoch""", own.name());
        return new Tenure(server, Long.parseLong(epoch.getFirst()), nanos, began, patience);
    }

    private static long beatOf(Row row, List<Seen> seats) {
        return seats.stream()
                .filter(seen -> seen.seat().name().equals(row.holder))
                .mapToLong(Seen::beat)
                .sum();
    }

    private static void release(Session open, long epoch, @Nullable String heir) throws SQLException {
        open.update("UPDATE lease SET holder = NULL, heir = ? WHERE epoch = ?", heir, epoch);
    }

    private Row read(Session open, String lock) throws SQLException {
        var rows = new ArrayList<Row>();
        open.query(
                "SELECT epoch, holder, heir, revision FROM lease WHERE authority = ?" + lock,
                row -> rows.add(new Row(row.getLong(1), row.getString(2), row.getString(3), row.getLong(4))),
                authority);
        return rows.stream().findFirst().orElseThrow(() -> new SQLException("it no longer holds this cluster"));
    }

    private void hangUp() {
        Optional.ofNullable(session).ifPresent(Session::close);
        session = null;
    }
}
