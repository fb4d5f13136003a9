package io.muster.protocol;

import io.muster.core.catalog.UseReading;
import io.muster.core.cloud.Interruption;
import io.muster.core.gpu.GpuNotice;
import io.muster.core.gpu.GpuUse;
import io.muster.core.job.Attempt;
import io.muster.core.job.Report;
import io.muster.core.node.NodeFacts;
import io.muster.core.node.NodeLoad;
import io.muster.core.step.Step;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** From a node's agent to the controller. The node is the one that the agent's certificate names. */
public sealed interface Notice {
    /** The version of all that this build's daemons say to each other, and keep in the spool. */
    int VERSION = 3;

    /** The oldest that its controller still serves. No controller serves an agent that is newer than itself. */
    int OLDEST = 2;

    /** Why a controller of one version will not serve an agent of another, and what to do; nothing if it will. */
    static Optional<String> mismatch(int controller, int oldest, int agent) {
        if (agent > controller) {
            return Optional.of(
                    "This host has a newer Muster than its controller (protocol %d, not %d). Upgrade the controller first."
                            .formatted(agent, controller));
        }
        return agent < oldest
                ? Optional.of(
                        "This host's Muster is too old for its controller (protocol %d, not %d to %d). Install the controller's build here, and run: muster restart"
                                .formatted(agent, oldest, controller))
                : Optional.empty();
    }

    /**
     * The first on every stream.
     *
     * @param running attempts that the node has started and that may still have processes
     * @param finished attempts that have ended and have not been released
     * @param gpus whatever is open; it is taken before {@code finished}, so that a fault explains the failure it caused
     */
    record Hello(
            int version,
            NodeFacts facts,
            NodeLoad load,
            List<Attempt> running,
            List<Finished> finished,
            List<GpuNotice> gpus)
            implements Notice {
        public Hello(int version, NodeFacts facts, NodeLoad load, List<Attempt> running, List<Finished> finished) {
            this(version, facts, load, running, finished, List.of());
        }
    }

    /** The prolog has passed. Sent only where there is one, and repeated after every hello. */
    record Prepared(Attempt attempt) implements Notice {}

    /** The script has ended, but an epilog or stubborn processes keep the node from being clean. Repeated likewise. */
    record Exited(Attempt attempt, Report report) implements Notice {}

    /**
     * Nothing of the attempt is left on the node. Repeated in every hello until the attempt is released.
     *
     * @param fault why the node should take no more jobs: its prolog or epilog failed. After a failed prolog the report
     *     is {@link Report.Lost}.
     */
    record Finished(
            Attempt attempt,
            Report report,
            @Nullable String fault,
            @Nullable GpuUse gpuUse) implements Notice {
        public Finished(Attempt attempt, Report report, @Nullable String fault) {
            this(attempt, report, fault, null);
        }

        public Finished(Attempt attempt, Report report) {
            this(attempt, report, null);
        }
    }

    /** The node check's verdict, null if it passed. Sent when it changes, and after every hello once there is one. */
    record Checked(@Nullable String fault) implements Notice {}

    /** Steps that have started or ended, from their job's first node. Repeated until {@link Order.Recorded}. */
    record Steps(long batch, List<Step> steps) implements Notice {}

    record OfGpus(GpuNotice notice) implements Notice {}

    /** The reboot program has failed or, where no boot is awaited, succeeded. It answers each repeat of the order. */
    record Rebooted(Instant issuedAt, @Nullable String fault) implements Notice {}

    /** The node's cloud will take its machine away. Repeated after every hello. */
    record Interrupted(Interruption interruption) implements Notice {}

    /** Sent regularly, and whenever there are readings. One that is lost is not repeated. */
    record Heartbeat(NodeLoad load, List<UseReading> readings) implements Notice {}
}
