package io.muster.app.sim;

import io.muster.controller.Engine;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.function.Predicate;

/** One thread and a clock that moves only when told. Tasks run in the order given, never inside one another. */
public final class SimulatedEngine implements Engine {
    private final Deque<Runnable> tasks = new ArrayDeque<>();
    private Runnable tick = () -> {};
    private boolean running;
    private boolean stoodStill;
    private final Map<String, Deque<Runnable>> held = new LinkedHashMap<>();
    private Predicate<String> holds = _ -> false;
    Instant now = SimulatedCluster.START;

    @Override
    public InstantSource clock() {
        return () -> now;
    }

    @Override
    public Executor lane(String name) {
        return task -> {
            if (holds.test(name)) {
                held.computeIfAbsent(name, _ -> new ArrayDeque<>()).add(task);
            } else {
                run(task);
            }
        };
    }

    /** From now on the tasks of these lanes wait until they are released, as if their threads were slow. */
    public void hold(Predicate<String> lanes) {
        holds = lanes;
    }

    /** The lanes that have a task waiting. */
    public List<String> waiting() {
        return held.keySet().stream().filter(name -> !held.get(name).isEmpty()).toList();
    }

    /** Runs a lane's next task. What that hands to lanes that are not held is done before it goes on. */
    public void release(String lane) {
        held.get(lane).remove().run();
    }

    @Override
    public void repeat(Runnable task) {
        tick = task;
    }

    /** Time that a test lets pass in one step counts in full. */
    @Override
    public Duration longestTick() {
        return stoodStill ? Engine.super.longestTick() : ChronoUnit.FOREVER.getDuration();
    }

    /** Moves the clock on as it would for a process that is frozen. */
    public void standStill(Duration time) {
        now = now.plus(time);
        stoodStill = true;
        tick();
        stoodStill = false;
    }

    @Override
    public void close() {
        tasks.clear();
        held.clear();
    }

    void tick() {
        run(tick);
    }

    void run(Runnable task) {
        tasks.add(task);
        if (!running) {
            running = true;
            try {
                while (!tasks.isEmpty()) {
                    tasks.remove().run();
                }
            } finally {
                running = false;
            }
        }
    }
}
