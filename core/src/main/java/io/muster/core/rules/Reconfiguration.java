package io.muster.core.rules;

import static io.muster.core.rules.Refusals.refuse;

import io.muster.core.api.ErrorCode;
import io.muster.core.api.Layout;
import io.muster.core.api.Reason;
import io.muster.core.api.Refusal;
import io.muster.core.api.Reply;
import io.muster.core.api.Request;
import io.muster.core.cloud.Fitting;
import io.muster.core.job.Job;
import io.muster.core.node.Node;
import io.muster.core.node.NodeSpec;
import io.muster.core.node.Partition;
import io.muster.core.schedule.Obstacles;
import io.muster.core.state.ClusterState;
import io.muster.core.state.Shape;
import io.muster.core.state.Site;
import io.muster.core.user.Caller;
import io.muster.core.value.BadInputException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Changing a running cluster's configuration. */
public final class Reconfiguration {
    private Reconfiguration() {}

    /** Asked before a file is so much as read, since its errors would show what is in it. */
    public static Optional<Refusal> checkRights(ClusterState state, Caller caller, Request.Reconfigure request) {
        if (!state.administeredBy(caller)) {
            return Refusals.administratorsOnly("change the configuration");
        }
        return request.file() == null || state.site().administeredBy(caller)
                ? Optional.empty()
                : refuse(
                        ErrorCode.ACCESS_DENIED,
                        "Only root may give a new configuration, since its hooks run as root.",
                        "Run the command as root.");
    }

    /** Makes the whole change or none of it. The reply lists what changed about nodes, partitions and accounts. */
    public static Reply apply(Transaction tx, Layout declared) {
        ClusterState before = tx.state();
        Site site;
        try {
            site = before.site().with(declared, Fitting.of(declared, before.cloud()));
        } catch (BadInputException e) {
            return new Reply.Refused(new Refusal(ErrorCode.INVALID_NODE_NAME, String.valueOf(e.getMessage()), ""));
        }
        Optional<Refusal> refusal = checkListen(before.site(), site)
                .or(() -> checkKinds(before, site))
                .or(() -> checkNodes(before, site.layout()))
                .or(() -> checkPartitions(before, site.layout()));
        if (refusal.isPresent()) {
            return new Reply.Refused(refusal.get());
        }
        refusal = tx.attempt(() -> {
            tx.put(site);
            NodeControl.failJobsOnRemovedNodes(tx);
            return AccountControl.declare(tx, before.site().declared().accounts());
        });
        ClusterState after = tx.state();
        return refusal.<Reply>map(Reply.Refused::new)
                .orElseGet(() -> new Reply.Reconfigured(
                        Stream.concat(
                                        Differences.between(before, after).stream(),
                                        AccountDifferences.between(before.accounts(), after.accounts()))
                                .toList(),
                        Stream.concat(misfits(before, after).stream(), AccountDifferences.overridden(after))
                                .toList()));
    }

    private static Optional<Refusal> checkListen(Site before, Site after) {
        Layout old = before.declared();
        Layout now = after.declared();
        boolean hosts = old.joining().listen().equals(now.joining().listen());
        return hosts
                        && old.settings()
                                .portal()
                                .listen()
                                .equals(now.settings().portal().listen())
                ? Optional.empty()
                : refuse(
                        ErrorCode.DISABLED,
                        (hosts ? "portal" : "hosts") + ".listen cannot change while the cluster runs.",
                        "Stop it, which ends the jobs on its local nodes, and start it with the new file: muster down; muster up --detach --config FILE");
    }

    /** One agent cannot hand a node's jobs to another, nor can a rented machine become a fixed node. */
    private static Optional<Refusal> checkKinds(ClusterState before, Site after) {
        for (NodeSpec spec : after.declared().nodes()) {
            Node node = before.nodes().get(spec.name());
            boolean changes = node != null
                    && (node.power() != null) != after.groupOf(spec.name()).isPresent();
            if (node != null
                    && changes
                    && !(node.tenants().isEmpty()
                            && before.cloud().machinesOf(spec.name()).isEmpty())) {
                return refuse(
                        ErrorCode.NODES_BUSY,
                        "Node %s cannot enter or leave an elastic group while it has a job or a machine."
                                .formatted(spec.name()),
                        "Let it empty and power down first, or use another name.");
            }
        }
        return Optional.empty();
    }

    private static Optional<Refusal> checkNodes(ClusterState before, Layout after) {
        Map<String, NodeSpec> specs = after.nodes().stream().collect(Collectors.toMap(NodeSpec::name, spec -> spec));
        for (NodeSpec old : before.site().declared().nodes()) {
            Node node = before.node(old);
            NodeSpec spec = specs.get(old.name());
            if (node.power() == null
                    && !node.tenants().isEmpty()
                    && (spec == null || !spec.capacity().covers(node.used()))) {
                return refuse(
                        ErrorCode.NODES_BUSY,
                        "Node %s cannot %s while it runs %s."
                                .formatted(
                                        old.name(),
                                        spec == null ? "be removed" : "shrink so far",
                                        named(node.tenants().keySet().stream().map(before.jobs()::get))),
                        "Let it empty first: scontrol update NodeName=%s State=DRAIN Reason=change"
                                .formatted(old.name()));
            }
        }
        return Optional.empty();
    }

    private static Optional<Refusal> checkPartitions(ClusterState before, Layout after) {
        Set<String> kept = after.partitions().stream().map(Partition::name).collect(Collectors.toSet());
        for (Partition partition : before.partitions()) {
            List<Job> running = kept.contains(partition.name()) ? List.of() : runningIn(before, partition);
            if (!running.isEmpty()) {
                return refuse(
                        ErrorCode.NODES_BUSY,
                        "Partition %s cannot be removed while it runs %s."
                                .formatted(partition.name(), named(running.stream())),
                        "Let it empty first: scontrol update PartitionName=%s State=INACTIVE"
                                .formatted(partition.name()));
            }
        }
        return Optional.empty();
    }

    private static List<Job> runningIn(ClusterState state, Partition partition) {
        return state.nodes().values().stream()
                .flatMap(node -> node.tenants().keySet().stream())
                .distinct()
                .sorted()
                .map(state.jobs()::get)
                .filter(job -> job.run().orElseThrow().partition().equals(partition.name()))
                .toList();
    }

    /** A warning for each reason for which waiting jobs that could start before now never can. */
    private static List<String> misfits(ClusterState before, ClusterState after) {
        record Wish(
                List<String> partitions,
                Shape shape,
                @Nullable String qos) {}
        var verdicts = new HashMap<Wish, Optional<Reason>>();
        var byReason = new LinkedHashMap<Reason, List<Job>>();
        for (Job job : after.jobs().unfinished()) {
            if (job.pending()) {
                verdicts.computeIfAbsent(
                                new Wish(
                                        job.spec().partitions(),
                                        Shape.of(job.spec()),
                                        job.spec().qos()),
                                _ -> lastingObstacle(after, job)
                                        .filter(_ ->
                                                lastingObstacle(before, job).isEmpty()))
                        .ifPresent(reason -> byReason.computeIfAbsent(reason, _ -> new ArrayList<>())
                                .add(job));
            }
        }
        return byReason.entrySet().stream()
                .map(each -> "Waiting %s can no longer start (%s). See: muster why %s"
                        .formatted(
                                named(each.getValue().stream()),
                                each.getKey(),
                                each.getValue().getFirst().leadId()))
                .toList();
    }

    /** Nodes that are out of service do not count: a new one is, until its agent has connected. */
    private static Optional<Reason> lastingObstacle(ClusterState state, Job job) {
        List<Optional<Reason>> obstacles = job.spec().partitions().stream()
                .map(partition -> Obstacles.of(state, partition, job.spec())
                        .filter(reason -> reason.code() != Reason.Code.REQ_NODE_NOT_AVAIL))
                .toList();
        return obstacles.stream().allMatch(Optional::isPresent) ? obstacles.getFirst() : Optional.empty();
    }

    private static String named(Stream<Job> jobs) {
        List<String> labels = jobs.map(Job::label).toList();
        int shown = Math.min(labels.size(), 5);
        return (labels.size() == 1 ? "job " : "jobs ")
                + String.join(", ", labels.subList(0, shown))
                + (shown < labels.size() ? " and " + (labels.size() - shown) + " more" : "");
    }
}
