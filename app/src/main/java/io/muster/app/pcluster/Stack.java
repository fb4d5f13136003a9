package io.muster.app.pcluster;

import io.muster.app.clusters.ClusterException;
import io.muster.app.clusters.ClusterRecord;
import io.muster.app.clusters.ClusterStatus;
import io.muster.app.clusters.Clusters;
import io.muster.app.clusters.Operation;
import io.muster.app.clusters.Operation.Kind;
import io.muster.app.clusters.Submission;
import io.muster.config.ClusterFile;
import io.muster.core.head.Draft;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;

/** One of Muster's clusters in the terms of ParallelCluster, to which each is a CloudFormation stack. */
record Stack(ClusterRecord cluster, boolean busy) {
    static final String GONE = "DELETE_COMPLETE";

    /** Nothing for one that is not on EC2, or is in another region than one that is named. */
    static Optional<Stack> find(Clusters clusters, String name, String region) throws IOException {
        ClusterStatus status;
        try {
            status = clusters.status(name);
        } catch (ClusterException e) {
            if (e.kind() != ClusterException.Kind.NOT_FOUND) {
                throw e;
            }
            return Optional.empty();
        }
        return Optional.of(new Stack(status.cluster(), status.busy()))
                .filter(stack -> stack.cluster.provider().equals("ec2"))
                .filter(stack -> region.isEmpty() || region.equals(stack.region()));
    }

    static Stack named(Clusters clusters, Arguments given) throws IOException {
        return find(clusters, given.name, given.region)
                .orElseThrow(() -> new Refusal("Cluster '%s' does not exist%s. See: pcluster list-clusters"
                        .formatted(given.name, given.region.isEmpty() ? "" : " in " + given.region)));
    }

    String name() {
        return cluster.name();
    }

    String region() {
        return regionIn(cluster.configuration());
    }

    static String regionIn(Submission configuration) {
        return headIn(configuration).child("ec2").text("region").orElse("");
    }

    static Draft headIn(Submission configuration) {
        return ClusterFile.draft(configuration.source(), configuration.yaml().getBytes(StandardCharsets.UTF_8))
                .child("head");
    }

    byte[] yaml() {
        return cluster.configuration().yaml().getBytes(StandardCharsets.UTF_8);
    }

    /** It has the form that scripts expect, and names nothing in AWS. */
    String arn() {
        return "arn:aws:cloudformation:%s:000000000000:stack/%s/%s".formatted(region(), name(), cluster.id());
    }

    String status() {
        Operation operation = cluster.operation();
        if (operation == null || operation.kind() == Kind.START_FLEET || operation.kind() == Kind.STOP_FLEET) {
            return !cluster.state().exists() ? GONE : cluster.updated() == null ? "CREATE_COMPLETE" : "UPDATE_COMPLETE";
        }
        if (isRollingBack()) {
            return "CREATE_FAILED";
        }
        return verb(operation.kind()) + (busy ? "_IN_PROGRESS" : "_FAILED");
    }

    String stackStatus() {
        if (isRollingBack()) {
            return busy ? "ROLLBACK_IN_PROGRESS" : "ROLLBACK_FAILED";
        }
        return status().equals("CREATE_FAILED") && cluster.state() == ClusterRecord.State.TERMINATED
                ? "ROLLBACK_COMPLETE"
                : status();
    }

    Reply summary() {
        return summary(status()).with("cloudformationStackStatus", stackStatus());
    }

    /** As of the moment at which an operation was accepted. */
    Reply summary(String status) {
        return Reply.of("clusterName", name())
                .with("cloudformationStackStatus", status)
                .with("cloudformationStackArn", arn())
                .with("region", region())
                .with("version", Pcluster.VERSION)
                .with("clusterStatus", status)
                .with("scheduler", Reply.of("type", "slurm"));
    }

    List<Reply> failures() {
        Operation operation = cluster.operation();
        if (operation == null || busy) {
            return List.of();
        }
        String code = operation.kind().starts()
                ? "ClusterCreationFailure"
                : operation.kind().terminates() ? "ClusterDeletionFailure" : "ClusterUpdateFailure";
        String reason = Optional.ofNullable(operation.failure())
                .orElse("It was cut short. Go on with: muster cluster resume " + name());
        return List.of(Reply.of("failureCode", code).with("failureReason", reason));
    }

    /** The latest first. Each step stands for a resource. */
    List<Reply> events() {
        String arn = arn();
        return cluster.events().reversed().stream()
                .map(event -> {
                    String status = verb(event.operation())
                            + switch (event.outcome()) {
                                case BEGUN -> "_IN_PROGRESS";
                                case DONE -> "_COMPLETE";
                                case FAILED -> "_FAILED";
                            };
                    return Reply.of("stackId", arn)
                            .with("eventId", "%s-%s-%s".formatted(event.step(), status, event.at()))
                            .with("stackName", name())
                            .with("logicalResourceId", event.step())
                            .with("resourceType", "Muster::Step")
                            .with("timestamp", event.at())
                            .with("resourceStatus", status)
                            .withAny("resourceStatusReason", event.detail());
                })
                .toList();
    }

    private boolean isRollingBack() {
        Operation operation = cluster.operation();
        return operation != null
                && operation.kind() == Kind.TERMINATE
                && !cluster.events().isEmpty()
                && cluster.events().getLast().operation() == Kind.START_OR_ROLL_BACK;
    }

    private static String verb(Kind kind) {
        return kind.starts() ? "CREATE" : kind.terminates() ? "DELETE" : "UPDATE";
    }
}
