package io.muster.commands.text;

import io.muster.core.value.TimeLimit;
import java.time.Duration;

/** Lengths of time as squeue and sinfo show them. The full form is {@link TimeLimit#clock}. */
public final class Durations {
    private Durations() {}

    /** {@code 1:05}, {@code 2:03:04} or {@code 1-02:03:04}. */
    public static String brief(Duration length) {
        if (length.isNegative()) {
            return "INVALID";
        }
        String clock = TimeLimit.clock(length);
        String needed = length.toHours() == 0 ? clock.substring("00:".length()) : clock;
        return needed.startsWith("0") ? needed.substring(1) : needed;
    }

    public static String brief(TimeLimit limit) {
        return limit.unlimited() ? "UNLIMITED" : brief(limit.length());
    }
}
