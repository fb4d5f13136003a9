package io.muster.cloud.ec2;

import io.muster.core.cloud.Group;
import io.muster.core.head.Draft;
import io.muster.core.value.HostList;
import java.util.List;

/** Writes what has been made into the file that the head runs, in place of the wishes for it. */
record Resolution(Parts parts) {
    void writeInto(Draft file) {
        Estate estate = parts.estate();
        // The readers make one group of each such entry, and a node is in only one.
        for (Draft entry : file.items("nodes")) {
            if (entry.text("provider").filter("ec2"::equalsIgnoreCase).isPresent()) {
                String node = HostList.expand(
                                entry.list("names").getFirst().toString().strip())
                        .getFirst();
                estate.groups().stream()
                        .filter(group -> group.nodes().contains(node))
                        .forEach(group -> write(group, entry));
            }
        }
        reachFromHead(file.child("head").child("ec2"), "EC2");
        if (parts.logs().settings().isPresent()) {
            reachFromHead(file.child("logs").child("cloudWatch"), "CLOUDWATCH_LOGS");
        }
    }

    private void write(Group group, Draft entry) {
        Draft own = entry.child("ec2");
        own.remove("role", "policies", "s3", "additionalSecurityGroups", "newPlacementGroup");
        own.set("securityGroups", parts.firewalls().of(group));
        own.set("instanceProfile", parts.roles().profileOf(group));
        if (Estate.templateOf(group).newPlacementGroup()) {
            own.set("placementGroup", parts.placements().nameFor(group));
        }
        if (!entry.has("zones")) {
            entry.set("zones", List.of(parts.subnets().ofHead().subnetId()));
        }
        reachFromHead(own, "EC2");
    }

    /** The head has a role and no profiles. It has none of the creator's variables either, but must call the same place. */
    private void reachFromHead(Draft access, String service) {
        access.remove("profile");
        if (!access.has("endpoint")) {
            parts.estate().session().chosenEndpoint(service).ifPresent(url -> access.set("endpoint", url));
        }
    }
}
