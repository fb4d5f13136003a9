package io.muster.portal.nodes;

import io.muster.core.api.NodeView;
import io.muster.core.cloud.Power;
import io.muster.core.node.NodeStatus;
import java.util.Locale;

/** A node's state as one colour on the map. */
public enum NodeCondition {
    IDLE("Idle", "good"),
    MIXED("Partly used", "info"),
    FULL("Full", "info"),
    BOOTING("Booting", "info"),
    OFF("Powered down", ""),
    /** Elastic, and its group is paused, over budget or refused by its cloud. */
    BARRED("No machine", "warn"),
    DRAINING("Draining", "warn"),
    DRAINED("Drained", "warn"),
    SILENT("Not responding", "bad"),
    DOWN("Down", "bad");

    private final String title;
    private final String tone;

    NodeCondition(String title, String tone) {
        this.title = title;
        this.tone = tone;
    }

    public static NodeCondition of(NodeView node) {
        if (node.status().down()) {
            Power power = node.rental() == null ? null : node.rental().power();
            NodeStatus.Reason reason = node.status().reason();
            return power != null && reason != null && reason.text().equals(power.bar()) ? BARRED : DOWN;
        }
        if (node.status().drain()) {
            return node.jobs().isEmpty() ? DRAINED : DRAINING;
        }
        if (node.silent()) {
            return SILENT;
        }
        if (node.rental() != null && node.rental().power().stage() != Power.Stage.UP) {
            return node.rental().power().stage() == Power.Stage.POWERING_UP ? BOOTING : OFF;
        }
        return node.base() == NodeView.Base.IDLE ? IDLE : node.base() == NodeView.Base.MIXED ? MIXED : FULL;
    }

    public boolean out() {
        return compareTo(BARRED) >= 0;
    }

    /** The others pass when their cause does. */
    public boolean resumable() {
        return this == DRAINING || this == DRAINED || this == DOWN;
    }

    public String title() {
        return title;
    }

    public String tone() {
        return tone;
    }

    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }
}
