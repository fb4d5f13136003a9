package io.muster.app.clusters;

import io.muster.app.ManagedHome;
import io.muster.cloud.head.Member;
import io.muster.config.ClusterFile;
import io.muster.core.cloud.Group;
import io.muster.core.head.Draft;
import io.muster.core.value.HostList;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Brings the cluster in one home to a configuration, on a head node or on this machine. Each call is safe to repeat. */
record Steward(ManagedHome home) {
    /** As the fleet's state changes it: where no job starts and no node is static, no machine is launched. */
    static String text(Draft file, boolean fleetStopped) {
        Draft copy = ClusterFile.draft("", ClusterFile.print(file));
        if (fleetStopped) {
            if (copy.items("partitions").isEmpty()) {
                copy.set("partitions", List.of(new LinkedHashMap<>(Map.of("name", "batch"))));
            }
            copy.items("partitions").forEach(partition -> partition.set("state", "inactive"));
            copy.items("nodes").stream()
                    .filter(entry -> entry.has("elastic"))
                    .forEach(entry -> entry.child("elastic").remove("keep"));
        }
        return new String(ClusterFile.print(copy), StandardCharsets.UTF_8);
    }

    /** Returns what changed, for people. */
    String run(String configuration, int port) throws IOException, InterruptedException {
        Path file = home.stage(configuration);
        if (!home.isRunning()) {
            return home.up(file, port);
        }
        var _ = home.up(null, 0);
        return home.command("muster", "apply", file.toString());
    }

    /** Their jobs are requeued, or fail. */
    void endNodes() throws IOException, InterruptedException {
        for (Group group : home.layout().groups()) {
            var _ = home.command(
                    "scontrol", "update", "NodeName=" + HostList.fold(group.nodes()), "State=POWER_DOWN_FORCE");
        }
    }

    void resumeGroups() throws IOException, InterruptedException {
        if (!home.layout().groups().isEmpty()) {
            var _ = home.command("muster", "cloud", "resume");
        }
    }

    List<String> pausedGroups() throws IOException, InterruptedException {
        return listed("groups")
                .filter(group -> group.path("state").asString().equals("paused"))
                .map(group -> group.path("name").asString())
                .toList();
    }

    List<Member> nodes() throws IOException, InterruptedException {
        return listed("machines")
                .map(machine -> new Member(
                        machine.path("instance").asString(),
                        machine.path("group").asString(),
                        machine.path("type").asString(),
                        switch (machine.path("state").asString()) {
                            case "up", "draining" -> Member.State.RUNNING;
                            case "terminating" -> Member.State.ENDING;
                            default -> Member.State.PENDING;
                        },
                        machine.path("address").asString(),
                        "",
                        Instant.parse(machine.path("askedAt").asString())))
                .toList();
    }

    private Stream<JsonNode> listed(String what) throws IOException, InterruptedException {
        return home.isRunning()
                ? JsonMapper.shared()
                        .readTree(home.command("muster", "cloud", "--json", "--events=0"))
                        .path(what)
                        .valueStream()
                : Stream.empty();
    }
}
