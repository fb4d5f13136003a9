package io.muster.config;

import io.muster.core.api.Settings;
import io.muster.core.gpu.BlockingCheck;
import io.muster.core.gpu.GpuHealth;
import io.muster.core.gpu.GpuHealthBuilder;
import io.muster.core.node.Partition;
import io.muster.core.value.HostList;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.NodeTuple;

/** Reads the {@code gpuHealth} section. */
final class GpuHealthReader {
    private static final Duration SECOND = Duration.ofSeconds(1);
    private static final Duration HOUR = Duration.ofHours(1);
    private static final Duration DAY = Duration.ofDays(1);
    private static final Duration YEAR = Duration.ofDays(365);
    private static final Pattern PERCENT = Pattern.compile("(100|\\d{1,2}) ?%");

    private static final List<Key<GpuHealthBuilder>> KEYS = List.of(
            new Key<>("checkInterval", (to, value) -> to.checkInterval(interval(value))),
            // Levels 3 and 4 need an empty node, and take up to hours.
            new Key<>("checkLevel", (to, value) -> to.checkLevel(value.number(1, 2))),
            new Key<>("checkTimeLimit", (to, value) -> to.checkLimit(value.duration(SECOND, DAY))),
            new Key<>("pollInterval", (to, value) -> to.pollInterval(value.duration(SECOND, HOUR))),
            new Key<>("callTimeLimit", (to, value) -> to.callLimit(value.duration(SECOND, HOUR))),
            new Key<>("grace", (to, value) -> to.grace(value.duration(Duration.ZERO, HOUR))),
            new Key<>("keepNodesFor", (to, value) -> to.keepNodesFor(value.duration(Duration.ZERO, DAY))),
            new Key<>("settleTime", (to, value) -> to.settleTime(value.duration(Duration.ZERO, DAY))),
            new Key<>("maxQuarantined", (to, value) -> to.maxQuarantinedPercent(percent(value))),
            new Key<>("repeatLimit", (to, value) -> to.repeatLimit(value.number(1, 1000))),
            new Key<>("repeatWindow", (to, value) -> to.repeatWindow(value.duration(SECOND, YEAR))),
            new Key<>("reset", (to, value) -> to.reset(value.flag())),
            new Key<>("rebootProgram", (to, value) -> to.rebootProgram(HooksReader.absolutePath(value))),
            new Key<>("dcgmi", (to, value) -> to.dcgmi(HooksReader.absolutePath(value))),
            new Key<>("nvidiaSmi", (to, value) -> to.nvidiaSmi(HooksReader.absolutePath(value))),
            new Key<>("kernelLog", (to, value) -> to.kernelLog(HooksReader.absolutePath(value))));

    private GpuHealthReader() {}

    static Settings read(Optional<Value> section, Settings settings, List<Partition> partitions) {
        if (section.isEmpty()) {
            return settings;
        }
        GpuHealthBuilder health = GpuHealthBuilder.builder(GpuHealth.DEFAULT);
        var keys = new Section(section.get(), Key.names(KEYS, "parallelCluster"));
        keys.applyTo(health, KEYS);
        keys.find("parallelCluster").ifPresent(mode -> parallelCluster(health, mode, partitions));
        return settings.withGpuHealth(health.build());
    }

    private static void parallelCluster(GpuHealthBuilder health, Value mode, List<Partition> partitions) {
        var keys = new Section(mode, List.of("partitions", "timeLimit", "nodes", "logFolder"));
        keys.find("logFolder").ifPresent(folder -> health.logFolder(HooksReader.absolutePath(folder)));
        health.parallelCluster(new BlockingCheck(
                keys.find("partitions").map(value -> known(value, partitions)).orElse(List.of()),
                limit(keys).orElse(BlockingCheck.NOWHERE.limit()),
                keys.find("nodes").map(GpuHealthReader::groups).orElse(List.of())));
    }

    private static List<String> known(Value value, List<Partition> partitions) {
        List<String> declared = partitions.stream().map(Partition::name).toList();
        for (String name : value.names()) {
            if (!declared.contains(name)) {
                throw value.dangling(
                        "There is no partition %s. Choose from %s.".formatted(name, String.join(", ", declared)));
            }
        }
        return value.names();
    }

    private static List<BlockingCheck.Group> groups(Value value) {
        if (!(value.node() instanceof MappingNode mapping)) {
            throw value.error("Host lists belong here, each written like 'gpu[1-4]: {enabled: false}'.");
        }
        var groups = new ArrayList<BlockingCheck.Group>();
        var named = new HashSet<String>();
        for (NodeTuple entry : mapping.getValue()) {
            var nodes = new Value(value.file(), value.key(), entry.getKeyNode());
            for (String node : nodes.hosts()) {
                if (!named.add(node)) {
                    throw nodes.error("Node %s is named twice. Name each node once.".formatted(node));
                }
            }
            var keys = new Section(
                    new Value(value.file(), nodes.text(), entry.getValueNode()), List.of("enabled", "timeLimit"));
            groups.add(new BlockingCheck.Group(
                    HostList.fold(nodes.hosts()),
                    keys.find("enabled").map(Value::flag).orElse(null),
                    limit(keys).orElse(null)));
        }
        return List.copyOf(groups);
    }

    private static Optional<Duration> limit(Section keys) {
        return keys.find("timeLimit").map(value -> value.duration(SECOND, DAY));
    }

    private static @Nullable Duration interval(Value value) {
        return value.text().equalsIgnoreCase("never") ? null : value.duration(SECOND, YEAR);
    }

    private static int percent(Value value) {
        Matcher share = PERCENT.matcher(value.text());
        if (!share.matches()) {
            throw value.error("'%s' is not a share. Write it like 25%%.".formatted(value.text()));
        }
        return Integer.parseInt(share.group(1));
    }
}
