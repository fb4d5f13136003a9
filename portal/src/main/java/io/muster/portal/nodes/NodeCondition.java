package io.muster.portal.nodes;

import io.muster.core.api.NodeView;
import io.muster.core.cloud.Power;
import java.util.Locale;

/** A node's state as one colour on the map. */
public enum NodeCondition {
    IDLE("Idle", "good"),
    MIXED("Partly used", "info"),
    FULL("Full", "info"),
    BOOTING("Booting", "info"),
    OFF("Powered down", ""),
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
            return DOWN;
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
        return compareTo(DRAINING) >= 0;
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
