package io.muster.controller.store;

import io.muster.core.api.UnavailableException;
import java.util.Map;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.flywaydb.core.api.configuration.FluentConfiguration;
import org.sqlite.SQLiteDataSource;

/** Brings a database's tables up to date. Data from a newer build is refused. */
final class Migrations {
    /** It rewrites documents in SQLite's own words, and is older than any store in PostgreSQL. */
    private static final int SQLITE_ONLY = 11;

    private Migrations() {}

    static void ofSqlite(DataSource source, Object name) {
        run(name, () -> configure(source, "doc").load().migrate());
    }

    static void ofSqliteUpTo(DataSource source, int version, Object name) {
        run(
                name,
                () -> configure(source, "doc")
                        .target(Integer.toString(version))
                        .load()
                        .migrate());
    }

    /** The last version that this build knows. */
    static int latest() {
        var nothing = new SQLiteDataSource();
        return Stream.of(configure(nothing, "doc").load().info().all())
                .mapToInt(each -> each.getVersion().getMajor().intValue())
                .max()
                .orElseThrow();
    }

    static void ofPostgres(DataSource source, String schema, boolean fresh, Object name) {
        FluentConfiguration flyway = configure(source, "CAST(doc AS json)").schemas(schema);
        run(name, () -> {
            if (fresh) {
                flyway.target(Integer.toString(SQLITE_ONLY - 1)).load().migrate();
                flyway.target(Integer.toString(SQLITE_ONLY))
                        .skipExecutingMigrations(true)
                        .load()
                        .migrate();
            }
            flyway.target("latest").skipExecutingMigrations(false).load().migrate();
        });
    }

    /** A migration writes {@code ${doc}} for a document as JSON. */
    private static FluentConfiguration configure(DataSource source, String doc) {
        return Flyway.configure()
                .dataSource(source)
                .placeholders(Map.of("doc", doc))
                .ignoreMigrationPatterns(new String[0]);
    }

    private static void run(Object name, Runnable migration) {
        try {
            migration.run();
        } catch (FlywayException e) {
            throw new UnavailableException(
                    "The store %s cannot be opened. It is damaged, or was written by a newer Muster: %s"
                            .formatted(name, e.getMessage()),
                    e);
        }
    }
}
