package io.muster.controller.store;

import static java.util.Objects.requireNonNull;

import io.muster.controller.store.Database.Session;
import io.muster.core.api.Settings;
import io.muster.core.cloud.Cloud;
import io.muster.core.cloud.Fitting;
import io.muster.core.job.Job;
import io.muster.core.job.JobId;
import io.muster.core.job.JobSpec;
import io.muster.core.job.Origin;
import io.muster.core.job.Payload;
import io.muster.core.node.Node;
import io.muster.core.node.NodeStatus;
import io.muster.core.node.Partition;
import io.muster.core.rules.Charges;
import io.muster.core.state.ClusterState;
import io.muster.core.state.Departed;
import io.muster.core.state.Site;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Builds the state from rows when a controller starts. */
final class Recovery {
    private final Map<Object, Object> shared = new HashMap<>();
    private final Set<JobId> arrays = new TreeSet<>();
    private ClusterState state;

    Recovery(Site site, Instant now) {
        state = ClusterState.empty(site, now);
    }

    ClusterState load(Session session, Instant now) throws SQLException {
        state = state.withAccounts(AccountRows.accounts(session));
        Cloud cloud = MachineRows.cloud(session, now);
        Site site = state.site();
        state = state.withCloud(cloud).at(site.with(site.declared(), Fitting.of(site.declared(), cloud)), now);
        session.query(
                "SELECT name, doc FROM node_status",
                row -> restore(row.getString(1), Docs.read(row, 2, NodeStatus.class)));
        session.query(
                "SELECT doc, declared FROM partition_change",
                row -> restore(Docs.read(row, 1, Partition.class), Docs.read(row, 2, Partition.class)));
        state = state.withReservations(ReservationRows.all(session));
        JobRows.unfinished(session, this::restore);
        Settings settings = state.settings();
        JobRows.endedSince(session, now.minus(settings.minJobAge()), settings.maxEndedJobs(), this::restore);
        var lastEnded = new ArrayDeque<Job>();
        JobRows.endedSince(session, Instant.EPOCH, Departed.MOST, lastEnded::addFirst);
        for (Job job : lastEnded) {
            state = state.withDeparted(state.departed().with(job));
        }
        for (JobId array : arrays) {
            JobRows.endedTasks(session, array, task -> state = state.remembering(task));
        }
        state = Charges.resumed(state, MeterRows.read(session), now);
        return state.with(GpuRows.fleet(session))
                .withHabits(HabitRows.read(session))
                .pastId(JobRows.highestId(session));
    }

    private void restore(String name, NodeStatus status) {
        Node node = state.nodes().get(name);
        if (node != null) {
            state = state.put(node.withStatus(status));
        }
    }

    private void restore(Partition changed, Partition declaredThen) {
        Partition declared = state.partitionsByName().get(changed.name());
        if (declared != null) {
            state = state.put(declared.keeping(changed, declaredThen));
        }
    }

    /** Equal parts become one object, as they were before the restart for the tasks of an array. */
    private void restore(Job job) {
        if (job.array() != null) {
            arrays.add(job.leadId());
        }
        state = state.put(job.with()
                .spec(share(job.spec(), JobSpec.class))
                .origin(share(job.origin(), Origin.class))
                .payload(share(job.payload(), Payload.Key.class))
                .build());
    }

    private <T> T share(T value, Class<T> type) {
        return type.cast(shared.computeIfAbsent(requireNonNull(value), same -> same));
    }
}
