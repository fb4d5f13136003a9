package io.muster.core.rules;

import io.muster.core.job.Attempt;
import io.muster.core.job.Hold;
import io.muster.core.job.Job;
import io.muster.core.job.JobEvent;
import io.muster.core.job.JobId;
import io.muster.core.job.Report;
import io.muster.core.job.Status;
import io.muster.core.job.Verdict;
import io.muster.core.node.Node;
import io.muster.core.state.ClusterState;
import io.muster.core.upkeep.Expired;
import java.util.List;

/** Forgetting the past on purpose, and living with having lost some of it. */
public final class History {
    /** In place of a node's incarnation: the store was restored, so the node may have run more than it says. */
    private static final String RESTORED = "restored";

    private History() {}

    public static void drop(Transaction tx, Expired rows) {
        tx.add(new Change.Dropped(rows));
    }

    /**
     * Makes a state from a backup safe to run on, and returns how many job records it held. A waiting job may have run
     * since, so it does not start until its owner says so.
     */
    public static int restored(Transaction tx) {
        int held = 0;
        for (Job job : tx.state().jobs().unfinished()) {
            if (job.configuring()) {
                Configurations.sendBack(tx, job, "the cluster was restored from a backup");
            }
            Job now = tx.job(job.id());
            if (now.pending() && now.gate().hold() == Hold.NONE) {
                tx.apply(now, new JobEvent.Gated(now.gate().withHold(Hold.USER)));
                held++;
            }
        }
        for (Node node : tx.state().nodes().values()) {
            tx.put(node.withStatus(node.status().withIncarnation(RESTORED).withReboot(null)));
        }
        return held;
    }

    /** Whether one of an attempt's nodes has not been heard since a restore, so that it may have ended well long ago. */
    static boolean isInDoubt(ClusterState state, Job job) {
        return job.run().stream()
                .flatMap(run -> run.allocation().nodes().stream())
                .map(state.nodes()::get)
                .anyMatch(node -> node != null && RESTORED.equals(node.status().incarnation()));
    }

    /** At a node's first hello after a restore, what it no longer knows has ended meanwhile, and must not run again. */
    public static void greeted(Transaction tx, String name, List<Attempt> known) {
        Node node = tx.state().nodes().get(name);
        if (node == null || !RESTORED.equals(node.status().incarnation())) {
            return;
        }
        tx.put(node.withStatus(node.status().withIncarnation(null)));
        for (JobId id : node.tenants().keySet()) {
            Job job = tx.job(id);
            if (!known.contains(job.attempt())) {
                String cause =
                        "it ended after the backup from which the cluster was restored, so its outcome is not known";
                Endings.stop(tx, job, Verdict.because(Status.NODE_FAIL, cause));
                Endings.finished(tx, name, job.attempt(), new Report.Lost(cause), null);
            }
        }
    }
}
