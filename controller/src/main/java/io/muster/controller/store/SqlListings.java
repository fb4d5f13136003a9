package io.muster.controller.store;

import io.muster.controller.store.Database.Session;
import io.muster.core.catalog.JobCatalog;
import io.muster.core.catalog.JobCatalog.Cursor;
import io.muster.core.catalog.JobLoad;
import io.muster.core.catalog.JobSearch;
import io.muster.core.catalog.UsePoint;
import io.muster.core.job.Attempt;
import io.muster.core.job.Condition;
import io.muster.core.job.Job;
import io.muster.core.job.JobEvent;
import io.muster.core.job.JobId;
import io.muster.core.job.Status;
import io.muster.core.rules.Change;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Pages of the {@code job} table, and the tables of links and use. */
record SqlListings(Database database) implements Listings {
    /** Spelt out, since the planner takes a partial index only for the same words as define it. */
    private static final String ENDED = "ended_at < " + JobRows.NOT_ENDED;

    private static final int POINT_BYTES = 2 * Integer.BYTES + 4 * Float.BYTES;

    /** The index holds every column that is searched, so no row is read that is not shown. */
    @Override
    public List<Job> ended(JobSearch search, @Nullable Cursor after, int most) {
        Where where = endedBefore(after);
        if (search.user() != null) {
            where.and("user_id = ?", search.user());
        }
        if (search.since() != null) {
            where.and("ended_at >= ?", search.since().toEpochMilli());
        }
        if (search.status() != null) {
            where.and("status = ?", search.status().name());
        }
        if (!search.partition().isEmpty()) {
            where.and("partition_name = ?", search.partition());
        }
        String pattern = "%" + JobRows.searched(search.text()).replaceAll("[!%_]", "!$0") + "%";
        if (search.id() != 0) {
            where.and("(id = ? OR name LIKE ? ESCAPE '!')", search.id(), pattern);
        } else if (!search.text().isEmpty()) {
            where.and("name LIKE ? ESCAPE '!'", pattern);
        }
        return jobs(where, "ended_at DESC, id DESC", most);
    }

    @Override
    public List<JobLoad> loads(Instant since, Cursor after, int most) {
        Where where = endedBefore(after);
        where.and("ended_at >= ?", since.toEpochMilli());
        var loads = new ArrayList<JobLoad>();
        return database.read(session -> {
            session.query(
                    "SELECT " + JobRows.LOAD + " FROM job WHERE " + where.sql
                            + " ORDER BY ended_at DESC, id DESC LIMIT ?",
                    row -> loads.add(JobRows.load(row)),
                    where.valuesAnd(most));
            return loads;
        });
    }

    @Override
    public List<Job> tasks(JobId lead, @Nullable Status status, @Nullable Cursor after, int most) {
        var where = new Where("lead_id = ?", lead.number());
        if (after != null) {
            where.and("task >= ? AND (task > ? OR id > ?)", after.rank(), after.rank(), after.id());
        }
        if (status != null) {
            where.and("status = ?", status.name());
        }
        return jobs(where, "task, id", most);
    }

    @Override
    public Map<Status, Long> tally(JobId lead) {
        var tally = new EnumMap<Status, Long>(Status.class);
        return database.read(session -> {
            session.query(
                    "SELECT status, COUNT(*) FROM job WHERE lead_id = ? AND task < ?" + JobRows.LATEST
                            + " GROUP BY status",
                    row -> tally.put(Status.valueOf(row.getString(1)), row.getLong(2)),
                    lead.number(),
                    JobRows.FOLDED);
            session.query(
                    "SELECT doc FROM job WHERE lead_id = ? AND task = ?" + JobRows.LATEST,
                    row -> {
                        Job job = Docs.read(row, 1, Job.class);
                        tally.merge(job.status(), (long) job.count(), Long::sum);
                    },
                    lead.number(),
                    JobRows.FOLDED);
            return tally;
        });
    }

    @Override
    public List<JobCatalog.Link> links(JobId lead, int most) {
        var links = new ArrayList<JobCatalog.Link>();
        Database.RowReader add = row -> links.add(new JobCatalog.Link(
                new JobId(row.getLong(1)), new JobId(row.getLong(2)), Condition.Kind.valueOf(row.getString(3))));
        return database.read(session -> {
            session.query(
                    "SELECT parent, child, kind FROM job_link WHERE child = ? ORDER BY parent LIMIT ?",
                    add,
                    lead.number(),
                    most);
            session.query(
                    "SELECT parent, child, kind FROM job_link WHERE parent = ? ORDER BY child LIMIT ?",
                    add,
                    lead.number(),
                    most);
            return links;
        });
    }

    @Override
    public List<UsePoint> use(Attempt attempt) {
        var points = new ArrayList<UsePoint>();
        return database.read(session -> {
            session.query(
                    "SELECT points FROM job_use WHERE job_id = ? AND attempt = ?",
                    row -> {
                        ByteBuffer in = ByteBuffer.wrap(row.getBytes(1));
                        while (in.hasRemaining()) {
                            points.add(new UsePoint(
                                    in.getInt(),
                                    in.getInt(),
                                    in.getFloat(),
                                    in.getFloat(),
                                    in.getFloat(),
                                    in.getFloat()));
                        }
                    },
                    attempt.job().number(),
                    attempt.number());
            return points;
        });
    }

    static void write(Session session, Change.OfUse use) throws SQLException {
        ByteBuffer out = ByteBuffer.allocate(POINT_BYTES * use.points().size());
        for (UsePoint point : use.points()) {
            out.putInt(point.second()).putInt(point.samples());
            out.putFloat(point.cpus())
                    .putFloat(point.memory())
                    .putFloat(point.gpus())
                    .putFloat(point.gpuMemory());
        }
        session.update(
                "INSERT INTO job_use VALUES (?, ?, ?) ON CONFLICT (job_id, attempt) DO UPDATE SET points = excluded.points",
                use.attempt().job().number(),
                use.attempt().number(),
                out.array());
    }

    /** A condition leaves its job once it is met, so it is noted as it was when someone gave it. */
    static void writeLinks(Session session, List<Change> changes) throws SQLException {
        var noted = new HashSet<JobId>();
        for (int at = 1; at < changes.size(); at++) {
            if (changes.get(at) instanceof Change.OfJob(var job)
                    && !job.gate().dependency().met()
                    && changes.get(at - 1) instanceof Change.Logged(var logged)
                    && (logged.event() instanceof JobEvent.Submitted
                            || (logged.event() instanceof JobEvent.Gated && logged.by() != null))
                    && noted.add(job.id())) {
                for (Condition condition : job.gate().dependency().conditions()) {
                    if (condition.parent() != null) {
                        session.update(
                                "INSERT INTO job_link VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
                                condition.parent().id().number(),
                                job.leadId().number(),
                                condition.kind().name());
                    }
                }
            }
        }
    }

    private static Where endedBefore(@Nullable Cursor after) {
        // Of two upper bounds the planner seeks to the first, so the cursor's comes before that of the index.
        return after == null
                ? new Where(ENDED)
                : new Where(
                        "ended_at <= ? AND (ended_at < ? OR id < ?) AND " + ENDED,
                        after.rank(),
                        after.rank(),
                        after.id());
    }

    private List<Job> jobs(Where where, String order, int most) {
        var jobs = new ArrayList<Job>();
        return database.read(session -> {
            session.query(
                    "SELECT doc FROM job WHERE " + where.sql + JobRows.LATEST + " ORDER BY " + order + " LIMIT ?",
                    row -> jobs.add(Docs.read(row, 1, Job.class)),
                    where.valuesAnd(most));
            return jobs;
        });
    }

    private static final class Where {
        final StringJoiner sql = new StringJoiner(" AND ");
        final List<Object> values = new ArrayList<>();

        Where(String clause, Object... given) {
            and(clause, given);
        }

        void and(String clause, Object... given) {
            sql.add(clause);
            values.addAll(List.of(given));
        }

        Object[] valuesAnd(int limit) {
            return Stream.concat(values.stream(), Stream.of(limit)).toArray();
        }
    }
}
