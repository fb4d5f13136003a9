package io.muster.commands.json;

import io.muster.commands.shell.Shell;
import io.muster.commands.text.Gres;
import io.muster.commands.text.Tres;
import io.muster.core.api.NodeView;
import io.muster.core.cloud.Machine;
import io.muster.core.cloud.Rental;
import io.muster.core.node.NodeFacts;
import io.muster.core.node.NodeLoad;
import io.muster.core.node.NodeSpec;
import io.muster.core.node.NodeStatus;
import io.muster.core.node.Reboot;
import java.util.List;
import java.util.Optional;

/** Nodes, as scontrol and {@code /slurm/VERSION/nodes} give them. */
public final class NodeJson {
    private NodeJson() {}

    public static Body of(Shell shell, List<NodeView> nodes) {
        return Body.list("nodes", nodes.stream().map(NodeJson::node)).updated(shell.now());
    }

    /** The base state, and then the flags. */
    public static List<String> states(NodeView node) {
        return List.of(node.fullState().split("\\+"));
    }

    /** Times a hundred, as Slurm keeps it. */
    public static long load(NodeLoad load) {
        return Math.round(load.load() * 100);
    }

    public static String host(NodeView node) {
        return node.facts() == null ? node.spec().name() : node.facts().host();
    }

    /** Who took the node out of service; empty if nobody did. */
    public static String reasonAuthor(NodeView node) {
        NodeStatus.Reason reason = node.status().reason();
        return reason == null
                ? ""
                : reason.by() == null ? "muster" : reason.by().name();
    }

    public static List<String> reservations(NodeView node) {
        return node.reserved().stream().map(NodeView.Reserved::name).toList();
    }

    private static Doc node(NodeView node) {
        NodeSpec spec = node.spec();
        Optional<NodeFacts> facts = Optional.ofNullable(node.facts());
        Optional<NodeStatus.Reason> reason = Optional.ofNullable(node.status().reason());
        Optional<Rental> rental = Optional.ofNullable(node.rental());
        Optional<Machine> machine = rental.map(Rental::machine);
        NodeLoad load = node.load();
        return new Doc()
                .text("name", spec.name())
                .words("state", states(node))
                .words("partitions", node.partitions())
                .text("address", node.address())
                .text("hostname", host(node))
                .text("architecture", facts.map(NodeFacts::architecture).orElse(""))
                .text("operating_system", facts.map(NodeFacts::system).orElse(""))
                .text("version", facts.map(NodeFacts::version).orElse(""))
                .time("boot_time", facts.map(NodeFacts::bootedAt).orElse(null))
                .time("slurmd_start_time", facts.map(NodeFacts::agentStartedAt).orElse(null))
                .time("last_busy", rental.map(it -> it.power().busyAt()).orElse(null))
                .put("boards", 1)
                .put("sockets", spec.sockets())
                .put("cores", spec.coresPerSocket())
                .put("threads", spec.threadsPerCore())
                .put("cpus", spec.cpus())
                .put("effective_cpus", spec.cpus())
                .put("alloc_cpus", node.used().cpus())
                .put("alloc_idle_cpus", spec.cpus() - node.used().cpus())
                .put("cpu_load", load == null ? 0 : load(load))
                .put("real_memory", spec.memory().mebibytes())
                .put("alloc_memory", node.used().memory())
                .number("free_mem", load == null ? null : load.freeMemory().mebibytes())
                .put("temporary_disk", spec.tmpDisk().mebibytes())
                .put("weight", spec.weight())
                .words("features", spec.features())
                .words("active_features", spec.features())
                .text("gres", Gres.configured(spec).orElse(""))
                .text("gres_used", Gres.used(spec, node.used()))
                .text("gres_drained", "N/A")
                .text("tres", Tres.configuredOn(spec))
                .text("tres_used", Tres.usedOf(node.used()))
                .put("tres_weighted", (double) node.used().cpus())
                .text("instance_id", machine.map(Machine::instanceId).orElse(""))
                .text(
                        "instance_type",
                        machine.map(it -> it.launch().choice().type()).orElse(""))
                .text("comment", node.status().comment())
                .text("reason", reason.map(NodeStatus.Reason::text).orElse(""))
                .time("reason_changed_at", reason.map(NodeStatus.Reason::at).orElse(null))
                .text("reason_set_by_user", reasonAuthor(node))
                .joined("reservation", reservations(node))
                .blank(
                        "burstbuffer_network_address cluster_name specialized_cpus extra gpu_spec mcs_label owner topology")
                .zero("specialized_cores specialized_memory cpu_binding res_cores_per_gpu port energy.average_watts")
                .zero(
                        "energy.base_consumed_energy energy.consumed_energy energy.previous_consumed_energy energy.last_collected")
                .wrappedZero("tls_cert_last_renewal resume_after energy.current_watts")
                .empty("cert_flags")
                .put("external_sensors", new Doc())
                .put("power", new Doc())
                .flag(
                        "next_state_after_reboot",
                        node.status().reboot() == null || node.status().reboot().then() == Reboot.Then.AS_BEFORE
                                ? "INVALID"
                                : node.status().reboot().then());
    }
}
