package io.muster.core.api;

import io.muster.core.cloud.Power;
import io.muster.core.cloud.Rental;
import io.muster.core.host.Host;
import io.muster.core.job.JobId;
import io.muster.core.node.NodeFacts;
import io.muster.core.node.NodeLoad;
import io.muster.core.node.NodeSpec;
import io.muster.core.node.NodeStatus;
import io.muster.core.resource.Resources;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A node as queries see it.
 *
 * @param facts null until its agent has connected
 * @param load null while it is not responding
 * @param completing whether some job on it is ending
 * @param jobs those that hold part of it
 * @param host null for a local node, which shares the controller's machine and keeps its declared size
 * @param rental null for a node that is always there
 */
public record NodeView(
        NodeSpec spec,
        NodeStatus status,
        boolean responding,
        @Nullable NodeFacts facts,
        @Nullable NodeLoad load,
        Resources used,
        boolean completing,
        List<JobId> jobs,
        List<String> partitions,
        @Nullable Host host,
        @Nullable Rental rental,
        List<Reserved> reserved) {
    /** A reservation that has the node now. */
    public record Reserved(String name, boolean maintenance) {}

    /** A local node. */
    public NodeView(
            NodeSpec spec,
            NodeStatus status,
            boolean responding,
            @Nullable NodeFacts facts,
            @Nullable NodeLoad load,
            Resources used,
            boolean completing,
            List<JobId> jobs,
            List<String> partitions) {
        this(spec, status, responding, facts, load, used, completing, jobs, partitions, null, null, List.of());
    }

    /** How a node stands, without regard to draining or to jobs that are ending. */
    public enum Base {
        DOWN,
        IDLE,
        ALLOCATED,
        MIXED
    }

    public boolean inMaintenance() {
        return reserved.stream().anyMatch(Reserved::maintenance);
    }

    public Base base() {
        if (status.down()) {
            return Base.DOWN;
        }
        if (used.cpus() == 0) {
            return Base.IDLE;
        }
        return used.cpus() < spec.cpus() ? Base.MIXED : Base.ALLOCATED;
    }

    /** Where other hosts reach it. */
    public String address() {
        if (host != null && !host.address().isEmpty()) {
            return host.address();
        }
        if (rental != null && !rental.address().isEmpty()) {
            return rental.address();
        }
        return facts == null ? spec.name() : facts.host();
    }

    /** Whether its agent should be answering, and is not. */
    public boolean silent() {
        return !responding && (rental == null || rental.power().stage() == Power.Stage.UP);
    }

    /** The base state with every flag: {@code MIXED+DRAIN}. */
    public String fullState() {
        return base()
                + (rental == null ? "" : "+CLOUD")
                + (completing ? "+COMPLETING" : "")
                + (status.drain() ? "+DRAIN" : "")
                + (inMaintenance() ? "+MAINTENANCE" : "")
                + (reserved.isEmpty() ? "" : "+RESERVED")
                + (status.reboot() == null ? "" : status.rebooting() ? "+REBOOT_ISSUED" : "+REBOOT_REQUESTED")
                + (rental == null ? "" : rental.flags())
                + (silent() ? "+NOT_RESPONDING" : "");
    }
}
