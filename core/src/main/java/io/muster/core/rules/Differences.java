package io.muster.core.rules;

import io.muster.core.api.Difference;
import io.muster.core.cloud.Group;
import io.muster.core.cloud.Market;
import io.muster.core.cost.Tariff;
import io.muster.core.node.NodeSpec;
import io.muster.core.node.Partition;
import io.muster.core.state.ClusterState;
import io.muster.core.value.HostList;
import io.muster.core.value.TimeLimit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says how two states' nodes and partitions differ, in the words of {@code cluster.yaml}. */
final class Differences {
    private static final String NONE = "none";

    private static final List<Key<NodeSpec>> NODE_KEYS = List.of(
            new Key<>("cpus", NodeSpec::cpus),
            new Key<>("sockets", NodeSpec::sockets),
            new Key<>("threadsPerCore", NodeSpec::threadsPerCore),
            new Key<>("memory", NodeSpec::memory),
            new Key<>("tmpDisk", NodeSpec::tmpDisk),
            new Key<>("gpus", Differences::gpus),
            new Key<>("features", node -> words(node.features(), NONE)),
            new Key<>("weight", NodeSpec::weight),
            new Key<>("gres", node -> node.gres().isEmpty() ? NONE : node.gres()));

    private static final List<Key<Partition>> PARTITION_KEYS = List.of(
            new Key<>("nodes", Differences::nodes),
            new Key<>("default", Partition::byDefault),
            new Key<>("state", partition -> partition.state().name().toLowerCase(Locale.ROOT)),
            new Key<>("maxTime", Partition::maxTime),
            new Key<>("defaultTime", partition -> Objects.toString(partition.defaultTime(), NONE)),
            new Key<>("maxNodes", partition -> partition.maxNodes() == 0 ? "unlimited" : partition.maxNodes()),
            new Key<>("tier", Partition::tier),
            new Key<>(
                    "preemptMode",
                    partition -> Objects.toString(partition.preemptMode(), NONE).toLowerCase(Locale.ROOT)),
            new Key<>(
                    "graceTime",
                    partition -> partition.graceTime() == null ? NONE : TimeLimit.clock(partition.graceTime())),
            new Key<>("defaultMemoryPerCpu", partition -> Objects.toString(partition.defaultMemoryPerCpu(), NONE)),
            new Key<>("exclusive", Partition::exclusive),
            new Key<>("priorityFactor", Partition::priorityFactor),
            new Key<>("qos", partition -> Objects.toString(partition.qos(), NONE)),
            new Key<>("allowQos", partition -> words(partition.allowQos(), "ALL")),
            new Key<>("denyQos", partition -> words(partition.denyQos(), NONE)),
            new Key<>("allowUsers", partition -> words(partition.allowUsers(), "ALL")),
            new Key<>("allowGroups", partition -> words(partition.allowGroups(), "ALL")),
            new Key<>("allowAccounts", partition -> words(partition.allowAccounts(), "ALL")),
            new Key<>("denyAccounts", partition -> words(partition.denyAccounts(), NONE)));

    private static final Kind<NodeSpec> NODES = new Kind<>(
            "node",
            NodeSpec::name,
            node -> "%d CPUs, %s%s".formatted(node.cpus(), node.memory(), node.gpus() == null ? "" : ", " + gpus(node)),
            NODE_KEYS);

    private static final Kind<Partition> PARTITIONS =
            new Kind<>("partition", Partition::name, Differences::nodes, PARTITION_KEYS);

    private static final List<Key<Group>> GROUP_KEYS = List.of(
            new Key<>("provider", group -> group.venue().provider()),
            new Key<>("nodes", group -> HostList.fold(group.nodes())),
            new Key<>("types", group -> words(group.types(), NONE)),
            new Key<>("zones", group -> group.zones().equals(List.of("")) ? NONE : words(group.zones(), NONE)),
            new Key<>(
                    "markets",
                    group -> words(group.markets().stream().map(Market::word).toList(), NONE)),
            new Key<>(
                    "prices",
                    group -> words(group.prices().stream().map(Tariff::words).toList(), NONE)),
            new Key<>("keep", Group::keep),
            new Key<>("idleTimeout", group -> TimeLimit.clock(group.idleTimeout())),
            new Key<>("bootTimeout", group -> TimeLimit.clock(group.bootTimeout())),
            new Key<>("pauseAfter", Group::pauseAfter),
            new Key<>("retryAfter", group -> TimeLimit.clock(group.retryAfter())));

    private static final Kind<Group> GROUPS =
            new Kind<>("group", Group::name, group -> HostList.fold(group.nodes()), GROUP_KEYS);

    private Differences() {}

    static List<Difference> between(ClusterState before, ClusterState after) {
        return Stream.of(
                        groups(
                                before.site().declared().groups(),
                                after.site().declared().groups()),
                        NODES.compare(
                                before.site().layout().nodes(),
                                after.site().layout().nodes()),
                        PARTITIONS.compare(before.partitions(), after.partitions()))
                .flatMap(Function.identity())
                .toList();
    }

    /** What only one cloud knows of a group has no key here, and is reported as a whole. */
    private static Stream<Difference> groups(List<Group> before, List<Group> after) {
        Stream<Difference> unnamed = after.stream()
                .filter(group -> before.stream()
                        .anyMatch(old -> old.name().equals(group.name())
                                && !old.withShape(group.shape()).equals(group)
                                && GROUPS.changes(old, group).findAny().isEmpty()))
                .map(group -> new Difference(
                        "group %s settings for new machines".formatted(group.name()), "as they were", "changed"));
        return Stream.concat(GROUPS.compare(before, after), unnamed);
    }

    private static String gpus(NodeSpec node) {
        NodeSpec.Gpus gpus = node.gpus();
        return gpus == null
                ? NONE
                : "%d %s%s".formatted(gpus.count(), gpus.simulated() ? "simulated " : "", gpus.type());
    }

    private static String nodes(Partition partition) {
        return partition.nodes().isEmpty() ? NONE : HostList.fold(partition.nodes());
    }

    private static String words(List<String> words, String ifEmpty) {
        return words.isEmpty() ? ifEmpty : String.join(",", words);
    }

    private record Key<T>(String name, Function<T, Object> value) {}

    /** Nodes or partitions. Those that change alike are named together. */
    private record Kind<T>(String title, Function<T, String> name, Function<T, String> summary, List<Key<T>> keys) {
        Stream<Difference> compare(List<T> before, List<T> after) {
            var left = new LinkedHashMap<String, T>();
            before.forEach(each -> left.put(name.apply(each), each));
            var alike = new LinkedHashMap<Difference, List<String>>();
            BiConsumer<T, Difference> note = (item, change) ->
                    alike.computeIfAbsent(change, _ -> new ArrayList<>()).add(name.apply(item));
            for (T item : after) {
                changes(left.remove(name.apply(item)), item).forEach(change -> note.accept(item, change));
            }
            left.values().forEach(item -> note.accept(item, new Difference("", summary.apply(item), null)));
            return alike.entrySet().stream()
                    .map(each -> new Difference(
                            title + " " + HostList.fold(each.getValue())
                                    + each.getKey().subject(),
                            each.getKey().from(),
                            each.getKey().to()));
        }

        private Stream<Difference> changes(@Nullable T old, T item) {
            if (old == null) {
                return Stream.of(new Difference("", null, summary.apply(item)));
            }
            return keys.stream()
                    .map(key -> new Difference(
                            " " + key.name,
                            key.value.apply(old).toString(),
                            key.value.apply(item).toString()))
                    .filter(change -> !Objects.equals(change.from(), change.to()));
        }
    }
}
