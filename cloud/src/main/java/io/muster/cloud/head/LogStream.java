package io.muster.cloud.head;

import java.time.Instant;

/** One log of one machine, with the times of its first and last events. */
public record LogStream(String name, Instant first, Instant last) {
    /** A line of it. */
    public record Event(Instant at, String message) {}
}
