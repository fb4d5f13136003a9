package io.muster.controller.store;

import io.muster.controller.store.Database.Session;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicLong;

/** The highest ids that may have been given out, where rows no longer tell: after a sweep, or a restore. */
final class IdFloors {
    static final String JOBS = "job";
    static final String MACHINES = "machine";

    private IdFloors() {}

    static long highest(Session session, String table) throws SQLException {
        var highest = new AtomicLong();
        session.query(
                "SELECT MAX(id) FROM %s UNION ALL SELECT id FROM id_floor WHERE name = ?".formatted(table),
                row -> highest.accumulateAndGet(row.getLong(1), Math::max),
                table);
        return highest.get();
    }

    static void raise(Session session, String table, long id) throws SQLException {
        session.update(
                "INSERT INTO id_floor VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET id = excluded.id WHERE id_floor.id < excluded.id",
                table,
                id);
    }
}
