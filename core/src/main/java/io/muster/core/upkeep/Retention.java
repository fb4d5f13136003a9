package io.muster.core.upkeep;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/** How long each kind of history is kept after its end. One that has no entry is kept for good. */
public record Retention(Map<Kind, Duration> periods) {
    public static final Retention FOR_GOOD = new Retention(Map.of());

    /** Each is a key of the {@code history} section. */
    public enum Kind {
        JOBS,
        STEPS,
        JOB_EVENTS,
        NODE_EVENTS,
        GPU_EVENTS,
        MACHINES,
        AUDIT
    }

    public Optional<Duration> of(Kind kind) {
        return Optional.ofNullable(periods.get(kind));
    }
}
