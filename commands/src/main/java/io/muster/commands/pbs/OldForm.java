package io.muster.commands.pbs;

import io.muster.commands.shell.Shell;
import io.muster.commands.text.Texts;
import io.muster.core.node.Traits;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Rewrites {@code nodes=2:ppn=4} and {@code ncpus=4,mem=2gb} as {@code select} and {@code place}. */
final class OldForm {
    private final Shell shell;
    private final Map<String, String> given;
    private final List<String> nodes;

    OldForm(Shell shell, Map<String, String> given) {
        this.shell = shell;
        this.given = given;
        this.nodes = List.of(given.getOrDefault("nodes", "1").split("#", -1));
    }

    String place() {
        return (given.containsKey("nodes") ? "scatter" : "pack") + (nodes.contains("excl") ? ":excl" : "");
    }

    String select() {
        List<List<String>> groups = Arrays.stream(nodes.getFirst().split("\\+", -1))
                .map(group -> List.of(group.split(":", -1)))
                .toList();
        long total = groups.stream().mapToLong(OldForm::count).sum();
        return groups.stream().map(group -> chunk(group, total)).collect(Collectors.joining("+"));
    }

    private String chunk(List<String> group, long total) {
        var resources = new LinkedHashMap<String, String>();
        resources.put("ncpus", Long.toString(Math.ceilDiv(Texts.count(given.getOrDefault("ncpus", "1"), 1), total)));
        Stream.concat(
                        group.stream().skip(counted(group) ? 1 : 0),
                        nodes.stream().skip(1))
                .filter(word -> !word.equals("excl") && !word.equals("shared"))
                .forEach(word -> property(word, resources));
        if (given.containsKey("mem")) {
            String all = given.get("mem");
            resources.put(
                    "mem",
                    total == 1 ? all : Units.size(Math.ceilDiv(Units.memory(all).mebibytes(), total)));
        } else if (given.containsKey("pmem")) {
            long each = Units.memory(given.get("pmem")).mebibytes();
            resources.put("mem", Units.size(each * Texts.count(resources.getOrDefault("ncpus", "1"), 1)));
        }
        if (given.containsKey("ngpus")) {
            resources.put("ngpus", Long.toString(Math.ceilDiv(Texts.count(given.get("ngpus"), 0), total)));
        }
        Stream.of("mpiprocs", "ompthreads", "host", "vnode")
                .filter(given::containsKey)
                .forEach(name -> resources.put(name, given.get(name)));
        return count(group)
                + resources.entrySet().stream().map(each -> ":" + each).collect(Collectors.joining());
    }

    private void property(String word, Map<String, String> resources) {
        if (!word.contains("=")) {
            boolean host = shell.cluster().nodes().stream()
                    .anyMatch(node -> node.spec().name().equals(word));
            resources.put(host ? "host" : word, host ? word : Traits.TRUE);
            return;
        }
        Map.Entry<String, String> pair = Items.pair(word);
        switch (pair.getKey()) {
            case "ppn" -> {
                resources.put("ncpus", pair.getValue());
                resources.put("mpiprocs", pair.getValue());
            }
            case "gpus" -> resources.put("ngpus", pair.getValue());
            default -> resources.put(pair.getKey(), pair.getValue());
        }
    }

    private static boolean counted(List<String> group) {
        return group.getFirst().matches("-?\\d*");
    }

    private static int count(List<String> group) {
        return counted(group) ? Texts.count(group.getFirst(), 1) : 1;
    }
}
