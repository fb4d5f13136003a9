package io.muster.controller.store;

import io.muster.controller.store.Database.Session;
import io.muster.core.api.UnavailableException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** All that differs between the two databases, once they are migrated. */
interface Backend {
    Connection connect() throws SQLException;

    /** The first thing in every transaction that writes. Throws unless this process may still commit. */
    void fence(Session session) throws SQLException;

    /** What callers are told of a write that failed, before its commit was sent or during it. */
    UnavailableException refusal(SQLException cause, boolean committing);

    /** The names of the other clusters whose history can be read from here. */
    default List<String> neighbours(Session session) throws SQLException {
        return List.of();
    }

    default Optional<Backend> neighbour(Session session, String cluster) throws SQLException {
        return Optional.empty();
    }
}
