package io.muster.core.api;

import io.muster.core.account.Pool;
import io.muster.core.account.Revision;
import io.muster.core.cloud.CloudRequest;
import io.muster.core.gpu.GpuRequest;
import io.muster.core.job.Gate;
import io.muster.core.job.JobSpec;
import io.muster.core.job.Origin;
import io.muster.core.job.Payload;
import io.muster.core.node.Partition;
import io.muster.core.reservation.ReservationRequest;
import io.muster.core.upkeep.UpkeepRequest;
import io.muster.core.user.Caller;
import io.muster.core.user.Identity;
import io.muster.core.value.Bytes;
import io.muster.core.value.IndexSet;
import io.muster.core.value.TimeLimit;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A change that someone asks of the cluster. */
public sealed interface Request {
    /**
     * Queues a job.
     *
     * @param tasks an array's indices, or null for a plain job
     * @param throttle how many tasks may run at once; 0 for any number
     * @param runAs who the job belongs to, if an administrator submits it for someone else
     */
    record Submit(
            JobSpec spec,
            Gate gate,
            @Nullable IndexSet tasks,
            int throttle,
            Origin origin,
            Payload payload,
            @Nullable Caller runAs)
            implements Request {}

    /**
     * Does one thing to every job that the filter selects, and answers with the jobs that it failed on. Ids that
     * name no job fail with {@link ErrorCode#INVALID_JOB_ID}. A filter without ids passes silently over ended jobs
     * and, for an ordinary user, over other people's; the id of an array passes over those of its tasks that are
     * in the wrong state, as long as the action applies to one.
     */
    record Control(JobFilter jobs, JobAction action) implements Request {}

    /**
     * Changes nodes; null leaves that part as it is.
     *
     * @param reason required to drain a node or set it down
     */
    record UpdateNodes(
            List<String> nodes,
            @Nullable NodeAction action,
            @Nullable String reason,
            @Nullable String comment) implements Request {}

    /**
     * Changes a partition; null leaves that part as it is.
     *
     * @param maxNodes 0 for no limit
     * @param qos empty for none
     */
    record UpdatePartition(
            String name,
            Partition.@Nullable State state,
            @Nullable TimeLimit maxTime,
            @Nullable TimeLimit defaultTime,
            @Nullable Integer maxNodes,
            @Nullable Integer tier,
            @Nullable Integer priorityFactor,
            @Nullable String qos,
            @Nullable List<String> allowQos,
            @Nullable List<String> denyQos,
            @Nullable List<String> allowAccounts,
            @Nullable List<String> denyAccounts)
            implements Request {}

    /**
     * Makes a token that lets one host join.
     *
     * @param login for a host that runs only commands
     * @param partition null for the default one
     */
    record Invite(boolean login, @Nullable String partition, Duration validity) implements Request {}

    /** Makes a token that lets one host join as a standby controller. */
    record InviteStandby(Duration validity) implements Request {}

    /** Has that one of {@link Cluster#controllers} lead. It is answered before the change is made. */
    record TakeOver(int index) implements Request {}

    /** Removes joined nodes and login hosts, and revokes their certificates. */
    record RemoveHosts(List<String> names) implements Request {}

    /**
     * Replaces the configuration.
     *
     * @param file null to read the stored one again
     * @param dryRun only say what would change
     */
    record Reconfigure(@Nullable File file, boolean dryRun) implements Request {
        /** The name is for messages. */
        public record File(String name, Bytes content) {}
    }

    record OfReservation(ReservationRequest request) implements Request {}

    /**
     * Changes accounts, users, associations and QOS, as long as each still is as the revision found it.
     *
     * @param cleared whose usage starts again from nothing
     * @param dryRun only say whether it would be refused
     */
    record ReviseAccounts(List<Revision> revisions, List<Pool> cleared, boolean dryRun) implements Request {}

    /**
     * Makes a link that logs a user in to the portal, once.
     *
     * @param out instead ends all the user's sessions there
     */
    record LogIn(String user, boolean out) implements Request {}

    record OfGpus(GpuRequest request) implements Request {}

    record OfCloud(CloudRequest request) implements Request {}

    record OfUpkeep(UpkeepRequest request) implements Request {}

    /** Makes a token with which programs act as this user over REST. */
    record IssueToken(Identity user, Duration lifespan) implements Request {}

    enum NodeAction {
        DRAIN,
        DOWN,
        /** Back in service, whether drained or down. */
        RESUME,
        /** No longer draining, but still down if it was. */
        UNDRAIN,
        POWER_UP,
        /** When it is next idle. */
        POWER_DOWN,
        /** When its jobs have ended; it takes no more. */
        POWER_DOWN_ASAP,
        /** Now; its jobs fail or are requeued. */
        POWER_DOWN_FORCE;

        public boolean ofPower() {
            return compareTo(POWER_UP) >= 0;
        }
    }
}
