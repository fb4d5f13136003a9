package io.muster.app;

import java.time.Duration;

/** Paces a loop that waits for another process. */
record Deadline(long nanoTime) {
    private static final Duration PAUSE = Duration.ofMillis(20);

    static Deadline after(Duration length) {
        return new Deadline(System.nanoTime() + length.toNanos());
    }

    /** Sleeps a moment, and says whether there is time left. */
    boolean pause() throws InterruptedException {
        Thread.sleep(PAUSE);
        return System.nanoTime() - nanoTime < 0;
    }
}
