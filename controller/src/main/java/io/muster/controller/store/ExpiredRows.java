package io.muster.controller.store;

import io.muster.controller.store.Database.Session;
import io.muster.core.api.Settings;
import io.muster.core.job.Payload;
import io.muster.core.upkeep.Expired;
import io.muster.core.upkeep.Retention.Kind;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds and deletes the history that has outlived its retention. */
final class ExpiredRows {
    /** An array, or a job with several attempts, expires as a whole. */
    private static final String OLD_LEADS = "(SELECT lead_id FROM job GROUP BY lead_id HAVING MAX(ended_at) < ?)";

    private static final String OF_OLD_JOBS = "job_id IN (SELECT id FROM job WHERE lead_id IN " + OLD_LEADS + ")";

    /** Each venue's last machine says where to look for strays, and keeps ids from being used again. */
    private static final String OLD_MACHINE = "gone_at < ? AND id NOT IN (SELECT MAX(id) FROM machine GROUP BY venue)";

    private ExpiredRows() {}

    /**
     * How a table is swept.
     *
     * @param kinds the shortest of whose periods counts
     * @param old the condition, given the time; empty where only a row's document can tell
     */
    private record Rule(List<Kind> kinds, List<String> key, String old) {
        Rule(Kind kind, String key, String old) {
            this(List.of(kind), List.of(key.split(" ")), old);
        }

        Rule goingWithJobs() {
            return new Rule(List.of(kinds.getFirst(), Kind.JOBS), key, old);
        }
    }

    record Dated(Instant at) {}

    record Holder(Payload.Key payload) {}

    static List<List<Object>> find(Session session, Expired.Table table, Settings settings, Instant now, int most)
            throws SQLException {
        Rule rule = ruleOf(table);
        Optional<Duration> period = rule.kinds.stream()
                .flatMap(kind -> settings.upkeep().history().of(kind).stream()
                        .map(length ->
                                kind == Kind.JOBS ? Collections.max(List.of(length, settings.minJobAge())) : length))
                .min(Comparator.naturalOrder());
        var keys = new ArrayList<List<Object>>();
        if (period.isEmpty()) {
            return keys;
        }
        Instant before = now.minus(period.get());
        String select = "SELECT %s%%s FROM %s".formatted(String.join(", ", rule.key), table);
        if (table == Expired.Table.CONTENT) {
            unused(session).stream().limit(most).forEach(hash -> keys.add(List.of(hash)));
        } else if (rule.old.isEmpty()) {
            session.query(select.formatted(", doc"), row -> {
                if (keys.size() < most
                        && Docs.read(row, rule.key.size() + 1, Dated.class).at().isBefore(before)) {
                    keys.add(keyOf(row, rule));
                }
            });
        } else {
            session.query(
                    select.formatted("") + " WHERE " + rule.old + " LIMIT ?",
                    row -> keys.add(keyOf(row, rule)),
                    before.toEpochMilli(),
                    most);
        }
        return keys;
    }

    static void delete(Session session, Expired rows) throws SQLException {
        if (rows.table() == Expired.Table.JOB) {
            IdFloors.raise(session, IdFloors.JOBS, JobRows.highestId(session).number());
        }
        String sql = "DELETE FROM %s WHERE %s = ?"
                .formatted(rows.table(), String.join(" = ? AND ", ruleOf(rows.table()).key));
        for (List<Object> key : rows.keys()) {
            session.update(sql, key.toArray());
        }
    }

    private static Rule ruleOf(Expired.Table table) {
        return switch (table) {
            case STEP -> new Rule(Kind.STEPS, "job_id attempt number", OF_OLD_JOBS).goingWithJobs();
            case JOB_USE -> new Rule(Kind.STEPS, "job_id attempt", OF_OLD_JOBS).goingWithJobs();
            case JOB_EVENT -> new Rule(Kind.JOB_EVENTS, "job_id position", OF_OLD_JOBS).goingWithJobs();
            case JOB_LINK ->
                new Rule(Kind.JOBS, "parent child kind", "? > (SELECT MAX(ended_at) FROM job WHERE id = child)");
            case JOB -> new Rule(Kind.JOBS, "id attempt", "lead_id IN " + OLD_LEADS);
            case CONTENT -> new Rule(Kind.JOBS, "hash", "");
            case OUTAGE -> new Rule(Kind.NODE_EVENTS, "ended_at node", "ended_at < ?");
            case GPU_EVENT -> new Rule(Kind.GPU_EVENTS, "uuid position", "");
            case MACHINE_EVENT -> new Rule(Kind.MACHINES, "position", "");
            case BOOT_LOG ->
                new Rule(
                        Kind.MACHINES,
                        "machine source",
                        "machine IN (SELECT id FROM machine WHERE " + OLD_MACHINE + ")");
            case MACHINE -> new Rule(Kind.MACHINES, "id", OLD_MACHINE);
            // The last entry stays, so that its number is not used again.
            case AUDIT -> new Rule(Kind.AUDIT, "id", "made_at < ? AND id < (SELECT MAX(id) FROM audit)");
        };
    }

    private static Set<String> unused(Session session) throws SQLException {
        var hashes = new HashSet<String>();
        session.query("SELECT hash FROM content", row -> hashes.add(row.getString(1)));
        session.query("SELECT doc FROM job", row -> {
            Payload.Key key = Docs.read(row, 1, Holder.class).payload();
            Stream.of(key.script(), key.environment(), key.arguments()).forEach(hashes::remove);
        });
        return hashes;
    }

    private static List<Object> keyOf(ResultSet row, Rule rule) throws SQLException {
        var key = new ArrayList<>();
        for (int column = 1; column <= rule.key.size(); column++) {
            key.add(row.getObject(column));
        }
        return key;
    }
}
