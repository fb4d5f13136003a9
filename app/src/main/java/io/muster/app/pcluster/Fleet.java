package io.muster.app.pcluster;

import io.muster.app.ThisMuster;
import io.muster.app.clusters.ClusterException;
import io.muster.app.clusters.ClusterRecord;
import io.muster.app.clusters.Clusters;
import io.muster.app.clusters.Operation;
import io.muster.app.clusters.Operation.Kind;
import io.muster.app.clusters.Progress;
import io.muster.cloud.head.Member;
import io.muster.core.api.Layout;
import io.muster.core.node.Partition;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The subcommands about a cluster's machines. */
record Fleet(Clusters clusters, Arguments given) {
    Reply describe() throws IOException, InterruptedException {
        Stack stack = Stack.named(clusters, given);
        return Reply.of("status", status(stack))
                .with("lastStatusUpdatedTime", stack.cluster().fleetChanged());
    }

    Reply update() throws IOException, InterruptedException {
        Kind kind = given.fleetStatus.equals("START_REQUESTED") ? Kind.START_FLEET : Kind.STOP_FLEET;
        clusters.performInBackground(Stack.named(clusters, given).name(), kind);
        return Reply.of("status", given.fleetStatus).with("lastStatusUpdatedTime", Instant.now());
    }

    Reply instances() throws IOException, InterruptedException {
        Stack stack = Stack.named(clusters, given);
        Layout layout = ThisMuster.design(stack.name(), stack.yaml()).layout();
        var instances = new ArrayList<Reply>();
        for (Member member : clusters.members(stack.name())) {
            String type = member.isHead() ? "HeadNode" : "ComputeNode";
            String queue = queueOf(member, layout);
            if (List.of("", type).contains(given.nodeType) && List.of("", queue).contains(given.queue)) {
                instances.add(instance(member).with("nodeType", type).withAny("queueName", queue));
            }
        }
        return Reply.of("instances", instances);
    }

    /** A fleet that was running is started again, so its static nodes get new machines. */
    Reply deleteInstances() throws IOException, InterruptedException {
        Optional<Stack> stack = given.force
                ? Stack.find(clusters, given.name, given.region)
                : Optional.of(Stack.named(clusters, given));
        if (stack.isPresent()) {
            clusters.perform(given.name, Kind.STOP_FLEET, Progress.NONE);
            if (!stack.get().cluster().fleetStopped()) {
                clusters.perform(given.name, Kind.START_FLEET, Progress.NONE);
            }
        }
        return new Reply();
    }

    String status(Stack stack) throws IOException, InterruptedException {
        ClusterRecord cluster = stack.cluster();
        Operation operation = cluster.operation();
        if (operation != null && (operation.kind() == Kind.START_FLEET || operation.kind() == Kind.STOP_FLEET)) {
            return !stack.busy() ? "UNKNOWN" : operation.kind() == Kind.START_FLEET ? "STARTING" : "STOPPING";
        }
        if (cluster.state() != ClusterRecord.State.RUNNING) {
            return cluster.state() == ClusterRecord.State.STOPPED ? "STOPPED" : "UNKNOWN";
        }
        if (cluster.fleetStopped()) {
            return "STOPPED";
        }
        try {
            return clusters.pausedGroups(stack.name()).isEmpty() ? "RUNNING" : "PROTECTED";
        } catch (ClusterException _) {
            return "UNKNOWN";
        }
    }

    static Reply instance(Member member) {
        return Reply.of("launchTime", member.launched())
                .with("instanceId", member.id())
                .withAny("publicIpAddress", member.publicAddress())
                .with("instanceType", member.type())
                .with(
                        "state",
                        switch (member.state()) {
                            case PENDING -> "pending";
                            case RUNNING -> "running";
                            case STOPPING -> "stopping";
                            case STOPPED -> "stopped";
                            case ENDING -> "shutting-down";
                        })
                .withAny("privateIpAddress", member.privateAddress());
    }

    private static String queueOf(Member member, Layout layout) {
        return layout.groups().stream()
                .filter(group -> group.name().equals(member.group()))
                .flatMap(group -> layout.partitions().stream()
                        .filter(partition ->
                                partition.nodes().contains(group.nodes().getFirst())))
                .map(Partition::name)
                .findFirst()
                .orElse("");
    }
}
