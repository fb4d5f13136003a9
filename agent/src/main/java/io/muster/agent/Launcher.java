package io.muster.agent;

import io.muster.core.job.Attempt;
import io.muster.core.job.Report;
import io.muster.core.job.SignalTarget;
import io.muster.core.value.Signal;
import io.muster.protocol.Order;
import java.util.function.Consumer;

/** How a node runs attempts. No method blocks, and each attempt's report is given once, by a later call. */
interface Launcher {
    Shepherd start(Order.Launch launch, Consumer<Report> ended);

    /** Takes over an attempt that an earlier agent started. */
    Found find(Attempt attempt, Consumer<Report> ended);

    /** Drops every trace of an attempt that has ended. */
    void forget(Attempt attempt);

    /** What became of an attempt while no agent watched. */
    sealed interface Found {
        record Running(Shepherd shepherd) implements Found {}

        record Over(Report report) implements Found {}
    }

    /** The keeper of one attempt's processes. It outlives the agent, so it is the one to know what is already done. */
    interface Shepherd {
        /** Does whatever is not yet so. */
        void steer(Order.Steer steer);

        void send(Signal signal, SignalTarget target);

        /** Ends every process, with no grace. */
        void kill();
    }
}
