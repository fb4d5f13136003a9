package io.muster.config;

import io.muster.core.node.NodeSpec;
import io.muster.core.node.NodeSpecBuilder;
import io.muster.core.value.HostList;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Set;

/** Reads the {@code nodes} section, in which each entry describes a group of like nodes. */
final class NodeReader {
    /** Each has its own certificate, connection and pid file. */
    private static final int MOST_LOCAL_NODES = 10_000;

    private static final int MOST_CPUS = 65_533;
    private static final int MOST_GPUS = 1024;
    private static final Set<String> UNSUPPORTED = Set.of("elastic", "bootDelay");

    private static final List<Key<NodeSpecBuilder>> KEYS = List.of(
            new Key<>("provider", (_, value) -> checkProvider(value)),
            new Key<>("cpus", (to, value) -> to.cpus(value.number(1, MOST_CPUS))),
            new Key<>("sockets", (to, value) -> to.sockets(value.number(1, MOST_CPUS))),
            new Key<>("threadsPerCore", (to, value) -> to.threadsPerCore(value.number(1, 16))),
            new Key<>("memory", (to, value) -> to.memory(value.positiveSize())),
            new Key<>("tmpDisk", (to, value) -> to.tmpDisk(value.size())),
            new Key<>("gpus", (to, value) -> to.gpus(gpus(value))),
            new Key<>("features", (to, value) -> to.features(value.names())),
            new Key<>("weight", (to, value) -> to.weight(value.number(0, Integer.MAX_VALUE))));

    private NodeReader() {}

    /** In host-list order. With no entry, the machine is the one node. */
    static List<NodeSpec> read(List<Value> entries, Machine machine) {
        NodeSpec detected = NodeSpec.of(machine.name(), machine.cpus(), machine.memory());
        if (entries.isEmpty()) {
            return List.of(detected);
        }
        var nodes = new ArrayList<NodeSpec>();
        var declaredAt = new HashMap<String, Integer>();
        for (Value entry : entries) {
            var group = new Section(entry, Key.names(KEYS, "names"), UNSUPPORTED);
            NodeSpec shape = shape(entry, group, detected);
            Value names = group.require("names");
            for (String name : names.hosts()) {
                Integer earlier = declaredAt.put(name, names.line());
                if (earlier != null) {
                    throw names.error(
                            "Node %s is already declared on line %d. Name each node once.".formatted(name, earlier));
                }
                if (declaredAt.size() > MOST_LOCAL_NODES) {
                    throw names.error(
                            "That makes too many local nodes. Declare at most %d.".formatted(MOST_LOCAL_NODES));
                }
                nodes.add(shape.withName(name));
            }
        }
        nodes.sort(Comparator.comparing(NodeSpec::name, HostList.ORDER));
        return List.copyOf(nodes);
    }

    private static NodeSpec shape(Value entry, Section group, NodeSpec detected) {
        NodeSpecBuilder shape = NodeSpecBuilder.builder(detected);
        group.applyTo(shape, KEYS);
        if (group.find("sockets").isEmpty()) {
            shape.sockets(Math.max(1, shape.cpus() / shape.threadsPerCore()));
        }
        if (shape.cpus() % (shape.sockets() * shape.threadsPerCore()) != 0) {
            throw entry.error(
                    "%d CPUs do not divide into %d sockets with %d threads per core. Make cpus a multiple of sockets times threadsPerCore."
                            .formatted(shape.cpus(), shape.sockets(), shape.threadsPerCore()));
        }
        return shape.build();
    }

    private static NodeSpec.Gpus gpus(Value value) {
        var gpus = new Section(value, List.of("type", "count", "simulated"));
        return new NodeSpec.Gpus(
                gpus.require("type").name(),
                gpus.require("count").number(1, MOST_GPUS),
                gpus.find("simulated").map(Value::flag).orElse(false));
    }

    private static void checkProvider(Value value) {
        if (!value.text().equalsIgnoreCase("local")) {
            throw value.error("'%s' is not supported by this version of Muster. Write local.".formatted(value.text()));
        }
    }
}
