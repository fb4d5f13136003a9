package io.muster.core.rules;

import static java.util.Objects.requireNonNull;

import io.muster.core.account.Accounts;
import io.muster.core.account.Pool;
import io.muster.core.account.Revision;
import io.muster.core.api.Refusal;
import io.muster.core.cloud.Cloud;
import io.muster.core.cloud.CloudChange;
import io.muster.core.cloud.Group;
import io.muster.core.gpu.Fleet;
import io.muster.core.gpu.GpuChange;
import io.muster.core.job.ArrayPart;
import io.muster.core.job.Job;
import io.muster.core.job.JobEvent;
import io.muster.core.job.JobId;
import io.muster.core.node.Node;
import io.muster.core.node.NodeSpec;
import io.muster.core.node.Outage;
import io.muster.core.node.Partition;
import io.muster.core.priority.Ranking;
import io.muster.core.reservation.Reservation;
import io.muster.core.state.ClusterState;
import io.muster.core.state.JobTable;
import io.muster.core.state.Site;
import io.muster.core.usage.Consumption;
import io.muster.core.user.Identity;
import io.muster.core.value.IndexSet;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One decision in the making: the state so far, and the changes that led to it. Nothing is shown until it is stored. */
public final class Transaction {
    private final Instant now;
    private final @Nullable Identity actor;
    private final List<Change> changes = new ArrayList<>();
    private final List<Job> moved = new ArrayList<>();
    private final List<String> loosened = new ArrayList<>();
    private ClusterState state;

    /**
     * Begins a decision.
     *
     * @param actor whose request this is; null when Muster acts by itself
     */
    public Transaction(ClusterState state, Instant now, @Nullable Identity actor) {
        this.state = state;
        this.now = now;
        this.actor = actor;
    }

    public ClusterState state() {
        return state;
    }

    /** Passes on to dependent jobs what has happened, and returns everything that changed. */
    public List<Change> finish() {
        loosened.forEach(node -> MachineLedger.endIfSpent(this, node));
        loosened.clear();
        // Oldest first, so that a job is looked at once however many of its parents have moved.
        var waiters = new TreeSet<JobId>();
        while (!moved.isEmpty() || !waiters.isEmpty()) {
            waiters.addAll(Dependencies.waitingFor(state, moved));
            moved.clear();
            if (!waiters.isEmpty()) {
                Dependencies.review(this, job(waiters.removeFirst()), JobTable.EMPTY);
            }
        }
        return changes;
    }

    @Nullable
    Identity actor() {
        return actor;
    }

    List<Change> changes() {
        return changes;
    }

    Instant now() {
        return now;
    }

    Job job(JobId id) {
        return state.jobs().get(id);
    }

    /** Lets an event happen to a job, and returns the job as it is then. */
    Job apply(Job job, JobEvent event) {
        changes.add(new Change.Logged(new JobEvent.Logged(job.id(), now, actor, event)));
        return applyUnlogged(job, event);
    }

    /** The same, for an event that is not worth a line in the job's history. */
    Job applyUnlogged(Job job, JobEvent event) {
        Job next = job.after(event, now);
        put(next);
        Charges.after(this, job, next);
        if (job.active() && !job.configuring() && state.elastic()) {
            state = state.busyAt(job.nodesHeld(), now);
            loosened.addAll(job.nodesHeld());
        }
        Announcements.after(this, job, event, next);
        if (next.status() != job.status()
                || !next.spec().name().equals(job.spec().name())) {
            moved.add(job);
        }
        return next;
    }

    /** The record that holds exactly these of a record's tasks, split off under a new id if need be. */
    Job split(Job job, IndexSet tasks) {
        ArrayPart part = job.array();
        if (part == null || !part.folded()) {
            return job;
        }
        IndexSet rest = part.tasks().minus(tasks);
        Job piece = job.withArray(part.withTasks(tasks, tasks.size() > 1));
        if (!rest.isEmpty()) {
            piece = piece.withId(state.nextId());
            put(job.withArray(part.withTasks(rest, true)));
        }
        put(piece);
        return piece;
    }

    void put(Node node) {
        Node old = requireNonNull(state.nodes().get(node.name()));
        state = state.put(node);
        if (!old.status().equals(node.status())) {
            changes.add(new Change.OfNode(node.name(), node.status()));
        }
        Outage.Cause cause = Outage.Cause.of(node.status());
        if (!Objects.equals(Outage.Cause.of(old.status()), cause)) {
            changes.add(new Change.OfService(node.name(), cause, now));
        }
    }

    void put(Partition partition) {
        state = state.put(partition);
        changes.add(new Change.OfPartition(partition));
    }

    /** Replaces the site. Jobs on the nodes that it lacks are the caller's to end. */
    void put(Site site) {
        ClusterState before = state;
        state = state.at(site, now);
        for (NodeSpec node : before.site().layout().nodes()) {
            if (!state.nodes().containsKey(node.name())) {
                changes.add(new Change.NodeForgotten(node.name()));
                changes.add(new Change.OfService(node.name(), null, now));
            }
        }
        for (Partition partition : before.partitions()) {
            Partition next = state.partitionsByName().get(partition.name());
            if (next == null) {
                changes.add(new Change.PartitionRemoved(partition.name()));
            } else if (!site.declared().equals(before.site().declared())) {
                // What scontrol changed is stored against the declaration, which a restart must find up to date.
                changes.add(new Change.OfPartition(next));
            }
        }
    }

    /** Replaces the tree of accounts, and gives ids to what is new in it. */
    void put(Accounts revised) {
        Accounts before = state.accounts();
        state = state.withAccounts(revised.numberedAfter(before));
        Revision.between(before, state.accounts()).forEach(revision -> changes.add(new Change.Revised(revision)));
    }

    void put(GpuChange change) {
        Fleet fleet = state.fleet();
        state = switch (change) {
            case GpuChange.OfGpu(var gpu) ->
                state.with(fleet.with(gpu), gpu.node() == null ? List.of() : List.of(gpu.node()));
            case GpuChange.OfBay(var node, var gpus) -> state.with(fleet.with(node, gpus), List.of(node));
            case GpuChange.Noted _, GpuChange.Injected _ -> state;
        };
        changes.add(new Change.OfGpus(change));
    }

    void put(Consumption consumption, List<Pool> changed) {
        state = state.withConsumption(consumption);
        changed.forEach(pool ->
                changes.add(new Change.OfMeter(pool, consumption.meters().get(pool))));
    }

    void put(Ranking ranking) {
        state = state.withRanking(ranking);
    }

    void put(Reservation reservation) {
        state = state.withReservations(state.reservations().plus(reservation));
        changes.add(new Change.OfReservation(reservation.name(), reservation));
    }

    void remove(Reservation reservation) {
        state = state.withReservations(state.reservations().minus(reservation.name()));
        changes.add(new Change.OfReservation(reservation.name(), null));
    }

    void learnFrom(Job ended) {
        long user = ended.origin().user().id();
        state.habits().taughtBy(ended).ifPresent(habit -> {
            state = state.withHabits(state.habits().with(user, habit));
            changes.add(new Change.Learned(user, habit));
        });
    }

    void put(CloudChange change) {
        Cloud cloud = state.cloud();
        state = switch (change) {
            case CloudChange.OfMachine(var machine) ->
                state.with(cloud.with(machine), List.of(machine.nodeName()), now);
            case CloudChange.OfGroup(var status) ->
                state.with(
                        cloud.with(status),
                        state.site().group(status.name()).map(Group::nodes).orElse(List.of()),
                        now);
            case CloudChange.Spent(var day) ->
                state.withCloud(cloud.withSpending(cloud.spending().with(day)));
            case CloudChange.OfBudget(var told) ->
                state.withCloud(cloud.withSpending(cloud.spending().with(told)));
            case CloudChange.Noted _, CloudChange.BootLogged _ -> state;
        };
        changes.add(new Change.OfCloud(change));
    }

    void add(Change change) {
        changes.add(change);
    }

    void forget(Job job) {
        state = state.forget(job);
    }

    /** Runs a step, and undoes it if it is refused. */
    Optional<Refusal> attempt(Supplier<Optional<Refusal>> step) {
        ClusterState before = state;
        int changeCount = changes.size();
        int moveCount = moved.size();
        Optional<Refusal> refusal = step.get();
        if (refusal.isPresent()) {
            state = before;
            changes.subList(changeCount, changes.size()).clear();
            moved.subList(moveCount, moved.size()).clear();
        }
        return refusal;
    }

    private void put(Job job) {
        state = state.put(job);
        changes.add(new Change.OfJob(job));
    }
}
