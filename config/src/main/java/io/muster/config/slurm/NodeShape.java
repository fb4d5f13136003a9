package io.muster.config.slurm;

import static java.util.Objects.requireNonNullElse;

import io.muster.config.importing.Tree;
import io.muster.core.resource.Counts;
import io.muster.core.value.BadInputException;
import io.muster.core.value.HostList;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Carries over what a {@code NodeName} line says of its nodes' hardware. */
final class NodeShape {
    private static final int MOST_CPUS = 65_533;
    private static final Pattern GRES = Pattern.compile(
            "(?i)([\\w.-]++)(?::(?!no_consume|\\d++[kmgt]?$)([^:]++))?(:no_consume)?(?::(\\d{1,15}[kmgt]?))?");

    /** The type is empty if the line names none. */
    record Gpus(String type, int count) {}

    private NodeShape() {}

    /** What can be said of any node, also one whose size its cloud decides. */
    static void traits(Settings given, Tree node) {
        given.carry("RealMemory", node, "memory", setting -> given.number(setting, 1, 1 << 30) + "M");
        given.carry("TmpDisk", node, "tmpDisk", setting -> given.number(setting, 0, 1 << 30) + "M");
        given.carry("Weight", node, "weight", setting -> given.number(setting, 0, Integer.MAX_VALUE));
        for (String key : List.of("Feature", "Features")) {
            given.with(key, setting -> {
                var features = new LinkedHashSet<Object>(
                        (Collection<?>) node.get("features").orElse(List.of()));
                for (String feature : setting.words()) {
                    if (HostList.isName(feature)) {
                        features.add(feature);
                    } else {
                        given.skip(
                                setting,
                                feature,
                                "A feature's name has only letters, digits, '_', '-' and '.'. Rename it.");
                    }
                }
                node.put("features", List.copyOf(features), setting.place());
            });
        }
    }

    /** As in Slurm, CPUs may count the threads, the cores or the sockets. */
    static void processors(Settings given, Tree node) {
        int boards = count(given, "Boards").orElse(1);
        Optional<Integer> perBoard =
                count(given, "SocketsPerBoard").map(each -> (int) Math.min(MOST_CPUS, (long) each * boards));
        Optional<Integer> inAll = count(given, "Sockets");
        Optional<Integer> cores = count(given, "CoresPerSocket");
        int threads = given.read("ThreadsPerCore", setting -> given.number(setting, 1, 16))
                .orElse(1);
        Optional<Setting> procs = given.take("Procs");
        Optional<Setting> stated = given.take("CPUs").or(() -> procs);
        long perSocket = (long) cores.orElse(1) * threads;
        Optional<Integer> sockets = perBoard.or(() -> inAll);
        node.put("cpus", (int) Math.min(MOST_CPUS, sockets.orElse(boards) * perSocket));
        stated.ifPresent(setting ->
                given.check(setting, _ -> node.put("cpus", given.number(setting, 1, MOST_CPUS), setting.place())));
        int cpus = (Integer) node.get("cpus").orElseThrow();
        int socketCount = sockets.orElse((int) Math.max(1, cpus / perSocket));
        int threadCount = cores.isPresent() && cpus == (long) socketCount * cores.get() ? 1 : threads;
        if (cpus % (socketCount * threadCount) != 0) {
            stated.ifPresent(setting -> given.warn(
                    setting,
                    "%d CPUs do not divide into the line's sockets and threads, which are left out.".formatted(cpus)));
            return;
        }
        if (sockets.isPresent() || cores.isPresent()) {
            node.put("sockets", socketCount);
        }
        if (threadCount > 1) {
            node.put("threadsPerCore", threadCount);
        }
    }

    /** Puts the site's own resources in the node, and returns its GPUs, to which {@code gres.conf} may add. */
    static Optional<Gpus> resources(Settings given, Tree node) {
        var gpus = new ArrayList<Gpus>();
        given.with("Gres", setting -> {
            Counts own = Counts.NONE;
            // What stands in brackets, as in gpu:4(S:0,1), is the sockets that scontrol shows.
            for (String item : new Setting(
                            setting.key(), setting.value().replaceAll("\\([^()]*+\\)", ""), setting.place())
                    .words()) {
                Matcher gres = GRES.matcher(item);

                if (!gres.matches()) {
                    throw setting.wrong("resources like gpu:4 or gpu:a100:4");
                }
                String name = gres.group(1).toLowerCase(Locale.ROOT);
                String type = requireNonNullElse(gres.group(2), "");
                long count = Counts.parse(name + ":" + requireNonNullElse(gres.group(4), "1"))
                        .get(name);
                if (gres.group(3) != null || name.matches("mps|shard")) {
                    given.skip(
                            setting,
                            item,
                            "Muster gives each GPU to one job, and uses up whatever it counts. Use a feature instead.");
                } else if (!name.equals("gpu")) {
                    own = own.plus(Counts.of(gres.group(1), count));
                    if (!type.isEmpty()) {
                        given.skip(setting, item, "Only GPUs have types. This is counted as plain %s.".formatted(name));
                    }
                } else if (count > 1024) {
                    throw new BadInputException("A node has at most 1024 GPUs. Write fewer.");
                } else if (count > 0) {
                    gpus.add(new Gpus(type.isEmpty() ? "" : Hosts.name(type), (int) count));
                    if (!type.equals(gpus.getFirst().type())) {
                        given.skip(setting, item, "A node's GPUs have one type. These are counted with the first.");
                    }
                }
            }
            if (!own.isEmpty()) {
                node.put("gres", ClusterSettings.counts(own), setting.place());
            }
        });
        return gpus.stream().reduce((first, more) -> new Gpus(first.type(), first.count() + more.count()));
    }

    private static Optional<Integer> count(Settings given, String key) {
        return given.read(key, setting -> given.number(setting, 1, MOST_CPUS));
    }
}
