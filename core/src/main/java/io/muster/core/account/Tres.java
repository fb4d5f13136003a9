package io.muster.core.account;

import io.muster.core.job.JobSpec;
import io.muster.core.node.Node;
import io.muster.core.resource.Allocation;
import io.muster.core.resource.Counts;
import io.muster.core.resource.ResourceRequest;
import io.muster.core.resource.Totals;
import io.muster.core.schedule.Demand;
import java.util.Collections;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** Amounts of trackable resources by Slurm's names for them. Memory is in mebibytes, and a zero is left out. */
public record Tres(SortedMap<String, Long> amounts) {
    public static final Tres NONE = new Tres(Collections.emptySortedMap());

    /** Every job has one of these, so that a limit on jobs or on wall time is a limit like any other. */
    public static final String JOB = "job";

    public static final String CPU = "cpu";
    public static final String MEMORY = "mem";
    public static final String NODE = "node";
    public static final String BILLING = "billing";
    public static final String GPU = "gres/gpu";
    public static final String GRES = "gres/";
    public static final String LICENCE = "license/";

    /** Of a job that has not been placed: the least that it needs. */
    public static Tres requested(JobSpec spec, Totals totals) {
        SortedMap<String, Long> amounts = of(totals);
        addCounted(amounts, spec.resources(), totals.nodes());
        Demand.gpuType(spec.resources()).ifPresent(type -> add(amounts, gpusOf(type), totals.gpus()));
        return new Tres(amounts);
    }

    /** Of a placed job, whose GPUs have the types of their nodes' whether it named one or not. */
    public static Tres allocated(JobSpec spec, Allocation allocation, Map<String, Node> nodes) {
        SortedMap<String, Long> amounts = of(allocation.totals());
        addCounted(amounts, spec.resources(), allocation.shares().size());
        for (Allocation.Share share : allocation.shares()) {
            Node node = share.resources().gpus().isEmpty() ? null : nodes.get(share.node());
            String type = node == null || node.spec().gpus() == null
                    ? Demand.gpuType(spec.resources()).orElse(null)
                    : node.spec().gpus().type();
            if (type != null) {
                add(amounts, gpusOf(type), share.resources().gpus().size());
            }
        }
        return new Tres(amounts);
    }

    public static String gpusOf(String type) {
        return GPU + ":" + type.toLowerCase(Locale.ROOT);
    }

    /** With billing as a partition weighs it, where it would otherwise be the CPUs. Slurm drops the fraction. */
    Tres billed(double cost) {
        var changed = new TreeMap<>(amounts);
        changed.remove(BILLING);
        add(changed, BILLING, (long) cost);
        return new Tres(changed);
    }

    public long of(String name) {
        return amounts.getOrDefault(name, 0L);
    }

    /** These and so many times the others. */
    public Tres plus(Tres others, long times) {
        if (times == 0 || others.amounts.isEmpty()) {
            return this;
        }
        var sum = new TreeMap<>(amounts);
        others.amounts.forEach((name, amount) -> add(sum, name, amount * times));
        return new Tres(sum);
    }

    private static SortedMap<String, Long> of(Totals totals) {
        var amounts = new TreeMap<String, Long>();
        add(amounts, JOB, 1);
        add(amounts, CPU, totals.cpus());
        add(amounts, BILLING, totals.cpus());
        add(amounts, MEMORY, totals.memory().mebibytes());
        add(amounts, NODE, totals.nodes());
        add(amounts, GPU, totals.gpus());
        return amounts;
    }

    private static void addCounted(Map<String, Long> amounts, ResourceRequest request, int nodes) {
        request.licenses()
                .names()
                .forEach(name -> add(
                        amounts,
                        LICENCE + name.toLowerCase(Locale.ROOT),
                        request.licenses().get(name)));
        Counts gres = request.selection() == null
                ? request.gres().times(nodes)
                : request.selection().gres();
        gres.names().forEach(name -> add(amounts, GRES + name.toLowerCase(Locale.ROOT), gres.get(name)));
    }

    private static void add(Map<String, Long> amounts, String name, long more) {
        if (more != 0) {
            amounts.merge(name, more, (one, other) -> one + other == 0 ? null : one + other);
        }
    }
}
