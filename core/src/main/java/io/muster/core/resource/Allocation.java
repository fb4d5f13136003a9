package io.muster.core.resource;

import io.muster.core.value.HostList;
import io.muster.core.value.MemorySize;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a job holds, node by node. The script runs on the first.
 *
 * @param reservation the one that it runs in
 */
public record Allocation(
        List<Share> shares, Counts licenses, @Nullable String reservation) {
    public Allocation(List<Share> shares) {
        this(shares, Counts.NONE, null);
    }

    /**
     * A job's part of one node, and how many tasks belong there.
     *
     * @param threadsPerCore the node's, for steps that ask for whole cores; 0 in a record that does not say
     * @param chunks how many of each kind in the job's {@link Selection} lie here; empty if it has none
     */
    public record Share(String node, Resources resources, int tasks, int threadsPerCore, List<Integer> chunks) {
        public Share(String node, Resources resources, int tasks, int threadsPerCore) {
            this(node, resources, tasks, threadsPerCore, List.of());
        }

        public Share(String node, Resources resources, int tasks) {
            this(node, resources, tasks, 1);
        }
    }

    public Share first() {
        return shares.getFirst();
    }

    public List<String> nodes() {
        return shares.stream().map(Share::node).toList();
    }

    public String nodeList() {
        return shares.size() == 1 ? first().node() : HostList.fold(nodes());
    }

    public Totals totals() {
        int cpus = 0;
        long memory = 0;
        int gpus = 0;
        int tasks = 0;
        for (Share share : shares) {
            cpus += share.resources().cpus();
            memory += share.resources().memory();
            gpus += share.resources().gpus().size();
            tasks += share.tasks();
        }
        return new Totals(shares.size(), tasks, cpus, new MemorySize(memory), gpus);
    }
}
