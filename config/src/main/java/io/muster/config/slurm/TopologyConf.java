package io.muster.config.slurm;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.partitioningBy;

import io.muster.config.importing.Conversion;
import io.muster.config.importing.Tree;
import io.muster.core.value.BadInputException;
import io.muster.core.value.HostList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Carries over the switches of {@code topology.conf}. A block becomes a leaf switch. */
final class TopologyConf {
    private static final int DEEPEST = 20;
    private static final int MOST = 10_000;

    /** Its members are nodes if it is a leaf, and otherwise switches. */
    private record Switch(Setting members, boolean leaf, List<String> names) {}

    private final Conversion conversion;
    private final Nodes nodes;
    private final Map<String, Switch> switches = new LinkedHashMap<>();
    private final Map<String, Boolean> written = new HashMap<>();
    private final Set<String> placed = new HashSet<>();

    private TopologyConf(Conversion conversion, Nodes nodes) {
        this.conversion = conversion;
        this.nodes = nodes;
    }

    static void read(Conversion conversion, List<List<Setting>> lines, Nodes nodes) {
        var reader = new TopologyConf(conversion, nodes);
        for (List<Setting> line : lines) {
            var given = new Settings(conversion, line);
            given.with("SwitchName", name -> reader.declare(name, given));
            given.with("BlockName", name -> {
                given.warn(name, "This becomes a switch: jobs are drawn into one, but may span several.");
                reader.declare(name, given);
            });
            given.finish(Settings.COMPANIONS);
        }
        reader.switches.keySet().forEach(name -> reader.write(name, 0));
    }

    private void declare(Setting name, Settings given) {
        Optional<Switch> leaf = given.read("Nodes", setting -> new Switch(setting, true, leaves(setting, given)));
        Optional<Switch> upper =
                given.read("Switches", setting -> new Switch(setting, false, nodes.expand(setting.value())));
        if (leaf.isPresent() && upper.isPresent()) {
            throw new BadInputException("A switch has either Nodes or Switches under it. Give one of the two.");
        }
        if (switches.size() >= MOST) {
            throw new BadInputException("There are over %d switches. Declare fewer.".formatted(MOST));
        }
        if (switches.putIfAbsent(
                        Hosts.name(name.value()), leaf.or(() -> upper).orElse(new Switch(name, true, List.of())))
                != null) {
            throw new BadInputException(
                    "There is already a switch %s. Give each its own name.".formatted(name.value()));
        }
    }

    private List<String> leaves(Setting setting, Settings given) {
        Map<Boolean, List<String>> usable = nodes.expand(setting.value()).stream()
                .collect(partitioningBy(name -> nodes.exists(name) && placed.add(name)));
        List<String> others = usable.getOrDefault(false, List.of());
        if (!others.isEmpty()) {
            given.skip(
                    setting,
                    HostList.foldSorted(others),
                    "These are not in slurm.conf, or are already under another switch.");
        }
        return usable.getOrDefault(true, List.of());
    }

    /** Writes a switch after those below it. False for one that is left out. */
    private boolean write(String name, int depth) {
        Boolean done = written.get(name);
        if (done != null) {
            return done;
        }
        Switch each = requireNonNull(switches.get(name));
        Setting setting = each.members();
        if (depth > DEEPEST) {
            conversion.error(
                    setting.place(),
                    setting.key(),
                    "Switch %s lies under itself, or over %d deep. Break the circle.".formatted(name, DEEPEST));
            switches.keySet().forEach(any -> written.put(any, false));
            return false;
        }
        List<String> members = each.leaf()
                ? each.names()
                : each.names().stream()
                        .filter(child -> exists(child, setting) && write(child, depth + 1))
                        .toList();
        if (members.isEmpty()) {
            if (!conversion.hasErrors()) {
                conversion.notCarried(setting.place(), "SwitchName=" + name, "No node is under it.");
            }
        } else {
            Tree entry = conversion.cluster().section("topology").entry("switches", setting.place());
            entry.put("name", name);
            entry.put(each.leaf() ? "nodes" : "switches", HostList.foldSorted(members));
        }
        written.put(name, !members.isEmpty());
        return !members.isEmpty();
    }

    private boolean exists(String child, Setting parent) {
        if (!switches.containsKey(child)) {
            conversion.error(
                    parent.place(),
                    parent.key(),
                    "There is no switch %s. Add a SwitchName line for it.".formatted(child));
        }
        return switches.containsKey(child);
    }
}
