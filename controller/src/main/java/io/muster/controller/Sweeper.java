package io.muster.controller;

import io.muster.controller.store.Store;
import io.muster.core.rules.Change;
import io.muster.core.rules.History;
import io.muster.core.upkeep.Expired;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Deletes history that has outlived its retention. The search is made off the writer, which then gets the rows a few at
 * a time, each lot once the last is committed.
 */
final class Sweeper {
    private static final Logger LOG = LoggerFactory.getLogger(Sweeper.class);
    private static final int PER_COMMIT = 200;
    private static final int PER_SEARCH = 100_000;
    private static final Duration LONGEST_PAUSE = Duration.ofHours(1);

    private final Writer writer;
    private final Store store;
    private final InstantSource clock;
    private final Executor lane;
    private final AtomicBoolean busy = new AtomicBoolean();
    private volatile Instant sweptAt = Instant.EPOCH;

    /** The content that jobs have been submitted with since the sweep began, which a search may have missed. */
    private final Set<Object> fresh = ConcurrentHashMap.newKeySet();

    /** Finding unused content means reading every job, so it waits until some have gone. */
    private volatile boolean orphans = true;

    Sweeper(Writer writer, Store store, InstantSource clock, Executor lane) {
        this.writer = writer;
        this.store = store;
        this.clock = clock;
        this.lane = lane;
    }

    void tick() {
        Optional<Duration> pause = writer.state().settings().upkeep().history().periods().values().stream()
                .map(period -> period.compareTo(LONGEST_PAUSE) < 0 ? period : LONGEST_PAUSE)
                .min(Comparator.naturalOrder());
        Instant now = clock.instant();
        if (pause.isPresent() && !sweptAt.plus(pause.get()).isAfter(now) && busy.compareAndSet(false, true)) {
            fresh.clear();
            lane.execute(() -> search(List.of(Expired.Table.values()), now));
        }
    }

    void committed(List<Change> changes) {
        if (busy.get()) {
            for (Change change : changes) {
                if (change instanceof Change.NewPayload(var key, var _)) {
                    fresh.addAll(List.of(key.script(), key.environment(), key.arguments()));
                }
            }
        }
    }

    /** The time stays that of the sweep's beginning, so that a job's parts and the job itself are judged alike. */
    private void search(List<Expired.Table> tables, Instant now) {
        if (tables.isEmpty()) {
            finish();
            return;
        }
        Expired.Table table = tables.getFirst();
        try {
            List<List<Object>> keys = table == Expired.Table.CONTENT && !orphans
                    ? List.of()
                    : store.expired(table, writer.state().settings(), now, PER_SEARCH);
            boolean more = keys.size() == PER_SEARCH;
            orphans =
                    table == Expired.Table.CONTENT ? more : orphans || (table == Expired.Table.JOB && !keys.isEmpty());
            if (!keys.isEmpty()) {
                LOG.info(
                        "Deleting {} expired rows of {}",
                        keys.size(),
                        table.name().toLowerCase(Locale.ROOT));
            }
            delete(table, keys, 0, () -> search(more ? tables : tables.subList(1, tables.size()), now));
        } catch (RuntimeException e) {
            LOG.warn("Cannot search for expired history; the next sweep tries again", e);
            finish();
        }
    }

    private void delete(Expired.Table table, List<List<Object>> keys, int from, Runnable next) {
        if (from >= keys.size()) {
            next.run();
            return;
        }
        List<List<Object>> lot = keys.subList(from, Math.min(keys.size(), from + PER_COMMIT));
        var _ = writer.decide(null, tx -> {
                    History.drop(
                            tx,
                            new Expired(
                                    table,
                                    lot.stream()
                                            .filter(key -> !fresh.contains(key.getFirst()))
                                            .toList()));
                    return true;
                })
                .whenComplete((_, failure) -> lane.execute(
                        failure != null ? this::finish : () -> delete(table, keys, from + PER_COMMIT, next)));
    }

    private void finish() {
        sweptAt = clock.instant();
        busy.set(false);
    }
}
