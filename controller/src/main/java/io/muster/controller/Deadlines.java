package io.muster.controller;

import io.muster.core.job.JobId;
import io.muster.core.rules.StepRecords;
import io.muster.core.rules.Timers;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Hands the writer what has come due. Time that the controller itself has missed is held against no node or command. */
final class Deadlines {
    private static final Logger LOG = LoggerFactory.getLogger(Deadlines.class);

    private final Writer writer;
    private final Holders holders;
    private final Engine engine;
    private final AtomicBoolean firing = new AtomicBoolean();
    private Instant lastTick;

    Deadlines(Writer writer, Holders holders, Engine engine) {
        this.writer = writer;
        this.holders = holders;
        this.engine = engine;
        lastTick = engine.clock().instant();
    }

    /** For the engine's ticker alone. */
    void tick() {
        Instant now = engine.clock().instant();
        Duration gap = Duration.between(lastTick, now);
        lastTick = now;
        if (gap.compareTo(engine.longestTick()) > 0) {
            LOG.warn("The controller stood still for {} s, or its clock was set ahead", gap.toSeconds());
            holders.excuse(gap);
            var _ = writer.record(tx -> Timers.excuse(tx, gap));
        }
        for (JobId job : holders.takeDeserted(writer.state().settings().nodeTimeout())) {
            var _ = writer.record(tx -> StepRecords.deserted(tx, job));
        }
        if (Timers.due(writer.state(), now) && firing.compareAndSet(false, true)) {
            var _ = writer.attempt(Timers.prepared(writer.state(), now)).whenComplete((_, _) -> firing.set(false));
        }
    }
}
