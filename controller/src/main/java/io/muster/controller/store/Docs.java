package io.muster.controller.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.muster.protocol.Json;
import java.sql.ResultSet;
import java.sql.SQLException;

/** Records in {@code doc} columns. They are text, so that a migration can use the database's JSON functions. */
final class Docs {
    private Docs() {}

    static String of(Object record) {
        return new String(Json.encode(record), UTF_8);
    }

    static <T> T read(ResultSet row, int column, Class<T> type) throws SQLException {
        return Json.decode(row.getBytes(column), type);
    }
}
