package io.muster.controller.store;

import io.muster.controller.store.Database.Session;
import io.muster.core.node.Outage;
import io.muster.core.rules.Change;
import io.muster.core.user.Identity;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** The table of nodes' outages. */
final class OutageRows {
    private static final Identity MUSTER = new Identity(-1, "");

    private OutageRows() {}

    static void write(Session session, Change.OfService change) throws SQLException {
        long at = change.at().toEpochMilli();
        long ongoing = Outage.ONGOING.toEpochMilli();
        session.update("UPDATE outage SET ended_at = ? WHERE ended_at = ? AND node = ?", at, ongoing, change.node());
        Outage.Cause cause = change.cause();
        if (cause != null) {
            Identity by = Objects.requireNonNullElse(cause.by(), MUSTER);
            session.update(
                    "INSERT INTO outage VALUES (?, ?, ?, ?, ?, ?, ?)",
                    change.node(),
                    at,
                    ongoing,
                    cause.state(),
                    cause.reason(),
                    by.id(),
                    by.name());
        }
    }

    static List<Outage> read(Session session, Instant from, Instant to) throws SQLException {
        var outages = new ArrayList<Outage>();
        session.query(
                "SELECT node, began_at, ended_at, state, reason, user_id, user_name FROM outage WHERE ended_at > ? AND began_at < ?",
                row -> outages.add(new Outage(
                        row.getString(1),
                        Instant.ofEpochMilli(row.getLong(2)),
                        Instant.ofEpochMilli(row.getLong(3)),
                        new Outage.Cause(
                                row.getString(4),
                                row.getString(5),
                                row.getLong(6) == MUSTER.id()
                                        ? null
                                        : new Identity(row.getLong(6), row.getString(7))))),
                from.toEpochMilli(),
                to.toEpochMilli());
        return outages;
    }
}
