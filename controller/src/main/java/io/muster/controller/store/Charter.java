package io.muster.controller.store;

import io.muster.controller.store.Database.Session;
import io.muster.core.value.Bytes;
import java.sql.SQLException;
import java.util.ArrayList;

/** A cluster's name and its {@code cluster.yaml}, which a shared store keeps so that every controller starts from the same. */
public record Charter(String cluster, Bytes configuration) {
    static Charter read(Session session) throws SQLException {
        var found = new ArrayList<Charter>();
        session.query(
                "SELECT cluster, configuration FROM lease",
                row -> found.add(new Charter(row.getString(1), Bytes.of(row.getBytes(2)))));
        return found.getFirst();
    }

    void write(Session session) throws SQLException {
        session.update(
                "UPDATE lease SET cluster = ?, configuration = ?, revision = revision + 1",
                cluster,
                configuration.toArray());
    }
}
