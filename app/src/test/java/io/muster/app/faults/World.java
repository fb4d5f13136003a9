package io.muster.app.faults;

import io.muster.app.sim.SimulatedCluster;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;

/** True time and all chance, for one seed. Everything happens as an event on one thread. Times are in milliseconds. */
public final class World {
    public static final long SECOND = 1000;
    public static final long MINUTE = 60 * SECOND;

    private final Queue<Event> events =
            new PriorityQueue<>(Comparator.comparingLong(Event::at).thenComparingLong(Event::order));
    private final Map<Fault, Integer> weights = new EnumMap<>(Fault.class);
    private final Map<Fault, Integer> struck = new EnumMap<>(Fault.class);
    private final List<String> trace = new ArrayList<>();
    private final SplittableRandom random;
    private final Flaw flaw;
    private final long calmFrom;
    private long now;
    private long scheduled;

    private record Event(long at, long order, Runnable action) {}

    /** Each seed has a mix of faults of its own, since one kind that is always there would hide the others. */
    World(long seed, Flaw flaw, long calmFrom) {
        random = new SplittableRandom(seed);
        this.flaw = flaw;
        this.calmFrom = calmFrom;
        for (Fault fault : Fault.values()) {
            weights.put(fault, oneOf(List.of(0, 0, 1, 1, 4)));
        }
    }

    public long now() {
        return now;
    }

    /** The reading of a clock that is so far ahead. */
    public Instant clock(long ahead) {
        return SimulatedCluster.START.plusMillis(now + ahead);
    }

    public void after(long delay, Runnable action) {
        events.add(new Event(now + delay, scheduled++, action));
    }

    public long between(long least, long most) {
        return random.nextLong(least, most + 1);
    }

    public boolean chance(double odds) {
        return random.nextDouble() < odds;
    }

    public <T> T oneOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** Asked wherever the fault could happen. */
    public boolean strikes(Fault fault, Object victim) {
        boolean strikes = !isCalm() && chance(fault.odds * weights.get(fault));
        if (strikes) {
            struck.merge(fault, 1, Integer::sum);
            note(victim, fault);
        }
        return strikes;
    }

    public boolean has(Flaw planted) {
        return flaw == planted;
    }

    public void note(Object who, Object what) {
        trace.add(now + " " + who + ": " + what);
    }

    boolean isCalm() {
        return now >= calmFrom;
    }

    /** An event may call this too, and so waits while the others go on. */
    void runUntil(BooleanSupplier done) {
        while (!done.getAsBoolean()) {
            Event next = events.remove();
            now = next.at;
            next.action.run();
        }
    }

    List<String> trace() {
        return trace;
    }

    Map<Fault, Integer> struck() {
        return struck;
    }
}
