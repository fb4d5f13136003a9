package io.muster.app;

import java.time.Duration;

/** Paces a loop that waits for another process. */
record Deadline(long startNanos, long lengthNanos) {
    private static final Duration SHORTEST_PAUSE = Duration.ofMillis(20);
    private static final Duration LONGEST_PAUSE = Duration.ofMillis(250);

    /** Each look may start a process, so a long wait looks less often, and is late by at most this part of itself. */
    private static final int LATE_BY_ONE_IN = 20;

    static Deadline after(Duration length) {
        return new Deadline(System.nanoTime(), length.toNanos());
    }

    /** Sleeps a moment, and says whether there is time left. */
    boolean pause() throws InterruptedException {
        Thread.sleep(Duration.ofNanos(
                Math.clamp(waited() / LATE_BY_ONE_IN, SHORTEST_PAUSE.toNanos(), LONGEST_PAUSE.toNanos())));
        return waited() < lengthNanos;
    }

    private long waited() {
        return System.nanoTime() - startNanos;
    }
}
