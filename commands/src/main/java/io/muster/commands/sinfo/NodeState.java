package io.muster.commands.sinfo;

import io.muster.core.api.NodeView;
import io.muster.core.cloud.Power;
import java.util.Comparator;

/** The one word that sinfo has for a node, in the order in which {@code --sort=t} ranks them. */
enum NodeState {
    DOWN("down", "down"),
    IDLE("idle", "idle"),
    ALLOCATED("alloc", "allocated"),
    MIXED("mix", "mixed"),
    RESERVED("resv", "reserved"),
    DRAINED("drain", "drained"),
    DRAINING("drng", "draining"),
    COMPLETING("comp", "completing"),
    MAINTENANCE("maint", "maint"),
    REBOOT("boot", "reboot");

    /** Nodes that do not respond rank above all that do. */
    static final Comparator<NodeView> ORDER = Comparator.comparing(NodeView::silent)
            .thenComparing(NodeState::mark)
            .thenComparing(NodeState::of);

    private final String compact;
    private final String full;

    NodeState(String compact, String full) {
        this.compact = compact;
        this.full = full;
    }

    static NodeState of(NodeView node) {
        if (node.status().rebooting()) {
            return REBOOT;
        }
        if (node.status().drain()) {
            return busy(node) ? DRAINING : DRAINED;
        }
        if (!node.reserved().isEmpty() && node.base() == NodeView.Base.IDLE && !node.completing()) {
            return node.inMaintenance() ? MAINTENANCE : RESERVED;
        }
        return node.completing() && !node.status().down()
                ? COMPLETING
                : valueOf(node.base().name());
    }

    static boolean busy(NodeView node) {
        return !node.status().down() && (node.used().cpus() > 0 || node.completing());
    }

    /** In whole or, with some GPUs in quarantine, in part. */
    static boolean outOfService(NodeView node) {
        return node.status().drain() || node.status().down() || node.status().reason() != null;
    }

    static String compact(NodeView node) {
        return of(node).compact + mark(node);
    }

    static String full(NodeView node) {
        return of(node).full + mark(node);
    }

    private static String mark(NodeView node) {
        if (node.status().reboot() != null) {
            return node.status().rebooting() ? "^" : "@";
        }
        if (node.inMaintenance() && of(node) != MAINTENANCE) {
            return "$";
        }
        if (node.silent() || node.rental() == null) {
            return node.silent() ? "*" : "";
        }
        Power power = node.rental().power();
        return switch (power.stage()) {
            case UP -> power.dismissed() ? "!" : "";
            case POWERING_UP -> "#";
            case POWERED_DOWN -> "~";
            case POWERING_DOWN -> "%";
        };
    }
}
