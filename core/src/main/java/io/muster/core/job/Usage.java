package io.muster.core.job;

import java.time.Duration;

/** What a script and all its children consumed; sizes are in bytes. */
public record Usage(Duration userCpu, Duration systemCpu, long peakMemory, long diskRead, long diskWritten) {
    public static final Usage NONE = new Usage(Duration.ZERO, Duration.ZERO, 0, 0, 0);

    public Duration totalCpu() {
        return userCpu.plus(systemCpu);
    }
}
