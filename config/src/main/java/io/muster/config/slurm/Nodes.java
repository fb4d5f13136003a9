package io.muster.config.slurm;

import static java.util.Objects.requireNonNull;

import io.muster.config.importing.Conversion;
import io.muster.config.importing.Tree;
import io.muster.core.value.BadInputException;
import io.muster.core.value.HostList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The nodes and node sets of one import. Like nodes end up in one entry, whichever lines they were on. */
final class Nodes {
    private static final int MOST = 100_000;
    private static final String LOOPBACK = "localhost(\\.localdomain)?|127\\.[\\d.]+|::1";

    private final Conversion conversion;
    private final Hosts hosts = new Hosts();
    private final Map<String, Node> declared = new LinkedHashMap<>();
    private final Map<String, List<String>> sets = new HashMap<>();

    /** Those that another format has put in the cluster already. */
    private final Set<String> present = new HashSet<>();

    Nodes(Conversion conversion) {
        this.conversion = conversion;
        for (Tree entry : SlurmSettings.entries(conversion, "nodes")) {
            try {
                entry.get("names").ifPresent(names -> present.addAll(hosts.expand(names.toString())));
            } catch (BadInputException _) {
                // The format that made these names says what is wrong with them.
            }
        }
    }

    void declare(Setting names, Settings given) {
        var keys = new Tree(names.place());
        NodeShape.processors(given, keys);
        NodeShape.traits(given, keys);
        Optional<NodeShape.Gpus> gpus = NodeShape.resources(given, keys);
        var declaration = new Node.Declaration(names.place(), kind(names, given), keys.toMap(), gpus);
        given.finish(Settings.NODE);
        given.check(names, _ -> {
            List<String> listed = hosts.expand(names.value());
            if (listed.isEmpty() || listed.size() + declared.size() > MOST) {
                throw new BadInputException(
                        "A file declares from 1 to %d nodes. Correct the host list.".formatted(MOST));
            }
            List<String> again = listed.stream()
                    .filter(name -> present.contains(name)
                            || declared.putIfAbsent(Hosts.name(name), new Node(declaration)) != null)
                    .toList();
            if (!again.isEmpty()) {
                throw new BadInputException(
                        "%s is already declared. Name each node once.".formatted(HostList.foldSorted(again)));
            }
        });
    }

    private static Node.Kind kind(Setting names, Settings given) {
        boolean cloud = given.read("State", state -> {
                    if (state.is("down|drain|drained|fail|failing")) {
                        given.skip(state, stateAdvice(names));
                    } else if (!state.is("idle|busy")) {
                        var _ = state.oneOf(
                                "UNKNOWN", "CLOUD", "FUTURE", "DOWN", "DRAIN", "FAIL", "FAILING", "EXTERNAL");
                    }
                    return state.is("cloud");
                })
                .orElse(false);
        boolean hereByName = given.agree("NodeHostname", LOOPBACK);
        if (given.agree("NodeAddr", LOOPBACK) || hereByName || names.is(LOOPBACK)) {
            return cloud ? Node.Kind.CLOUD : Node.Kind.THIS_MACHINE;
        }
        return cloud ? Node.Kind.CLOUD : Node.Kind.HOST;
    }

    static String stateAdvice(Setting names) {
        return "A node's state is not part of the file. Once it has joined, run: scontrol update NodeName=%s State=DRAIN Reason=..."
                .formatted(names.value());
    }

    void declareSet(Setting name, Settings given) {
        var members = new LinkedHashSet<String>();
        given.with("Nodes", setting -> members.addAll(named(setting)));
        given.with("Feature", setting -> {
            hosts.spend(declared.size());
            declared.forEach((each, node) -> {
                if (node.hasFeature(setting.value())) {
                    members.add(each);
                }
            });
        });
        given.finish(Settings.NODE);
        sets.put(name.value(), List.copyOf(members));
    }

    /** The nodes that a list of nodes and node sets stands for, all of which must exist. */
    List<String> named(Setting setting) {
        List<String> names = expand(setting.value());
        List<String> unknown = names.stream().filter(name -> !exists(name)).toList();
        if (!unknown.isEmpty()) {
            throw new BadInputException("There is no node %s. Declare it on a NodeName line, or take it out."
                    .formatted(HostList.foldSorted(unknown)));
        }
        return names;
    }

    /** The same, whether they exist or not. */
    List<String> expand(String list) {
        if (list.equalsIgnoreCase("ALL")) {
            hosts.spend(present.size() + declared.size());
            return Stream.concat(present.stream(), declared.keySet().stream()).toList();
        }
        var names = new LinkedHashSet<String>();
        for (String name : hosts.expand(list)) {
            List<String> members = sets.getOrDefault(name, List.of(name));
            hosts.spend(members.size() - 1);
            names.addAll(members);
        }
        return List.copyOf(names);
    }

    boolean exists(String name) {
        return declared.containsKey(name) || present.contains(name);
    }

    /** Those of the names that this file declares. */
    List<Node> among(List<String> names) {
        return names.stream().map(declared::get).filter(Objects::nonNull).toList();
    }

    boolean has(Node.Kind kind) {
        return declared.values().stream().anyMatch(node -> node.declared.kind() == kind);
    }

    void write(PowerSaving power) {
        var alike = new LinkedHashMap<Map<String, Object>, List<String>>();
        declared.forEach((name, node) ->
                alike.computeIfAbsent(keys(node, power), _ -> new ArrayList<>()).add(name));
        var stems = new HashMap<String, Integer>();
        var told = new HashSet<Node.Kind>();
        alike.forEach((keys, names) -> {
            Node first = requireNonNull(declared.get(names.getFirst()));
            Tree entry = conversion.cluster().entry("nodes", first.declared.place());
            entry.put("names", HostList.foldSorted(names));
            keys.forEach(entry::put);
            if (first.declared.kind() == Node.Kind.CLOUD) {
                String stem = names.getFirst().replaceFirst("(?<=.)[-_.]?\\d+$", "");
                int number = stems.merge(stem, 1, Integer::sum);
                var elastic =
                        new LinkedHashMap<String, Object>(Map.of("name", number == 1 ? stem : stem + "-" + number));
                elastic.putAll(power.keys(first, names.size()));
                entry.put("elastic", elastic);
            }
            if (told.add(first.declared.kind())) {
                explain(first.declared);
            }
        });
    }

    private void explain(Node.Declaration first) {
        switch (first.kind()) {
            case HOST ->
                conversion.warning(
                        first.place(),
                        "NodeName",
                        "Each node appears once its host has joined, by a line from muster token. To try them all on this machine, give --emulate to muster import or muster cluster create.");
            case CLOUD ->
                conversion.warning(
                        first.place(),
                        "State=CLOUD",
                        "The file does not say which cloud these nodes are in, so they are emulated on the controller's host. Give them their provider and types.");
            case THIS_MACHINE -> {}
        }
    }

    private static Map<String, Object> keys(Node node, PowerSaving power) {
        var keys = new LinkedHashMap<String, Object>();
        keys.put("provider", node.declared.kind() == Node.Kind.HOST ? "joined" : "local");
        keys.putAll(node.declared.keys());
        node.declared.gpus().ifPresent(gpus -> keys.put("gpus", gpus(node, gpus.count())));
        if (node.declared.kind() == Node.Kind.CLOUD) {
            keys.put("elastic", power.keys(node, 1));
        }
        return keys;
    }

    private static Map<String, Object> gpus(Node node, int count) {
        var gpus = new LinkedHashMap<String, Object>();
        gpus.put("type", node.gpuType.isEmpty() ? "gpu" : node.gpuType);
        gpus.put("count", count);
        boolean here = node.declared.kind() == Node.Kind.THIS_MACHINE;
        if (here && node.gpuFiles.size() >= count) {
            gpus.put("files", HostList.fold(node.gpuFiles.subList(0, count)));
        } else if (node.declared.kind() == Node.Kind.CLOUD || (here && !node.detectsGpus)) {
            gpus.put("simulated", true);
        }
        return gpus;
    }
}
