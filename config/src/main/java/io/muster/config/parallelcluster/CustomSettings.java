package io.muster.config.parallelcluster;

import io.muster.config.importing.Tree;
import io.muster.config.slurm.SlurmSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** {@code CustomSlurmSettings}, which mean what they would in {@code slurm.conf}. */
final class CustomSettings {
    private static final String CLUSTERS_OWN =
            "Prolog|Epilog|GresTypes|LaunchParameters|ReconfigFlags|Resume(Program|FailProgram|Timeout)"
                    + "|Suspend(Program|Time|ExcNodes)|Slurmctld(Host|LogFile|Parameters)|SlurmdLogFile|SlurmUser|TaskPlugin|TreeWidth";
    private static final String QUEUES_OWN = "Nodes|PartitionName|ResumeTimeout|State|SuspendTime|OverSubscribe";
    private static final String RESOURCES_OWN = "CPUs|Gres|NodeAddr|NodeHostname|NodeName|State|Weight";

    private CustomSettings() {}

    /** They may name nodes, partitions and the node sets that ParallelCluster declares, so these come first. */
    static void ofCluster(Setting lines, Map<String, String> nodeSets, Verdicts verdicts) {
        if (lines.isGiven()) {
            Stream<List<io.muster.config.slurm.Setting>> sets = nodeSets.entrySet().stream()
                    .filter(set -> verdicts.conversion().source().text().contains(set.getKey()))
                    .map(set -> List.of(
                            new io.muster.config.slurm.Setting("NodeSet", set.getKey(), lines.place()),
                            new io.muster.config.slurm.Setting("Nodes", set.getValue(), lines.place())));
            Stream<List<io.muster.config.slurm.Setting>> own =
                    lines.items().stream().map(line -> line(line, declares(line) ? "" : CLUSTERS_OWN, verdicts));
            SlurmSettings.cluster(
                    verdicts.conversion(), Stream.concat(sets, own).toList());
        }
    }

    static void ofPartition(Setting settings, Tree partition, Verdicts verdicts) {
        SlurmSettings.partition(verdicts.conversion(), line(settings, QUEUES_OWN, verdicts), partition);
    }

    static void ofNodes(Setting settings, Tree group, Verdicts verdicts) {
        SlurmSettings.node(verdicts.conversion(), line(settings, RESOURCES_OWN, verdicts), group);
    }

    private static boolean declares(Setting line) {
        return line.parts().keySet().stream().anyMatch(key -> key.matches("(?i)NodeName|PartitionName"));
    }

    private static List<io.muster.config.slurm.Setting> line(Setting pairs, String managed, Verdicts verdicts) {
        var line = new ArrayList<io.muster.config.slurm.Setting>();
        pairs.parts().forEach((key, setting) -> {
            String value =
                    setting.values().flatMap(each -> each.text().stream()).collect(Collectors.joining(","));
            if (!key.matches("(?i)" + managed)) {
                line.add(new io.muster.config.slurm.Setting(key, value, setting.place()));
                return;
            }
            verdicts.objection(
                    "CustomSlurmSettingsValidator",
                    setting,
                    "ParallelCluster sets this itself, and allows no other value. Take it out%s."
                            .formatted(key.equalsIgnoreCase("SuspendTime") ? ", and use ScaledownIdletime" : ""));
            verdicts.notCarried(setting, "ParallelCluster sets this itself.");
        });
        return line;
    }
}
