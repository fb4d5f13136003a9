package io.muster.controller.store;

import io.muster.controller.store.Database.Session;
import io.muster.core.api.Reply;
import io.muster.core.rules.Change;
import io.muster.protocol.Cbor;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Optional;

/** The table of answers that may be asked for again. They are messages, kept as briefly, and so no part of the stored format. */
final class ReceiptRows {
    private static final Duration KEPT = Duration.ofHours(1);

    private ReceiptRows() {}

    static void write(Session session, Change.Answered answered) throws SQLException {
        session.update(
                "DELETE FROM receipt WHERE made_at < ?",
                answered.at().minus(KEPT).toEpochMilli());
        session.update(
                "INSERT INTO receipt VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
                answered.ticket(),
                answered.at().toEpochMilli(),
                Cbor.encode(answered.reply()));
    }

    static Optional<Reply> read(Session session, long ticket) throws SQLException {
        var found = new ArrayList<Reply>();
        session.query(
                "SELECT reply FROM receipt WHERE ticket = ?",
                row -> found.add(Cbor.decode(row.getBytes(1), Reply.class)),
                ticket);
        return found.stream().findFirst();
    }
}
