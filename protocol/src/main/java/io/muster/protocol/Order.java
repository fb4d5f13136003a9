package io.muster.protocol;

import io.muster.core.api.Settings;
import io.muster.core.gpu.GpuGate;
import io.muster.core.gpu.GpuOrder;
import io.muster.core.job.Attempt;
import io.muster.core.job.Job;
import io.muster.core.job.Payload;
import io.muster.core.job.Report;
import io.muster.core.job.SignalTarget;
import io.muster.core.job.Verdict;
import io.muster.core.job.Warning;
import io.muster.core.step.JobCredential;
import io.muster.core.step.StepId;
import io.muster.core.upkeep.Upkeep;
import io.muster.core.user.Identity;
import io.muster.core.value.Signal;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * From the controller to a node's agent, in order, on one stream. All but {@link Send} are derived from committed
 * state and are safe to repeat, so after any break they are simply derived again.
 */
public sealed interface Order {
    /** The first on every stream, and again whenever they change. */
    record Configure(Settings settings) implements Order {}

    /**
     * Makes room for the job's current attempt, unless the node already knows that attempt. Every node of the job gets
     * one. The first runs the script, if there is one; the others keep their room until they are told to stop.
     *
     * @param payload empty where no script runs
     * @param awaitGo the script waits for {@link Go}, because other nodes have prologs to run
     * @param gpuGate null where the job has no GPU on this node and no check is wanted
     */
    record Launch(
            Job job,
            Payload payload,
            Settings settings,
            JobCredential credential,
            boolean awaitGo,
            @Nullable GpuGate gpuGate)
            implements Order {
        public Launch(Job job, Payload payload, Settings settings, JobCredential credential, boolean awaitGo) {
            this(job, payload, settings, credential, awaitGo, null);
        }
    }

    /** Every node's prolog has passed. */
    record Go(Attempt attempt) implements Order {}

    /**
     * How an attempt should be now. The agent does whatever is not yet so, and answers a stop for an attempt that
     * it does not know with {@link Report.Lost}.
     *
     * @param warning set once it is due; delivered once
     * @param stop set once the attempt must end
     */
    record Steer(
            Attempt attempt,
            boolean suspended,
            @Nullable Warning warning,
            @Nullable Verdict stop) implements Order {}

    /** Delivers a user's signal, at most once. */
    record Send(Attempt attempt, Signal signal, SignalTarget target) implements Order {}

    /** The controller is done with an attempt: the agent kills whatever is left of it at once, and forgets it. */
    record Release(Attempt attempt) implements Order {}

    record ForGpus(GpuOrder order) implements Order {}

    /** Runs the reboot program, once for each time of issue. An agent before version 3 is not sent it. */
    record Reboot(Instant issuedAt, Upkeep.Reboots how) implements Order {}

    /** For a job's first node, about the steps that it owns. */
    sealed interface ForSteps extends Order {}

    /** Delivers a user's signal to one step, at most once; SIGKILL cancels it. */
    record SendToStep(StepId step, Signal signal, Identity by) implements ForSteps {}

    /** Answers {@link Notice.Steps}: the controller has stored them, or has no use for them. */
    record Recorded(long batch) implements ForSteps {}
}
