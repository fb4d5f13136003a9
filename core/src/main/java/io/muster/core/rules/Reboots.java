package io.muster.core.rules;

import static io.muster.core.rules.Refusals.refuse;

import io.muster.core.api.ErrorCode;
import io.muster.core.api.Refusal;
import io.muster.core.api.Reply;
import io.muster.core.node.Node;
import io.muster.core.node.NodeStatus;
import io.muster.core.node.Reboot;
import io.muster.core.state.ClusterState;
import io.muster.core.upkeep.Upkeep;
import io.muster.core.upkeep.UpkeepRequest;
import io.muster.core.user.Caller;
import io.muster.core.value.HostList;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Rolling reboots: asked for, issued as each node falls idle, and over when it is back. */
public final class Reboots {
    private Reboots() {}

    public static Reply ask(Transaction tx, Caller caller, UpkeepRequest.RebootNodes request) {
        Upkeep.Reboots how = tx.state().settings().upkeep().reboots();
        Optional<Refusal> refusal = refuseAccess(tx.state(), caller, request.nodes())
                .or(() -> how == null
                        ? refuse(
                                ErrorCode.NOT_SUPPORTED,
                                "No program to reboot nodes is configured.",
                                "Add 'reboot: {program: /sbin/reboot}' to cluster.yaml, and run: muster apply FILE")
                        : refuseNodes(tx.state(), how, request.nodes()));
        if (refusal.isPresent()) {
            return new Reply.Refused(refusal.get());
        }
        String text = request.reason() != null && !request.reason().isBlank()
                ? request.reason()
                : request.asap() ? "Reboot ASAP" : "reboot requested";
        var reboot =
                new Reboot(request.asap(), request.then(), new NodeStatus.Reason(text, caller.user(), tx.now()), null);
        for (String name : request.nodes()) {
            Node node = node(tx.state(), name);
            if (!node.status().rebooting()) {
                tx.put(node.withStatus(node.status().withReboot(reboot)));
            }
        }
        advance(tx);
        return Reply.Done.OK;
    }

    public static Reply cancel(Transaction tx, Caller caller, UpkeepRequest.CancelReboots request) {
        Optional<Refusal> refusal = refuseAccess(tx.state(), caller, request.nodes());
        if (refusal.isPresent()) {
            return new Reply.Refused(refusal.get());
        }
        var failures = new ArrayList<String>();
        for (String name : request.nodes()) {
            Node node = node(tx.state(), name);
            if (node.status().rebooting()) {
                failures.add(name);
            } else {
                tx.put(node.withStatus(node.status().withReboot(null)));
            }
        }
        return new Reply.Rebooting(List.copyOf(failures));
    }

    /** Takes a node's word that the program has ended, with a fault or else well. */
    public static void ran(Transaction tx, String name, Instant issuedAt, @Nullable String fault) {
        Node node = tx.state().nodes().get(name);
        Reboot reboot = node == null ? null : node.status().reboot();
        if (node == null || reboot == null || !issuedAt.equals(reboot.issuedAt())) {
            return;
        }
        tx.put(node.withStatus(
                fault == null
                        ? after(node.status(), tx.now())
                        : down(node.status(), reboot.saying("reboot failed: " + fault, tx.now()))));
        advance(tx);
    }

    /** A node's status once it has been rebooted, by whomever. */
    static NodeStatus after(NodeStatus status, Instant now) {
        Reboot reboot = status.reboot();
        if (reboot == null) {
            return status;
        }
        return switch (reboot.then()) {
            case AS_BEFORE -> status.withReboot(null);
            case RESUME -> NodeControl.resumed(status);
            case DOWN -> down(status.withDrain(false), reboot.saying("reboot complete", now));
        };
    }

    static boolean due(ClusterState state, Instant now) {
        List<Node> nodes = concerned(state);
        return nodes.stream().anyMatch(node -> overdue(state, node, now))
                || !ready(state, nodes).isEmpty();
    }

    static void advance(Transaction tx) {
        for (Node node : concerned(tx.state())) {
            if (overdue(tx.state(), node, tx.now())) {
                tx.put(node.withStatus(down(node.status(), rebootOf(node).saying("reboot timed out", tx.now()))));
            }
        }
        for (Node node : ready(tx.state(), concerned(tx.state()))) {
            tx.put(node.withStatus(node.status().withReboot(rebootOf(node).issuedOn(tx.now()))));
        }
    }

    private static List<Node> concerned(ClusterState state) {
        return state.nodes().values().stream()
                .filter(node -> node.status().reboot() != null)
                .toList();
    }

    /** A controller that has just started gives its nodes the whole time again, since it may have missed their return. */
    private static boolean overdue(ClusterState state, Node node, Instant now) {
        Instant issued = rebootOf(node).issuedAt();
        Upkeep.Reboots how = state.settings().upkeep().reboots();
        return issued != null
                && (how == null
                        || !Collections.max(List.of(issued, node.facts() == null ? node.connectedAt() : issued))
                                .plus(how.limit())
                                .isAfter(now));
    }

    private static List<Node> ready(ClusterState state, List<Node> nodes) {
        Upkeep.Reboots how = state.settings().upkeep().reboots();
        if (how == null || nodes.isEmpty()) {
            return List.of();
        }
        long under = nodes.stream().filter(node -> node.status().rebooting()).count();
        boolean machineFree = how.controllerHost()
                && (!how.awaitBoot()
                        || local(state)
                                .allMatch(node -> node.tenants().isEmpty()
                                        && node.status().reboot() != null));
        List<Node> idle = nodes.stream()
                .filter(node -> !node.status().rebooting()
                        && node.responding()
                        && node.tenants().isEmpty())
                .filter(node -> machineFree || !isLocal(state, node.name()))
                .toList();
        List<Node> next = idle.stream()
                .limit(how.atOnce() == 0 ? Long.MAX_VALUE : Math.max(0, how.atOnce() - under))
                .toList();
        // A local node that waited for its turn could take a job just as their machine goes down.
        boolean together = how.awaitBoot() && next.stream().anyMatch(node -> isLocal(state, node.name()));
        return together
                ? Stream.concat(
                                next.stream(),
                                idle.stream().skip(next.size()).filter(node -> isLocal(state, node.name())))
                        .toList()
                : next;
    }

    private static Optional<Refusal> refuseAccess(ClusterState state, Caller caller, List<String> names) {
        return !state.administeredBy(caller)
                ? Refusals.administratorsOnly("reboot a node")
                : names.stream()
                        .filter(name -> !state.nodes().containsKey(name))
                        .findFirst()
                        .flatMap(Refusals::unknownNode);
    }

    private static Optional<Refusal> refuseNodes(ClusterState state, Upkeep.Reboots how, List<String> names) {
        Set<String> named = Set.copyOf(names);
        boolean wholeMachine = local(state)
                .allMatch(node -> named.contains(node.name()) || node.status().reboot() != null);
        for (String name : names) {
            if (node(state, name).power() != null) {
                return refuse(
                        ErrorCode.INVALID_NODE_STATE,
                        "Node %s is elastic, so its machine is replaced instead.".formatted(name),
                        "scontrol update NodeName=%s State=POWER_DOWN_ASAP".formatted(name));
            }
            if (isLocal(state, name) && !how.controllerHost()) {
                return refuse(
                        ErrorCode.INVALID_NODE_STATE,
                        "Node %s is on the controller's own machine.".formatted(name),
                        "To let Muster reboot that, set reboot.controllerHost in cluster.yaml.");
            }
            if (isLocal(state, name) && how.awaitBoot() && !wholeMachine) {
                return refuse(
                        ErrorCode.INVALID_NODE_STATE,
                        "Node %s shares its machine with other nodes.".formatted(name),
                        "Name them all: "
                                + HostList.fold(local(state).map(Node::name).toList()));
            }
        }
        return Optional.empty();
    }

    private static Stream<Node> local(ClusterState state) {
        return state.site().layout().nodes().stream()
                .map(state::node)
                .filter(node -> node.power() == null && isLocal(state, node.name()));
    }

    private static boolean isLocal(ClusterState state, String node) {
        return state.site().roster().named(node).isEmpty();
    }

    private static NodeStatus down(NodeStatus status, NodeStatus.Reason reason) {
        return status.with().reboot(null).down(true).lost(false).reason(reason).build();
    }

    private static Node node(ClusterState state, String name) {
        return Objects.requireNonNull(state.nodes().get(name));
    }

    private static Reboot rebootOf(Node node) {
        return Objects.requireNonNull(node.status().reboot());
    }
}
