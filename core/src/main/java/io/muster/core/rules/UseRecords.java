package io.muster.core.rules;

import io.muster.core.catalog.UsePoint;
import io.muster.core.job.Attempt;
import java.util.List;
import java.util.Map;

/** Jobs' use over time is stored in commits of its own, and no rule reads it. */
public final class UseRecords {
    private UseRecords() {}

    public static void record(Transaction tx, Map<Attempt, List<UsePoint>> series) {
        series.forEach((attempt, points) -> tx.add(new Change.OfUse(attempt, points)));
    }
}
