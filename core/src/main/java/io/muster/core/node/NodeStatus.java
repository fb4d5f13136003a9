package io.muster.core.node;

import io.muster.core.user.Identity;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What is stored about a node.
 *
 * @param drain it takes no new job
 * @param down it runs no job at all
 * @param reason set while it drains or is down
 * @param incarnation the last {@link NodeFacts#incarnation()} seen
 */
@RecordBuilder
public record NodeStatus(
        boolean drain,
        boolean down,
        @Nullable Reason reason,
        @Nullable String comment,
        @Nullable String incarnation) implements NodeStatusBuilder.With {
    public static final NodeStatus IN_SERVICE = new NodeStatus(false, false, null, null, null);

    /**
     * Why a node is out of service.
     *
     * @param by null when Muster took it out
     */
    public record Reason(String text, @Nullable Identity by, Instant at) {}
}
