package io.muster.controller;

import java.time.InstantSource;
import java.util.concurrent.Executor;

/**
 * Drops every task once its controller no longer leads, so that one which wakes from a freeze sends no order, calls no
 * cloud and posts no mail. The writer runs on, since the store fences it and its callers need their refusals.
 */
record FencedEngine(Engine engine, Leadership leadership) implements Engine {
    static final String WRITER = "writer";

    @Override
    public InstantSource clock() {
        return engine.clock();
    }

    @Override
    public Executor lane(String name) {
        return name.equals(WRITER) ? engine.lane(name) : fenced(engine.lane(name));
    }

    @Override
    public Executor errands(String name) {
        return fenced(engine.errands(name));
    }

    @Override
    public void repeat(Runnable tick) {
        engine.repeat(fenced(tick));
    }

    @Override
    public void close() {
        engine.close();
    }

    private Executor fenced(Executor lane) {
        return task -> lane.execute(fenced(task));
    }

    private Runnable fenced(Runnable task) {
        return () -> {
            if (leadership.holds()) {
                task.run();
            }
        };
    }
}
