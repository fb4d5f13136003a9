package io.muster.core.node;

import io.muster.core.job.Attempt;
import io.muster.core.user.Identity;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is stored about a node.
 *
 * @param drain it takes no new job
 * @param down it runs no job at all
 * @param lost it is down only because it fell silent, and returns when its agent does
 * @param reason set while it drains or is down
 * @param incarnation the last {@link NodeFacts#incarnation()} seen, like {@code endpoint}
 * @param selfDrained it drains only for {@code stuck} or {@code checkFault}, and returns when they have passed
 * @param stuck attempts that have ended, but whose processes have not
 * @param checkFault why its last check failed
 */
@RecordBuilder
public record NodeStatus(
        boolean drain,
        boolean down,
        boolean lost,
        @Nullable Reason reason,
        @Nullable String comment,
        @Nullable String incarnation,
        @Nullable Endpoint endpoint,
        boolean selfDrained,
        List<Attempt> stuck,
        @Nullable String checkFault,
        @Nullable Reboot reboot)
        implements NodeStatusBuilder.With {
    public static final NodeStatus IN_SERVICE =
            new NodeStatus(false, false, false, null, null, null, null, false, List.of(), null, null);

    /** Whether it has been told to reboot, and is not back. */
    public boolean rebooting() {
        return reboot != null && reboot.issued();
    }

    /** Whether a reboot keeps new jobs away. */
    public boolean closedForReboot() {
        return reboot != null && (reboot.asap() || reboot.issued());
    }

    /** As people see it: draining or down, with a reason, if a reboot makes it so. */
    public NodeStatus withRebootShown() {
        return reboot == null ? this : reboot.shownOn(this);
    }

    public boolean out() {
        return drain || down;
    }

    /**
     * Why a node is out of service.
     *
     * @param by null when Muster took it out
     */
    public record Reason(String text, @Nullable Identity by, Instant at) {}
}
