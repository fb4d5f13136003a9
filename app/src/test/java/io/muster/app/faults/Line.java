package io.muster.app.faults;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.LongSupplier;

/** Tasks that keep their order however each is delayed: a thread's queue, or one direction of a stream. */
public final class Line {
    private final World world;
    private final LongSupplier pausedUntil;
    private final Deque<Runnable> tasks = new ArrayDeque<>();
    private long lastDue;

    public Line(World world, LongSupplier pausedUntil) {
        this.world = world;
        this.pausedUntil = pausedUntil;
    }

    public void add(long delay, Runnable task) {
        tasks.add(task);
        lastDue = Math.max(lastDue, world.now() + delay);
        world.after(lastDue - world.now(), this::advance);
    }

    private void advance() {
        long pause = pausedUntil.getAsLong() - world.now();
        if (pause > 0) {
            world.after(pause + world.between(0, 20), this::advance);
        } else {
            tasks.remove().run();
        }
    }
}
