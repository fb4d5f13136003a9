package io.muster.config;

import io.muster.core.node.Partition;
import io.muster.core.node.PartitionBuilder;
import io.muster.core.value.HostList;
import io.muster.core.value.TimeLimit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Reads the {@code partitions} section. */
final class PartitionReader {
    private static final List<Key<PartitionBuilder>> KEYS = List.of(
            new Key<>("default", (to, value) -> to.byDefault(value.flag())),
            new Key<>("state", (to, value) -> to.state(state(value))),
            new Key<>("maxTime", (to, value) -> to.maxTime(value.timeLimit())),
            new Key<>("defaultTime", (to, value) -> to.defaultTime(defaultTime(value, to.maxTime()))),
            new Key<>("maxNodes", (to, value) -> to.maxNodes(maxNodes(value))),
            new Key<>("tier", (to, value) -> to.tier(value.number(0, 65_533))),
            new Key<>("defaultMemoryPerCpu", (to, value) -> to.defaultMemoryPerCpu(value.positiveSize())),
            new Key<>("allowUsers", (to, value) -> to.allowUsers(allowList(value))),
            new Key<>("allowGroups", (to, value) -> to.allowGroups(allowList(value))),
            new Key<>("allowAccounts", (to, value) -> to.allowAccounts(accounts(allowList(value)))),
            new Key<>("denyAccounts", (to, value) -> to.denyAccounts(accounts(value.words()))));

    private PartitionReader() {}

    /** With no entry there is one partition of all nodes. If none has the key {@code default}, the first is it. */
    static List<Partition> read(List<Value> entries, List<String> allNodes) {
        if (entries.isEmpty()) {
            return List.of(Partition.of("batch", allNodes).withByDefault(true));
        }
        var partitions = new ArrayList<Partition>();
        boolean defaultStated = false;
        for (Value entry : entries) {
            var section = new Section(entry, Key.names(KEYS, "name", "nodes"));
            List<String> nodes =
                    section.find("nodes").map(value -> nodes(value, allNodes)).orElse(allNodes);
            PartitionBuilder builder = PartitionBuilder.builder(
                    Partition.of(section.require("name").name(), nodes));
            section.applyTo(builder, KEYS);
            Partition partition = builder.build();
            partitions.forEach(earlier -> checkAgainst(earlier, partition, section));
            partitions.add(partition);
            defaultStated |= section.find("default").isPresent();
        }
        if (!defaultStated) {
            partitions.set(0, partitions.getFirst().withByDefault(true));
        }
        return List.copyOf(partitions);
    }

    private static void checkAgainst(Partition earlier, Partition partition, Section section) {
        if (earlier.name().equals(partition.name())) {
            throw section.require("name")
                    .error("There is already a partition %s. Give each its own name.".formatted(earlier.name()));
        }
        if (earlier.byDefault() && partition.byDefault()) {
            throw section.require("default")
                    .error("Partition %s is already the default. Mark only one.".formatted(earlier.name()));
        }
    }

    private static List<String> nodes(Value value, List<String> allNodes) {
        List<String> named = value.hosts();
        if (named.size() == 1 && named.getFirst().equalsIgnoreCase("ALL") && !allNodes.containsAll(named)) {
            return allNodes;
        }
        Set<String> declared = Set.copyOf(allNodes);
        List<String> unknown =
                named.stream().filter(name -> !declared.contains(name)).toList();
        if (!unknown.isEmpty()) {
            throw value.error("There is no node %s. Add it under the top-level 'nodes', or choose from %s."
                    .formatted(HostList.foldSorted(unknown), HostList.fold(allNodes)));
        }
        return named.stream().distinct().sorted(HostList.ORDER).toList();
    }

    private static TimeLimit defaultTime(Value value, TimeLimit maxTime) {
        TimeLimit limit = value.timeLimit();
        if (limit.exceeds(maxTime)) {
            throw value.error(
                    "%s is over the partition's maxTime of %s. Lower it, or raise maxTime.".formatted(limit, maxTime));
        }
        return limit;
    }

    private static int maxNodes(Value value) {
        return value.text().equalsIgnoreCase("unlimited") ? 0 : value.number(1, HostList.MOST_NAMES);
    }

    /** To a partition an empty list means everyone, which is not what one who writes it expects. */
    private static List<String> allowList(Value value) {
        List<String> words = value.words();
        if (words.isEmpty()) {
            throw value.error("The list is empty. Name who is allowed, or write ALL.");
        }
        return words.size() == 1 && words.getFirst().equalsIgnoreCase("ALL") ? List.of() : words;
    }

    /** In lower case, as jobs' accounts are. */
    private static List<String> accounts(List<String> names) {
        return names.stream().map(name -> name.toLowerCase(Locale.ROOT)).toList();
    }

    private static Partition.State state(Value value) {
        return Arrays.stream(Partition.State.values())
                .filter(state -> state.name().equalsIgnoreCase(value.text()))
                .findFirst()
                .orElseThrow(() ->
                        value.error("'%s' is not a state. Write up, down, drain or inactive.".formatted(value.text())));
    }
}
