package io.muster.app.clusters;

import io.muster.app.ThisMuster;
import io.muster.config.ClusterFile;
import io.muster.core.head.Design;
import io.muster.core.head.Draft;
import io.muster.core.head.Head;
import io.muster.core.head.Storage;
import io.muster.core.head.StorageBuilder;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** Reads submitted configurations. */
final class Designs {
    /** A head's machine is made once. */
    private static final List<String> FIXED_KEYS =
            List.of("provider", "port", "types", "zones", "rootVolume", "tags", "ec2", "azure");

    private Designs() {}

    /** The registry's name for the cluster replaces the file's. */
    static Draft draft(String name, Submission submission) {
        Draft file = ClusterFile.draft(submission.source(), submission.yaml().getBytes(StandardCharsets.UTF_8));
        file.set("name", name);
        return file;
    }

    /** Checks the text as it was written, so that a complaint has its line. */
    static Design check(Submission submission) throws IOException {
        return ThisMuster.design(submission.source(), submission.yaml().getBytes(StandardCharsets.UTF_8));
    }

    static Design of(Draft file) throws IOException {
        return ThisMuster.design("cluster.yaml", ClusterFile.print(file));
    }

    /** Why a cluster that exists cannot go from one configuration to another; empty if it can. */
    static List<String> obstacles(String name, Submission before, Submission after) throws IOException {
        var obstacles = new ArrayList<String>();
        Draft old = draft(name, before).child("head");
        Draft now = draft(name, after).child("head");
        Design oldDesign = check(before);
        Design design = check(after);
        if (!machineOf(oldDesign.head()).equals(machineOf(design.head()))) {
            FIXED_KEYS.stream()
                    .filter(key -> !old.list(key).equals(now.list(key)))
                    .forEach(key -> obstacles.add("head.%s cannot change while the head exists.".formatted(key)));
        }
        for (Storage storage : oldDesign.storage()) {
            if (design.storage().stream().noneMatch(other -> isSame(storage, other))) {
                obstacles.add("Storage %s cannot be removed or changed, except for 'keep'.".formatted(storage.name()));
            }
        }
        return obstacles;
    }

    private static List<Object> machineOf(Head head) {
        Object place = switch (head.place()) {
            case Head.InEc2(var ec2) -> ec2.fixed();
            case Head.InAzure(var azure) -> azure.fixed();
            case Head.Local local -> local;
        };
        return List.of(place, head.port(), head.types(), head.zone(), head.rootVolume(), head.tags());
    }

    private static boolean isSame(Storage one, Storage other) {
        return StorageBuilder.builder(one).keep(other.keep()).build().equals(other);
    }
}
