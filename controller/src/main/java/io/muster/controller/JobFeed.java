package io.muster.controller;

import static java.util.Objects.requireNonNull;

import io.muster.core.api.Cluster;
import io.muster.core.api.JobNews;
import io.muster.core.api.UnavailableException;
import io.muster.core.job.Job;
import io.muster.core.job.JobEvent;
import io.muster.core.rules.Change;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Predicate;
import java.util.stream.LongStream;

/**
 * The latest events of jobs, for those who listen. Listeners read at their own pace from one ring, so a slow one costs
 * nothing and is told what it has missed. While nobody has listened for a while, nothing is kept.
 */
final class JobFeed {
    private static final int KEPT = 16_384;

    /** How long after it last asked a listener may come back and miss nothing. */
    private static final Duration GRACE = Duration.ofMinutes(5);

    private static final int LARGEST_PAGE = 500;

    /** A listener that is woken waits so long for more, so that a burst of commits wakes it a few times and not for each. */
    private static final Duration GATHERING = Duration.ofMillis(50);

    private final InstantSource clock;
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition grown = lock.newCondition();
    private final Map<Long, JobNews.Item> kept = new HashMap<>();

    /** The ids of what is kept are those after the first, up to the second. */
    private long forgotten;

    private long latest;
    private int waiting;
    private Instant lastAsked = Instant.EPOCH;
    private volatile boolean listening;

    JobFeed(InstantSource clock) {
        this.clock = clock;
        // Ids go on from the time, so a cursor from an earlier controller is older than all that this one keeps.
        latest = clock.millis() * 1000;
        forgotten = latest;
    }

    void committed(List<Change> changes) {
        if (!listening) {
            return;
        }
        lock.lock();
        try {
            if (waiting == 0 && lastAsked.plus(GRACE).isBefore(clock.instant())) {
                listening = false;
                kept.clear();
                forgotten = ++latest;
            } else {
                keep(changes);
            }
        } finally {
            lock.unlock();
        }
    }

    /** As {@link Cluster#news} describes. */
    JobNews after(long cursor, Duration patience, Predicate<Job> wanted) {
        long deadline = System.nanoTime() + patience.toNanos();
        for (long from = cursor; ; ) {
            JobNews all = await(from, deadline);
            List<JobNews.Item> items =
                    all.items().stream().filter(item -> wanted.test(item.job())).toList();
            if (all.missed() || all.items().isEmpty() || !items.isEmpty()) {
                return new JobNews(items, all.cursor(), all.missed());
            }
            from = all.cursor();
        }
    }

    /** A transaction follows each event with the row that it leads to. */
    private void keep(List<Change> changes) {
        long before = latest;
        JobEvent.Logged event = null;
        for (Change change : changes) {
            if (change instanceof Change.Logged(var logged)) {
                event = logged;
            } else if (event != null
                    && change instanceof Change.OfJob(var job)
                    && job.id().equals(event.job())) {
                latest++;
                kept.put(latest, new JobNews.Item(latest, event, job));
                if (kept.size() > KEPT) {
                    kept.remove(++forgotten);
                }
                event = null;
            }
        }
        if (latest > before) {
            grown.signalAll();
        }
    }

    private void gather(long nanos) throws InterruptedException {
        lock.unlock();
        try {
            TimeUnit.NANOSECONDS.sleep(nanos);
        } finally {
            lock.lock();
        }
    }

    private JobNews await(long cursor, long deadline) {
        lock.lock();
        waiting++;
        try {
            listening = true;
            long from = cursor == JobNews.FROM_NOW ? latest : cursor;
            long left = deadline - System.nanoTime();
            boolean waits = from == latest && left > 0;
            while (from == latest && left > 0) {
                left = grown.awaitNanos(left);
            }
            if (waits && left > 0) {
                gather(Math.min(left, GATHERING.toNanos()));
            }
            if (from < forgotten || from > latest) {
                return new JobNews(List.of(), latest, true);
            }
            long last = Math.min(latest, from + LARGEST_PAGE);
            return new JobNews(
                    LongStream.rangeClosed(from + 1, last)
                            .mapToObj(id -> requireNonNull(kept.get(id)))
                            .toList(),
                    last,
                    false);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new UnavailableException("The controller is stopping", e);
        } finally {
            waiting--;
            lastAsked = clock.instant();
            lock.unlock();
        }
    }
}
