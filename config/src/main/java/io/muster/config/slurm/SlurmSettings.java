package io.muster.config.slurm;

import io.muster.config.importing.Conversion;
import io.muster.config.importing.Place;
import io.muster.config.importing.Tree;
import io.muster.core.value.BadInputException;
import io.muster.core.value.HostList;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;

/**
 * Carries Slurm's settings over, from {@code slurm.conf} or from a format that embeds some. Whatever has no equivalent is
 * listed, and each mistake is reported.
 */
public final class SlurmSettings {
    private static final List<String> OWN_LINES =
            List.of("nodename", "nodeset", "partitionname", "downnodes", "frontendname");
    private static final int MOST_PARTITIONS = 2000;

    private final Conversion conversion;
    private final List<List<Setting>> lines;
    private final Set<String> partitions = new HashSet<>();
    final Settings general;
    final Nodes nodes;

    SlurmSettings(Conversion conversion, List<List<Setting>> lines) {
        this.conversion = conversion;
        this.lines = lines.stream()
                .filter(line -> !line.isEmpty())
                .map(SlurmSettings::withItsNameFirst)
                .toList();
        general = new Settings(
                conversion,
                this.lines.stream()
                        .filter(line -> !isName(line.getFirst()))
                        .flatMap(List::stream)
                        .filter(this::isGeneral)
                        .toList());
        nodes = new Nodes(conversion);
        entries(conversion, "partitions")
                .forEach(entry -> entry.get("name").ifPresent(name -> partitions.add(name.toString())));
        eachWithDefaults("NodeName", nodes::declare);
        each("NodeSet", nodes::declareSet);
    }

    /** As {@link #cluster}, for text in the syntax of {@code slurm.conf} that stands at one place in another file. */
    public static void embedded(Conversion conversion, String text, Place place) {
        cluster(conversion, ConfLines.embedded(conversion, text, place));
    }

    /**
     * Adds whole lines of {@code slurm.conf} to the cluster. They may declare further nodes and partitions, and name the
     * nodes that it has already, so call this last.
     */
    public static void cluster(Conversion conversion, List<List<Setting>> lines) {
        new SlurmSettings(conversion, lines).carry();
    }

    /** Adds what a {@code PartitionName} line could say to one of the cluster's partitions. */
    public static void partition(Conversion conversion, List<Setting> settings, Tree partition) {
        var given = new Settings(conversion, settings);
        given.with("Default", setting -> setDefault(conversion, given, setting, partition));
        PartitionSettings.carry(given, partition, false);
        given.finish(Settings.PARTITION);
    }

    /** Adds the memory, disk, weight and further features that a {@code NodeName} line could give to a cloud's group. */
    public static void node(Conversion conversion, List<Setting> settings, Tree group) {
        var given = new Settings(conversion, settings);
        NodeShape.traits(given, group);
        given.finish(Settings.NODE);
    }

    void carry() {
        var power = new PowerSaving(general, nodes);
        var cluster = new ClusterSettings(general, conversion.cluster());
        boolean largestOnly = cluster.billsLargestOnly();
        // Partitions bear on their nodes' keys, which nonetheless come first in the file.
        if (conversion.cluster().get("nodes").isEmpty()) {
            conversion.cluster().put("nodes", List.of());
        }
        eachWithDefaults(
                "PartitionName",
                (name, given) -> given.check(name, _ -> readPartition(name, given, power, largestOnly)));
        nodes.write(power);
        each("DownNodes", (names, given) -> given.skip(names, Nodes.stateAdvice(names)));
        each(
                "FrontendName",
                (names, given) ->
                        given.skip(names, "Muster has no front ends. A job's script runs on its first node."));
        if (nodes.has(Node.Kind.HOST)) {
            conversion.cluster().section("hosts").put("listen", "all");
        }
        cluster.carry();
        general.finish(Settings.CLUSTER);
    }

    private void readPartition(Setting name, Settings given, PowerSaving power, boolean largestOnly) {
        if (partitions.size() >= MOST_PARTITIONS) {
            throw new BadInputException("There are over %d partitions. Declare fewer.".formatted(MOST_PARTITIONS));
        }
        if (!partitions.add(Hosts.name(name.value()))) {
            throw new BadInputException(
                    "There is already a partition %s. Give each its own name.".formatted(name.value()));
        }
        Tree partition = conversion.cluster().entry("partitions", name.place());
        partition.put("name", name.value());
        partition.put("nodes", List.of());
        given.with("Nodes", setting -> {
            List<String> members = nodes.named(setting);
            if (setting.is("all") || !members.isEmpty()) {
                partition.put("nodes", setting.is("all") ? "ALL" : HostList.foldSorted(members), setting.place());
            }
            power.readPartition(name.value(), given, nodes.among(members));
        });
        given.with("Default", setting -> setDefault(conversion, given, setting, partition));
        PartitionSettings.carry(given, partition, largestOnly);
        given.finish(Settings.PARTITION);
    }

    /** As in Slurm, the last to claim it is the default. */
    private static void setDefault(Conversion conversion, Settings given, Setting setting, Tree partition) {
        if (setting.flag()) {
            for (Tree other : entries(conversion, "partitions")) {
                if (!other.equals(partition)
                        && other.get("default").orElse(false).equals(true)) {
                    other.remove("default");
                    given.warn(
                            setting,
                            "This takes the place of %s as the default partition."
                                    .formatted(other.get("name").orElse("")));
                }
            }
            partition.put("default", true, setting.place());
        }
    }

    static List<Tree> entries(Conversion conversion, String key) {
        return ((Collection<?>) conversion.cluster().get(key).orElse(List.of()))
                .stream().filter(Tree.class::isInstance).map(Tree.class::cast).toList();
    }

    private void each(String kind, BiConsumer<Setting, Settings> reader) {
        lines.stream()
                .filter(line -> line.getFirst().isCalled(kind))
                .forEach(line ->
                        reader.accept(line.getFirst(), new Settings(conversion, line.subList(1, line.size()))));
    }

    private void eachWithDefaults(String kind, BiConsumer<Setting, Settings> reader) {
        Map<String, Setting> defaults = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        var unused = new ArrayList<Setting>();
        each(kind, (name, given) -> {
            if (name.is("default") && defaults.size() < 100) {
                unused.add(name);
                given.takeAll().forEach(setting -> defaults.put(setting.key(), setting));
            } else {
                unused.clear();
                reader.accept(name, given.withDefaults(defaults));
            }
        });
        unused.forEach(name -> general.skip(
                name,
                name.value(),
                "This name only sets defaults for the %s lines below it, and there is none. Choose another name."
                        .formatted(kind)));
    }

    /** A line that was broken in two leaves a node's or a partition's settings on their own. */
    private boolean isGeneral(Setting setting) {
        boolean strayed = setting.key()
                .matches(
                        "(?i)Nodes|Default|MaxTime|DefaultTime|MaxNodes|State|CPUs|RealMemory|Gres|Features?|Weight|Sockets|CoresPerSocket|ThreadsPerCore|Allow(Groups|Accounts|Qos)");
        if (strayed) {
            conversion.error(
                    setting.place(),
                    setting.key(),
                    "This belongs on a NodeName or PartitionName line. Move it there, or end the line before with \\.");
        }
        return !strayed;
    }

    private static boolean isName(Setting setting) {
        return OWN_LINES.contains(setting.key().toLowerCase(Locale.ROOT));
    }

    /** A YAML map that stands for a line has its keys in any order. */
    private static List<Setting> withItsNameFirst(List<Setting> line) {
        return line.stream()
                .sorted(Comparator.comparing(setting -> !isName(setting)))
                .toList();
    }
}
