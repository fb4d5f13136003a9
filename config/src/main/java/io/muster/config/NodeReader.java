package io.muster.config;

import io.muster.core.cloud.Group;
import io.muster.core.host.Joining;
import io.muster.core.node.NodeSpec;
import io.muster.core.node.NodeSpecBuilder;
import io.muster.core.resource.Counts;
import io.muster.core.value.HostList;
import io.muster.core.value.MemorySize;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads the {@code nodes} section, in which each entry describes a group of like nodes. */
final class NodeReader {
    /** Each has its own stream, spool folder and pid file. */
    private static final int MOST_LOCAL_NODES = 10_000;

    /** With those in a cloud, which cost little while they have no machine. */
    private static final int MOST_NODES = 100_000;

    private static final List<Key<NodeSpecBuilder>> KEYS = List.of(
            new Key<>("cpus", (to, value) -> to.cpus(value.number(1, NodeSpec.MOST_CPUS))),
            new Key<>("sockets", (to, value) -> to.sockets(value.number(1, NodeSpec.MOST_CPUS))),
            new Key<>("threadsPerCore", (to, value) -> to.threadsPerCore(value.number(1, 16))),
            new Key<>("memory", (to, value) -> to.memory(value.positiveSize())),
            new Key<>("tmpDisk", (to, value) -> to.tmpDisk(value.size())),
            new Key<>("gpus", (to, value) -> to.gpus(gpus(value))),
            new Key<>("gres", (to, value) -> to.gres(gres(value))),
            new Key<>("features", (to, value) -> to.features(value.names())),
            new Key<>("weight", (to, value) -> to.weight(value.number(0, Integer.MAX_VALUE))));

    /** A machine other than this one, of which nothing has been said. */
    private static final NodeSpec UNKNOWN = NodeSpec.of("", 1, new MemorySize(1));

    private NodeReader() {}

    /**
     * The nodes that a file declares.
     *
     * @param local in host-list order, with the elastic ones
     */
    record Nodes(List<NodeSpec> local, Map<String, Joining.Traits> joined, List<Group> groups) {}

    /** Where the section is left out, the machine is the one node; {@code []} declares none. */
    static Nodes read(Optional<Value> section, Machine machine) {
        if (section.isEmpty() || section.get().isEmpty()) {
            return new Nodes(List.of(machine.asNode()), Map.of(), List.of());
        }
        var local = new ArrayList<NodeSpec>();
        var joined = new HashMap<String, Joining.Traits>();
        var declaredAt = new HashMap<String, Integer>();
        var groups = new ArrayList<Group>();
        int onThisMachine = 0;
        List<String> keys = Stream.concat(
                        Key.names(KEYS, "names", "provider", "resources").stream(), GroupReader.keys().stream())
                .toList();
        for (Value entry : section.get().items()) {
            var group = new Section(entry, keys);
            String provider = provider(group);
            boolean joins = provider.equals("joined");
            NodeSpec shape = shape(entry, group, provider.equals("local") ? machine.plain() : UNKNOWN);
            Value names = group.require("names");
            for (String name : names.hosts()) {
                Integer earlier = declaredAt.put(name, names.line());
                if (earlier != null) {
                    throw names.error(
                            "Node %s is already declared on line %d. Name each node once.".formatted(name, earlier));
                }
                if (joins) {
                    joined.put(
                            name,
                            new Joining.Traits(
                                    shape.features(),
                                    shape.weight(),
                                    shape.gres(),
                                    group.find("memory").isPresent() ? shape.memory() : null));
                } else {
                    local.add(shape.withName(name));
                }
                onThisMachine += provider.equals("local") ? 1 : 0;
                if (onThisMachine > MOST_LOCAL_NODES) {
                    throw names.error(
                            "That makes too many local nodes. Declare at most %d.".formatted(MOST_LOCAL_NODES));
                }
                if (local.size() > MOST_NODES) {
                    throw names.error("That makes too many nodes. Declare at most %d.".formatted(MOST_NODES));
                }
            }
            GroupReader.read(group, provider, shape, names.hosts()).ifPresent(elastic -> {
                if (groups.stream().anyMatch(other -> other.name().equals(elastic.name()))) {
                    throw names.error("Another group is called %s. Give this one its own 'name' under 'elastic'."
                            .formatted(elastic.name()));
                }
                groups.add(elastic);
            });
        }
        local.sort(Comparator.comparing(NodeSpec::name, HostList.ORDER));
        return new Nodes(List.copyOf(local), Map.copyOf(joined), List.copyOf(groups));
    }

    private static NodeSpec shape(Value entry, Section group, NodeSpec detected) {
        NodeSpecBuilder shape = NodeSpecBuilder.builder(detected);
        group.applyTo(shape, KEYS);
        group.find("resources")
                .ifPresent(value -> shape.features(Stream.concat(shape.features().stream(), resources(value))
                        .distinct()
                        .toList()));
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
        var gpus = new Section(value, List.of("type", "count", "simulated", "files"));
        List<String> files = gpus.find("files").map(Value::paths).orElse(List.of());
        int count = gpus.find("count").isEmpty() && !files.isEmpty()
                ? files.size()
                : gpus.require("count").number(1, NodeSpec.MOST_GPUS);
        if (!files.isEmpty() && files.size() != count) {
            throw gpus.require("files")
                    .error("There are %d files for %d GPUs. Name one for each.".formatted(files.size(), count));
        }
        return new NodeSpec.Gpus(
                gpus.require("type").name(),
                count,
                gpus.find("simulated").map(Value::flag).orElse(false),
                files);
    }

    /** A resource with a text for its value is kept as the feature {@code name=value}, and a true one as its name. */
    private static Stream<String> resources(Value value) {
        return value.pairs(Value::name, each -> String.join(",", each.names())).entrySet().stream()
                .flatMap(pair -> Arrays.stream(pair.getValue().split(","))
                        .filter(word -> !word.equalsIgnoreCase("false"))
                        .map(word -> word.equalsIgnoreCase("true") ? pair.getKey() : pair.getKey() + "=" + word));
    }

    private static Counts gres(Value value) {
        Counts counts = value.counts();
        if (counts.get("gpu") > 0) {
            throw value.error("GPUs have a key of their own. Write gpus: {type: NAME, count: N}.");
        }
        return counts;
    }

    private static String provider(Section group) {
        String provider =
                group.find("provider").map(Value::text).orElse("local").toLowerCase(Locale.ROOT);
        if (GroupReader.CLOUDS.containsKey(provider)) {
            return provider;
        }
        if (!provider.equals("joined")) {
            throw group.require("provider")
                    .error("'%s' is not supported by this version of Muster. Write %s or joined."
                            .formatted(provider, String.join(", ", GroupReader.CLOUDS.keySet())));
        }
        return provider;
    }
}
