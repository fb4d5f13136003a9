package io.muster.controller.store;

import io.muster.controller.store.Database.Session;
import io.muster.core.api.UnavailableException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteDataSource;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteOpenMode;

/** A store in a file, which one controller has to itself. */
public final class Sqlite implements Backend {
    private static final int BUSY_MILLIS = 10_000;

    /** A larger file is not read through at each start. Its damage is reported when a query meets it. */
    private static final long LARGEST_CHECKED = 256L << 20;

    private final Path file;
    private final Optional<Object> identity;

    private Sqlite(Path file) {
        this.file = file;
        identity = identityOf(file);
    }

    /** Opens or creates the file, and brings its tables up to date. */
    static Sqlite open(Path file) {
        Migrations.ofSqlite(source(file, true), file);
        return new Sqlite(file);
    }

    /** What is wrong with a store that has been in use. It changes nothing, so that what is left can be rescued. */
    public static Optional<String> damageOf(Path file) throws IOException {
        if (!Files.exists(file) || Files.size(file) == 0) {
            return Optional.of(Files.exists(file) ? "is empty" : "is missing");
        }
        String check = Files.size(file) <= LARGEST_CHECKED ? "PRAGMA quick_check(1)" : "SELECT 'ok'";
        var found = new ArrayList<String>();
        try (var session = new Session(source(file, false).getConnection())) {
            session.query(check, row -> found.add(row.getString(1)));
            // Every controller makes a secret as it starts.
            session.query("SELECT 'ok' FROM secret LIMIT 1", row -> found.add(row.getString(1)));
        } catch (SQLException e) {
            return Optional.of("cannot be read, and may be damaged (%s)".formatted(e.getMessage()));
        }
        return found.equals(List.of("ok", "ok"))
                ? Optional.empty()
                : Optional.of(found.size() < 2 ? "has been emptied" : "is damaged (%s)".formatted(found.getFirst()));
    }

    @Override
    public Connection connect() throws SQLException {
        return source(file, false).getConnection();
    }

    /** SQLite would go on committing to a file that has lost its name, and all of that would vanish with this process. */
    @Override
    public void fence(Session session) throws SQLException {
        if (!identityOf(file).equals(identity)) {
            throw new SQLException("%s has been removed or replaced".formatted(file));
        }
    }

    @Override
    public UnavailableException refusal(SQLException cause, boolean committing) {
        boolean full = cause.getErrorCode() == SQLiteErrorCode.SQLITE_FULL.code;
        return new UnavailableException(
                "The controller's store cannot be written to, so nothing was changed: "
                        + (full
                                ? "the disk that holds %s is full. Running jobs go on, and work is taken again once there is room."
                                        .formatted(file)
                                : cause.getMessage()),
                cause);
    }

    private static SQLiteDataSource source(Path file, boolean create) {
        var config = new SQLiteConfig();
        config.setJournalMode(SQLiteConfig.JournalMode.WAL);
        config.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
        config.setBusyTimeout(BUSY_MILLIS);
        config.setGetGeneratedKeys(false);
        if (!create) {
            config.resetOpenMode(SQLiteOpenMode.CREATE);
        }
        var source = new SQLiteDataSource(config);
        source.setUrl("jdbc:sqlite:" + file.toUri());
        return source;
    }

    private static Optional<Object> identityOf(Path file) {
        try {
            return Optional.ofNullable(
                    Files.readAttributes(file, BasicFileAttributes.class).fileKey());
        } catch (IOException _) {
            return Optional.empty();
        }
    }
}
