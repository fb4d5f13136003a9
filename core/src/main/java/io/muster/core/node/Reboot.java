package io.muster.core.node;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A reboot that a node has ahead of it, or is in. It lies over the node's own status, which so needs no restoring.
 *
 * @param asap the node takes no job meanwhile
 * @param issuedAt null until the node has been told
 */
public record Reboot(
        boolean asap,
        Then then,
        NodeStatus.Reason reason,
        @Nullable Instant issuedAt) {
    /** What the node is afterwards. */
    public enum Then {
        AS_BEFORE,
        RESUME,
        DOWN
    }

    public boolean issued() {
        return issuedAt != null;
    }

    public Reboot issuedOn(Instant now) {
        return new Reboot(asap, then, reason, now);
    }

    /** The reason, with how far it has come. */
    public NodeStatus.Reason saying(String stage, Instant at) {
        return new NodeStatus.Reason(reason.text() + " : " + stage, reason.by(), at);
    }

    NodeStatus shownOn(NodeStatus own) {
        NodeStatus drained = own.withDrain(own.drain() || asap);
        if (issuedAt != null) {
            return drained.withDown(true).withReason(saying("reboot issued", issuedAt));
        }
        return asap && own.reason() == null ? drained.withReason(reason) : drained;
    }
}
