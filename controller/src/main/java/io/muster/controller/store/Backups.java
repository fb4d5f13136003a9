package io.muster.controller.store;

import io.muster.controller.store.Database.Session;
import io.muster.core.api.UnavailableException;
import io.muster.core.job.Job;
import io.muster.core.rules.History;
import io.muster.core.rules.Transaction;
import io.muster.core.state.Site;
import io.muster.core.value.BadInputException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteDataSource;

/** Copies of a store. Each is an SQLite file, whichever database it came from, with the tables as they then were. */
public final class Backups {
    /** The ids that are skipped when nothing tells how many were given out since the backup. */
    private static final long MARGIN = 1_000_000;

    private Backups() {}

    /** What a restore has made of a copy. */
    public record Revived(int held, long running, long nextJob) {}

    /** One moment's state, which the writer is not kept waiting for. The source is neither changed nor migrated. */
    public static void copy(Path store, Path target) {
        try (Connection connection = source(store).getConnection();
                PreparedStatement vacuum = connection.prepareStatement("VACUUM INTO ?")) {
            vacuum.setString(1, target.toString());
            vacuum.execute();
        } catch (SQLException e) {
            throw new UnavailableException("The store %s cannot be copied: %s".formatted(store, e.getMessage()), e);
        }
    }

    public static void copy(Postgres server, Path target) {
        server.alone(from -> {
            from.update("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY");
            from.update("SET LOCAL idle_in_transaction_session_timeout = '10min'");
            Migrations.ofSqliteUpTo(source(target), checked(from, server), target);
            try (var to = new Session(source(target).getConnection())) {
                for (String table : Removal.tables(to)) {
                    copy(from, to, table);
                }
                to.commit();
            }
            return true;
        });
    }

    /** Throws if a newer build has migrated the store. */
    public static void checkNotNewer(Path store, Object name) {
        var _ = alone(store, session -> checked(session, name));
    }

    public static void checkNotNewer(Postgres server) {
        var _ = server.alone(session -> checked(session, server));
    }

    /**
     * Brings a copy up to date, and makes it safe for a controller to start on.
     *
     * @param replaced the same cluster's store from after the backup, which may be damaged; null if there is none
     */
    public static Revived revive(Path copy, Site site, @Nullable Path replaced, Instant now) {
        try (SqlStore store = SqlStore.sqlite(copy)) {
            var tx = new Transaction(store.load(site, now), now, null);
            int held = History.restored(tx);
            store.commit(tx.state().site(), tx.finish());
            long running =
                    tx.state().jobs().unfinished().stream().filter(Job::active).count();
            return alone(copy, session -> {
                // Messages that were waiting have gone out since, and tokens and logins may have been used or ended.
                for (String table : List.of("outbox", "invitation", "portal_session")) {
                    session.update("DELETE FROM " + table);
                }
                for (String table : List.of(IdFloors.JOBS, IdFloors.MACHINES)) {
                    long known = Math.max(
                            IdFloors.highest(session, table),
                            table.equals(IdFloors.JOBS) ? tx.state().nextId().number() - 1 : 0);
                    long since = replaced == null ? -1 : highestIn(replaced, table);
                    IdFloors.raise(session, table, since >= known ? since : known + MARGIN);
                }
                return new Revived(held, running, IdFloors.highest(session, IdFloors.JOBS) + 1);
            });
        }
    }

    private static long highestIn(Path store, String table) {
        try {
            return alone(store, session -> IdFloors.highest(session, table));
        } catch (UnavailableException _) {
            return -1;
        }
    }

    private static void copy(Session from, Session to, String table) throws SQLException {
        List<String> columns = to.texts("SELECT name FROM pragma_table_info(?)", table);
        String insert = "INSERT INTO %s VALUES (%s)"
                .formatted(table, String.join(", ", Collections.nCopies(columns.size(), "?")));
        to.update("DELETE FROM " + table);
        from.query("SELECT %s FROM %s".formatted(String.join(", ", columns), table), row -> {
            var values = new @Nullable Object[columns.size()];
            for (int at = 0; at < values.length; at++) {
                values[at] = row.getObject(at + 1);
            }
            to.update(insert, values);
        });
    }

    /** The store's version. */
    private static int checked(Session session, Object name) throws SQLException {
        int version = session.texts("SELECT version FROM flyway_schema_history WHERE version IS NOT NULL").stream()
                .mapToInt(Integer::parseInt)
                .max()
                .orElse(0);
        int own = Migrations.latest();
        if (version > own) {
            throw new BadInputException(
                    "%s was written by a newer Muster (store version %d, not %d). Nothing was changed. Use that build."
                            .formatted(name, version, own));
        }
        return version;
    }

    private static <T> T alone(Path file, Database.Work<T> work) {
        try (var session = new Session(source(file).getConnection())) {
            T result = work.run(session);
            session.commit();
            return result;
        } catch (SQLException e) {
            throw new UnavailableException("The store %s cannot be read: %s".formatted(file, e.getMessage()), e);
        }
    }

    private static SQLiteDataSource source(Path file) {
        var source = new SQLiteDataSource();
        source.setUrl("jdbc:sqlite:" + file.toUri());
        source.setBusyTimeout(10_000);
        return source;
    }
}
