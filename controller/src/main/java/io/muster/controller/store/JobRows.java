package io.muster.controller.store;

import io.muster.controller.store.Database.Session;
import io.muster.core.api.HistoryQuery;
import io.muster.core.api.JobFilter;
import io.muster.core.catalog.Activity;
import io.muster.core.catalog.JobLoad;
import io.muster.core.catalog.JobSearch;
import io.muster.core.job.ArrayPart;
import io.muster.core.job.Attempt;
import io.muster.core.job.Job;
import io.muster.core.job.JobId;
import io.muster.core.job.JobRef;
import io.muster.core.job.JobState;
import io.muster.core.value.IndexSet;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The {@code job} table. */
final class JobRows {
    static final long NOT_ENDED = Long.MAX_VALUE;
    private static final int LONGEST_SEARCHED = 200;
    static final int FOLDED = Integer.MAX_VALUE;
    private static final String KEYS = "SELECT lead_id, task, id, attempt FROM job WHERE ";
    static final String LATEST =
            " AND NOT EXISTS (SELECT 1 FROM job later WHERE later.id = job.id AND later.attempt > job.attempt)";
    static final String LOAD =
            "CASE WHEN tasks IS NULL THEN doc END, tasks, id, attempt, account, user_name, eligible_at, started_at, ended_at, cpus, gpus";
    private static final Comparator<Key> ORDER = Comparator.comparingLong(Key::lead)
            .thenComparingInt(Key::task)
            .thenComparingLong(Key::id)
            .thenComparingInt(Key::attempt);

    private JobRows() {}

    /** Where a row is, and where it sorts. */
    record Key(long lead, int task, long id, int attempt) {}

    static void write(Session session, Job job) throws SQLException {
        JobLoad load = JobLoad.of(job);
        session.update(
                """
                INSERT INTO job (id, attempt, lead_id, task, user_id, queued_at, ended_at, doc, status, partition_name, name,
                    account, user_name, eligible_at, started_at, tasks, cpus, gpus)
                VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
                ON CONFLICT (id, attempt) DO UPDATE SET task = excluded.task, ended_at = excluded.ended_at, doc = excluded.doc,
                    status = excluded.status, partition_name = excluded.partition_name, name = excluded.name,
                    account = excluded.account, user_name = excluded.user_name, eligible_at = excluded.eligible_at,
                    started_at = excluded.started_at, tasks = excluded.tasks, cpus = excluded.cpus, gpus = excluded.gpus""",
                job.id().number(),
                job.restarts(),
                job.leadId().number(),
                taskOf(job),
                job.origin().user().id(),
                job.queuedAt().toEpochMilli(),
                job.state() instanceof JobState.Ended end ? end.at().toEpochMilli() : NOT_ENDED,
                Docs.of(job),
                job.status().name(),
                JobSearch.partitionsOf(job).stream().findFirst().orElse(""),
                searched(JobSearch.nameOf(job)),
                load.owner().account(),
                load.owner().user(),
                millis(load.eligible()),
                millis(load.start()),
                load.count(),
                load.cpus(),
                load.gpus());
    }

    /** From the columns {@link #LOAD}. */
    static JobLoad load(ResultSet row) throws SQLException {
        int tasks = row.getInt(2);
        return row.wasNull()
                ? JobLoad.of(job(row))
                : new JobLoad(
                        new Attempt(new JobId(row.getLong(3)), row.getInt(4)),
                        new Activity.Owner(row.getString(5), row.getString(6)),
                        instant(row, 7),
                        instant(row, 8),
                        instant(row, 9),
                        tasks,
                        row.getInt(10),
                        row.getInt(11));
    }

    private static @Nullable Long millis(@Nullable Instant time) {
        return time == null ? null : time.toEpochMilli();
    }

    private static @Nullable Instant instant(ResultSet row, int column) throws SQLException {
        long millis = row.getLong(column);
        return row.wasNull() ? null : Instant.ofEpochMilli(millis);
    }

    static int taskOf(Job job) {
        ArrayPart part = job.array();
        return part == null ? 0 : part.folded() ? FOLDED : part.tasks().first();
    }

    /** The part of a name that is searched. */
    static String searched(String name) {
        return name.substring(0, Math.min(name.length(), LONGEST_SEARCHED));
    }

    static void unfinished(Session session, Consumer<Job> each) throws SQLException {
        session.query("SELECT doc FROM job WHERE ended_at = ?", row -> each.accept(job(row)), NOT_ENDED);
    }

    /** The latest to end first. */
    static void endedSince(Session session, Instant since, int most, Consumer<Job> each) throws SQLException {
        session.query(
                "SELECT doc FROM job WHERE ended_at > ? AND ended_at < ?" + LATEST + " ORDER BY ended_at DESC LIMIT ?",
                row -> each.accept(job(row)),
                since.toEpochMilli(),
                NOT_ENDED,
                most);
    }

    static void endedTasks(Session session, JobId array, Consumer<Job> each) throws SQLException {
        session.query(
                "SELECT doc FROM job WHERE lead_id = ? AND +ended_at < ?" + LATEST,
                row -> each.accept(job(row)),
                array.number(),
                NOT_ENDED);
    }

    static JobId highestId(Session session) throws SQLException {
        return new JobId(IdFloors.highest(session, IdFloors.JOBS));
    }

    /** The rows that may match, in order; what the columns cannot tell is left to the caller. */
    static List<Key> candidates(Session session, HistoryQuery query) throws SQLException {
        var keys = new TreeSet<>(ORDER);
        Database.RowReader add = row -> keys.add(new Key(row.getLong(1), row.getInt(2), row.getLong(3), row.getInt(4)));
        String attempts = query.everyAttempt() ? "" : LATEST;
        JobFilter filter = query.filter();
        for (JobRef ref : JobRef.merged(filter.jobs())) {
            long id = ref.id().number();
            IndexSet tasks = ref.tasks();
            if (tasks == null) {
                session.query(KEYS + "(lead_id = ? OR id = ?)" + attempts, add, id, id);
            } else {
                session.query(
                        KEYS + "lead_id = ? AND task BETWEEN ? AND ?" + attempts, add, id, tasks.first(), tasks.last());
                session.query(KEYS + "lead_id = ? AND task = ?" + attempts, add, id, FOLDED);
            }
        }
        if (filter.jobs().isEmpty()) {
            long lowest = filter.users().stream().min(Long::compare).orElse(0L);
            long highest = filter.users().stream().max(Long::compare).orElse(Long.MAX_VALUE);
            session.query(
                    KEYS + "ended_at >= ? AND queued_at <= ? AND user_id BETWEEN ? AND ?" + attempts,
                    add,
                    query.from().toEpochMilli(),
                    query.to().toEpochMilli(),
                    lowest,
                    highest);
        }
        return List.copyOf(keys);
    }

    static List<Job> read(Session session, List<Key> keys) throws SQLException {
        var jobs = new ArrayList<Job>();
        for (Key key : keys) {
            session.query(
                    "SELECT doc FROM job WHERE id = ? AND attempt = ?", row -> jobs.add(job(row)), key.id, key.attempt);
        }
        return jobs;
    }

    private static Job job(ResultSet row) throws SQLException {
        return Docs.read(row, 1, Job.class);
    }
}
