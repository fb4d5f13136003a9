package io.muster.core.view;

import io.muster.core.api.NodeView;
import io.muster.core.host.Host;
import io.muster.core.node.Node;
import io.muster.core.node.NodeLoad;
import io.muster.core.node.Partition;
import io.muster.core.reservation.Flag;
import io.muster.core.reservation.Reservations;
import io.muster.core.state.ClusterState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Makes the views of nodes. */
public final class NodeViews {
    private NodeViews() {}

    /** In host-list order. */
    public static List<NodeView> of(ClusterState state, Map<String, NodeLoad> loads) {
        var partitions = new HashMap<String, List<String>>();
        for (Partition partition : state.partitions()) {
            partition
                    .nodes()
                    .forEach(node -> partitions
                            .computeIfAbsent(node, _ -> new ArrayList<>())
                            .add(partition.name()));
        }
        var hosts = new HashMap<String, Host>();
        state.site().roster().hosts().values().forEach(host -> hosts.put(host.name(), host));
        return state.site().layout().nodes().stream()
                .map(state::node)
                .map(node -> new NodeView(
                        node.spec(),
                        node.withheld()
                                .shownOn(
                                        node.power() == null
                                                ? node.status().withRebootShown()
                                                : node.power().shownOn(node.status()),
                                        node.connectedAt()),
                        node.responding(),
                        node.facts(),
                        node.responding() ? loads.get(node.name()) : null,
                        node.used(),
                        node.tenants().values().stream().anyMatch(Node.Tenant::completing),
                        List.copyOf(node.tenants().keySet()),
                        partitions.getOrDefault(node.name(), List.of()),
                        hosts.get(node.name()),
                        CloudViews.rentalOf(state, node),
                        reserved(state.reservations(), node.name())))
                .toList();
    }

    private static List<NodeView.Reserved> reserved(Reservations reservations, String node) {
        return reservations.isEmpty()
                ? List.of()
                : reservations.all().stream()
                        .filter(each ->
                                each.begun() && reservations.nodesOf(each).contains(node))
                        .map(each -> new NodeView.Reserved(each.name(), each.has(Flag.MAINT)))
                        .toList();
    }
}
