package io.muster.core.node;

import io.muster.core.user.Identity;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A time for which a node was down or draining for one cause. One that goes on ends at {@link #ONGOING}. */
public record Outage(String node, Instant start, Instant end, Cause cause) {
    public static final Instant ONGOING = Instant.ofEpochMilli(Long.MAX_VALUE);

    /**
     * Why a node is out. The texts are empty for an outage from before they were kept.
     *
     * @param state DOWN, DRAIN or REBOOT, with a * if the node had fallen silent
     * @param by null when Muster took it out
     */
    public record Cause(
            String state, String reason, @Nullable Identity by) {
        /** Null for a node that is in service. */
        public static @Nullable Cause of(NodeStatus own) {
            NodeStatus shown = own.withRebootShown();
            if (!shown.out()) {
                return null;
            }
            NodeStatus.Reason reason = shown.reason();
            return new Cause(
                    own.rebooting() ? "REBOOT" : own.lost() ? "DOWN*" : own.down() ? "DOWN" : "DRAIN",
                    reason == null ? "" : reason.text(),
                    reason == null ? null : reason.by());
        }
    }
}
