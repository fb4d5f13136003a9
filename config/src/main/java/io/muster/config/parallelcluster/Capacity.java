package io.muster.config.parallelcluster;

import io.muster.config.importing.MachineType;
import io.muster.config.importing.Tree;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The instance types of a compute resource, and the size that they give its nodes. */
final class Capacity {
    private static final int SCHEDULABLE_PERCENT = 95;

    private final Setting resource;
    private final Verdicts verdicts;
    private final Setting listed;
    private final List<String> names;

    /** Empty unless the catalogue has them all. */
    private final List<MachineType> types;

    Capacity(Setting resource, Machines machines, Verdicts verdicts) {
        this.resource = resource;
        this.verdicts = verdicts;
        verdicts.exclusive(resource, "InstanceType", "Instances");
        Setting one = resource.get("InstanceType");
        listed = one.isGiven() ? one : resource.get("Instances");
        List<Setting> each = one.isGiven()
                ? List.of(one)
                : listed.items().stream().map(item -> item.get("InstanceType")).toList();
        names = each.stream().flatMap(type -> type.text().stream()).distinct().toList();
        List<MachineType> known =
                each.stream().flatMap(type -> machines.type(type).stream()).toList();
        types = known.size() == each.size() ? known : List.of();
    }

    List<String> names() {
        return names;
    }

    Setting listed() {
        return listed;
    }

    boolean hasGpus() {
        return types.stream().anyMatch(type -> type.gpus() > 0);
    }

    boolean hasEfa() {
        return resource.get("Efa.Enabled").isOn() && types.stream().allMatch(MachineType::fastNetwork);
    }

    void check(Optional<MachineType> head) {
        if (!listed.isGiven()) {
            verdicts.error(
                    Reading.CHECK,
                    resource,
                    resource.get("CapacityReservationTarget").isGiven()
                            ? "InstanceType is missing, and Muster does not look it up in the reservation. Add it."
                            : "InstanceType is missing. Add it, or Instances.");
        }
        alike("InstancesCPUValidator", "CPUs", type -> String.valueOf(cpus(type)));
        alike("InstancesAcceleratorsValidator", "GPUs", type -> String.valueOf(type.gpus()));
        Setting efa = resource.get("Efa.Enabled");
        Setting memory = resource.get("SchedulableMemory");
        for (MachineType type : types) {
            if (efa.isOn() && !type.fastNetwork()) {
                verdicts.objection(
                        "EfaValidator",
                        efa,
                        "%s has no EFA. Turn this off, or choose a type that has, like c5n.18xlarge."
                                .formatted(type.name()));
                verdicts.notCarried(efa, "The nodes are launched without.");
            }
            if (memory.peek().map(Long::valueOf).orElse(0L) > type.memory()) {
                verdicts.error(
                        "SchedulableMemoryValidator",
                        memory,
                        "%s has only %d MiB. Write less than that.".formatted(type.name(), type.memory()));
            }
            head.filter(other -> !other.architecture().equals(type.architecture()))
                    .ifPresent(other -> verdicts.error(
                            "InstanceArchitectureCompatibilityValidator",
                            listed,
                            "%s is %s, but the head node's %s is %s. Choose types of one architecture."
                                    .formatted(type.name(), type.architecture(), other.name(), other.architecture())));
        }
    }

    /** Where a type is not known, the size is left for the cloud to tell. */
    void size(Tree group) {
        if (types.isEmpty()) {
            return;
        }
        group.put("cpus", types.stream().mapToInt(this::cpus).min().orElseThrow(), listed.place());
        long least = types.stream().mapToLong(MachineType::memory).min().orElseThrow();
        Setting memory = resource.get("SchedulableMemory");
        group.put("memory", memory.number().orElse(least * SCHEDULABLE_PERCENT / 100) + "M", memory.place());
        int gpus = types.stream().mapToInt(MachineType::gpus).min().orElseThrow();
        if (gpus > 0) {
            group.section("gpus").put("type", types.getFirst().gpuType());
            group.section("gpus").put("count", gpus);
        }
    }

    private int cpus(MachineType type) {
        return resource.get("DisableSimultaneousMultithreading").isOn() ? type.cores() : type.cpus();
    }

    private void alike(String check, String what, Function<MachineType, String> count) {
        if (types.stream().map(count).distinct().count() > 1) {
            verdicts.error(
                    check,
                    listed,
                    "The types differ in their %s: %s. Give each size a compute resource of its own."
                            .formatted(
                                    what,
                                    types.stream()
                                            .map(type -> type.name() + " has " + count.apply(type))
                                            .collect(Collectors.joining(", "))));
        }
    }
}
