package io.muster.controller.store;

import io.muster.core.api.UnavailableException;
import java.net.SocketTimeoutException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A migrated database and its connections, each of which keeps the statements that it has prepared. */
final class Database implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Database.class);

    /** A server takes only so many connections, from all its clusters together. */
    private static final int MOST_AT_ONCE = 12;

    private final Backend backend;
    private final Semaphore readers = new Semaphore(MOST_AT_ONCE);
    private final Deque<Session> idle = new ConcurrentLinkedDeque<>();
    private final Deque<Session> idleWriter = new ConcurrentLinkedDeque<>();
    private volatile boolean closed;

    Database(Backend backend) {
        this.backend = backend;
    }

    Backend backend() {
        return backend;
    }

    <T> T read(Work<T> work) {
        return read(
                work,
                (cause, _) -> new UnavailableException(
                        "The controller's store cannot be read: " + cause.getMessage(), cause));
    }

    private <T> T read(Work<T> work, BiFunction<SQLException, Boolean, UnavailableException> refusal) {
        readers.acquireUninterruptibly();
        try {
            return transact(idle, work, refusal);
        } finally {
            readers.release();
        }
    }

    /** A read that a change begins with. It is refused as the change would be, and so waits for another leader. */
    <T> T readForChange(Work<T> work) {
        return read(work, (cause, _) -> backend.refusal(cause, false));
    }

    /** Writes keep to one connection, whose page cache therefore stays valid. */
    <T> T write(Work<T> work) {
        return transact(
                idleWriter,
                session -> {
                    backend.fence(session);
                    return work.run(session);
                },
                backend::refusal);
    }

    @Override
    public void close() {
        closed = true;
        idle.forEach(Session::close);
        idleWriter.forEach(Session::close);
    }

    private <T> T transact(
            Deque<Session> pool, Work<T> work, BiFunction<SQLException, Boolean, UnavailableException> refusal) {
        Session session = pool.poll();
        boolean committing = false;
        try {
            T result;
            try {
                session = session != null ? session : new Session(backend.connect());
                result = work.run(session);
            } catch (SQLException e) {
                if (session == null || !session.foundDead(e)) {
                    throw e;
                }
                session.close();
                session = new Session(backend.connect());
                result = work.run(session);
            }
            committing = true;
            session.commit();
            if (!closed) {
                pool.push(session);
                session = null;
            }
            return result;
        } catch (SQLException e) {
            // Its locks must not be held while the backend thinks the refusal over.
            close(session);
            throw refusal.apply(e, committing);
        } finally {
            close(session);
        }
    }

    /** Closing rolls back, and leaves no doubt about the connection's state. */
    private static void close(@Nullable Session session) {
        if (session != null) {
            session.close();
        }
    }

    interface Work<T> {
        T run(Session session) throws SQLException;
    }

    interface RowReader {
        void read(ResultSet row) throws SQLException;
    }

    /** One connection, inside a transaction. */
    static final class Session implements AutoCloseable {
        private final Connection connection;
        private final Map<String, PreparedStatement> prepared = new HashMap<>();

        /** From a commit until the next statement is answered. */
        private boolean resting;

        Session(Connection connection) throws SQLException {
            this.connection = connection;
            connection.setAutoCommit(false);
        }

        /** Returns how many rows it changed. */
        int update(String sql, @Nullable Object... values) throws SQLException {
            int changed = bind(sql, values).executeUpdate();
            resting = false;
            return changed;
        }

        void query(String sql, RowReader reader, Object... values) throws SQLException {
            try (ResultSet rows = bind(sql, values).executeQuery()) {
                resting = false;
                while (rows.next()) {
                    reader.read(rows);
                }
            }
        }

        /** The first column of each row. */
        List<String> texts(String sql, Object... values) throws SQLException {
            var texts = new ArrayList<String>();
            query(sql, row -> texts.add(row.getString(1)), values);
            return texts;
        }

        /** PostgreSQL refuses text with a NUL, and one such name would fail every commit that it was part of. */
        PreparedStatement bind(String sql, @Nullable Object... values) throws SQLException {
            PreparedStatement statement = prepared.get(sql);
            if (statement == null) {
                statement = connection.prepareStatement(sql);
                prepared.put(sql, statement);
            }
            for (int at = 0; at < values.length; at++) {
                statement.setObject(at + 1, values[at] instanceof String text ? text.replace('\0', ' ') : values[at]);
            }
            return statement;
        }

        void commit() throws SQLException {
            connection.commit();
            resting = true;
        }

        @Override
        public void close() {
            try {
                connection.close();
            } catch (SQLException e) {
                LOG.warn("A connection to the store did not close cleanly", e);
            }
        }

        /** Whether the server hung up while it lay idle, as a restart does. Nothing has been done on it then. */
        private boolean foundDead(SQLException failure) {
            return resting && Postgres.isBreak(failure) && !(failure.getCause() instanceof SocketTimeoutException);
        }
    }
}
