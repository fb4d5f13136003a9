package io.muster.commands.scontrol;

import io.muster.core.api.ErrorCode;
import io.muster.core.api.Request;
import io.muster.core.value.HostList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** {@code scontrol update NodeName=...}. */
final class NodeUpdate {
    private static final List<Term<NodeUpdate, String>> STATES = List.of(
            state("DRA[IN] DRAINED", Request.NodeAction.DRAIN),
            state("DOW[N]", Request.NodeAction.DOWN),
            state("RES[UME]", Request.NodeAction.RESUME),
            Term.of("IDL[E]", (update, _) -> {
                update.action = Request.NodeAction.RESUME;
                update.skipNodesInService = true;
            }),
            state("UND[RAIN]", Request.NodeAction.UNDRAIN),
            Term.refused("FAI[L] FUT[URE] NoR[esp]", "set the node to DRAIN or DOWN"),
            state("POWER_UP", Request.NodeAction.POWER_UP),
            state("POWER_DOWN", Request.NodeAction.POWER_DOWN),
            state("POWER_DOWN_ASAP", Request.NodeAction.POWER_DOWN_ASAP),
            state("POWER_DOWN_FORCE", Request.NodeAction.POWER_DOWN_FORCE),
            Term.of("CANCEL_REBOOT", (update, _) -> update.cancelReboot = true));

    private static final List<Term<NodeUpdate, String>> KEYS = List.of(
            Term.of("Nod[eName]", (update, list) -> update.list = list),
            Term.of("S[tate]", NodeUpdate::readState),
            Term.of("R[eason]", (update, text) -> update.reason = unquoted(text)),
            Term.of("Co[mment]", (update, text) -> update.comment = unquoted(text)),
            Term.refused(
                    "Av[ailableFeatures] Ac[tiveFeatures] F[eatures] G[res] W[eight]", "change it in cluster.yaml"),
            Term.refused("NodeA[ddr] NodeH[ostname]", "a node's agent connects to the controller by itself"),
            Term.refused("Cp[uBind]", "nodes have no default binding; give srun --cpu-bind"),
            Term.refused("E[xtra] InstanceId InstanceType", "use Comment"),
            Term.refused("Res[umeAfter]", "set State=RESUME when the node is ready"));

    private String list = "";
    private Request.@Nullable NodeAction action;
    private boolean skipNodesInService;
    private boolean cancelReboot;
    private @Nullable String reason;
    private @Nullable String comment;

    private NodeUpdate() {}

    static void run(Session session, List<Update.Setting> settings) {
        var update = new NodeUpdate();
        Update.read(settings, KEYS, update);
        update.send(session);
    }

    private void send(Session session) {
        if (cancelReboot) {
            Reboot.cancel(session, List.of(list));
            if (reason == null && comment == null) {
                return;
            }
        }
        if (action == null && reason == null && comment == null) {
            throw Update.noChanges();
        }
        boolean outOfService = action == Request.NodeAction.DRAIN || action == Request.NodeAction.DOWN;
        if (outOfService && (reason == null || reason.isBlank())) {
            throw Session.abort(
                    "You must specify a reason when DOWNING or DRAINING a node. Request denied",
                    "Add one, such as Reason='bad disk'.");
        }
        List<String> nodes = list.equalsIgnoreCase("ALL")
                ? session.cluster().nodes().stream()
                        .map(node -> node.spec().name())
                        .toList()
                : HostList.expand(list);
        if (nodes.isEmpty()) {
            throw Session.abort("slurm_update error: " + ErrorCode.INVALID_NODE_NAME.text(), "NodeName is empty.");
        }
        if (action == Request.NodeAction.RESUME) {
            resume(session, nodes);
        } else {
            request(session, nodes);
        }
    }

    /** RESUME is an error on a node that is in service, but IDLE is not. Either way the others are resumed. */
    private void resume(Session session, List<String> nodes) {
        Set<String> inService = session.cluster().nodes().stream()
                .filter(node -> !node.status().out() && node.status().reboot() == null)
                .map(node -> node.spec().name())
                .collect(Collectors.toSet());
        request(
                session,
                nodes.stream().filter(name -> !inService.contains(name)).toList());
        List<String> rest = nodes.stream().filter(inService::contains).toList();
        if (!skipNodesInService && !rest.isEmpty()) {
            request(session, rest);
        }
    }

    private void request(Session session, List<String> nodes) {
        session.request(new Request.UpdateNodes(nodes, action, reason, comment));
    }

    private static Term<NodeUpdate, String> state(String names, Request.NodeAction action) {
        return Term.of(names, (update, _) -> update.action = action);
    }

    private void readState(String text) {
        Term.find(STATES, text)
                .orElseThrow(() -> Update.invalid(
                        "Invalid input: State=" + text, "The states are %s.".formatted(Term.honoured(STATES))))
                .action()
                .accept(this, text);
    }

    /** Scripts written for Slurm often quote a reason twice, and Slurm drops the inner pair. */
    static String unquoted(String text) {
        return text.length() > 1 && text.startsWith("\"") && text.endsWith("\"")
                ? text.substring(1, text.length() - 1)
                : text;
    }
}
