package io.muster.core.catalog;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** What jobs have held and how long they have waited, lately. Asking costs the same however many there were. */
public interface Activity {
    Duration MEMORY = Duration.ofDays(31);

    /** From then until now, oldest first; the last stretch is cut short. Both arguments are in whole minutes. */
    List<Stretch> over(Instant from, Duration step);

    /** Of those who have used or waited for anything since a midnight in UTC. */
    Map<Owner, Stretch> byOwner(Instant from);

    /** False while the jobs from before this controller are still being read, the latest first. */
    boolean complete();

    /** {@code account} is empty for jobs without one. */
    record Owner(String account, String user) {}

    /**
     * Sums over a stretch of time, in milliseconds. Each task of an array counts.
     *
     * @param queued the time that eligible jobs spent waiting within it
     * @param waited by the jobs that {@code started} within it, from when each was eligible
     */
    record Stretch(Instant start, long length, long cpus, long gpus, long queued, long started, long waited) {
        /** For the same time. */
        public Stretch plus(Stretch other) {
            return new Stretch(
                    start,
                    length,
                    cpus + other.cpus,
                    gpus + other.gpus,
                    queued + other.queued,
                    started + other.started,
                    waited + other.waited);
        }

        public Duration meanWait() {
            return Duration.ofMillis(started == 0 ? 0 : waited / started);
        }
    }
}
