package io.muster.core.rules;

import static io.muster.core.rules.Refusals.refuse;
import static java.util.Objects.requireNonNullElse;

import io.muster.core.api.ErrorCode;
import io.muster.core.api.Refusal;
import io.muster.core.api.Reply;
import io.muster.core.api.Request;
import io.muster.core.job.Job;
import io.muster.core.job.JobId;
import io.muster.core.job.Report;
import io.muster.core.node.Node;
import io.muster.core.node.NodeFacts;
import io.muster.core.node.NodeSpec;
import io.muster.core.node.NodeStatus;
import io.muster.core.node.Partition;
import io.muster.core.user.Caller;
import java.util.List;
import java.util.Optional;

/** Nodes entering and leaving service, by an administrator's word or their agents' coming and going. */
public final class NodeControl {
    private NodeControl() {}

    /** Takes note that a node's agent has connected. Its reports must have been applied first. */
    public static void connected(Transaction tx, String name, NodeFacts facts) {
        Node known = tx.state().nodes().get(name);
        if (known == null || (known.power() != null && !MachineBoots.greeted(tx, name))) {
            return;
        }
        Node node = tx.state().node(known.spec());
        NodeStatus status = node.status();
        boolean reborn = status.incarnation() != null && !status.incarnation().equals(facts.incarnation());
        if (status.lost()) {
            status = status.with()
                    .down(false)
                    .lost(false)
                    .reason(status.drain() ? status.reason() : null)
                    .build();
        }
        status = reborn ? Reboots.after(status, tx.now()) : status;
        tx.put(node.with()
                .facts(facts)
                .silentSince(null)
                .connectedAt(tx.now())
                .status(status.withIncarnation(facts.incarnation()).withEndpoint(facts.endpoint()))
                .build());
        if (reborn) {
            for (JobId id : node.tenants().keySet()) {
                Job job = tx.job(id);
                Endings.nodeFailed(tx, job, name, "node " + name + " was restarted");
                Endings.finished(tx, name, job.attempt(), new Report.Lost("it was restarted"), null);
            }
        }
        if (node.power() != null) {
            Configurations.step(tx, List.of(tx.state().node(node.spec())));
        }
    }

    /** Takes note that a node's agent has gone. Its jobs run on, and are given up only after the node timeout. */
    public static void disconnected(Transaction tx, String name) {
        Node node = tx.state().nodes().get(name);
        if (node != null) {
            tx.put(node.withSilentSince(tx.now()));
        }
    }

    /** Takes a node's word that it has been shut down. Like a lost one, it is back in service when its agent is. */
    public static void stopped(Transaction tx, String name) {
        disconnected(tx, name);
        Node node = tx.state().nodes().get(name);
        if (node != null) {
            lose(tx, node, "Stopped by muster down", "node %s was shut down".formatted(name));
        }
    }

    /** Fails the jobs on nodes that are no longer in the cluster. */
    public static void failJobsOnRemovedNodes(Transaction tx) {
        for (Job job : tx.state().jobs().unfinished()) {
            job.nodesHeld().stream()
                    .filter(name -> !tx.state().nodes().containsKey(name))
                    .findFirst()
                    .ifPresent(name ->
                            Endings.nodeFailed(tx, job, name, "node " + name + " was removed from the cluster"));
        }
    }

    /** Changes all the nodes, or none. */
    public static Reply update(Transaction tx, Caller caller, Request.UpdateNodes request) {
        return reply(tx.attempt(() -> {
            if (!tx.state().administeredBy(caller)) {
                return Refusals.administratorsOnly("change a node");
            }
            for (String name : request.nodes()) {
                Node node = tx.state().nodes().get(name);
                Optional<Refusal> refusal =
                        node == null ? Refusals.unknownNode(name) : update(tx, caller, node, request);
                if (refusal.isPresent()) {
                    return refusal;
                }
            }
            return Optional.empty();
        }));
    }

    public static Reply update(Transaction tx, Caller caller, Request.UpdatePartition request) {
        Partition old = tx.state().partitionsByName().get(request.name());
        if (!tx.state().administeredBy(caller)) {
            return reply(Refusals.administratorsOnly("change a partition"));
        }
        if (old == null) {
            return reply(Refusals.unknownPartition(tx.state(), request.name()));
        }
        String qos = request.qos() == null ? old.qos() : request.qos().isEmpty() ? null : request.qos();
        if (qos != null && tx.state().accounts().qosNamed(qos) == null) {
            return reply(Refusals.refuse(
                    ErrorCode.INVALID_QOS,
                    "There is no QOS called %s.".formatted(qos),
                    "Add it first: sacctmgr add qos " + qos));
        }
        tx.put(old.with()
                .state(requireNonNullElse(request.state(), old.state()))
                .maxTime(requireNonNullElse(request.maxTime(), old.maxTime()))
                .defaultTime(request.defaultTime() != null ? request.defaultTime() : old.defaultTime())
                .maxNodes(requireNonNullElse(request.maxNodes(), old.maxNodes()))
                .qos(qos)
                .tier(requireNonNullElse(request.tier(), old.tier()))
                .priorityFactor(requireNonNullElse(request.priorityFactor(), old.priorityFactor()))
                .allowQos(requireNonNullElse(request.allowQos(), old.allowQos()))
                .denyQos(requireNonNullElse(request.denyQos(), old.denyQos()))
                .allowAccounts(requireNonNullElse(request.allowAccounts(), old.allowAccounts()))
                .denyAccounts(requireNonNullElse(request.denyAccounts(), old.denyAccounts()))
                .build());
        return Reply.Done.OK;
    }

    static void giveUp(Transaction tx, NodeSpec spec) {
        lose(
                tx,
                tx.state().node(spec),
                "Not responding",
                "node %s stopped responding; if it is still running the job, that run goes on until the node is back"
                        .formatted(spec.name()));
    }

    private static void lose(Transaction tx, Node node, String why, String detail) {
        NodeStatus status = node.status();
        if (!status.down()) {
            var reason = requireNonNullElse(status.reason(), new NodeStatus.Reason(why, null, tx.now()));
            tx.put(node.withStatus(
                    status.with().down(true).lost(true).reason(reason).build()));
        }
        failJobs(tx, node, detail);
    }

    private static Optional<Refusal> update(Transaction tx, Caller caller, Node node, Request.UpdateNodes request) {
        NodeStatus old = node.status();
        String text = request.reason();
        NodeStatus.Reason reason =
                text == null || text.isBlank() ? null : new NodeStatus.Reason(text, caller.user(), tx.now());
        Request.NodeAction action = request.action();
        boolean out = old.out() || (old.reboot() != null && action == Request.NodeAction.RESUME);
        if (action != null && action.ofPower()) {
            return PowerControl.update(tx, caller, node, action);
        }
        if (!out
                && action == Request.NodeAction.RESUME
                && PowerControl.refuseResume(node).isPresent()) {
            return PowerControl.refuseResume(node);
        }
        if (!out
                && action == Request.NodeAction.RESUME
                && !node.withheld().gpus().isEmpty()) {
            return refuse(
                    ErrorCode.INVALID_NODE_STATE,
                    "Node %s keeps jobs away only for its GPUs' sake.".formatted(node.name()),
                    "To use them as they are: muster gpu release " + node.name());
        }
        if (reason == null && (action == Request.NodeAction.DRAIN || action == Request.NodeAction.DOWN)) {
            return refuse(
                    ErrorCode.INVALID_NODE_STATE, "Taking a node out of service needs a reason.", "Add Reason='...'.");
        }
        if (!out && (action == Request.NodeAction.RESUME || (action == null && reason != null))) {
            return refuse(
                    ErrorCode.INVALID_NODE_STATE,
                    "Node %s is neither drained nor down.".formatted(node.name()),
                    "sinfo -R lists the nodes that are.");
        }
        NodeStatus status = switch (action) {
            case DRAIN ->
                old.with().drain(true).selfDrained(false).reason(reason).build();
            case DOWN -> old.with().down(true).lost(false).reason(reason).build();
            case RESUME -> resumed(old);
            case UNDRAIN -> undrained(old).withReason(old.down() ? old.reason() : null);
            case POWER_UP, POWER_DOWN, POWER_DOWN_ASAP, POWER_DOWN_FORCE -> old;
            case null -> reason == null ? old : old.withReason(reason);
        };
        String comment = request.comment();
        tx.put(node.withStatus(comment == null ? status : status.withComment(comment.isEmpty() ? null : comment)));
        if (action == Request.NodeAction.DOWN) {
            failJobs(tx, node, "%s set node %s down: %s".formatted(caller.user().name(), node.name(), text));
        }
        return Optional.empty();
    }

    static NodeStatus resumed(NodeStatus status) {
        return undrained(status)
                .with()
                .down(false)
                .lost(false)
                .reason(null)
                .reboot(null)
                .build();
    }

    private static NodeStatus undrained(NodeStatus status) {
        return status.with()
                .drain(false)
                .selfDrained(false)
                .stuck(List.of())
                .checkFault(null)
                .build();
    }

    private static void failJobs(Transaction tx, Node node, String detail) {
        node.tenants().keySet().forEach(id -> Endings.nodeFailed(tx, tx.job(id), node.name(), detail));
    }

    private static Reply reply(Optional<Refusal> refusal) {
        return refusal.<Reply>map(Reply.Refused::new).orElse(Reply.Done.OK);
    }
}
