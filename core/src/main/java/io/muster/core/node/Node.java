package io.muster.core.node;

import io.muster.core.cloud.Power;
import io.muster.core.job.JobId;
import io.muster.core.resource.Resources;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;

/**
 * A node and what is on it.
 *
 * @param facts null until its agent has connected to this controller
 * @param silentSince null while its agent is connected
 * @param connectedAt when its agent last said hello
 * @param tenants what each job holds here
 * @param free its capacity less what the tenants hold
 * @param withheld what it keeps from new jobs, even if it is free
 * @param power null for a node that is always there
 */
@RecordBuilder
public record Node(
        NodeSpec spec,
        NodeStatus status,
        @Nullable NodeFacts facts,
        @Nullable Instant silentSince,
        Instant connectedAt,
        PSortedMap<JobId, Tenant> tenants,
        Resources free,
        Withheld withheld,
        @Nullable Power power)
        implements NodeBuilder.With {

    /** What one job holds, and until when at the latest. */
    public record Tenant(Resources resources, Instant until, boolean completing) {}

    /** An empty node whose agent has yet to connect. */
    public static Node silent(NodeSpec spec, NodeStatus status, Instant now) {
        return new Node(spec, status, null, now, now, TreePMap.empty(), spec.capacity(), Withheld.NOTHING, null);
    }

    public String name() {
        return spec.name();
    }

    public boolean responding() {
        return silentSince == null;
    }

    /** Whether it is an elastic node that has no machine up, so that no word is to be expected of it. */
    public boolean dark() {
        return power != null && power.stage() != Power.Stage.UP;
    }

    /** Whether new jobs may be placed here. */
    public boolean inService() {
        return (power == null ? responding() : power.takesJobs(responding()))
                && !status.drain()
                && !status.down()
                && !status.closedForReboot()
                && !withheld.wholeNode();
    }

    /** What new jobs could have of it, were it empty. */
    public Resources usable() {
        return inService() ? withheld.leaves(spec.capacity()) : Resources.NONE;
    }

    /** The job that holds a GPU. */
    public Optional<JobId> holderOf(int gpu) {
        return tenants.entrySet().stream()
                .filter(tenant -> tenant.getValue().resources().gpus().contains(gpu))
                .map(Map.Entry::getKey)
                .findFirst();
    }

    public Resources used() {
        return spec.capacity().minus(free);
    }

    /** The same node with another size. If its jobs hold more than that, less than nothing is free. */
    public Node resized(NodeSpec changed) {
        Resources left = changed.capacity();
        for (Tenant tenant : tenants.values()) {
            left = left.minus(tenant.resources());
        }
        return withSpec(changed).withFree(left);
    }

    public Node admit(JobId job, Tenant tenant) {
        return new Node(
                spec,
                status,
                facts,
                silentSince,
                connectedAt,
                tenants.plus(job, tenant),
                free.minus(tenant.resources()),
                withheld,
                power);
    }

    public Node evict(JobId job) {
        Tenant tenant = tenants.get(job);
        if (tenant == null) {
            return this;
        }
        // A job may hold GPUs that have since been taken out of the configuration.
        Resources regained = free.plus(tenant.resources()).within(spec.capacity());
        return new Node(spec, status, facts, silentSince, connectedAt, tenants.minus(job), regained, withheld, power);
    }
}
