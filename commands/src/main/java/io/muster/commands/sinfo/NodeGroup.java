package io.muster.commands.sinfo;

import static java.util.Objects.requireNonNullElse;

import io.muster.commands.table.Display;
import io.muster.core.api.NodeView;
import io.muster.core.node.NodeLoad;
import io.muster.core.node.NodeStatus;
import io.muster.core.node.Partition;
import io.muster.core.user.Identity;
import io.muster.core.value.HostList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Objects;
import java.util.Optional;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;

/**
 * One row of sinfo: nodes that agree in the columns shown.
 *
 * @param partition the first that any of them was found in
 * @param position that partition's place in the configuration
 * @param nodes in host-list order; none if the filters left the partition empty
 */
record NodeGroup(Partition partition, int position, List<NodeView> nodes, Display display) {
    private static final Identity MUSTER = new Identity(0, "muster");

    Optional<NodeView> first() {
        return nodes.isEmpty() ? Optional.empty() : Optional.of(nodes.getFirst());
    }

    String nodeList() {
        return HostList.fold(nodes.stream().map(node -> node.spec().name()).toList());
    }

    Optional<NodeStatus.Reason> reason() {
        return first().map(node -> node.status().reason());
    }

    /** Who took the nodes out of service. */
    Optional<Identity> reasonAuthor() {
        return reason().map(reason -> requireNonNullElse(reason.by(), MUSTER));
    }

    long least(ToLongFunction<NodeView> size) {
        return nodes.stream().mapToLong(size).min().orElse(0);
    }

    /** The smallest, with a plus if some are larger. */
    String atLeast(ToLongFunction<NodeView> size) {
        long least = least(size);
        return least + (nodes.stream().anyMatch(node -> size.applyAsLong(node) > least) ? "+" : "");
    }

    /** What the nodes report, as {@code LOW-HIGH} where they differ. */
    String range(ToLongFunction<NodeLoad> measure, LongFunction<String> format) {
        LongSummaryStatistics all = reports(measure);
        if (all.getCount() == 0) {
            return "N/A";
        }
        return format.apply(all.getMin()) + (all.getMax() > all.getMin() ? "-" + format.apply(all.getMax()) : "");
    }

    LongSummaryStatistics reports(ToLongFunction<NodeLoad> measure) {
        return nodes.stream()
                .map(NodeView::load)
                .filter(Objects::nonNull)
                .mapToLong(measure)
                .summaryStatistics();
    }

    Census countNodes() {
        return count(node -> NodeState.busy(node) ? 1 : 0, _ -> 1);
    }

    Census countCpus() {
        return count(node -> node.used().cpus(), node -> node.spec().cpus());
    }

    private Census count(ToLongFunction<NodeView> used, ToLongFunction<NodeView> size) {
        long allocated = 0;
        long idle = 0;
        long total = 0;
        for (NodeView node : nodes) {
            allocated += used.applyAsLong(node);
            idle += NodeState.outOfService(node) ? 0 : size.applyAsLong(node) - used.applyAsLong(node);
            total += size.applyAsLong(node);
        }
        return new Census(allocated, idle, total);
    }

    /** What is neither allocated nor idle is "other": unused, but out of service. */
    record Census(long allocated, long idle, long total) {
        String brief() {
            return allocated + "/" + idle;
        }

        String full() {
            return brief() + "/" + (total - allocated - idle) + "/" + total;
        }
    }
}
