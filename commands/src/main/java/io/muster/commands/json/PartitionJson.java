package io.muster.commands.json;

import io.muster.commands.shell.Shell;
import io.muster.commands.text.Tres;
import io.muster.core.api.NodeView;
import io.muster.core.api.Preemption;
import io.muster.core.node.Partition;
import io.muster.core.resource.Totals;
import io.muster.core.value.HostList;
import io.muster.core.value.MemorySize;
import java.util.List;

/** Partitions, as scontrol, sinfo and {@code /slurm/VERSION/partitions} give them. */
public final class PartitionJson {
    /** In Slurm's one field for memory, this bit says that the size is for each CPU. */
    private static final long PER_CPU = Long.MIN_VALUE;

    private final Version version;
    private final List<NodeView> nodes;
    private final Preemption preemption;

    public PartitionJson(Shell shell, Version version) {
        this.version = version;
        nodes = shell.cluster().nodes();
        preemption = shell.cluster().about().settings().policy().preemption();
    }

    public static Body of(Shell shell, Version version, List<Partition> partitions) {
        return Body.list("partitions", partitions.stream().map(new PartitionJson(shell, version)::partition))
                .updated(shell.now());
    }

    public Doc partition(Partition partition) {
        Totals totals = Tres.totalsOf(partition, nodes);
        MemorySize perCpu = partition.defaultMemoryPerCpu();
        Doc doc = new Doc()
                .text("name", partition.name())
                .flag("partition.state", partition.state())
                .words("flags", partition.byDefault() ? List.of("DEFAULT") : List.of())
                .text("nodes.configured", HostList.fold(partition.nodes()))
                .put("nodes.total", totals.nodes())
                .put("cpus.total", totals.cpus())
                .text("tres.configured", TresJson.line(totals, partition.costOf(totals)))
                .text("tres.billing_weights", partition.billing() == null ? "" : Tres.weights(partition.billing()))
                .joined("accounts.allowed", partition.allowAccounts())
                .joined("accounts.deny", partition.denyAccounts())
                .joined("groups.allowed", partition.allowGroups())
                .joined("qos.allowed", partition.allowQos())
                .joined("qos.deny", partition.denyQos())
                .text("qos.assigned", partition.qos())
                .put("defaults.memory_per_cpu", perCpu == null ? 0 : PER_CPU | perCpu.mebibytes())
                .number("defaults.partition_memory_per_cpu", perCpu == null ? null : perCpu.mebibytes())
                .minutes("defaults.time", partition.defaultTime())
                .minutes("maximums.time", partition.maxTime())
                .number("maximums.nodes", partition.maxNodes())
                .put("grace_time", preemption.graceIn(partition).toSeconds())
                .put("priority.job_factor", partition.priorityFactor())
                .put("priority.tier", partition.tier())
                .put("maximums.shares", partition.exclusive() ? 0 : 1)
                .put("maximums.oversubscribe.jobs", partition.exclusive() ? 0 : 1)
                .blank("nodes.allowed_allocation alternate cluster defaults.job node_sets topology")
                .zero("cpus.task_binding maximums.memory_per_cpu minimums.nodes")
                .wrappedZero("defaults.partition_memory_per_node maximums.partition_memory_per_node")
                .unset(
                        "maximums.partition_memory_per_cpu maximums.over_time_limit timeouts.resume timeouts.suspend suspend_time")
                .infinite("maximums.cpus_per_node maximums.cpus_per_socket"
                        + (partition.maxNodes() == 0 ? " maximums.nodes" : ""))
                .empty("select_type maximums.oversubscribe.flags");
        return version.equals(Version.ALL.getLast())
                ? doc.empty("cpus.task_binding")
                        .text("partition.exclusive", partition.exclusive() ? "NODE" : "NO")
                        .text("partition.oversubscribe", "NO")
                        .flag("preempt_mode", preemption.modeIn(partition))
                : doc;
    }
}
