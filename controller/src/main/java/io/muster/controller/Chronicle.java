package io.muster.controller;

import static java.util.Objects.requireNonNull;

import io.muster.controller.store.Listings;
import io.muster.core.catalog.Activity;
import io.muster.core.catalog.JobCatalog.Cursor;
import io.muster.core.catalog.JobLoad;
import io.muster.core.catalog.Trace;
import io.muster.core.job.Attempt;
import io.muster.core.job.Job;
import io.muster.core.state.JobTable;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * The {@link Activity}, which is never stored. The writer's commits keep it up, and what ended before this controller is
 * read from history once somebody first asks.
 */
final class Chronicle implements Activity {
    private static final int PAGE = 1000;

    private final Listings listings;
    private final InstantSource clock;
    private final Executor lane;
    private final Trace whole = new Trace(Duration.ofMinutes(1));
    private final Map<Owner, Trace> owners = new HashMap<>();

    /** Their ends come by commit, and may be dated before this controller. */
    private final Set<Attempt> inherited = new HashSet<>();

    private final AtomicBoolean reading = new AtomicBoolean();
    private volatile @Nullable Cursor unread;

    Chronicle(JobTable jobs, Listings listings, InstantSource clock, Executor lane) {
        this.listings = listings;
        this.clock = clock;
        this.lane = lane;
        unread = new Cursor(clock.millis(), 0);
        for (Job job : jobs.unfinished()) {
            add(JobLoad.of(job), 1);
            if (!job.pending()) {
                inherited.add(job.attempt());
            }
        }
    }

    /** {@code old} is the unfinished record that this one replaces, if any. */
    synchronized void replace(@Nullable Job old, Job job) {
        if (old != null) {
            add(JobLoad.of(old), -1);
        }
        add(JobLoad.of(job), 1);
    }

    @Override
    public List<Stretch> over(Instant from, Duration step) {
        beginReading();
        synchronized (this) {
            return whole.over(from, step, clock.instant());
        }
    }

    @Override
    public Map<Owner, Stretch> byOwner(Instant from) {
        beginReading();
        var found = new HashMap<Owner, Stretch>();
        synchronized (this) {
            Instant now = clock.instant();
            owners.forEach((owner, trace) -> trace.over(from, MEMORY.multipliedBy(2), now).stream()
                    .filter(all -> all.cpus() > 0 || all.started() > 0 || all.queued() > 0)
                    .forEach(all -> found.put(owner, all)));
        }
        return found;
    }

    @Override
    public boolean complete() {
        return unread == null;
    }

    /** The first page is read at once, so a short history is never seen in part. */
    private void beginReading() {
        if (!complete() && reading.compareAndSet(false, true)) {
            readOn();
        }
    }

    private void readOn() {
        boolean more = false;
        try {
            Cursor after = unread;
            if (after != null) {
                List<JobLoad> page = listings.loads(clock.instant().minus(MEMORY), after, PAGE);
                addAll(page);
                more = page.size() == PAGE;
                unread = more ? placeOf(page.getLast()) : null;
            }
        } finally {
            // After a failure, whoever asks next goes on from the same place.
            reading.set(more);
        }
        if (more) {
            lane.execute(this::readOn);
        }
    }

    private static Cursor placeOf(JobLoad load) {
        return new Cursor(
                requireNonNull(load.end()).toEpochMilli(), load.attempt().job().number());
    }

    private synchronized void addAll(List<JobLoad> page) {
        page.stream().filter(load -> !inherited.contains(load.attempt())).forEach(load -> add(load, 1));
    }

    private void add(JobLoad load, int sign) {
        Instant horizon = clock.instant().minus(MEMORY);
        for (Trace trace : List.of(whole, owners.computeIfAbsent(load.owner(), _ -> new Trace(Duration.ofDays(1))))) {
            trace.add(load, sign);
            trace.forgetBefore(horizon);
        }
    }
}
