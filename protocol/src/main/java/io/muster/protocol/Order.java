package io.muster.protocol;

import io.muster.core.job.Attempt;
import io.muster.core.job.Job;
import io.muster.core.job.Payload;
import io.muster.core.job.SignalTarget;
import io.muster.core.job.Verdict;
import io.muster.core.job.Warning;
import io.muster.core.value.Signal;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * From the controller to a node's agent, in order, on one stream. All but {@link Send} are derived from committed
 * state and are safe to repeat, so after any break they are simply derived again.
 */
public sealed interface Order {
    /** Starts the job's current attempt on its first node, unless the node already knows that attempt. */
    record Launch(Job job, Payload payload, String cluster, Duration killWait) implements Order {}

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
}
