package io.muster.controller.store;

import io.muster.core.account.Item;
import io.muster.core.api.Cluster;
import io.muster.core.api.HistoryQuery;
import io.muster.core.api.PortalLogins;
import io.muster.core.api.Reply;
import io.muster.core.api.Settings;
import io.muster.core.api.UnavailableException;
import io.muster.core.audit.AuditEntry;
import io.muster.core.audit.AuditQuery;
import io.muster.core.cloud.CloudEvent;
import io.muster.core.cloud.Machine;
import io.muster.core.gpu.GpuEvent;
import io.muster.core.job.Announcement;
import io.muster.core.job.Attempt;
import io.muster.core.job.Job;
import io.muster.core.job.JobEvent;
import io.muster.core.job.JobId;
import io.muster.core.job.Payload;
import io.muster.core.node.Outage;
import io.muster.core.rules.Change;
import io.muster.core.state.ClusterState;
import io.muster.core.state.Site;
import io.muster.core.step.Step;
import io.muster.core.upkeep.Expired;
import io.muster.core.value.Bytes;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Durable state. Any method may throw {@link UnavailableException}; only the writer commits. */
public interface Store extends AutoCloseable {
    /** The state as last committed: rows are loaded, and nothing is replayed. */
    ClusterState load(Site site, Instant now);

    /** What the configuration declared of accounts when it was last applied. */
    List<Item> declaredAccounts();

    /** Writes all the changes and syncs them to disk, or writes none. */
    void commit(Site site, List<Change> changes);

    Payload payload(Payload.Key key);

    /** The selected jobs, a page at a time, in order of id and task. No transaction stays open between pages. */
    void history(HistoryQuery query, Consumer<List<Job>> pages);

    List<JobEvent.Logged> events(JobId job);

    /** As {@link Cluster#steps} describes. */
    List<Step> steps(List<Attempt> attempts, boolean runningOnly);

    /** A GPU's latest so many, oldest first. */
    List<GpuEvent> gpuEvents(String uuid, int most);

    List<Outage> outages(Instant from, Instant to);

    /** The latest so many, oldest first. */
    List<CloudEvent> cloudEvents(int most);

    /** As {@link Cluster#rented} describes. */
    List<Machine> machines(Instant from, Instant to);

    /** What is kept of a node's last boot that did not succeed; empty if nothing is. */
    String bootLog(String node);

    /** The announcement that is due first. */
    Optional<Outgoing> nextAnnouncement(Announcement.Channel channel);

    List<PortalLogins.Session> sessions();

    List<AuditEntry> audit(AuditQuery query);

    /** The keys of at most so many rows that have outlived the settings' retention. It may read a whole table. */
    default List<List<Object>> expired(Expired.Table table, Settings settings, Instant now, int most) {
        return List.of();
    }

    Listings listings();

    /** The answer that was committed with the request of this ticket, if that was a short while ago. */
    default Optional<Reply> receipt(long ticket) {
        return Optional.empty();
    }

    /** The names of the other clusters in the same database. */
    default List<String> neighbours() {
        return List.of();
    }

    /** One of those, to be read and then closed. */
    default Optional<Store> neighbour(String cluster) {
        return Optional.empty();
    }

    /** A random key, made when it is first asked for and the same ever after. */
    Bytes secret(String name);

    @Override
    void close();
}
