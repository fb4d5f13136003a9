package io.muster.config;

import io.muster.config.importing.YamlText;
import io.muster.core.api.Difference;
import io.muster.core.api.Layout;
import io.muster.core.api.Settings;
import io.muster.core.api.StoreAddress;
import io.muster.core.head.Design;
import io.muster.core.head.Draft;
import io.muster.core.host.Joining;
import io.muster.core.node.SwitchTree;
import io.muster.core.resource.Counts;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;

/** {@code cluster.yaml}. Every key is optional, so an empty file describes a cluster of one machine. */
public final class ClusterFile {
    private static final List<String> KEYS = List.of(
            "name",
            "head",
            "storage",
            "store",
            "nodes",
            "partitions",
            "jobs",
            "scheduling",
            "hooks",
            "mail",
            "webhook",
            "logs",
            "history",
            "reboot",
            "hosts",
            "portal",
            "gpuHealth",
            "licenses",
            "budgets",
            "topology",
            "users",
            "homeFiles",
            "directory",
            "policy");

    private ClusterFile() {}

    /**
     * Reads a file's content, or throws {@link ConfigException} with all its mistakes.
     *
     * @param name the file's name, for messages
     */
    public static Layout parse(String name, byte[] content, Machine machine) {
        return design(name, content, machine).layout();
    }

    /** Reads a file as a whole cluster. One without {@code head} has it on this machine. */
    public static Design design(String name, byte[] content, Machine machine) {
        Node root = YamlFile.compose(name, content);
        return Proofreader.read(root, () -> {
            var file = new Section(new Value(name, "", root), KEYS);
            var _ = StoreReader.read(file.find("store"));
            return HeadReader.read(file, layout(file, machine));
        });
    }

    /** Where a sound file has the store; nothing for SQLite. */
    public static Optional<StoreAddress> store(byte[] content) {
        return StoreReader.read(new Section(new Value("", "", YamlFile.compose("", content)), KEYS).find("store"));
    }

    /** A sound file with its store at that address. Its text is kept, comments and all, if lines can be added to it. */
    public static byte[] withStore(byte[] content, StoreAddress address) {
        var store = new LinkedHashMap<String, Object>();
        store.put("url", address.url());
        Optional.ofNullable(address.schema()).ifPresent(schema -> store.put("schema", schema));
        Optional.ofNullable(address.passwordFile()).ifPresent(file -> store.put("passwordFile", file));
        var longer = new ByteArrayOutputStream();
        longer.writeBytes(content);
        longer.writeBytes(("\n" + YamlText.of(Map.of("store", store))).getBytes(StandardCharsets.UTF_8));
        try {
            if (store(longer.toByteArray()).equals(Optional.of(address))) {
                return longer.toByteArray();
            }
        } catch (ConfigException _) {
            // It is written in one bracket, say, and is printed anew.
        }
        var keys = new LinkedHashMap<>(draft("", content).keys());
        keys.put("store", store);
        return YamlText.of(keys).getBytes(StandardCharsets.UTF_8);
    }

    /** Whether a text is meant as such a file, sound or not. */
    public static boolean resembles(String text) {
        return text.lines().anyMatch(line -> KEYS.stream().anyMatch(key -> line.startsWith(key + ":")));
    }

    /** A sound file's keys, to be changed and then {@link #print}ed. Keys without a value are left out. */
    public static Draft draft(String name, byte[] content) {
        return Drafts.of(new Value(name, "", YamlFile.compose(name, content)));
    }

    public static byte[] print(Draft file) {
        return YamlText.of(file.keys()).getBytes(StandardCharsets.UTF_8);
    }

    private static Layout layout(Section file, Machine machine) {
        Settings settings = SettingsReader.read(file);
        NodeReader.Nodes nodes = NodeReader.read(file.find("nodes"), machine);
        AzureReader.requirePlaces(file);
        PartitionReader.Partitions partitions = PartitionReader.read(entries(file, "partitions"), nodes);
        Joining joining =
                HostsReader.read(file.find("hosts")).withTraits(nodes.joined()).withPartitionsOfAll(partitions.ofAll());
        return new Layout(
                GpuHealthReader.read(file.find("gpuHealth"), settings, partitions.declared())
                        .withBudgets(CostReader.budgets(entries(file, "budgets"), nodes.groups())),
                nodes.local(),
                partitions.declared(),
                joining,
                nodes.groups(),
                file.find("policy")
                        .map(PolicyReader::section)
                        .map(AccountsReader::read)
                        .orElse(List.of()),
                file.find("licenses").map(Value::counts).orElse(Counts.NONE),
                file.find("topology")
                        .map(value -> TopologyReader.read(value, nodes))
                        .orElse(SwitchTree.NONE));
    }

    /** How two sound files differ, key by key, apart from their nodes, partitions and accounts. */
    public static List<Difference> settingsChanged(byte[] before, byte[] after) {
        Map<String, String> old = settings(before);
        Map<String, String> now = settings(after);
        return Stream.concat(now.keySet().stream(), old.keySet().stream())
                .distinct()
                .filter(key -> !Objects.equals(old.get(key), now.get(key)))
                .map(key -> new Difference(key, old.get(key), now.get(key)))
                .toList();
    }

    private static Map<String, String> settings(byte[] content) {
        var settings = new LinkedHashMap<String, String>();
        flatten("", YamlFile.compose("", content), settings);
        settings.keySet().removeAll(Set.of("", "nodes", "partitions", "policy.qos", "policy.accounts", "policy.users"));
        return settings;
    }

    private static void flatten(String path, Node node, Map<String, String> into) {
        if (node instanceof MappingNode mapping) {
            for (NodeTuple entry : mapping.getValue()) {
                flatten((path.isEmpty() ? "" : path + ".") + text(entry.getKeyNode()), entry.getValueNode(), into);
            }
        } else if (!node.getTag().equals(Tag.NULL)) {
            into.put(path, text(node));
        }
    }

    private static String text(Node node) {
        return switch (node) {
            case ScalarNode scalar -> scalar.getValue().strip();
            case SequenceNode list ->
                list.getValue().stream().map(ClusterFile::text).collect(Collectors.joining(","));
            case MappingNode mapping ->
                mapping.getValue().stream()
                        .map(entry -> text(entry.getKeyNode()) + "=" + text(entry.getValueNode()))
                        .collect(Collectors.joining(" "));
            default -> "";
        };
    }

    private static List<Value> entries(Section file, String key) {
        return file.find(key).map(Value::items).orElse(List.of());
    }
}
