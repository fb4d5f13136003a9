package io.muster.controller.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.muster.controller.store.Database.Session;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** Copies a store from SQLite to PostgreSQL, whatever tables it has. */
public final class Removal {
    private static final int ROWS_AT_ONCE = 1000;

    private final Session from;
    private final Session to;

    private Removal(Session from, Session to) {
        this.from = from;
        this.to = to;
    }

    /**
     * Copies every row and reads it back, in one transaction, and returns how many there were. It replaces an earlier
     * copy of the same cluster on which no controller has led, so it can be repeated. No controller may be running.
     */
    public static long copy(Path file, Postgres server, String authority, Charter charter) {
        server.prepare();
        Sqlite source = Sqlite.open(file);
        return server.alone(to -> {
            try (var from = new Session(source.connect())) {
                to.update("SET LOCAL idle_in_transaction_session_timeout = '10min'");
                server.claim(to, authority, charter);
                long rows = 0;
                for (String table : tables(from)) {
                    rows += new Removal(from, to).copy(table);
                }
                return rows;
            }
        });
    }

    /** Those of an SQLite file that hold the cluster's data. */
    static List<String> tables(Session from) throws SQLException {
        return from.texts("""
                        SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'
                        AND name NOT IN ('flyway_schema_history', 'lease', 'controller')""");
    }

    private long copy(String table) throws SQLException {
        List<String> columns = from.texts("SELECT name FROM pragma_table_info(?)", table);
        String select = "SELECT %s FROM %s".formatted(String.join(", ", columns), table);
        String insert = "INSERT INTO %s (%s) VALUES (%s)"
                .formatted(
                        table, String.join(", ", columns), String.join(", ", Collections.nCopies(columns.size(), "?")));
        to.update("DELETE FROM " + table);
        PreparedStatement batch = to.bind(insert);
        var sent = new Tally();
        from.query(select, row -> {
            to.bind(insert, sent.add(row)).addBatch();
            if (sent.rows % ROWS_AT_ONCE == 0) {
                batch.executeBatch();
            }
        });
        batch.executeBatch();
        var found = new Tally();
        to.query(select, found::add);
        if (found.rows != sent.rows || found.sum != sent.sum) {
            throw new SQLException("the copy of the table %s differs from it".formatted(table));
        }
        to.update("ANALYZE " + table);
        return sent.rows;
    }

    /** A table's size and checksum, in whatever order its rows come. */
    private static final class Tally {
        long rows;
        long sum;

        /** Returns the row's values. */
        @Nullable
        Object[] add(ResultSet row) throws SQLException {
            var values = new @Nullable Object[row.getMetaData().getColumnCount()];
            var check = new CRC32C();
            for (int at = 0; at < values.length; at++) {
                Object value = row.getObject(at + 1);
                values[at] = value;
                check.update(
                        value instanceof byte[] bytes
                                ? bytes
                                : String.valueOf(value).replace('\0', ' ').getBytes(UTF_8));
                check.update(0);
            }
            rows++;
            sum += check.getValue();
            return values;
        }
    }
}
