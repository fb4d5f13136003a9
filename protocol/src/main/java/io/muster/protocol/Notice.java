package io.muster.protocol;

import io.muster.core.job.Attempt;
import io.muster.core.job.Report;
import io.muster.core.node.NodeFacts;
import io.muster.core.node.NodeLoad;
import java.util.List;

/** From a node's agent to the controller. The node is the one that the agent's certificate names. */
public sealed interface Notice {
    /** The version of orders and notices that this build speaks. */
    int VERSION = 1;

    /**
     * The first on every stream.
     *
     * @param running attempts that the node has started and that may still have processes
     * @param finished attempts that have ended and have not been released
     */
    record Hello(int version, NodeFacts facts, NodeLoad load, List<Attempt> running, List<Finished> finished)
            implements Notice {}

    /** Repeated in every hello until the attempt is released. */
    record Finished(Attempt attempt, Report report) implements Notice {}

    record Heartbeat(NodeLoad load) implements Notice {}
}
