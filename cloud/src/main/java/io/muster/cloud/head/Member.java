package io.muster.cloud.head;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One of a cluster's machines. What it lacks is empty.
 *
 * @param group the elastic group of a node; empty for the head
 */
public record Member(
        String id,
        String group,
        String type,
        State state,
        String privateAddress,
        String publicAddress,
        @Nullable Instant launched) {
    /** Where it stands. */
    public enum State {
        PENDING,
        RUNNING,
        STOPPING,
        STOPPED,
        ENDING
    }

    public boolean isHead() {
        return group.isEmpty();
    }
}
