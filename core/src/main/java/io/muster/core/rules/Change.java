package io.muster.core.rules;

import io.muster.core.account.Item;
import io.muster.core.account.Pool;
import io.muster.core.account.Revision;
import io.muster.core.api.Alert;
import io.muster.core.api.PortalLogins;
import io.muster.core.api.Reply;
import io.muster.core.audit.AuditEntry;
import io.muster.core.catalog.UsePoint;
import io.muster.core.cloud.CloudChange;
import io.muster.core.forecast.Habit;
import io.muster.core.gpu.GpuChange;
import io.muster.core.host.Host;
import io.muster.core.host.Invitation;
import io.muster.core.job.Announcement;
import io.muster.core.job.Attempt;
import io.muster.core.job.Job;
import io.muster.core.job.JobEvent;
import io.muster.core.job.Payload;
import io.muster.core.job.SignalTarget;
import io.muster.core.node.NodeStatus;
import io.muster.core.node.Outage;
import io.muster.core.node.Partition;
import io.muster.core.reservation.Reservation;
import io.muster.core.step.Step;
import io.muster.core.upkeep.Expired;
import io.muster.core.usage.Meter;
import io.muster.core.user.Identity;
import io.muster.core.value.Signal;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One thing that a decision changed: a row to store, or something to tell a node once that is done. */
public sealed interface Change {
    /** The job's row for its current attempt. */
    record OfJob(Job job) implements Change {}

    record Logged(JobEvent.Logged event) implements Change {}

    record OfNode(String node, NodeStatus status) implements Change {}

    /** A node went out of service or is so for another cause; or, if that is null, it came back or was removed. */
    record OfService(String node, Outage.@Nullable Cause cause, Instant at) implements Change {}

    record Dropped(Expired rows) implements Change {}

    record OfPartition(Partition partition) implements Change {}

    /** About what the cluster is made of. */
    sealed interface OfSite extends Change {}

    record OfHost(Host host) implements OfSite {}

    record HostRemoved(String name) implements OfSite {}

    record OfInvitation(Invitation invitation) implements OfSite {}

    record InvitationClosed(String hash) implements OfSite {}

    /** A later node of the same name starts afresh. */
    record NodeForgotten(String name) implements OfSite {}

    record PartitionRemoved(String name) implements OfSite {}

    /** The reservation is null if it is gone. */
    record OfReservation(String name, @Nullable Reservation reservation) implements Change {}

    record Revised(Revision revision) implements Change {}

    /** What the configuration now declares of accounts, users and QOS. */
    record AccountsDeclared(List<Item> items) implements Change {}

    record NewPayload(Payload.Key key, Payload payload) implements Change {}

    record Signalled(Job job, Signal signal, SignalTarget target) implements Change {}

    record StepSignalled(Job job, int step, Signal signal, Identity by) implements Change {}

    record OfGpus(GpuChange change) implements Change {}

    record OfCloud(CloudChange change) implements Change {}

    /** It is logged, even with no channel to send it by. */
    record Alerted(Alert alert, List<Announcement.Channel> channels) implements Change {}

    /** {@code meter} is null once it has gone. */
    record OfMeter(Pool pool, @Nullable Meter meter) implements Change {}

    record Learned(long user, Habit habit) implements Change {}

    /** A session of the portal has begun or ended. */
    record OfSession(PortalLogins.Session session, boolean open) implements Change {}

    /** All that is known so far of an attempt's use over time. */
    record OfUse(Attempt attempt, List<UsePoint> points) implements Change {}

    record OfStep(Step step) implements Change {}

    record Audited(AuditEntry entry) implements Change {}

    record Announced(Announcement.Channel channel, Announcement announcement) implements Change {}

    /** An announcement was delivered or dropped, or is to be tried again at {@code retryAt}. */
    record Tried(long id, @Nullable Instant retryAt) implements Change {}

    /** A new record for a job that is only in history. Nothing but the store takes notice. */
    record OfPastJob(Job job) implements Change {}

    /** The answer to the request of this ticket, kept in case it is made again. */
    record Answered(long ticket, Reply reply, Instant at) implements Change {}
}
