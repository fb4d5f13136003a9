package io.muster.controller;

import java.time.Duration;
import java.time.InstantSource;
import java.util.concurrent.Executor;

/** The threads and the clock that a controller runs on. A simulation supplies its own, and so runs the real logic. */
public interface Engine extends AutoCloseable {
    InstantSource clock();

    /** An executor that runs its tasks one at a time, in order. */
    Executor lane(String name);

    /** A lane for tasks that wait on other people's servers. Closing does not wait for them. */
    default Executor errands(String name) {
        return lane(name);
    }

    /** Runs the task a few times a second. */
    void repeat(Runnable tick);

    /** A longer time between two ticks means that the process stood still, or that its clock was set ahead. */
    default Duration longestTick() {
        return Duration.ofSeconds(10);
    }

    /** Takes no more tasks, and lets those that are under way finish. */
    @Override
    void close();
}
