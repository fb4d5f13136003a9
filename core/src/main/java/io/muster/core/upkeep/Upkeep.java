package io.muster.core.upkeep;

import io.muster.core.value.MemorySize;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The settings for keeping a cluster in order.
 *
 * @param logSize at which a daemon's log is rotated
 * @param oldLogs how many rotated files are kept of each
 * @param reboots null if nodes may not be rebooted
 */
@RecordBuilder
public record Upkeep(
        Retention history,
        MemorySize logSize,
        int oldLogs,
        @Nullable Reboots reboots) implements UpkeepBuilder.With {
    public static final Upkeep DEFAULT = new Upkeep(Retention.FOR_GOOD, new MemorySize(100), 5, null);

    /**
     * How {@code scontrol reboot} is carried out.
     *
     * @param limit for a node to be back
     * @param atOnce how many nodes may be rebooting; 0 for any number
     * @param controllerHost the program may be run on the controller's own machine
     * @param awaitBoot a node is back when its machine has booted anew; otherwise, when the program has succeeded
     */
    public record Reboots(String program, Duration limit, int atOnce, boolean controllerHost, boolean awaitBoot) {}
}
