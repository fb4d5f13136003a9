package io.muster.controller.store;

import io.muster.core.api.UnavailableException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedDeque;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteDataSource;

/** A migrated database and its connections, each of which keeps the statements that it has prepared. */
final class Database implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Database.class);
    private static final int BUSY_MILLIS = 10_000;

    private final DataSource source;
    private final Deque<Session> idle = new ConcurrentLinkedDeque<>();
    private final Deque<Session> idleWriter = new ConcurrentLinkedDeque<>();

    private Database(DataSource source) {
        this.source = source;
    }

    /** Opens or creates the file, and brings its tables up to date. Data from a newer build is refused. */
    static Database sqlite(Path file) {
        var config = new SQLiteConfig();
        config.setJournalMode(SQLiteConfig.JournalMode.WAL);
        config.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
        config.setBusyTimeout(BUSY_MILLIS);
        config.setGetGeneratedKeys(false);
        var source = new SQLiteDataSource(config);
        source.setUrl("jdbc:sqlite:" + file.toUri());
        try {
            Flyway.configure()
                    .dataSource(source)
                    // A document as JSON, for which another database may need a cast.
                    .placeholders(Map.of("doc", "doc"))
                    .ignoreMigrationPatterns(new String[0])
                    .load()
                    .migrate();
        } catch (FlywayException e) {
            throw new UnavailableException(
                    "The store %s cannot be opened. It is damaged, or was written by a newer Muster: %s"
                            .formatted(file, e.getMessage()),
                    e);
        }
        return new Database(source);
    }

    <T> T read(Work<T> work) {
        return transact(idle, work, "read");
    }

    /** Writes keep to one connection, whose page cache therefore stays valid. */
    <T> T write(Work<T> work) {
        return transact(idleWriter, work, "written to, so nothing was changed");
    }

    @Override
    public void close() {
        idle.forEach(Session::close);
        idleWriter.forEach(Session::close);
    }

    private <T> T transact(Deque<Session> pool, Work<T> work, String verb) {
        Session session = pool.poll();
        try {
            session = session != null ? session : new Session(source.getConnection());
            T result = work.run(session);
            session.connection.commit();
            pool.push(session);
            session = null;
            return result;
        } catch (SQLException e) {
            throw new UnavailableException("The controller's store cannot be " + verb + ": " + e.getMessage(), e);
        } finally {
            // Closing rolls back, and leaves no doubt about the connection's state.
            if (session != null) {
                session.close();
            }
        }
    }

    interface Work<T> {
        T run(Session session) throws SQLException;
    }

    interface RowReader {
        void read(ResultSet row) throws SQLException;
    }

    /** One connection, inside a transaction. */
    static final class Session {
        private final Connection connection;
        private final Map<String, PreparedStatement> prepared = new HashMap<>();

        private Session(Connection connection) throws SQLException {
            this.connection = connection;
            connection.setAutoCommit(false);
        }

        void update(String sql, Object... values) throws SQLException {
            bind(sql, values).executeUpdate();
        }

        void query(String sql, RowReader reader, Object... values) throws SQLException {
            try (ResultSet rows = bind(sql, values).executeQuery()) {
                while (rows.next()) {
                    reader.read(rows);
                }
            }
        }

        private PreparedStatement bind(String sql, Object... values) throws SQLException {
            PreparedStatement statement = prepared.get(sql);
            if (statement == null) {
                statement = connection.prepareStatement(sql);
                prepared.put(sql, statement);
            }
            for (int at = 0; at < values.length; at++) {
                statement.setObject(at + 1, values[at]);
            }
            return statement;
        }

        private void close() {
            try {
                connection.close();
            } catch (SQLException e) {
                LOG.warn("A connection to the store did not close cleanly", e);
            }
        }
    }
}
