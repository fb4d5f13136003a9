package io.muster.controller.store;

import io.muster.controller.store.Database.Session;
import io.muster.core.api.PortalLogins;
import io.muster.core.rules.Change;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** The table of the portal's sessions. */
final class SessionRows {
    private SessionRows() {}

    static void write(Session session, Change.OfSession change) throws SQLException {
        PortalLogins.Session row = change.session();
        if (change.open()) {
            session.update(
                    "INSERT INTO portal_session VALUES (?, ?, ?, ?)",
                    row.id(),
                    row.user(),
                    row.client(),
                    row.opened().toEpochMilli());
        } else {
            session.update("DELETE FROM portal_session WHERE id = ?", row.id());
        }
    }

    static List<PortalLogins.Session> read(Session session) throws SQLException {
        var found = new ArrayList<PortalLogins.Session>();
        session.query(
                "SELECT id, user_name, client, opened_at FROM portal_session",
                row -> found.add(new PortalLogins.Session(
                        row.getString(1), row.getString(2), row.getString(3), Instant.ofEpochMilli(row.getLong(4)))));
        return found;
    }
}
