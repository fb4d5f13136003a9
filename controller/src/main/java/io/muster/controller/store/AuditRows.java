package io.muster.controller.store;

import static java.util.Objects.requireNonNullElse;

import io.muster.controller.store.Database.Session;
import io.muster.core.audit.AuditEntry;
import io.muster.core.audit.AuditQuery;
import io.muster.core.audit.Deed;
import io.muster.core.user.Identity;
import io.muster.core.user.Way;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** The audit log's table. */
final class AuditRows {
    private AuditRows() {}

    static void write(Session session, AuditEntry entry) throws SQLException {
        session.update(
                "INSERT INTO audit VALUES ((SELECT COALESCE(MAX(id), 0) + 1 FROM audit), ?, ?, ?, ?, ?, ?, ?)",
                entry.at().toEpochMilli(),
                entry.user().id(),
                entry.user().name(),
                entry.way().name(),
                entry.deed().action(),
                entry.deed().subject(),
                entry.deed().detail());
    }

    static List<AuditEntry> read(Session session, AuditQuery query) throws SQLException {
        var entries = new ArrayList<AuditEntry>();
        String text = requireNonNullElse(query.text(), "").replaceAll("[!%_]", "!$0");
        session.query(
                """
                SELECT id, made_at, user_id, user_name, way, action, subject, detail FROM audit
                WHERE id < ? AND made_at >= ? AND ? IN ('', user_name) AND ? IN ('', way)
                AND LOWER(action || ' ' || subject || ' ' || detail) LIKE LOWER(?) ESCAPE '!'
                ORDER BY id DESC LIMIT ?""",
                row -> entries.add(new AuditEntry(
                        row.getLong(1),
                        Instant.ofEpochMilli(row.getLong(2)),
                        new Identity(row.getLong(3), row.getString(4)),
                        Way.valueOf(row.getString(5)),
                        new Deed(row.getString(6), row.getString(7), row.getString(8)))),
                query.before(),
                query.since().toEpochMilli(),
                requireNonNullElse(query.user(), ""),
                query.way() == null ? "" : query.way().name(),
                "%" + text + "%",
                query.most());
        return entries;
    }
}
