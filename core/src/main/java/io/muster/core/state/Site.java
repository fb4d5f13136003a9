package io.muster.core.state;

import static java.util.Objects.requireNonNull;

import io.muster.core.api.Layout;
import io.muster.core.node.NodeSpec;
import io.muster.core.node.Partition;
import io.muster.core.user.Caller;
import io.muster.core.user.Identity;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What does not change while a controller runs. */
public final class Site {
    private final Layout layout;
    private final Identity administrator;
    private final Map<String, List<NodeSpec>> nodesByPartition = new HashMap<>();

    /**
     * Describes a site.
     *
     * @param administrator who runs the daemons; if not root, the only user whose jobs they can run
     */
    public Site(Layout layout, Identity administrator) {
        this.layout = layout;
        this.administrator = administrator;
        Map<String, NodeSpec> byName = layout.nodes().stream().collect(Collectors.toMap(NodeSpec::name, node -> node));
        for (Partition partition : layout.partitions()) {
            Stream<NodeSpec> nodes = partition.nodes().stream().map(name -> requireNonNull(byName.get(name)));
            nodesByPartition.put(
                    partition.name(),
                    nodes.sorted(Comparator.comparingInt(NodeSpec::weight)).toList());
        }
    }

    public Layout layout() {
        return layout;
    }

    public Identity administrator() {
        return administrator;
    }

    public boolean administeredBy(Caller caller) {
        return caller.user().id() == 0 || caller.user().id() == administrator.id();
    }

    /** A partition's nodes in the order in which they are filled. */
    public List<NodeSpec> nodesOf(String partition) {
        return nodesByPartition.getOrDefault(partition, List.of());
    }
}
