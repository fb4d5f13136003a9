package io.muster.core.rules;

import static java.util.stream.Collectors.joining;

import io.muster.core.api.ErrorCode;
import io.muster.core.api.Refusal;
import io.muster.core.node.Partition;
import io.muster.core.state.ClusterState;
import java.util.Optional;

/** Shorthand for the refusals that rules return. */
final class Refusals {
    private Refusals() {}

    static Optional<Refusal> refuse(ErrorCode code, String cause, String fix) {
        return Optional.of(new Refusal(code, cause, fix));
    }

    static Optional<Refusal> administratorsOnly(String what) {
        return refuse(ErrorCode.ACCESS_DENIED, "Only an administrator may " + what + ".", "Ask one to do it.");
    }

    static Optional<Refusal> unknownNode(String name) {
        return refuse(
                ErrorCode.INVALID_NODE_NAME, "There is no node called " + name + ".", "List the nodes with: sinfo -N");
    }

    static Optional<Refusal> unknownPartition(ClusterState state, String name) {
        String known = state.partitions().stream().map(Partition::name).collect(joining(", "));
        return refuse(
                ErrorCode.INVALID_PARTITION,
                "There is no partition called '" + name + "'.",
                "Use one of: " + known + ".");
    }
}
