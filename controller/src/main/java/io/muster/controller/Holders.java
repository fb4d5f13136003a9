package io.muster.controller;

import io.muster.core.job.Holder;
import io.muster.core.job.Job;
import io.muster.core.job.JobId;
import io.muster.core.rules.Change;
import io.muster.core.state.ClusterState;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Notices when the srun or salloc that holds a job has vanished along with its host. Signs of life stay out of the
 * store, so after a restart each holder has the whole time limit again.
 */
final class Holders {
    /** Enough for an agent's restart, however short the node timeout. */
    private static final Duration LEAST_PATIENCE = Duration.ofMinutes(1);

    private final InstantSource clock;
    private final Map<JobId, Instant> lastHeard = new ConcurrentHashMap<>();

    Holders(ClusterState state, InstantSource clock) {
        this.clock = clock;
        state.jobs().unfinished().forEach(this::track);
    }

    void committed(List<Change> changes) {
        for (Change change : changes) {
            if (change instanceof Change.OfJob(var job)) {
                track(job);
            }
        }
    }

    /** The holder has asked something, and will wait so long for the answer. */
    void heardOf(JobId job, Duration patience) {
        lastHeard.replace(job, clock.instant().plus(patience));
    }

    /** Nobody could have been heard for so long. */
    void excuse(Duration missed) {
        lastHeard.replaceAll((_, at) -> at.plus(missed));
    }

    /** Each is named once. */
    List<JobId> takeDeserted(Duration nodeTimeout) {
        Instant limit = clock.instant().minus(Collections.max(List.of(nodeTimeout, LEAST_PATIENCE)));
        List<JobId> deserted = lastHeard.entrySet().stream()
                .filter(entry -> entry.getValue().isBefore(limit))
                .map(Map.Entry::getKey)
                .sorted()
                .toList();
        deserted.forEach(lastHeard::remove);
        return deserted;
    }

    private void track(Job job) {
        Holder holder = job.spec().holder();
        if (holder == null || holder == Holder.NOBODY) {
            return;
        }
        if (job.ended()) {
            lastHeard.remove(job.id());
        } else {
            lastHeard.putIfAbsent(job.id(), clock.instant());
        }
    }
}
