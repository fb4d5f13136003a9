package io.muster.commands.text;

import io.muster.core.api.NodeView;
import io.muster.core.node.Billing;
import io.muster.core.node.NodeSpec;
import io.muster.core.node.Partition;
import io.muster.core.resource.Resources;
import io.muster.core.resource.Totals;
import io.muster.core.value.MemorySize;
import java.util.List;
import java.util.function.Function;

/** Resources as a TRES list. What a job has none of is left out. */
public final class Tres {
    /** Those that Slurm always tracks, in its order, and GPUs. */
    public static final List<String> TRACKED =
            List.of("cpu", "mem", "energy", "node", "billing", "fs/disk", "vmem", "pages", "gres/gpu");

    private Tres() {}

    /** As squeue and scontrol order it: {@code cpu=2,mem=2G,node=1,billing=2,gres/gpu=4}. */
    public static String queueOrder(Totals totals, double billing, Function<MemorySize, String> memory) {
        return "cpu=" + totals.cpus() + memory(totals, memory) + ",node=" + totals.nodes() + ",billing="
                + (long) billing + gpus(totals);
    }

    /** As sacct orders it: {@code billing=2,cpu=2,gres/gpu=4,mem=2G,node=1}. */
    public static String accountingOrder(Totals totals, double billing, Function<MemorySize, String> memory) {
        return "billing=" + (long) billing + "," + ofStep(totals, memory);
    }

    /** The same for a step, which is not billed. */
    public static String ofStep(Totals totals, Function<MemorySize, String> memory) {
        return "cpu=" + totals.cpus() + gpus(totals) + memory(totals, memory) + ",node=" + totals.nodes();
    }

    /** A node's CfgTRES. */
    public static String configuredOn(NodeSpec node) {
        return ofNode(node.capacity(), ",billing=" + node.cpus());
    }

    /** A node's AllocTRES. */
    public static String usedOf(Resources used) {
        return used.equals(Resources.NONE) ? "" : ofNode(used, "");
    }

    /** A partition's TRESBillingWeights. */
    public static String weights(Billing billing) {
        return "CPU=%s,Mem=%sG,GRES/gpu=%s,Node=%s"
                .formatted(billing.cpu(), billing.memory(), billing.gpu(), billing.node());
    }

    /** All that a partition's nodes have. */
    public static Totals totalsOf(Partition partition, List<NodeView> allNodes) {
        List<NodeSpec> members = allNodes.stream()
                .filter(node -> node.partitions().contains(partition.name()))
                .map(NodeView::spec)
                .toList();
        return new Totals(
                members.size(),
                0,
                members.stream().mapToInt(NodeSpec::cpus).sum(),
                new MemorySize(members.stream()
                        .mapToLong(node -> node.memory().mebibytes())
                        .sum()),
                members.stream().mapToInt(NodeSpec::gpuCount).sum());
    }

    private static String ofNode(Resources resources, String billing) {
        return "cpu=" + resources.cpus() + ",mem=" + Sizes.format(new MemorySize(resources.memory())) + billing
                + (resources.gpus().isEmpty()
                        ? ""
                        : ",gres/gpu=" + resources.gpus().size());
    }

    private static String memory(Totals totals, Function<MemorySize, String> format) {
        return totals.memory().mebibytes() == 0 ? "" : ",mem=" + format.apply(totals.memory());
    }

    private static String gpus(Totals totals) {
        return totals.gpus() == 0 ? "" : ",gres/gpu=" + totals.gpus();
    }
}
