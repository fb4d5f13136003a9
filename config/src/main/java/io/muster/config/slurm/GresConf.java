package io.muster.config.slurm;

import io.muster.config.importing.Conversion;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Adds to the nodes what {@code gres.conf} says of the resources that {@code slurm.conf} gave them. */
final class GresConf {
    private GresConf() {}

    static void read(Conversion conversion, List<List<Setting>> lines, Nodes nodes) {
        for (List<Setting> line : lines) {
            var given = new Settings(conversion, line);
            Setting scope = given.take("NodeName")
                    .orElse(new Setting("NodeName", "ALL", line.getFirst().place()));
            given.check(scope, _ -> readLine(given, nodes.among(nodes.expand(scope.value())), nodes));
            given.finish(Settings.COMPANIONS);
        }
    }

    private static void readLine(Settings given, List<Node> named, Nodes nodes) {
        if (given.agree("AutoDetect", "nvml|nvidia")) {
            named.forEach(node -> node.detectsGpus = true);
        }
        Optional<Setting> type = given.take("Type");
        Optional<Setting> files = given.take("File");
        Optional<Setting> count = given.take("Count");
        given.with("Name", name -> {
            List<Node> owners = named.stream()
                    .filter(node -> node.hasResource(name.value()))
                    .toList();
            if (owners.isEmpty()) {
                given.skip(
                        name,
                        name.value(),
                        "None of this line's nodes is given this resource by a Gres in slurm.conf that Muster can count.");
            } else if (name.is("gpu")) {
                type.ifPresent(setting -> given.check(
                        setting,
                        _ -> owners.stream()
                                .filter(node -> node.gpuType.isEmpty())
                                .forEach(node -> node.gpuType = Hosts.name(setting.value()))));
                files.ifPresent(setting -> given.check(setting, _ -> gpuFiles(given, setting, owners, nodes)));
            } else {
                Stream.of(type, files)
                        .flatMap(Optional::stream)
                        .forEach(setting -> given.skip(setting, "Muster only counts resources other than GPUs."));
            }
            count.ifPresent(setting -> given.skip(setting, "The count in slurm.conf's Gres holds."));
        });
    }

    private static void gpuFiles(Settings given, Setting setting, List<Node> owners, Nodes nodes) {
        List<String> files = nodes.expand(setting.value());
        if (files.size() > 1024 || !files.stream().allMatch(file -> file.matches("/dev/nvidia\\d+"))) {
            given.skip(setting, "Muster drives only NVIDIA's devices. On this machine, others are simulated.");
            return;
        }
        owners.stream()
                .filter(node -> node.declared.kind() == Node.Kind.THIS_MACHINE)
                .forEach(node -> node.gpuFiles.addAll(files));
        if (owners.stream().anyMatch(node -> node.declared.kind() != Node.Kind.THIS_MACHINE)) {
            given.skip(setting, "A host that joins finds its GPUs' files by itself.");
        }
    }
}
