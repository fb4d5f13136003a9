package io.muster.config;

import io.muster.core.account.Names;
import io.muster.core.node.NodeSpec;
import io.muster.core.node.Partition;
import io.muster.core.node.PartitionBuilder;
import io.muster.core.value.HostList;
import io.muster.core.value.TimeLimit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** Reads the {@code partitions} section. */
final class PartitionReader {
    private static final List<Key<PartitionBuilder>> KEYS = List.of(
            new Key<>("default", (to, value) -> to.byDefault(value.flag())),
            new Key<>("state", (to, value) -> to.state(state(value))),
            new Key<>("maxTime", (to, value) -> to.maxTime(value.timeLimit())),
            new Key<>("defaultTime", (to, value) -> to.defaultTime(defaultTime(value, to.maxTime()))),
            new Key<>("maxNodes", (to, value) -> to.maxNodes(maxNodes(value))),
            new Key<>("exclusive", (to, value) -> to.exclusive(value.flag())),
            new Key<>("tier", (to, value) -> to.tier(value.number(0, Partition.HIGHEST_PRIORITY))),
            new Key<>("priorityFactor", (to, value) -> to.priorityFactor(value.number(0, Partition.HIGHEST_PRIORITY))),
            new Key<>("billingWeights", (to, value) -> to.billing(PriorityReader.billing(value))),
            new Key<>("defaultMemoryPerCpu", (to, value) -> to.defaultMemoryPerCpu(value.positiveSize())),
            new Key<>("preemptMode", (to, value) -> to.preemptMode(PreemptionReader.mode(value))),
            new Key<>("graceTime", (to, value) -> to.graceTime(PreemptionReader.time(value))),
            new Key<>("allowUsers", (to, value) -> to.allowUsers(allowList(value))),
            new Key<>("allowGroups", (to, value) -> to.allowGroups(allowList(value))),
            new Key<>("qos", (to, value) -> to.qos(value.parsed(Names::lower))),
            new Key<>("allowQos", (to, value) -> to.allowQos(lowered(allowList(value)))),
            new Key<>("denyQos", (to, value) -> to.denyQos(lowered(value.words()))),
            new Key<>("allowAccounts", (to, value) -> to.allowAccounts(lowered(allowList(value)))),
            new Key<>("denyAccounts", (to, value) -> to.denyAccounts(lowered(value.words()))));

    private PartitionReader() {}

    /**
     * The partitions that a file declares.
     *
     * @param ofAll the names of those that have every node, and so also those that join
     */
    record Partitions(List<Partition> declared, Set<String> ofAll) {}

    /** With no entry there is one partition of all nodes. If none has the key {@code default}, the first is it. */
    static Partitions read(List<Value> entries, NodeReader.Nodes declared) {
        List<String> local = declared.local().stream().map(NodeSpec::name).toList();
        if (entries.isEmpty()) {
            return new Partitions(List.of(Partition.of("batch", local).withByDefault(true)), Set.of("batch"));
        }
        var known = new HashSet<>(local);
        known.addAll(declared.joined().keySet());
        var partitions = new ArrayList<Partition>();
        var ofAll = new HashSet<String>();
        boolean defaultStated = false;
        for (Value entry : entries) {
            var section = new Section(entry, Key.names(KEYS, "name", "nodes"));
            Optional<List<String>> named = section.find("nodes").flatMap(value -> nodes(value, known));
            List<String> nodes = named.orElse(local);
            PartitionBuilder builder = PartitionBuilder.builder(
                    Partition.of(section.require("name").name(), nodes));
            section.applyTo(builder, KEYS);
            Partition partition = builder.build();
            partitions.forEach(earlier -> checkAgainst(earlier, partition, section));
            partitions.add(partition);
            if (named.isEmpty()) {
                ofAll.add(partition.name());
            }
            defaultStated |= section.find("default").isPresent();
        }
        if (!defaultStated) {
            partitions.set(0, partitions.getFirst().withByDefault(true));
        }
        return new Partitions(List.copyOf(partitions), Set.copyOf(ofAll));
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

    /** Nothing for ALL. An empty list is a partition that only tokens fill. */
    private static Optional<List<String>> nodes(Value value, Set<String> known) {
        List<String> named = value.isEmptyList() ? List.of() : value.hosts();
        if (named.size() == 1 && named.getFirst().equalsIgnoreCase("ALL") && !known.containsAll(named)) {
            return Optional.empty();
        }
        List<String> unknown =
                named.stream().filter(name -> !known.contains(name)).toList();
        if (!unknown.isEmpty()) {
            throw value.dangling(
                    "There is no node %s. Add it under the top-level 'nodes', with 'provider: joined' if it is another host%s."
                            .formatted(
                                    HostList.foldSorted(unknown),
                                    known.isEmpty() ? "" : ", or choose from " + HostList.foldSorted(known)));
        }
        return Optional.of(named.stream().distinct().sorted(HostList.ORDER).toList());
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

    /** In lower case, as jobs' accounts and QOS are. */
    private static List<String> lowered(List<String> names) {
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
