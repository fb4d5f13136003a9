package io.muster.commands.scontrol;

import io.muster.commands.text.Gres;
import io.muster.commands.text.Tres;
import io.muster.core.api.NodeView;
import io.muster.core.cloud.Instance;
import io.muster.core.cloud.Machine;
import io.muster.core.cloud.Rental;
import io.muster.core.node.NodeFacts;
import io.muster.core.node.NodeLoad;
import io.muster.core.node.NodeSpec;
import io.muster.core.node.NodeStatus;
import java.math.BigDecimal;

/** Lays out one node for {@code show node}. */
final class NodeBlock {
    private NodeBlock() {}

    static Block of(Session session, NodeView node) {
        NodeSpec spec = node.spec();
        NodeFacts facts = node.facts();
        NodeLoad load = node.load();
        Block block = new Block().line("NodeName", spec.name());
        if (facts != null) {
            block.and("Arch", facts.architecture());
        }
        block.and("CoresPerSocket", spec.coresPerSocket());
        block.line("CPUAlloc", node.used().cpus())
                .and("CPUEfctv", spec.cpus())
                .and("CPUTot", spec.cpus())
                .and("CPULoad", load == null ? "N/A" : BigDecimal.valueOf(Math.round(load.load() * 100), 2));
        block.line("AvailableFeatures", Block.commaList(spec.features(), Block.NULL));
        block.line("ActiveFeatures", Block.commaList(spec.features(), Block.NULL));
        block.line("Gres", Gres.configured(spec).orElse(null));
        if (session.details) {
            block.line("GresDrain", "N/A").line("GresUsed", Gres.used(spec, node.used()));
        }
        String host = facts == null ? spec.name() : facts.host();
        block.line("NodeAddr", node.address()).and("NodeHostName", host);
        if (facts != null) {
            block.and("Version", facts.version()).line("OS", facts.system());
        }
        block.line("RealMemory", spec.memory().mebibytes())
                .and("AllocMem", node.used().memory())
                .and("FreeMem", load == null ? "N/A" : load.freeMemory().mebibytes())
                .and("Sockets", spec.sockets())
                .and("Boards", 1);
        block.line("State", node.fullState())
                .and("ThreadsPerCore", spec.threadsPerCore())
                .and("TmpDisk", spec.tmpDisk().mebibytes())
                .and("Weight", spec.weight())
                .and("Owner", "N/A")
                .and("MCS_label", "N/A");
        if (!node.partitions().isEmpty()) {
            block.line("Partitions", String.join(",", node.partitions()));
        }
        block.line("BootTime", facts == null ? "None" : session.times().format(facts.bootedAt()))
                .and("SlurmdStartTime", facts == null ? "None" : session.times().format(facts.agentStartedAt()));
        block.line("CfgTRES", Tres.configuredOn(spec));
        block.line("AllocTRES", Tres.usedOf(node.used()));
        addOwnFacts(block, node);
        NodeStatus.Reason reason = node.status().reason();
        if (reason != null) {
            String by = reason.by() == null ? "muster" : reason.by().name();
            block.line(
                    "Reason", reason.text() + " [" + by + "@" + session.times().format(reason.at()) + "]");
        }
        node.reserved().stream().findFirst().ifPresent(reserved -> block.line("ReservationName", reserved.name()));
        return block.lineIfSet("Comment", node.status().comment());
    }

    /** What Slurm has no key for goes on lines of its own, where it cannot upset a script that reads the others. */
    private static void addOwnFacts(Block block, NodeView node) {
        Rental rental = node.rental();
        block.line("Provider", rental != null ? rental.provider() : node.host() == null ? "local" : "joined");
        if (node.facts() != null) {
            block.and("Confinement", Block.oneWord(node.facts().confinement()))
                    .and("CpuBinding", node.facts().bindsCpus() ? "on" : "off");
        }
        NodeSpec.Gpus gpus = node.spec().gpus();
        if (gpus != null && gpus.simulated()) {
            block.line("GPUs", "simulated");
        }
        if (rental != null) {
            addRental(block, rental);
        }
    }

    private static void addRental(Block block, Rental rental) {
        block.line("ElasticGroup", rental.group());
        if (rental.provider().equals("local")) {
            block.and("Machine", "emulated");
        }
        Machine machine = rental.machine();
        Instance instance = machine == null ? null : machine.instance();
        if (machine != null && instance != null) {
            block.line("InstanceId", instance.id())
                    .and("InstanceType", machine.launch().choice().type())
                    .and("Zone", machine.zone().isEmpty() ? Block.NULL : machine.zone())
                    .and("Market", machine.launch().choice().market().word());
        }
    }
}
