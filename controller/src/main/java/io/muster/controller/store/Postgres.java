package io.muster.controller.store;

import io.muster.controller.store.Database.Session;
import io.muster.core.api.StoreAddress;
import io.muster.core.api.UnavailableException;
import io.muster.core.value.BadInputException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.postgresql.ds.PGSimpleDataSource;

/** One cluster's schema on a PostgreSQL server. A {@link Lease} gives the right to write to it. */
public final class Postgres {
    private static final int SECONDS_TO_CONNECT = 4;
    private static final int ROWS_AT_ONCE = 1000;

    /**
     * The server rolls back what a frozen or cut-off controller has left open, and frees its locks. And whatever it has
     * been tuned for, a commit is on its disk when it is answered.
     */
    private static final String SETTINGS = "-c idle_in_transaction_session_timeout=30s -c synchronous_commit=on";

    private final StoreAddress address;
    private final String schema;
    private final Supplier<String> password;

    /** The password is asked for at each connection, so it can be changed under a running controller. */
    public Postgres(StoreAddress address, String schema, Supplier<String> password) {
        this.address = address;
        this.schema = schema;
        this.password = password;
    }

    /**
     * Whose store is here.
     *
     * @param authority the fingerprint of the cluster's certificate authority
     * @param used whether a controller has ever led on it
     */
    public record Owner(String authority, String cluster, boolean used) {}

    /** Nothing if no store has been made here, or none whole. */
    public Optional<Owner> owner() {
        return alone(session -> {
            var owners = new ArrayList<Owner>();
            if (has(session, "lease")) {
                session.query(
                        "SELECT authority, cluster, epoch FROM lease",
                        row -> owners.add(new Owner(row.getString(1), row.getString(2), row.getLong(3) > 0)));
            }
            return owners.stream().findFirst();
        });
    }

    /** Makes an empty store. Throws if there is one already. */
    public void found(String authority, Charter charter) {
        prepare();
        alone(session -> {
            claim(session, authority, charter);
            return true;
        });
    }

    /** Stores a configuration while no controller leads, and says whether it is now the stored one. */
    public boolean publishAtRest(Charter charter) {
        return alone(session -> {
            session.texts("SELECT epoch FROM lease FOR UPDATE");
            boolean atRest = Seats.read(session).stream().noneMatch(Seats.Seen::up);
            if (atRest) {
                charter.write(session);
            }
            return atRest || Charter.read(session).equals(charter);
        });
    }

    /** The controllers, the first one first. */
    public List<Seats.Seen> seats() {
        return alone(Seats::read);
    }

    @Override
    public String toString() {
        return "%s (schema %s)".formatted(address.url(), schema);
    }

    /** Whether the connection failed, as opposed to the server's refusing something. */
    static boolean isBreak(SQLException failure) {
        return String.valueOf(failure.getSQLState()).matches("08...|57P..|25P03");
    }

    String schema() {
        return schema;
    }

    Postgres beside(String otherSchema) {
        return new Postgres(address, otherSchema, password);
    }

    /** The schemas of the clusters that this role may read, by the clusters' names. */
    Map<String, String> neighbours(Session session) throws SQLException {
        var found = new TreeMap<String, String>();
        for (String other : session.texts("""
                SELECT nspname FROM pg_class JOIN pg_namespace space ON space.oid = relnamespace
                JOIN pg_attribute ON attrelid = pg_class.oid AND attname = 'authority'
                WHERE relname = 'lease' AND nspname <> ? AND nspname ~ '^[a-z0-9_]+$'
                AND has_schema_privilege(space.oid, 'USAGE') AND has_table_privilege(pg_class.oid, 'SELECT')
                ORDER BY nspname""", schema)) {
            session.texts("SELECT cluster FROM \"%s\".lease".formatted(other))
                    .forEach(cluster -> found.putIfAbsent(cluster, other));
        }
        return found;
    }

    /** Makes the tables, in a schema that holds nothing else. */
    public void prepare() {
        boolean fresh = alone(session -> {
            if (!session.texts("SHOW server_encoding").equals(List.of("UTF8"))) {
                throw new BadInputException(
                        "The database of %s is not in UTF-8. Make one that is: createdb --encoding=UTF8 --template=template0"
                                .formatted(this));
            }
            if (has(session, "job")
                    && !session.texts("SELECT 1 FROM job LIMIT 1").isEmpty()
                    && owner().isEmpty()) {
                throw new BadInputException(
                        "%s holds jobs, but not whose they are. Choose another schema.".formatted(this));
            }
            return !has(session, "portal_session");
        });
        migrate(fresh);
    }

    void migrate(boolean fresh) {
        Migrations.ofPostgres(source(schema + " migration", Duration.ZERO), schema, fresh, this);
    }

    /** The lock makes one winner of two clusters that want the same schema at the same moment. */
    void claim(Session session, String authority, Charter charter) throws SQLException {
        session.update("LOCK TABLE lease");
        session.update("DELETE FROM lease WHERE authority = ? AND epoch = 0", authority);
        if (!session.texts("SELECT 1 FROM lease").isEmpty()) {
            throw new BadInputException("%s already holds a cluster. Choose another schema.".formatted(this));
        }
        session.update(
                "INSERT INTO lease VALUES (?, ?, ?, 1, 0, NULL, NULL)",
                authority,
                charter.cluster(),
                charter.configuration().toArray());
    }

    /** One transaction on a connection of its own. */
    <T> T alone(Database.Work<T> work) {
        try (var session = new Session(source(schema, Duration.ofMinutes(10)).getConnection())) {
            T result = work.run(session);
            session.commit();
            return result;
        } catch (SQLException e) {
            throw unreachable(e);
        }
    }

    UnavailableException unreachable(SQLException cause) {
        return new UnavailableException("The store %s cannot be used: %s".formatted(this, cause.getMessage()), cause);
    }

    /**
     * Its connections go by the given name in {@code pg_stat_activity}.
     *
     * @param patience for any one answer; zero for no limit
     */
    DataSource source(String name, Duration patience) {
        var source = new PGSimpleDataSource();
        source.setUrl("jdbc:postgresql://" + address.place());
        source.setUser(address.user());
        source.setPassword(password.get());
        source.setCurrentSchema('"' + schema + '"');
        source.setApplicationName("muster " + name);
        source.setTargetServerType("primary");
        source.setOptions(SETTINGS);
        source.setConnectTimeout(SECONDS_TO_CONNECT);
        source.setLoginTimeout(2 * SECONDS_TO_CONNECT);
        source.setSocketTimeout((int) patience.toSeconds());
        source.setTcpKeepAlive(true);
        source.setDefaultRowFetchSize(ROWS_AT_ONCE);
        source.setReWriteBatchedInserts(true);
        // Otherwise an error would quote the rows, users' scripts among them, to whoever met it.
        source.setLogServerErrorDetail(false);
        return source;
    }

    private static boolean has(Session session, String table) throws SQLException {
        return !session.texts("SELECT 1 WHERE to_regclass(?) IS NOT NULL", table)
                .isEmpty();
    }
}
