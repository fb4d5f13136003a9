package io.muster.app.sim;

import io.muster.controller.Engine;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Executor;

/** One thread and a clock that moves only when told. Tasks run in the order given, never inside one another. */
final class SimulatedEngine implements Engine {
    private final Deque<Runnable> tasks = new ArrayDeque<>();
    private Runnable tick = () -> {};
    private boolean running;
    Instant now = SimulatedCluster.START;

    @Override
    public InstantSource clock() {
        return () -> now;
    }

    @Override
    public Executor lane(String name) {
        return this::run;
    }

    @Override
    public void repeat(Runnable task) {
        tick = task;
    }

    @Override
    public void close() {
        tasks.clear();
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
