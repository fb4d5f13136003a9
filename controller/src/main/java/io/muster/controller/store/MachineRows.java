package io.muster.controller.store;

import io.muster.controller.store.Database.Session;
import io.muster.core.cloud.Cloud;
import io.muster.core.cloud.CloudChange;
import io.muster.core.cloud.CloudEvent;
import io.muster.core.cloud.GroupStatus;
import io.muster.core.cloud.Machine;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** The tables of machines, their groups and their history. */
final class MachineRows {
    /** For so long after its last machine has gone, a venue that has left the configuration is searched for strays. */
    private static final Duration VENUE_MEMORY = Duration.ofDays(7);

    private static final long NOT_YET = Long.MAX_VALUE;

    private MachineRows() {}

    static void write(Session session, CloudChange change) throws SQLException {
        switch (change) {
            case CloudChange.OfMachine(var machine) -> write(session, machine);
            case CloudChange.OfGroup(var status) ->
                session.update(
                        "INSERT INTO machine_group VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET doc = excluded.doc",
                        status.name(),
                        Docs.of(status));
            case CloudChange.Spent(var day) -> SpendingRows.write(session, day);
            case CloudChange.OfBudget(var told) -> SpendingRows.write(session, told);
            case CloudChange.Noted(var event) ->
                session.update(
                        "INSERT INTO machine_event VALUES ((SELECT COALESCE(MAX(position), 0) + 1 FROM machine_event), ?)",
                        Docs.of(event));
            case CloudChange.BootLogged(var machine, var source, var text) ->
                session.update(
                        "INSERT INTO boot_log VALUES (?, ?, ?, ?) ON CONFLICT (machine, source) DO UPDATE SET content = excluded.content",
                        machine.id(),
                        source,
                        machine.nodeName(),
                        text);
        }
    }

    static Cloud cloud(Session session, Instant now) throws SQLException {
        var machines = new ArrayList<Machine>();
        var groups = new ArrayList<GroupStatus>();
        session.query(
                "SELECT doc FROM machine WHERE gone_at = ? OR id IN (SELECT MAX(id) FROM machine WHERE gone_at > ? GROUP BY venue) ORDER BY id",
                row -> machines.add(Docs.read(row, 1, Machine.class)),
                NOT_YET,
                now.minus(VENUE_MEMORY).toEpochMilli());
        session.query("SELECT doc FROM machine_group", row -> groups.add(Docs.read(row, 1, GroupStatus.class)));

        Cloud cloud = Cloud.empty(now)
                .withNextId(IdFloors.highest(session, IdFloors.MACHINES) + 1)
                .withSpending(SpendingRows.read(session, now));
        for (Machine machine : machines) {
            cloud = cloud.with(machine);
        }
        for (GroupStatus group : groups) {
            cloud = cloud.with(group);
        }
        return cloud;
    }

    static List<Machine> between(Session session, Instant from, Instant to) throws SQLException {
        var machines = new ArrayList<Machine>();
        session.query(
                "SELECT doc FROM machine WHERE gone_at > ? AND launched_at < ? ORDER BY +id",
                row -> machines.add(Docs.read(row, 1, Machine.class)),
                from.toEpochMilli(),
                to.toEpochMilli());
        return machines;
    }

    /** The latest so many, oldest first. */
    static List<CloudEvent> events(Session session, int most) throws SQLException {
        var events = new ArrayList<CloudEvent>();
        session.query(
                "SELECT doc FROM machine_event ORDER BY position DESC LIMIT ?",
                row -> events.add(Docs.read(row, 1, CloudEvent.class)),
                most);
        return List.copyOf(events.reversed());
    }

    /** Of the node's last boot that failed or, if none has, of the one under way. Each source has a heading. */
    static String bootLog(Session session, String node) throws SQLException {
        var text = new StringBuilder();
        session.query(
                """
                SELECT source, content FROM boot_log WHERE machine = (
                    SELECT machine FROM boot_log WHERE node = ? ORDER BY source = 'outcome' DESC, machine DESC LIMIT 1)
                ORDER BY source""",
                row -> text.append("== %s\n%s\n"
                        .formatted(row.getString(1), row.getString(2).stripTrailing())),
                node);
        return text.toString();
    }

    private static void write(Session session, Machine machine) throws SQLException {
        session.update(
                "INSERT INTO machine VALUES (?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET launched_at = excluded.launched_at, gone_at = excluded.gone_at, doc = excluded.doc",
                machine.id(),
                Docs.of(machine.launch().venue()),
                machine.launchedAt() == null ? NOT_YET : machine.launchedAt().toEpochMilli(),
                machine.goneAt() == null ? NOT_YET : machine.goneAt().toEpochMilli(),
                Docs.of(machine));
        if (machine.phase() == Machine.Phase.READY) {
            session.update("DELETE FROM boot_log WHERE machine = ?", machine.id());
        }
    }
}
