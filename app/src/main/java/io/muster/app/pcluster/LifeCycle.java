package io.muster.app.pcluster;

import io.muster.app.clusters.ClusterRecord;
import io.muster.app.clusters.Clusters;
import io.muster.app.clusters.Operation.Kind;
import io.muster.app.clusters.Progress;
import io.muster.app.clusters.Recipe;
import io.muster.cloud.head.Member;
import io.muster.config.parallelcluster.Change;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.regions.providers.AwsProfileRegionProvider;

/** The subcommands that make, show, change and delete clusters. */
record LifeCycle(Clusters clusters, Arguments given) {
    Reply create() throws IOException, InterruptedException {
        if (clusters.names().contains(given.name)) {
            throw new Refusal("Cluster '%s' already exists. Choose another name, or delete it.".formatted(given.name));
        }
        Validation valid = Validation.of(clusters, given, usualRegion(), given.emulate);
        if (given.dryRun) {
            throw new Refusal(valid.dryRun());
        }
        var stack = new Stack(clusters.create(given.name, valid.submission(), given.emulate), true);
        Kind start = given.rollBack ? Kind.START_OR_ROLL_BACK : Kind.START;
        if (given.waits) {
            clusters.perform(given.name, start, Progress.NONE);
        } else {
            clusters.performInBackground(given.name, start);
        }
        return outcome(stack, "CREATE_IN_PROGRESS").withAny("validationMessages", valid.messages());
    }

    Reply update() throws IOException, InterruptedException {
        Stack stack = Stack.named(clusters, given);
        if (!stack.cluster().state().exists() || stack.status().matches(".*_IN_PROGRESS|(CREATE|DELETE)_FAILED")) {
            throw new Refusal(
                    "Bad Request: Cannot execute update while the cluster is in %s status.".formatted(stack.status()));
        }
        Validation valid =
                Validation.of(clusters, given, stack.region(), stack.cluster().emulated());
        Optional<List<Change>> known = Validation.original(stack).map(old -> Change.between(old, valid.source()));
        if (known.filter(List::isEmpty).isPresent()
                && !given.force
                && stack.failures().isEmpty()) {
            throw new Refusal("Bad Request: No changes found in your cluster configuration.");
        }
        List<Change> changes = known.orElse(List.of());
        List<Reply> changeSet = changes.stream().map(LifeCycle::shown).toList();
        List<Reply> obstacles = obstacles(stack, valid, changes);
        if (!obstacles.isEmpty()) {
            throw new Refusal(Reply.of("message", "Update failure")
                    .with("updateValidationErrors", obstacles)
                    .with("changeSet", changeSet));
        }
        if (given.dryRun) {
            throw new Refusal(valid.dryRun().with("changeSet", changeSet));
        }
        if (given.waits) {
            clusters.update(given.name, valid.submission(), Progress.NONE);
        } else {
            clusters.updateInBackground(given.name, valid.submission());
        }
        return outcome(stack, "UPDATE_IN_PROGRESS")
                .withAny("validationMessages", valid.messages())
                .with("changeSet", changeSet);
    }

    Reply delete() throws IOException, InterruptedException {
        Stack stack = Stack.named(clusters, given);
        if (given.waits) {
            Reply deleted = Reply.of("message", "Successfully deleted cluster '%s'.".formatted(given.name));
            if (isDeletedByAnother()) {
                return deleted;
            }
            clusters.perform(given.name, Kind.TERMINATE, Progress.NONE);
            return deleted.withAny("kept", clusters.delete(given.name).kept());
        }
        if (!stack.status().equals("DELETE_IN_PROGRESS")) {
            clusters.performInBackground(given.name, Kind.TERMINATE_AND_DELETE);
        }
        return Reply.of("cluster", stack.summary("DELETE_IN_PROGRESS"));
    }

    Reply list() throws IOException {
        var summaries = new ArrayList<Reply>();
        for (String name : clusters.names()) {
            Stack.find(clusters, name, given.region)
                    .filter(stack -> given.several.isEmpty()
                            ? !stack.status().equals(Stack.GONE)
                            : given.several.contains(stack.status()))
                    .ifPresent(stack -> summaries.add(stack.summary()));
        }
        return Reply.of("clusters", summaries);
    }

    Reply describe() throws IOException, InterruptedException {
        Stack stack = Stack.named(clusters, given);
        ClusterRecord cluster = stack.cluster();
        // While it is being made or removed, its head may come and go between two questions.
        Optional<Member> head = stack.status().matches("(CREATE|DELETE)_IN_PROGRESS")
                ? Optional.empty()
                : clusters.members(stack.name()).stream().filter(Member::isHead).findFirst();
        return Reply.of("creationTime", cluster.created())
                .with("headNode", head.map(Fleet::instance).orElse(null))
                .with("version", Pcluster.VERSION)
                .with(
                        "clusterConfiguration",
                        Recipe.of(cluster.configuration())
                                .map(recipe -> Reply.of(
                                        "url", Path.of(recipe.source()).toUri().toString()))
                                .orElse(null))
                .with("tags", tags(stack))
                .with("cloudFormationStackStatus", stack.stackStatus())
                .with("clusterName", stack.name())
                .with("computeFleetStatus", new Fleet(clusters, given).status(stack))
                .with("cloudformationStackArn", stack.arn())
                .with("lastUpdatedTime", Objects.requireNonNullElse(cluster.updated(), cluster.created()))
                .with("region", stack.region())
                .with("clusterStatus", stack.status())
                .with("scheduler", Reply.of("type", "slurm"))
                .withAny("failures", stack.failures())
                .with(
                        "emulation",
                        clusters.env(cluster)
                                .map(env -> Reply.of("env", env.toString()))
                                .orElse(null));
    }

    Reply events() throws IOException {
        return Reply.of("events", Stack.named(clusters, given).events());
    }

    /** Waits for a deletion that is under way. */
    private boolean isDeletedByAnother() throws IOException, InterruptedException {
        Optional<Stack> stack = Stack.find(clusters, given.name, given.region);
        while (stack.filter(found -> found.status().equals("DELETE_IN_PROGRESS"))
                .isPresent()) {
            Thread.sleep(Duration.ofMillis(500));
            stack = Stack.find(clusters, given.name, given.region);
        }
        return stack.isEmpty();
    }

    private Reply outcome(Stack stack, String status) throws IOException, InterruptedException {
        return given.waits ? describe() : Reply.of("cluster", stack.summary(status));
    }

    /** ParallelCluster's policies can be forced. What Muster cannot do cannot. */
    private List<Reply> obstacles(Stack stack, Validation valid, List<Change> changes) throws IOException {
        boolean stopped = stack.cluster().fleetStopped() || stack.cluster().state() == ClusterRecord.State.STOPPED;
        boolean replaces = Change.replacesNodes(valid.source());
        String stop =
                "All compute nodes must be stopped. Run pcluster update-compute-fleet --status STOP_REQUESTED first";
        var obstacles = new ArrayList<Reply>();
        for (Change change : given.force ? List.<Change>of() : changes) {
            String why = switch (change.policy()) {
                case LIVE -> "";
                case BY_STRATEGY -> stopped || replaces ? "" : stop + ", or set QueueUpdateStrategy to DRAIN.";
                case FLEET_STOPPED -> stopped ? "" : stop + ".";
                case NEVER ->
                    "Update actions are not supported for this parameter. Restore its value, or create a new cluster.";
            };
            if (!why.isEmpty()) {
                obstacles.add(shown(change).with("message", why));
            }
        }
        return !obstacles.isEmpty()
                ? obstacles
                : clusters.obstaclesTo(stack.name(), valid.submission()).stream()
                        .map(why -> Reply.of("message", why))
                        .toList();
    }

    private static Reply shown(Change change) {
        return Reply.of("parameter", change.parameter())
                .with("requestedValue", Objects.requireNonNullElse(change.requested(), "-"))
                .with("currentValue", Objects.requireNonNullElse(change.current(), "-"));
    }

    private static List<Reply> tags(Stack stack) {
        var tags = new LinkedHashMap<String, Object>(
                Stack.headIn(stack.cluster().configuration()).child("tags").keys());
        tags.put("parallelcluster:version", Pcluster.VERSION);
        tags.put("parallelcluster:cluster-name", stack.name());
        return tags.entrySet().stream()
                .map(tag -> Reply.of("value", tag.getValue()).with("key", tag.getKey()))
                .toList();
    }

    /** Where AWS's own tools find it, short of asking a metadata service. */
    private String usualRegion() {
        return Stream.of(given.region, System.getenv("AWS_REGION"), System.getenv("AWS_DEFAULT_REGION"))
                .filter(region -> region != null && !region.isEmpty())
                .findFirst()
                .orElseGet(() -> {
                    try {
                        return new AwsProfileRegionProvider().getRegion().id();
                    } catch (SdkClientException _) {
                        return "";
                    }
                });
    }
}
