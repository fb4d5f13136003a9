package io.muster.controller;

import io.muster.controller.store.Listings;
import io.muster.core.catalog.UsePoint;
import io.muster.core.catalog.UseReading;
import io.muster.core.gpu.GpuUse;
import io.muster.core.job.Attempt;
import io.muster.core.job.Job;
import io.muster.core.job.Run;
import io.muster.core.rules.UseRecords;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Adds up nodes' readings into each attempt's use over time. A series is in memory while it grows, and is stored when its
 * attempt has ended, and now and then before: a controller that is killed loses at most the last tenth, or the last minute.
 */
final class UseLog {
    private static final Duration LOOK = Duration.ofSeconds(2);
    private static final int LEAST_UNSAVED_SECONDS = 60;
    private static final float MEBIBYTE = 1 << 20;

    private final Writer writer;
    private final Listings listings;
    private final InstantSource clock;
    private final Instant started;
    private final Map<Attempt, Series> growing = new ConcurrentHashMap<>();
    private volatile Instant nextLook = Instant.MIN;

    UseLog(Writer writer, Listings listings, InstantSource clock) {
        this.writer = writer;
        this.listings = listings;
        this.clock = clock;
        started = clock.instant();
    }

    /** A node is believed only about the attempts that it holds. */
    void take(String node, List<UseReading> readings) {
        for (UseReading reading : readings) {
            Attempt attempt = reading.attempt();
            Job job = active(attempt);
            if (job != null && job.nodesHeld().contains(node)) {
                Run run = job.run().orElseThrow();
                growing.computeIfAbsent(
                                attempt,
                                _ -> new Series(run.start().isAfter(started) ? List.of() : listings.use(attempt)))
                        .add(node, reading, run, clock.instant());
            }
        }
    }

    List<UsePoint> of(Attempt attempt) {
        Series series = growing.get(attempt);
        return series != null ? series.points : listings.use(attempt);
    }

    void tick() {
        Instant now = clock.instant();
        if (now.isBefore(nextLook) || writer.failing()) {
            return;
        }
        nextLook = now.plus(LOOK);
        var due = new LinkedHashMap<Attempt, List<UsePoint>>();
        var ended = new ArrayList<Attempt>();
        growing.forEach((attempt, series) -> {
            boolean over = active(attempt) == null;
            if (over) {
                ended.add(attempt);
            }
            series.toSave(over).ifPresent(points -> due.put(attempt, points));
        });
        if (!due.isEmpty() || !ended.isEmpty()) {
            var _ = writer.record(tx -> UseRecords.record(tx, due)).thenRun(() -> ended.forEach(growing::remove));
        }
    }

    private @Nullable Job active(Attempt attempt) {
        Job job = writer.state().jobs().find(attempt.job());
        return job != null && job.active() && job.attempt().equals(attempt) ? job : null;
    }

    private static final class Series {
        private final Map<String, UseReading> latest = new HashMap<>();
        private final Set<String> heard = new HashSet<>();
        private volatile List<UsePoint> points;
        private int savedUpTo;

        Series(List<UsePoint> points) {
            this.points = points;
        }

        /** A point is made once a round: when every node has spoken, or one speaks again. */
        synchronized void add(String node, UseReading reading, Run run, Instant now) {
            latest.put(node, reading);
            if (heard.add(node) && heard.size() < run.allocation().shares().size()) {
                return;
            }
            heard.clear();
            Optional<GpuUse> gpus = latest.values().stream()
                    .flatMap(each -> Stream.ofNullable(each.gpus()))
                    .reduce(GpuUse::plus);
            points = UsePoint.extend(
                    points,
                    new UsePoint(
                            (int) Math.max(0, Duration.between(run.start(), now).toSeconds()),
                            1,
                            (float) latest.values().stream()
                                    .mapToDouble(UseReading::cpus)
                                    .sum(),
                            latest.values().stream()
                                            .mapToLong(UseReading::memory)
                                            .sum()
                                    / MEBIBYTE,
                            gpus.map(use -> use.percent() / 100f).orElse(Float.NaN),
                            gpus.map(use -> use.peakMemory() / MEBIBYTE).orElse(Float.NaN)));
        }

        synchronized Optional<List<UsePoint>> toSave(boolean over) {
            int unsaved = points.isEmpty() ? 0 : points.getLast().second() - savedUpTo;
            if (unsaved < (over ? 1 : Math.max(LEAST_UNSAVED_SECONDS, savedUpTo / 10))) {
                return Optional.empty();
            }
            savedUpTo += unsaved;
            return Optional.of(points);
        }
    }
}
