package io.muster.controller;

import static java.util.Objects.requireNonNullElse;

import io.muster.core.api.Census;
import io.muster.core.job.Job;
import io.muster.core.job.JobId;
import io.muster.core.job.JobState;
import io.muster.core.job.Run;
import io.muster.core.job.Status;
import io.muster.core.resource.Totals;
import io.muster.core.rules.Change;
import io.muster.core.state.ClusterState;
import io.muster.core.state.JobTable;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Keeps the {@link Census} up with the writer's commits. */
final class JobCensus {
    private static final Comparator<Key> ORDER =
            Comparator.comparing(Key::partition).thenComparing(Key::status);

    private final Map<Key, Census.Count> unfinished = new TreeMap<>(ORDER);
    private final Map<Key, Census.Count> ended = new TreeMap<>(ORDER);
    private final Chronicle chronicle;
    private JobTable counted;
    private long submitted;
    private long started;
    private Duration waited = Duration.ZERO;

    private record Key(String partition, Status status) {}

    /** The chronicle follows the same replacements. */
    JobCensus(ClusterState state, Chronicle chronicle) {
        this.chronicle = chronicle;
        counted = state.jobs();
        counted.unfinished().forEach(job -> add(unfinished, job, 1));
    }

    synchronized Census current() {
        return new Census(List.copyOf(unfinished.values()), List.copyOf(ended.values()), submitted, started, waited);
    }

    synchronized void committed(ClusterState state, List<Change> changes) {
        var latest = new HashMap<JobId, Job>();
        for (Change change : changes) {
            if (change instanceof Change.OfJob(var job)) {
                Job old = latest.put(job.id(), job);
                replace(old != null ? old : counted.find(job.id()), job);
            }
        }
        counted = state.jobs();
    }

    private void replace(@Nullable Job old, Job job) {
        boolean wasUnfinished = old != null && !old.ended();
        if (old != null && wasUnfinished) {
            add(unfinished, old, -1);
        }
        if (!job.ended()) {
            add(unfinished, job, 1);
        } else if (wasUnfinished) {
            add(ended, job, 1);
        }
        if (wasUnfinished || !job.ended()) {
            chronicle.replace(wasUnfinished ? old : null, job);
        }
        if (old == null && job.id().equals(job.leadId())) {
            submitted += job.count();
        }
        if (old != null && (old.pending() || old.configuring()) && job.state() instanceof JobState.Running(var run)) {
            started++;
            waited = waited.plus(Duration.between(requireNonNullElse(job.eligibleAt(), run.start()), run.start()));
        }
    }

    private static void add(Map<Key, Census.Count> counts, Job job, int sign) {
        String partition = job.run().map(Run::partition).orElseGet(job.spec().partitions()::getFirst);
        Totals totals = job.run().map(run -> run.allocation().totals()).orElse(job.requested());
        long jobs = (long) sign * job.count();
        counts.merge(
                new Key(partition, job.status()),
                new Census.Count(partition, job.status(), jobs, jobs * totals.cpus(), jobs * totals.gpus()),
                (sum, more) -> new Census.Count(
                        partition,
                        sum.status(),
                        sum.jobs() + jobs,
                        sum.cpus() + more.cpus(),
                        sum.gpus() + more.gpus()));
    }
}
