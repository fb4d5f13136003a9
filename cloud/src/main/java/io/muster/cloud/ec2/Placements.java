package io.muster.cloud.ec2;

import io.muster.core.cloud.Group;
import java.util.List;
import software.amazon.awssdk.services.ec2.model.PlacementGroup;
import software.amazon.awssdk.services.ec2.model.PlacementStrategy;
import software.amazon.awssdk.services.ec2.model.ResourceType;

/** The placement groups that groups of nodes ask to have made. */
record Placements(Estate estate) {
    private static final String USED_NOTE = "ec2.placementGroups";

    List<Group> wanting() {
        return estate.groups().stream()
                .filter(group -> Estate.templateOf(group).newPlacementGroup())
                .toList();
    }

    String nameFor(Group group) {
        return estate.name(partOf(group));
    }

    void make() {
        estate.notebook().put(USED_NOTE, "true");
        for (Group group : wanting()) {
            Estate.tolerating(
                    "^InvalidPlacementGroup.Duplicate",
                    () -> estate.ec2()
                            .ask(client -> client.createPlacementGroup(create -> create.groupName(nameFor(group))
                                    .strategy(PlacementStrategy.CLUSTER)
                                    .tagSpecifications(estate.tagsFor(ResourceType.PLACEMENT_GROUP, partOf(group))))));
        }
    }

    void remove() throws InterruptedException {
        if (estate.notebook().get(USED_NOTE).isEmpty()) {
            return;
        }
        for (PlacementGroup group : estate.ec2()
                .ask(client -> client.describePlacementGroups(ask -> ask.filters(estate.ours())))
                .placementGroups()) {
            var _ = estate.insist(
                    "placement group %s to be empty".formatted(group.groupName()),
                    "^InvalidPlacementGroup.InUse",
                    () -> estate.ec2()
                            .ask(client -> client.deletePlacementGroup(delete -> delete.groupName(group.groupName()))));
        }
        estate.notebook().remove(USED_NOTE);
    }

    private static String partOf(Group group) {
        return "placement-" + group.name();
    }
}
