package io.muster.config;

import static java.util.Objects.requireNonNull;

import io.muster.core.node.SwitchTree;
import io.muster.core.value.HostList;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads the {@code topology} section: switches, each over some nodes or over other switches. */
final class TopologyReader {
    private final Map<String, Section> entries = new LinkedHashMap<>();
    private final Map<String, SwitchTree.Switch> done = new HashMap<>();
    private final Set<String> begun = new HashSet<>();
    private final Map<String, String> leafByNode = new HashMap<>();
    private final Set<String> known;

    private TopologyReader(NodeReader.Nodes nodes) {
        known = new HashSet<>(nodes.joined().keySet());
        nodes.local().forEach(node -> known.add(node.name()));
    }

    static SwitchTree read(Value value, NodeReader.Nodes nodes) {
        var section = new Section(value, List.of("switches", "maxWait"));
        var reader = new TopologyReader(nodes);
        section.find("switches").map(Value::items).orElse(List.of()).forEach(reader::note);
        return new SwitchTree(
                reader.entries.keySet().stream().map(reader::resolve).toList(),
                section.find("maxWait")
                        .map(wait -> wait.duration(Duration.ZERO, Duration.ofDays(365)))
                        .orElse(SwitchTree.USUAL_WAIT));
    }

    private void note(Value entry) {
        var section = new Section(entry, List.of("name", "nodes", "switches"));
        Value name = section.require("name");
        if (entries.put(name.name(), section) != null) {
            throw name.error("There is already a switch %s. Give each its own name.".formatted(name.name()));
        }
        if (section.find("nodes").isPresent() == section.find("switches").isPresent()) {
            throw entry.error("A switch has either 'nodes' or 'switches' under it. Give one of the two.");
        }
    }

    private SwitchTree.Switch resolve(String name) {
        SwitchTree.Switch resolved = done.get(name);
        if (resolved == null) {
            Section section = requireNonNull(entries.get(name));
            if (!begun.add(name)) {
                throw section.require("switches")
                        .error("Switch %s lies under itself. Break the circle.".formatted(name));
            }
            resolved = section.find("nodes")
                    .map(nodes -> leaf(name, nodes))
                    .orElseGet(() -> upper(name, section.require("switches")));
            done.put(name, resolved);
        }
        return resolved;
    }

    private SwitchTree.Switch leaf(String name, Value value) {
        List<String> nodes =
                value.hosts().stream().distinct().sorted(HostList.ORDER).toList();
        for (String node : nodes) {
            if (!known.contains(node)) {
                throw value.dangling("There is no node %s. Add it under the top-level 'nodes'.".formatted(node));
            }
            String other = leafByNode.put(node, name);
            if (other != null) {
                throw value.error("Node %s is already under switch %s. Name each node once.".formatted(node, other));
            }
        }
        return new SwitchTree.Switch(name, 0, nodes, List.of());
    }

    private SwitchTree.Switch upper(String name, Value value) {
        var children = new ArrayList<SwitchTree.Switch>();
        for (String child : value.hosts()) {
            if (!entries.containsKey(child)) {
                throw value.dangling("There is no switch %s. Add an entry for it.".formatted(child));
            }
            children.add(resolve(child));
        }
        return new SwitchTree.Switch(
                name,
                1 + children.stream().mapToInt(SwitchTree.Switch::level).max().orElseThrow(),
                children.stream()
                        .flatMap(child -> child.nodes().stream())
                        .distinct()
                        .sorted(HostList.ORDER)
                        .toList(),
                value.hosts());
    }
}
