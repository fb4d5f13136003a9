package io.muster.core.api;

import io.muster.core.account.Accounts;
import io.muster.core.advice.Outlook;
import io.muster.core.audit.AuditEntry;
import io.muster.core.audit.AuditQuery;
import io.muster.core.catalog.UseSoFar;
import io.muster.core.cloud.CloudView;
import io.muster.core.cloud.Machine;
import io.muster.core.cost.BudgetView;
import io.muster.core.gpu.GpuQuery;
import io.muster.core.gpu.GpusView;
import io.muster.core.host.Role;
import io.muster.core.job.Attempt;
import io.muster.core.job.Exit;
import io.muster.core.job.JobEvent;
import io.muster.core.job.JobId;
import io.muster.core.job.JobRef;
import io.muster.core.job.Payload;
import io.muster.core.job.Status;
import io.muster.core.node.Outage;
import io.muster.core.node.Partition;
import io.muster.core.node.SwitchTree;
import io.muster.core.priority.PriorityView;
import io.muster.core.priority.ShareView;
import io.muster.core.priority.Weights;
import io.muster.core.reservation.Reservation;
import io.muster.core.step.Step;
import io.muster.core.user.Bearer;
import io.muster.core.user.Caller;
import io.muster.core.user.Identity;
import io.muster.core.user.Way;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * A cluster as commands see it. Every query reflects each request that was answered before it began, and nothing
 * that is not yet on disk. Any method may throw {@link UnavailableException}.
 */
public interface Cluster {
    /** Decides, records, and only then answers. */
    Reply request(Caller caller, Request request);

    /** Where and when a submission would start, as a {@link Reply.Estimate}, or why it would not. Queues nothing. */
    Reply estimate(Caller caller, Request.Submit submission);

    /**
     * Counts this thread's calls against a user's share of the controller, until the result is closed. Throws {@link
     * UnavailableException} if the user has too many under way.
     */
    default Stay stay(Identity user, Way way, String command) {
        return Stay.UNCOUNTED;
    }

    About about();

    /** The accounts, users, associations and QOS. */
    Accounts accounts();

    /** In the order declared. */
    List<Partition> partitions();

    /** In host-list order. */
    List<NodeView> nodes();

    /** The controller's host, and then those that have joined, in host-list order. */
    default List<HostView> hosts() {
        return List.of(new HostView(about().host(), Role.CONTROLLER, true, null, null));
    }

    /**
     * Unfinished jobs and those that ended a short while ago, by id. A folded record is narrowed to the tasks
     * that the filter names. Asking by id costs the same however long the queue is.
     *
     * @param forecast estimate the start of jobs further back than the first in line, which costs more
     */
    List<JobView> jobs(JobFilter filter, boolean forecast);

    /** Every stored job that the query selects, unfinished ones too, a page at a time in order of id and task. */
    void history(HistoryQuery query, Consumer<List<JobView>> pages);

    /** The other clusters in the same database, by name in alphabetical order. */
    default List<String> neighbours() {
        return List.of();
    }

    /** The {@link #history} of one of those. */
    default void historyOf(String neighbour, HistoryQuery query, Consumer<List<JobView>> pages) {}

    /** Likewise its {@link #steps}. */
    default List<Step> stepsOf(String neighbour, List<Attempt> attempts) {
        return List.of();
    }

    /** The one that made the cluster, and then its standbys. */
    default List<ControllerView> controllers() {
        return List.of(new ControllerView(hosts().getFirst().name(), true, true));
    }

    /** What has happened to a job record, oldest first. */
    List<JobEvent.Logged> events(JobId job);

    /** A job's script and environment; empty if the job is unknown or the caller is neither its owner nor an administrator. */
    Optional<Payload> payload(Caller caller, JobId job);

    /** Waits for a job, or all tasks of an array, to end. Returns the worst exit, or nothing if patience runs out. */
    Optional<Exit> awaitEnd(JobId job, Duration patience);

    /**
     * Waits for a job's status to differ from {@code known}, and returns the job as it is then, or when patience runs
     * out; nothing if there is no such job. The srun or salloc that holds a job keeps asking, as its sign of life.
     */
    Optional<JobView> follow(Caller caller, JobId job, Status known, Duration patience);

    /** The recorded steps of these attempts, in order of job and number. None runs on past its attempt's end. */
    List<Step> steps(List<Attempt> attempts, boolean runningOnly);

    /** Of these running attempts. */
    default List<UseSoFar> useSoFar(List<Attempt> attempts) {
        return List.of();
    }

    /** The selected GPUs, node by node in host-list order. */
    List<GpusView> gpus(GpuQuery query);

    /** The elastic groups and their machines, with the latest so many events. */
    default CloudView cloud(int events) {
        return CloudView.NONE;
    }

    /** The machines that were paid for at some time between the two, oldest first. */
    default List<Machine> rented(Instant from, Instant to) {
        return List.of();
    }

    /** In the order declared. */
    default List<BudgetView> budgets() {
        return List.of();
    }

    /** In the order in which they were made. */
    List<Reservation> reservations();

    /** In alphabetical order. */
    List<LicenseView> licenses();

    /** In the order declared. */
    List<SwitchTree.Switch> switches();

    /** Every association's share and usage, each before those below it. */
    List<ShareView> shares();

    /** Of the selected jobs that wait only for their turn, by id, once for each of their partitions. */
    List<PriorityView> priorities(JobFilter filter);

    /** How a plain job or one task stands, and what would start it; nothing unless it is pending and eligible. */
    Optional<Outlook> outlook(Caller caller, JobRef task);

    /** Those in force, whether configured or not. */
    Weights weights();

    /** Those that overlap the time between the two. */
    List<Outage> outages(Instant from, Instant to);

    /** A {@link Reply.Entry} to a running job for its owner or an administrator, or else a refusal. */
    Reply enter(Caller caller, JobId job);

    /**
     * Waits for events after the cursor, of the jobs that the caller may control. It answers as soon as there are
     * some or some were missed, and with none when patience runs out. Asking again with each answer's cursor is a
     * subscription, and there is nothing to close.
     */
    default JobNews news(Caller caller, long cursor, Duration patience) {
        return new JobNews(List.of(), cursor, true);
    }

    /** False from when a commit fails until one succeeds. Only the controller's own host can tell. */
    default boolean storesChanges() {
        return true;
    }

    default Census census() {
        return Census.NONE;
    }

    /** Newest first; nothing unless the caller is an administrator. */
    default Optional<List<AuditEntry>> audit(Caller caller, AuditQuery query) {
        return Optional.empty();
    }

    /** Whom a token stands for, if it is genuine and has not expired. Only the controller's own host can tell. */
    default Optional<Bearer> bearerOf(String token) {
        return Optional.empty();
    }

    /**
     * The controller and its settings.
     *
     * @param administrator who started the cluster, and has root's rights in it
     * @param host the one that asks
     */
    record About(
            Settings settings,
            Identity administrator,
            String host,
            String version,
            Instant startedAt,
            JobId nextJobId) {}
}
