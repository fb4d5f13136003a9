package io.muster.config.slurm;

import io.muster.config.importing.Conversion;
import io.muster.config.importing.Importer;
import io.muster.config.importing.Place;
import io.muster.config.importing.Source;
import io.muster.config.importing.Tree;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** {@code slurm.conf}, with the files that Slurm reads from the same folder. */
public final class SlurmImporter implements Importer {
    private static final Pattern SETTING = Pattern.compile("(?i)\\h*+(\\w++\\h*+=|include\\h++\\S)");
    private static final Pattern TYPICAL =
            Pattern.compile("(?im)^(ClusterName|SlurmctldHost|ControlMachine|NodeName|PartitionName)\\h*+=");
    private static final List<String> COMPANIONS =
            List.of("gres.conf", "topology.conf", "cgroup.conf", "slurmdbd.conf");
    private static final List<String> UNREAD = List.of(
            "acct_gather.conf",
            "burst_buffer.conf",
            "cli_filter.lua",
            "helpers.conf",
            "job_container.conf",
            "job_submit.lua",
            "mpi.conf",
            "oci.conf",
            "plugstack.conf",
            "topology.yaml");

    @Override
    public String format() {
        return "slurm.conf";
    }

    @Override
    public boolean recognises(Source source) {
        return TYPICAL.matcher(source.text()).find()
                || source.text()
                        .lines()
                        .filter(line -> !line.isBlank() && !line.strip().startsWith("#"))
                        .limit(1)
                        .anyMatch(line -> SETTING.matcher(line).lookingAt());
    }

    @Override
    public void read(Conversion conversion) {
        Source source = conversion.source();
        if (COMPANIONS.contains(source.name().replaceFirst("^.*/", ""))) {
            conversion.error(
                    source.whole(),
                    "",
                    "This is only a part of Slurm's configuration. Import the slurm.conf beside it.");
            return;
        }
        List<List<Setting>> lines = ConfLines.read(conversion, source);
        var settings = new SlurmSettings(conversion, withoutBackups(conversion, lines));
        String own = settings.general
                .read("ClusterName", name -> Hosts.name(name.lower()))
                .orElse(conversion.clusterName());
        conversion
                .cluster()
                .put(
                        "name",
                        conversion.options().name().isEmpty()
                                ? own
                                : conversion.options().name());
        GresConf.read(conversion, beside(conversion, "gres.conf"), settings.nodes);
        Optional<Setting> plugin = settings.general.take("TopologyPlugin");
        settings.carry();
        topology(conversion, settings, plugin);
        new Settings(
                        conversion,
                        beside(conversion, "cgroup.conf").stream()
                                .flatMap(List::stream)
                                .toList())
                .finish(Settings.COMPANIONS);
        UNREAD.stream()
                .map(file -> Path.of(source.name()).resolveSibling(file))
                .filter(Files::exists)
                .forEach(file ->
                        conversion.notCarried(new Place(file.toString(), 0), "", "Muster has nothing like this file."));
        checkPartitions(conversion);
        if (SlurmSettings.entries(conversion, "nodes").isEmpty()) {
            conversion.cluster().section("hosts").put("listen", "all");
            conversion.warning(
                    source.whole(), "", "No node is declared. Hosts can still join, by lines from muster token.");
        }
    }

    /** Further SlurmctldHost lines name backups, and do not replace the first. */
    private static List<List<Setting>> withoutBackups(Conversion conversion, List<List<Setting>> lines) {
        List<List<Setting>> backups = lines.stream()
                .filter(line -> line.size() == 1 && line.getFirst().isCalled("SlurmctldHost"))
                .skip(1)
                .toList();
        backups.stream()
                .map(List::getFirst)
                .forEach(backup -> conversion.notCarried(
                        backup.place(),
                        backup.key(),
                        Settings.CLUSTER.of("BackupController").orElseThrow()));
        Set<List<Setting>> dropped = Set.copyOf(backups);
        return lines.stream().filter(line -> !dropped.contains(line)).toList();
    }

    private static void topology(Conversion conversion, SlurmSettings settings, Optional<Setting> plugin) {
        List<List<Setting>> lines = beside(conversion, "topology.conf");
        if (plugin.isEmpty() || plugin.get().is("topology/(tree|block)")) {
            TopologyConf.read(conversion, lines, settings.nodes);
            if (lines.isEmpty()) {
                plugin.ifPresent(setting ->
                        settings.general.skip(setting, "There is no topology.conf beside this file. Copy it there."));
            }
        } else if (!lines.isEmpty() || !plugin.get().is("topology/(none|default|flat)")) {
            settings.general.skip(
                    plugin.get(),
                    "Muster knows only a tree of switches, and reads topology.conf only under topology/tree.");
        }
    }

    private static void checkPartitions(Conversion conversion) {
        List<Tree> partitions = SlurmSettings.entries(conversion, "partitions");
        if (!conversion.hasErrors()
                && partitions.stream()
                        .noneMatch(partition -> partition.get("default").isPresent())) {
            conversion.warning(
                    conversion.source().whole(),
                    "",
                    "No partition is the default, so jobs that name none go to %s."
                            .formatted(
                                    partitions.isEmpty()
                                            ? "one of all nodes, batch"
                                            : partitions.getFirst().get("name").orElseThrow()));
        }
    }

    private static List<List<Setting>> beside(Conversion conversion, String file) {
        if (!Files.isRegularFile(Path.of(conversion.source().name()).resolveSibling(file))) {
            return List.of();
        }
        return conversion
                .include(file, conversion.source().whole())
                .map(source -> ConfLines.read(conversion, source))
                .orElse(List.of());
    }
}
