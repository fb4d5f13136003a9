package io.muster.core.catalog;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Jobs' load over time. Only the moments at which a level changes are kept, summed by grain, so a job costs the same
 * however long it is. Levels are found by walking back from the present, so the past can be dropped.
 */
public final class Trace {
    private static final int CPUS = 0;
    private static final int GPUS = 1;
    private static final int QUEUED = 2;
    private static final int LEVELS = 3;

    private final long grain;
    private final TreeMap<Long, Slot> slots = new TreeMap<>();
    private final long[] present = new long[LEVELS];

    private static final class Slot {
        final long[] rise = new long[LEVELS];

        /** Each rise, times how far into the slot it came. */
        final long[] delay = new long[LEVELS];

        long started;
        long waited;
    }

    public Trace(Duration grain) {
        this.grain = grain.toMillis();
    }

    /** Adds an attempt as it stands, or with a sign of -1 takes back what that added. */
    public void add(JobLoad load, int sign) {
        Instant eligible = load.eligible();
        Instant start = load.start();
        long count = (long) sign * load.count();
        Instant served = start == null ? load.end() : start;
        if (eligible != null && (served == null || eligible.isBefore(served))) {
            hold(QUEUED, count, eligible, served);
        }
        if (start != null) {
            hold(CPUS, count * load.cpus(), start, load.end());
            hold(GPUS, count * load.gpus(), start, load.end());
            Slot slot = slotOf(start);
            slot.started += count;
            slot.waited += eligible == null ? 0 : count * Math.max(0, start.toEpochMilli() - eligible.toEpochMilli());
        }
    }

    public void forgetBefore(Instant time) {
        while (!slots.isEmpty() && slots.firstKey() < time.toEpochMilli() - grain) {
            slots.pollFirstEntry();
        }
    }

    /** Oldest first. {@code from} and {@code step} are whole grains. */
    public List<Activity.Stretch> over(Instant from, Duration step, Instant now) {
        long first = from.toEpochMilli();
        long end = now.toEpochMilli();
        long[] level = present.clone();
        var stretches = new ArrayList<Activity.Stretch>();
        long limit = Long.MAX_VALUE;
        for (long start = end - Math.floorMod(end - first, step.toMillis()); start >= first; start -= step.toMillis()) {
            long[] area = new long[LEVELS];
            long started = 0;
            long waited = 0;
            for (var entry : slots.subMap(start, limit).entrySet()) {
                Slot slot = entry.getValue();
                for (int kind = 0; kind < LEVELS; kind++) {
                    level[kind] -= slot.rise[kind];
                    // What is dated after the present has yet to happen.
                    area[kind] +=
                            entry.getKey() > end ? 0 : slot.rise[kind] * (end - entry.getKey()) - slot.delay[kind];
                }
                started += slot.started;
                waited += slot.waited;
            }
            for (int kind = 0; kind < LEVELS; kind++) {
                area[kind] = Math.max(0, area[kind] + level[kind] * (end - start));
            }
            stretches.add(new Activity.Stretch(
                    Instant.ofEpochMilli(start), end - start, area[CPUS], area[GPUS], area[QUEUED], started, waited));
            end = start;
            limit = start;
        }
        return stretches.reversed();
    }

    private void hold(int kind, long amount, Instant from, @Nullable Instant until) {
        if (amount == 0) {
            return;
        }
        rise(kind, amount, from);
        if (until != null) {
            rise(kind, -amount, until);
        }
    }

    private void rise(int kind, long amount, Instant at) {
        Slot slot = slotOf(at);
        slot.rise[kind] += amount;
        slot.delay[kind] += amount * Math.floorMod(at.toEpochMilli(), grain);
        present[kind] += amount;
    }

    private Slot slotOf(Instant at) {
        return slots.computeIfAbsent(Math.floorDiv(at.toEpochMilli(), grain) * grain, _ -> new Slot());
    }
}
