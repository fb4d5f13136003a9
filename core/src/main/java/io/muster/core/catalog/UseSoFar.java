package io.muster.core.catalog;

import io.muster.core.job.Attempt;
import java.time.Duration;
import java.util.List;

/** What a running attempt has used on all its nodes, up to their latest readings. {@code peakMemory} is in bytes. */
public record UseSoFar(Attempt attempt, Duration cpu, long peakMemory) {
    public static UseSoFar of(Attempt attempt, List<UsePoint> series) {
        double seconds = 0;
        double mebibytes = 0;
        int since = 0;
        for (UsePoint point : series) {
            seconds += point.cpus() * (point.second() - since);
            mebibytes = Math.max(mebibytes, point.memory());
            since = point.second();
        }
        return new UseSoFar(attempt, Duration.ofSeconds(Math.round(seconds)), (long) (mebibytes * (1 << 20)));
    }
}
