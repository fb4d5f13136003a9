package io.muster.core.cloud;

import io.muster.core.api.Layout;
import io.muster.core.node.NodeSpec;
import io.muster.core.value.MemorySize;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What the clouds add to a configuration's nodes.
 *
 * @param sizes by name, for each group that takes its size from its machine types
 * @param lingering nodes that have left the configuration, and stay in no partition until their machines have gone
 */
public record Fitting(Map<String, NodeSpec> sizes, List<NodeSpec> lingering) {
    public static final Fitting NONE = new Fitting(Map.of(), List.of());

    /** The share of a machine's advertised memory that its system leaves for jobs. */
    private static final int USABLE_PERCENT = 95;

    public static Fitting of(Layout declared, Cloud cloud) {
        var sizes = new HashMap<String, NodeSpec>();
        for (Group group : declared.groups()) {
            List<MachineType> types = cloud.statusOf(group.name()).types();
            if (!group.sized() && !types.isEmpty()) {
                sizes.put(group.name(), least(group.shape(), types));
            }
        }
        var lingering = new TreeMap<String, NodeSpec>();
        cloud.machines().stream()
                .flatMap(machine -> Stream.ofNullable(machine.node()))
                .forEach(node -> lingering.putIfAbsent(node.name(), node));
        declared.nodes().forEach(node -> lingering.remove(node.name()));
        return new Fitting(sizes, List.copyOf(lingering.values()));
    }

    /** The declared nodes at their true sizes, and those that linger. */
    public List<NodeSpec> nodesOf(Layout declared) {
        var sized = new HashMap<String, NodeSpec>();
        for (Group group : declared.groups()) {
            NodeSpec size = sizes.get(group.name());
            if (size != null) {
                group.nodes().forEach(name -> sized.put(name, size.withName(name)));
            }
        }
        return Stream.concat(
                        declared.nodes().stream().map(node -> sized.getOrDefault(node.name(), node)),
                        lingering.stream())
                .toList();
    }

    /** What a job can count on, whichever of the types it gets. */
    public static NodeSpec least(NodeSpec shape, List<MachineType> types) {
        MachineType fewest =
                types.stream().min(Comparator.comparingInt(MachineType::cpus)).orElseThrow();
        long memory = types.stream()
                .mapToLong(type -> type.memory().mebibytes())
                .min()
                .orElseThrow();
        List<NodeSpec.Gpus> gpus =
                types.stream().flatMap(type -> Stream.ofNullable(type.gpus())).toList();
        NodeSpec.Gpus common = null;
        if (gpus.size() == types.size()) {
            NodeSpec.Gpus some = gpus.stream()
                    .min(Comparator.comparingInt(NodeSpec.Gpus::count))
                    .orElseThrow();
            boolean alike = gpus.stream().allMatch(each -> each.type().equals(some.type()));
            common = alike ? some : new NodeSpec.Gpus("gpu", some.count(), some.simulated());
        }
        int threads =
                fewest.cpus() % Math.max(1, fewest.threadsPerCore()) == 0 ? Math.max(1, fewest.threadsPerCore()) : 1;
        return shape.with()
                .cpus(fewest.cpus())
                .threadsPerCore(threads)
                .sockets(fewest.cpus() / threads)
                .memory(new MemorySize(memory * USABLE_PERCENT / 100))
                .gpus(common)
                .build();
    }
}
