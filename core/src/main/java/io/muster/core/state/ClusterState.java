package io.muster.core.state;

import static java.util.Objects.requireNonNull;

import io.muster.core.account.Accounts;
import io.muster.core.account.InUse;
import io.muster.core.account.Member;
import io.muster.core.account.Qos;
import io.muster.core.api.Settings;
import io.muster.core.cloud.Cloud;
import io.muster.core.cloud.Power;
import io.muster.core.forecast.Habits;
import io.muster.core.gpu.Fleet;
import io.muster.core.gpu.GpuGate;
import io.muster.core.job.Attempt;
import io.muster.core.job.Job;
import io.muster.core.job.JobId;
import io.muster.core.job.JobSpec;
import io.muster.core.job.JobState;
import io.muster.core.job.Run;
import io.muster.core.node.Node;
import io.muster.core.node.NodeSpec;
import io.muster.core.node.NodeStatus;
import io.muster.core.node.Partition;
import io.muster.core.node.Withheld;
import io.muster.core.priority.Ranking;
import io.muster.core.reservation.Reservations;
import io.muster.core.resource.Allocation;
import io.muster.core.resource.Resources;
import io.muster.core.usage.Consumption;
import io.muster.core.user.Caller;
import io.muster.core.value.TimeLimit;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;

/**
 * Everything at one moment. It is immutable, so queries and the scheduler read it while the writer moves on. Jobs
 * enter only through {@link #put}, which keeps the queue, the indexes and the nodes' tenants true to them.
 */
@RecordBuilder
public record ClusterState(
        Site site,
        JobTable jobs,
        JobIndexes indexes,
        Departed departed,
        ReadyQueue queue,
        PMap<String, Node> nodes,
        PMap<String, Partition> partitionsByName,
        Fleet fleet,
        Cloud cloud,
        Habits habits,
        Reservations reservations,
        Accounts accounts,
        InUse inUse,
        Consumption consumption,
        Ranking ranking,
        JobId nextId)
        implements ClusterStateBuilder.With {

    /** A cluster without jobs, none of whose agents has connected. */
    public static ClusterState empty(Site site, Instant now) {
        return new ClusterState(
                        site,
                        JobTable.EMPTY,
                        JobIndexes.EMPTY,
                        Departed.NONE,
                        ReadyQueue.EMPTY,
                        HashTreePMap.empty(),
                        HashTreePMap.empty(),
                        Fleet.EMPTY,
                        Cloud.empty(now),
                        Habits.NONE,
                        Reservations.NONE,
                        Accounts.INITIAL,
                        InUse.NONE,
                        Consumption.NONE,
                        Ranking.INITIAL,
                        new JobId(site.layout().settings().firstJobId()))
                .at(site, now);
    }

    /** The same jobs at a changed site. The nodes and partitions that remain keep their state. */
    public ClusterState at(Site changed, Instant now) {
        PMap<String, Node> kept = HashTreePMap.empty();
        for (NodeSpec spec : changed.layout().nodes()) {
            Node old = nodes.get(spec.name());
            kept = kept.plus(
                    spec.name(), old == null ? Node.silent(spec, NodeStatus.IN_SERVICE, now) : old.resized(spec));
        }
        PMap<String, Partition> partitions = HashTreePMap.empty();
        for (Partition declared : changed.layout().partitions()) {
            partitions = partitions.plus(declared.name(), declared);
        }
        for (Partition declaredThen : site.layout().partitions()) {
            Partition old = partitionsByName.get(declaredThen.name());
            Partition declared = partitions.get(declaredThen.name());
            if (old != null && declared != null) {
                partitions = partitions.plus(declared.name(), declared.keeping(old, declaredThen));
            }
        }
        long firstId = Math.max(nextId.number(), changed.layout().settings().firstJobId());
        return with().site(changed)
                .nodes(kept)
                .partitionsByName(partitions)
                .nextId(new JobId(firstId))
                .build()
                .with(fleet)
                .with(cloud);
    }

    public Settings settings() {
        return site.layout().settings();
    }

    /** Whether the caller may manage nodes, partitions and GPUs. Only {@link Site#administeredBy} lets one act as root. */
    public boolean administeredBy(Caller caller) {
        return levelOf(caller) == Member.Level.ADMINISTRATOR;
    }

    /** Whether the caller may manage accounts, reservations and everybody's jobs. */
    public boolean operatedBy(Caller caller) {
        return levelOf(caller) != Member.Level.NONE;
    }

    /** Whether the caller coordinates the job's account. */
    public boolean coordinates(Caller caller, Job job) {
        String account = job.spec().account();
        return !caller.ordinary()
                && account != null
                && accounts.coordinates(caller.user().name(), account);
    }

    private Member.Level levelOf(Caller caller) {
        if (site.administeredBy(caller)) {
            return Member.Level.ADMINISTRATOR;
        }
        return caller.ordinary()
                ? Member.Level.NONE
                : accounts.levelOf(caller.user().name());
    }

    /** A node of the configuration. */
    public Node node(NodeSpec spec) {
        return requireNonNull(nodes.get(spec.name()));
    }

    /** The job, if this attempt of it holds part of the node. */
    public @Nullable Job holding(String name, Attempt attempt) {
        Node node = nodes.get(name);
        Job job = node != null && node.tenants().containsKey(attempt.job()) ? jobs.get(attempt.job()) : null;
        return job != null && !job.configuring() && job.restarts() == attempt.number() ? job : null;
    }

    /** Whether it is worth waiting for word from a node: it is in the cluster, and has not been given up. */
    public boolean mayAnswer(String name) {
        Node node = nodes.get(name);
        return node != null
                && !node.dark()
                && (node.responding() || !node.status().down());
    }

    /** In the order declared. */
    public List<Partition> partitions() {
        return site.layout().partitions().stream()
                .map(declared -> requireNonNull(partitionsByName.get(declared.name())))
                .toList();
    }

    /** A partition without the limits that a job's QOS lifts. A job that names no time still gets the partition's. */
    public Partition partitionFor(JobSpec spec, Partition partition) {
        Qos qos = accounts.qosNamed(spec.qos());
        if (qos == null) {
            return partition;
        }
        Partition lifted = qos.has(Qos.Flag.PARTITION_MAX_NODES) ? partition.withMaxNodes(0) : partition;
        return qos.has(Qos.Flag.PARTITION_TIME_LIMIT) && spec.timeLimit() != null
                ? lifted.withMaxTime(TimeLimit.UNLIMITED)
                : lifted;
    }

    /** Adds a job, or replaces the one with its id. */
    public ClusterState put(Job job) {
        Job old = jobs.find(job.id());
        return (old == null ? this : with(old, false)).with(job, true).pastId(job.id());
    }

    public ClusterState put(Node node) {
        return withNodes(nodes.plus(node.name(), node));
    }

    public ClusterState put(Partition partition) {
        return withPartitionsByName(partitionsByName.plus(partition.name(), partition));
    }

    /** The same with these GPUs, and with what each node withholds for their sake. */
    public ClusterState with(Fleet changed) {
        return with(changed, changed.bays().stream().map(Fleet.Bay::node).toList());
    }

    /** The same, where the GPUs of only these nodes have changed. */
    public ClusterState with(Fleet changed, List<String> touched) {
        PMap<String, Node> aligned = nodes;
        for (String name : touched) {
            Node node = nodes.get(name);
            if (node != null) {
                Withheld withheld =
                        changed.bay(name).withheld(node.spec(), settings().gpuHealth());
                aligned = withheld.equals(node.withheld()) ? aligned : aligned.plus(name, node.withWithheld(withheld));
            }
        }
        return with().nodes(aligned).fleet(changed).build();
    }

    /** Whether it has elastic groups, or machines left from some. */
    public boolean elastic() {
        return !site.declared().groups().isEmpty() || !cloud.byId().isEmpty();
    }

    /** The same with these machines, and with each node's power as they leave it. */
    public ClusterState with(Cloud changed) {
        return with(changed, nodes.keySet(), changed.since());
    }

    /** The same, where only these nodes are concerned. */
    public ClusterState with(Cloud changed, Iterable<String> touched, Instant now) {
        PMap<String, Node> aligned = nodes;
        for (String name : touched) {
            Node node = nodes.get(name);
            if (node != null) {
                Power power = Power.of(changed, name, site.groupOf(name).orElse(null), node.power(), now);
                aligned = Objects.equals(power, node.power()) ? aligned : aligned.plus(name, node.withPower(power));
            }
        }
        return with().nodes(aligned).cloud(changed).build();
    }

    /** The same, with the idle time of these elastic nodes counting from now. */
    public ClusterState busyAt(List<String> names, Instant now) {
        ClusterState next = this;
        for (String name : names) {
            Node node = nodes.get(name);
            if (node != null && node.power() != null && !node.dark()) {
                next = next.put(node.withPower(node.power().withBusyAt(now)));
            }
        }
        return next;
    }

    /** What a running job must pass on one of its nodes; null if nothing. */
    public @Nullable GpuGate gateFor(Job job, Allocation.Share share) {
        Run run = job.run().orElseThrow();
        GpuGate.Check check = checkFor(job, run.partition(), share);
        return check == null && share.resources().gpus().isEmpty() && !run.atGate()
                ? null
                : new GpuGate(check, run.atGate());
    }

    /** The slow check of GPUs that a job would wait for there. */
    public GpuGate.@Nullable Check checkFor(Job job, String partition, Allocation.Share share) {
        Node node = nodes.get(share.node());
        return node == null
                ? null
                : settings()
                        .gpuHealth()
                        .parallelCluster()
                        .checkFor(
                                job.spec(),
                                partition,
                                node.spec(),
                                share.resources().gpus());
    }

    /** Leaves an ended job to history. */
    public ClusterState forget(Job job) {
        ClusterState rest = with(job, false);
        return rest.withJobs(rest.jobs.withoutEmptyArray(job.leadId())).withDeparted(departed.with(job));
    }

    /** Counts a task that is only in history towards the outcome of its array. */
    public ClusterState remembering(Job task) {
        return withJobs(jobs.remembering(task));
    }

    /** Never hands out this id or a lower one. */
    public ClusterState pastId(JobId used) {
        return used.compareTo(nextId) < 0 ? this : withNextId(new JobId(used.number() + 1));
    }

    private ClusterState with(Job job, boolean present) {
        PMap<String, Node> changed = nodes;
        if (job.state() instanceof JobState.Active active) {
            for (Allocation.Share share : active.occupied()) {
                // A node that has left the configuration is missing until recovery has failed its jobs.
                Node node = changed.get(share.node());
                if (node != null) {
                    changed = changed.plus(
                            node.name(),
                            present ? node.admit(job.id(), tenant(active, share.resources())) : node.evict(job.id()));
                }
            }
        }
        return with().jobs(jobs.with(job, present))
                .indexes(indexes.with(job, present))
                .queue(queue.with(job, present))
                .inUse(inUse.with(job, present, nodes))
                .nodes(changed)
                .build();
    }

    private static Node.Tenant tenant(JobState.Active state, Resources share) {
        return switch (state) {
            case JobState.Configuring(var run) -> new Node.Tenant(share, run.expectedEnd(), false);
            case JobState.Running(var run) -> new Node.Tenant(share, run.expectedEnd(), false);
            case JobState.Suspended suspended ->
                new Node.Tenant(
                        new Resources(0, share.memory(), share.gpus(), share.gres()),
                        suspended.since().plus(TimeLimit.UNLIMITED.length()),
                        false);
            case JobState.Completing completing -> new Node.Tenant(share, completing.since(), true);
        };
    }
}
