package io.muster.config.parallelcluster;

import io.muster.config.importing.MachineType;
import io.muster.config.importing.Tree;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A compute resource becomes up to two groups: one of its static nodes, and one of its dynamic ones. */
final class ComputeResource {
    private static final String BOOT_TIMEOUT = "ComputeNodeBootstrapTimeout";
    static final long USUAL_MAX_COUNT = 10;
    private static final long USUAL_IDLE_MINUTES = 10;
    private static final long YEAR_IN_MINUTES = 365 * 24 * 60;

    private final Setting file;
    private final Setting queue;
    private final Setting resource;
    private final Machines machines;
    private final Verdicts verdicts;
    private final Capacity capacity;
    private final Setting placement;

    private enum Kind {
        STATIC("st", "static", "StaticNodePriority", 1),
        DYNAMIC("dy", "dynamic", "DynamicNodePriority", 1000);

        private final String infix;
        private final String feature;
        private final String priorityKey;
        private final long usualWeight;

        Kind(String infix, String feature, String priorityKey, long usualWeight) {
            this.infix = infix;
            this.feature = feature;
            this.priorityKey = priorityKey;
            this.usualWeight = usualWeight;
        }
    }

    ComputeResource(Setting file, Setting queue, Setting resource, Machines machines, Verdicts verdicts) {
        this.file = file;
        this.queue = queue;
        this.resource = resource;
        this.machines = machines;
        this.verdicts = verdicts;
        capacity = new Capacity(resource, machines, verdicts);
        placement = resource.get("Networking.PlacementGroup").over(queue.get("Networking.PlacementGroup"));
    }

    /** Adds the groups, and returns the host list of each. */
    List<String> addTo(Tree cluster, Optional<MachineType> head) {
        capacity.check(head);
        checkNetwork();
        Setting min = resource.get("MinCount");
        Setting max = resource.get("MaxCount");
        long fixed = min.number().orElse(0L);
        // A MaxCount that the schema refused must not be blamed again.
        long most = max.number().orElse(max.isGiven() ? fixed + 1 : USUAL_MAX_COUNT);
        if (fixed > most) {
            verdicts.error(
                    "ComputeResourceSizeValidator",
                    min,
                    "%d is more than MaxCount, which is %d%s. Lower it, or raise MaxCount."
                            .formatted(fixed, most, max.isGiven() ? "" : " unless given"));
        }
        var names = new ArrayList<String>();
        if (fixed > 0) {
            names.add(group(cluster, Kind.STATIC, fixed));
        }
        if (most > fixed) {
            names.add(group(cluster, Kind.DYNAMIC, most - fixed));
        }
        if (names.size() > 1
                && placementName().isEmpty()
                && placement.get("Enabled").isOn()) {
            verdicts.warning(
                    "PlacementGroupValidator",
                    min,
                    "The static and the dynamic nodes get a placement group each. To put them in one, make it and give its Name.");
        }
        return names;
    }

    private String group(Tree cluster, Kind kind, long count) {
        String name = resource.get("Name").text().orElse("");
        String hosts = "%s-%s-%s-%s"
                .formatted(
                        queue.get("Name").text().orElse(""), kind.infix, name, count == 1 ? "1" : "[1-" + count + "]");
        Tree group = cluster.entry("nodes", resource.place());
        group.put("names", hosts);
        group.put("provider", "ec2");
        group.put("types", capacity.names(), capacity.listed().place());
        capacity.size(group);
        group.put("features", features(kind, name));
        Setting priority = resource.get(kind.priorityKey);
        group.put("weight", Math.min(priority.number().orElse(kind.usualWeight), Integer.MAX_VALUE), priority.place());
        Tree elastic = group.section("elastic");
        if (kind == Kind.STATIC) {
            elastic.put("keep", count);
        } else {
            elastic.put("idleTimeout", idleMinutes() + "m");
        }
        elastic.put("bootTimeout", machines.bootTime(BOOT_TIMEOUT));
        queue.get("Networking.SubnetIds").copyTo(group, "zones");
        Machines.rootVolume(queue.get("ComputeSettings.LocalStorage.RootVolume"), group);
        machines.describe(queue, group, List.of(queue.get("Tags"), resource.get("Tags")), BOOT_TIMEOUT);
        market(group);
        network(group.section("ec2"));
        CustomSettings.ofNodes(resource.get("CustomSlurmSettings"), group, verdicts);
        return hosts;
    }

    private List<String> features(Kind kind, String name) {
        var features = new ArrayList<>(List.of(kind.feature));
        if (capacity.names().size() == 1) {
            features.addAll(capacity.names());
        }
        features.add(name);
        if (capacity.hasEfa()) {
            features.add("efa");
        }
        if (capacity.hasGpus()) {
            features.add("gpu");
        }
        return features.stream().distinct().toList();
    }

    private long idleMinutes() {
        Setting idle = file.get("Scheduling.SlurmSettings.ScaledownIdletime");
        long minutes = idle.number().orElse(USUAL_IDLE_MINUTES);
        if (minutes >= 0 && minutes <= YEAR_IN_MINUTES) {
            return minutes;
        }
        verdicts.notCarried(idle, "An idle dynamic node goes after a year, which is the longest that Muster waits.");
        return YEAR_IN_MINUTES;
    }

    private void market(Tree group) {
        Tree ec2 = group.section("ec2");
        Setting type = queue.get("CapacityType");
        String market = type.text().orElse("ONDEMAND");
        if (market.equals("SPOT")) {
            group.put("markets", List.of("spot"), type.place());
            Setting price = resource.get("SpotPrice");
            if (price.peek().map(Double::valueOf).orElse(0.0) > 0) {
                price.text()
                        .ifPresent(
                                text -> ec2.put("maxSpotPrice", new BigDecimal(text).toPlainString(), price.place()));
            }
            return;
        }
        Setting target = resource.get("CapacityReservationTarget").over(queue.get("CapacityReservationTarget"));
        Setting id = target.get("CapacityReservationId");
        (id.isGiven() ? id : target.get("CapacityReservationResourceGroupArn")).copyTo(ec2, "capacityReservation");
        if (market.equals("CAPACITY_BLOCK")) {
            ec2.put("capacityBlock", true, type.place());
            if (!id.isGiven()) {
                verdicts.error(
                        "CapacityReservationValidator",
                        resource,
                        "The queue's CapacityType is CAPACITY_BLOCK. Give the block's id as CapacityReservationTarget.CapacityReservationId.");
            }
        }
    }

    private void network(Tree ec2) {
        queue.get("Networking.AssignPublicIp").copyTo(ec2, "publicAddress");
        if (capacity.hasEfa()) {
            ec2.put("efa", true, resource.get("Efa").place());
        }
        if (isPlaced()) {
            placementName()
                    .ifPresentOrElse(
                            name -> name.copyTo(ec2, "placementGroup"),
                            () -> ec2.put("newPlacementGroup", true, placement.place()));
        }
    }

    private Optional<Setting> placementName() {
        return List.of(placement.get("Name"), placement.get("Id")).stream()
                .filter(Setting::isGiven)
                .findFirst();
    }

    private boolean isPlaced() {
        return placement.get("Enabled").flag().orElse(placementName().isPresent());
    }

    private void checkNetwork() {
        Setting efa = resource.get("Efa.Enabled");
        if (efa.isOn() && !placement.isGiven()) {
            verdicts.objection(
                    "EfaPlacementGroupValidator",
                    resource.get("Efa"),
                    "EFA is fast only within a placement group, and none is chosen. Set Networking.PlacementGroup.Enabled to true or false.");
        }
        if (queue.get("Networking.SubnetIds").items().size() > 1) {
            String oneZone = "This works within one zone, and the queue has several subnets. Make a queue for each.";
            if (efa.isOn()) {
                verdicts.error("EfaMultiAzValidator", efa, oneZone);
            }
            if (isPlaced()) {
                verdicts.error("MultiAzPlacementGroupValidator", placement, oneZone);
            }
        }
    }
}
