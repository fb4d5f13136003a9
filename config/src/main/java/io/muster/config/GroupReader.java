package io.muster.config;

import io.muster.core.cloud.Group;
import io.muster.core.cloud.GroupBuilder;
import io.muster.core.cloud.Market;
import io.muster.core.cloud.RootVolume;
import io.muster.core.node.NodeSpec;
import io.muster.core.value.HostList;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Reads the keys that make an entry of {@code nodes} an elastic group. */
final class GroupReader {
    /** By the word after {@code provider:}. */
    static final Map<String, CloudReader> CLOUDS = new TreeMap<>(Map.of(
            "local",
            new LocalCloudReader(),
            "ec2",
            new Ec2Reader(),
            "azure",
            new AzureReader(),
            "kubernetes",
            new KubernetesReader()));

    private static final Duration SECOND = Duration.ofSeconds(1);
    private static final Duration DAY = Duration.ofDays(1);
    private static final List<String> SIZE_KEYS = List.of("cpus", "sockets", "threadsPerCore", "memory", "gpus");

    private static final List<Key<GroupBuilder>> ELASTIC = List.of(
            new Key<>("name", (to, value) -> to.name(value.name())),
            new Key<>("keep", (to, value) -> to.keep(value.number(0, to.nodes().size()))),
            new Key<>(
                    "idleTimeout", (to, value) -> to.idleTimeout(value.duration(Duration.ZERO, DAY.multipliedBy(365)))),
            new Key<>("bootTimeout", (to, value) -> to.bootTimeout(value.duration(SECOND, DAY))),
            new Key<>("pauseAfter", (to, value) -> to.pauseAfter(value.number(1, 1000))),
            new Key<>("retryAfter", (to, value) -> to.retryAfter(value.duration(SECOND, DAY))));

    private static final List<Key<GroupBuilder>> KEYS = List.of(
            new Key<>("elastic", (to, value) -> new Section(value, Key.names(ELASTIC)).applyTo(to, ELASTIC)),
            new Key<>("types", (to, value) -> to.types(some(value))),
            new Key<>("zones", (to, value) -> to.zones(some(value))),
            new Key<>("markets", (to, value) -> to.markets(markets(value))),
            new Key<>("prices", (to, value) -> to.prices(CostReader.prices(value, to.types(), to.markets()))),
            new Key<>("rootVolume", (to, value) -> to.rootVolume(rootVolume(value))),
            new Key<>("tags", (to, value) -> to.tags(value.pairs(GroupReader::tagKey, Value::text))),
            new Key<>(
                    "boot",
                    (to, value) -> to.boot(BootReader.read(value, to.venue().provider()))));

    private GroupReader() {}

    /** All that only a group may have. */
    static List<String> keys() {
        return Key.names(KEYS, CLOUDS.values().stream().map(CloudReader::key).toArray(String[]::new));
    }

    /** Nothing for nodes that are always there: those that join, and local ones without {@code elastic}. */
    static Optional<Group> read(Section entry, String provider, NodeSpec shape, List<String> names) {
        CloudReader cloud = CLOUDS.get(provider);
        if (cloud == null || (provider.equals("local") && entry.find("elastic").isEmpty())) {
            refuse(
                    entry,
                    keys(),
                    "Only an elastic group has this. Leave it out, or give local nodes the key 'elastic'.");
            return Optional.empty();
        }
        CLOUDS.forEach((name, other) -> {
            if (!name.equals(provider)) {
                refuse(entry, List.of(other.key()), "This belongs to provider %s. Leave it out.".formatted(name));
            }
        });
        List<String> nodes = names.stream().sorted(HostList.ORDER).toList();
        GroupBuilder group = GroupBuilder.builder(
                Group.of(stem(nodes.getFirst()), nodes, shape, cloud.venue(entry), cloud.template(entry)));
        entry.applyTo(group, KEYS);
        if (cloud.hasTypes()) {
            var _ = entry.require("types");
            group.sized(SIZE_KEYS.stream().anyMatch(key -> entry.find(key).isPresent()));
        }
        if (group.sized() && !provider.equals("local")) {
            var _ = entry.require("cpus");
            var _ = entry.require("memory");
        }
        Group read = group.build();
        cloud.check(entry, read);
        return Optional.of(read);
    }

    private static void refuse(Section entry, List<String> keys, String problem) {
        keys.forEach(key -> entry.find(key).ifPresent(value -> {
            throw value.clash(problem);
        }));
    }

    /** A node's name without its number. */
    private static String stem(String node) {
        return node.replaceFirst("(?<=.)[-_.]?\\d+$", "");
    }

    static List<String> some(Value value) {
        if (value.words().isEmpty()) {
            throw value.error("The list is empty. Name at least one, or leave the key out.");
        }
        return value.words();
    }

    private static List<Market> markets(Value value) {
        return some(value).stream()
                .map(word -> switch (word.toLowerCase(Locale.ROOT).replaceAll("[-_]", "")) {
                    case "ondemand" -> Market.ON_DEMAND;
                    case "spot" -> Market.SPOT;
                    default -> throw value.error("'%s' is not known. Write on-demand or spot.".formatted(word));
                })
                .distinct()
                .toList();
    }

    static RootVolume rootVolume(Value value) {
        var volume = new Section(value, List.of("size", "type", "iops", "throughput", "encrypted"));
        return new RootVolume(
                volume.find("size").map(GroupReader::gibibytes).orElse(0),
                volume.find("type").map(Value::name).orElse(""),
                volume.find("iops").map(iops -> iops.number(1, 1_000_000)).orElse(0),
                volume.find("throughput").map(speed -> speed.number(1, 100_000)).orElse(0),
                volume.find("encrypted").map(Value::flag).orElse(true));
    }

    static int gibibytes(Value value) {
        long mebibytes = value.size().mebibytes();
        if (mebibytes < 1024 || mebibytes > 64L << 20) {
            throw value.error("'%s' will not do. Write a size from 1G to 64T, with its unit.".formatted(value.text()));
        }
        return (int) Math.ceilDiv(mebibytes, 1024);
    }

    static String tagKey(Value key) {
        if (key.text().toLowerCase(Locale.ROOT).startsWith("muster-")) {
            throw key.error("Muster finds its machines by tags that begin with 'muster-'. Choose another key.");
        }
        return key.text();
    }
}
