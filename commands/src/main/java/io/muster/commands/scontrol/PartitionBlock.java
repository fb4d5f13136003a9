package io.muster.commands.scontrol;

import io.muster.commands.text.Sizes;
import io.muster.commands.text.Tres;
import io.muster.core.api.NodeView;
import io.muster.core.api.Preemption;
import io.muster.core.node.Billing;
import io.muster.core.node.Partition;
import io.muster.core.resource.Totals;
import io.muster.core.value.MemorySize;
import java.util.List;

/** Lays out one partition for {@code show partition}. No value is empty: Open OnDemand fails on one that is. */
final class PartitionBlock {
    private static final String ALL = "ALL";
    private static final String UNLIMITED = "UNLIMITED";

    private PartitionBlock() {}

    static Block of(Partition partition, List<NodeView> allNodes, Preemption preemption) {
        Totals totals = Tres.totalsOf(partition, allNodes);
        Block block = new Block().line("PartitionName", partition.name());
        addAccess(block, partition);
        block.line("AllocNodes", ALL)
                .and("Default", partition.byDefault() ? "YES" : "NO")
                .and("QoS", partition.qos() == null ? "N/A" : partition.qos());
        block.line("DefaultTime", partition.defaultTime() == null ? "NONE" : partition.defaultTime())
                .and("DisableRootJobs", "NO")
                .and("ExclusiveUser", "NO")
                .and("GraceTime", preemption.graceIn(partition).toSeconds())
                .and("Hidden", "NO");
        block.line("MaxNodes", partition.maxNodes() == 0 ? UNLIMITED : partition.maxNodes())
                .and("MaxTime", partition.maxTime())
                .and("MinNodes", 0)
                .and("LLN", "NO")
                .and("MaxCPUsPerNode", UNLIMITED);
        block.line("Nodes", Block.hostList(partition.nodes()));
        block.line("PriorityJobFactor", partition.priorityFactor())
                .and("PriorityTier", partition.tier())
                .and("RootOnly", "NO")
                .and("ReqResv", "NO")
                .and("OverSubscribe", partition.exclusive() ? "EXCLUSIVE" : "NO");
        block.line("OverTimeLimit", "NONE").and("PreemptMode", preemption.modeIn(partition));
        block.line("State", partition.state())
                .and("TotalCPUs", totals.cpus())
                .and("TotalNodes", totals.nodes())
                .and("SelectTypeParameters", "NONE");
        block.line("JobDefaults", null);
        MemorySize perCpu = partition.defaultMemoryPerCpu();
        block.line(perCpu == null ? "DefMemPerNode" : "DefMemPerCPU", perCpu == null ? UNLIMITED : perCpu.mebibytes())
                .and("MaxMemPerNode", UNLIMITED);
        block.line("TRES", Tres.queueOrder(totals, partition.costOf(totals), Sizes::format));
        Billing billing = partition.billing();
        return billing == null ? block : block.line("TRESBillingWeights", Tres.weights(billing));
    }

    private static void addAccess(Block block, Partition partition) {
        block.line(
                "AllowGroups",
                Block.commaList(partition.allowGroups(), partition.allowUsers().isEmpty() ? ALL : Block.NULL));
        if (!partition.allowAccounts().isEmpty() || partition.denyAccounts().isEmpty()) {
            block.and("AllowAccounts", Block.commaList(partition.allowAccounts(), ALL));
        }
        if (!partition.denyAccounts().isEmpty()) {
            block.and("DenyAccounts", String.join(",", partition.denyAccounts()));
        }
        if (!partition.allowQos().isEmpty() || partition.denyQos().isEmpty()) {
            block.and("AllowQos", Block.commaList(partition.allowQos(), ALL));
        }
        if (!partition.denyQos().isEmpty()) {
            block.and("DenyQos", String.join(",", partition.denyQos()));
        }
        if (!partition.allowUsers().isEmpty()) {
            block.line("AllowUsers", String.join(",", partition.allowUsers()));
        }
    }
}
