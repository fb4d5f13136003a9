package io.muster.config.parallelcluster;

import io.muster.config.importing.MachineType;
import io.muster.config.importing.Tree;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** {@code Scheduling}: each queue becomes a partition. */
final class Queues {
    /** Ten times what ParallelCluster allows. */
    private static final int MOST_RESOURCES = 500;

    private static final int MOST_NODES = 100_000;

    private final Setting file;
    private final Machines machines;
    private final Verdicts verdicts;
    private final Tree cluster;
    private final Optional<MachineType> head;
    private final Tree healthCheck;
    private final Map<String, String> nodeSets = new LinkedHashMap<>();

    Queues(Setting file, Machines machines, Verdicts verdicts) {
        this.file = file;
        this.machines = machines;
        this.verdicts = verdicts;
        cluster = verdicts.conversion().cluster();
        head = machines.type(file.get("HeadNode.InstanceType"));
        healthCheck = new Tree(file.place());
    }

    void convert() {
        Setting scheduling = file.get("Scheduling");
        List<Setting> queues = scheduling.get("SlurmQueues").items();
        if (scheduling.get("Scheduler").text().isPresent() && queues.isEmpty()) {
            verdicts.error(Reading.CHECK, scheduling, "There is no queue. Add one under SlurmQueues.");
        }
        checkNames(queues);
        List<Setting> resources = queues.stream()
                .flatMap(queue -> queue.get("ComputeResources").items().stream())
                .toList();
        long nodes = resources.stream()
                .mapToLong(each -> Stream.of("MinCount", "MaxCount")
                        .flatMap(key -> each.get(key).peek().stream())
                        .mapToLong(Long::parseLong)
                        .max()
                        .orElse(0))
                .sum();
        if (resources.size() > MOST_RESOURCES || nodes > MOST_NODES) {
            verdicts.error(
                    Reading.CHECK,
                    scheduling,
                    "There are over %d compute resources, or over %d nodes in all. Declare fewer."
                            .formatted(MOST_RESOURCES, MOST_NODES));
            return;
        }
        queues.forEach(this::queue);
        if (!healthCheck.toMap().isEmpty()) {
            cluster.section("gpuHealth").put("parallelCluster", healthCheck);
        }
        CustomSettings.ofCluster(scheduling.get("SlurmSettings.CustomSlurmSettings"), nodeSets, verdicts);
    }

    private void queue(Setting queue) {
        String name = queue.get("Name").text().orElse("");
        Setting checked = queue.get("HealthChecks.Gpu.Enabled");
        if (checked.isOn()) {
            healthCheck.add("partitions", name, checked.place());
        }
        List<Setting> resources = queue.get("ComputeResources").items();
        checkNames(resources);
        var nodes = new ArrayList<String>();
        for (Setting resource : resources) {
            List<String> hosts = new ComputeResource(file, queue, resource, machines, verdicts).addTo(cluster, head);
            nodes.addAll(hosts);
            resource.get("HealthChecks.Gpu.Enabled")
                    .flag()
                    .filter(own -> own != checked.isOn())
                    .ifPresent(own -> healthCheck
                            .section("nodes")
                            .section(String.join(",", hosts))
                            .put("enabled", own));
        }
        nodeSets.put(name + "_nodes", String.join(",", nodes));
        Tree partition = cluster.entry("partitions", queue.place());
        partition.put("name", name);
        partition.put("nodes", nodes);
        queue.get("JobExclusiveAllocation").copyTo(partition, "exclusive");
        CustomSettings.ofPartition(queue.get("CustomSlurmSettings"), partition, verdicts);
    }

    private void checkNames(List<Setting> items) {
        verdicts.distinct("DuplicateNameValidator", items, "Name");
        for (Setting item : items) {
            item.get("Name")
                    .peek()
                    .filter(name -> !name.matches("(?!default$)[a-z][a-z0-9-]{0,24}"))
                    .ifPresent(name -> verdicts.error(
                            "NameValidator",
                            item.get("Name"),
                            "'%s' will not do. Write up to 25 lower-case letters, digits and hyphens, with a letter first, and not 'default'."
                                    .formatted(name)));
        }
    }
}
