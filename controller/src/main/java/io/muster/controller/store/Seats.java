package io.muster.controller.store;

import io.muster.controller.store.Database.Session;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** The table of the controllers that share a store. */
public final class Seats {
    /** The name of the controller that made the cluster, whose host never joined. */
    public static final String FIRST = "";

    private static final String NOW = "CAST(EXTRACT(EPOCH FROM clock_timestamp()) * 1000 AS BIGINT)";

    private Seats() {}

    /**
     * One controller, and where it is found while it leads.
     *
     * @param name {@link #FIRST}, or the one under which a standby's host joined
     * @param port the first of its block
     */
    public record Seat(String name, String host, List<String> addresses, int port, String portal) {}

    /**
     * A controller as the database has it.
     *
     * @param beat changes whenever it reports
     */
    public record Seen(Seat seat, long beat, boolean up, boolean leading) {}

    /** The first one first, then in the order of their names. A standby whose host has been removed is left out. */
    static List<Seen> read(Session session) throws SQLException {
        var seats = new ArrayList<Seen>();
        session.query(
                "SELECT name, host, addresses, port, portal, seen_at, " + NOW
                        + " - seen_at < ?, name IN (SELECT holder FROM lease) FROM controller"
                        + " WHERE name = '' OR name IN (SELECT name FROM host) ORDER BY name",
                row -> seats.add(new Seen(
                        new Seat(
                                row.getString(1),
                                row.getString(2),
                                List.of(row.getString(3).split(" ")),
                                row.getInt(4),
                                row.getString(5)),
                        row.getLong(6),
                        row.getBoolean(7),
                        row.getBoolean(8))),
                Tenure.TRUSTED.toMillis());
        return seats;
    }

    /** Seats a process, in place of any earlier one. */
    static void take(Session session, Seat seat, String process) throws SQLException {
        session.update("DELETE FROM controller WHERE name = ?", seat.name());
        session.update(
                "INSERT INTO controller VALUES (?, ?, ?, ?, ?, ?, " + NOW + ")",
                seat.name(),
                seat.host(),
                String.join(" ", seat.addresses()),
                seat.port(),
                seat.portal(),
                process);
    }

    /** Says that the process is alive; false if another has its seat by now. */
    static boolean report(Session session, Seat seat, String process) throws SQLException {
        return session.update(
                        "UPDATE controller SET seen_at = " + NOW + " WHERE name = ? AND process = ?",
                        seat.name(),
                        process)
                == 1;
    }

    static void leave(Session session, String process) throws SQLException {
        session.update("UPDATE controller SET seen_at = 0 WHERE process = ?", process);
    }
}
