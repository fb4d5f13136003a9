package io.muster.core.upkeep;

import io.muster.core.node.Reboot;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What those who look after a cluster ask of it. */
public sealed interface UpkeepRequest {
    /** Reboots all the nodes, each when it is idle, or none. */
    record RebootNodes(
            List<String> nodes,
            boolean asap,
            Reboot.Then then,
            @Nullable String reason) implements UpkeepRequest {}

    /** Passes over the nodes that have no reboot ahead of them. */
    record CancelReboots(List<String> nodes) implements UpkeepRequest {}

    /** Has every host examined, with these folders expected to be shared. */
    record Examine(List<String> folders) implements UpkeepRequest {}

    /** Reads the controller's {@link Statistics}, which anyone may, or first starts them afresh. */
    record Measure(boolean reset) implements UpkeepRequest {}
}
