package io.muster.commands.allocation;

import static java.util.Objects.requireNonNullElse;

import io.muster.commands.shell.CommandException;
import io.muster.commands.shell.Relay;
import io.muster.commands.shell.Shell;
import io.muster.core.api.ErrorCode;
import io.muster.core.api.JobAction;
import io.muster.core.api.JobFilter;
import io.muster.core.api.JobView;
import io.muster.core.api.Reason;
import io.muster.core.api.Request;
import io.muster.core.api.UnavailableException;
import io.muster.core.job.Exit;
import io.muster.core.job.Hold;
import io.muster.core.job.Holder;
import io.muster.core.job.Job;
import io.muster.core.job.JobId;
import io.muster.core.job.JobRef;
import io.muster.core.job.Status;
import io.muster.core.value.Signal;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A job with no script, from the side of the srun or salloc that made it. Closing it cancels the job, unless the job has
 * been seen to or the caller is going on with the next agent.
 */
public final class HeldJob implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(HeldJob.class);
    private static final String JOB = "job";
    private static final String QUEUED = "queued";
    private static final String GRANTED = "granted";
    private static final String UNREACHABLE = "Unable to contact slurm controller (connect failure)";

    /** Signals that end the wait in the queue. */
    private static final Set<Signal> ENDING =
            Set.of(Signal.HUP, Signal.INT, Signal.QUIT, Signal.TERM, Signal.USR1, Signal.USR2);

    /** The scheduler gets so long to start a job before it counts as waiting; one with no reason to wait gets many. */
    private static final Duration GLANCE = Duration.ofMillis(200);

    private static final int GLANCES = 10;
    private static final Duration LONG_LOOK = Duration.ofSeconds(10);
    private static final Duration RETRY = Duration.ofMillis(250);
    private static final Duration SUBMIT_PATIENCE = Duration.ofSeconds(10);

    /** By then a controller that has come back has given up on the job by itself. */
    private static final Duration FAREWELL_PATIENCE = Duration.ofMinutes(30);

    private final JobOptions options;
    private final Shell shell;
    private final Inbox inbox;
    private final JobId id;
    private volatile boolean closed;
    private boolean seenTo;
    private boolean outOfPatience;

    private HeldJob(JobOptions options, Inbox inbox, JobId id) {
        this.options = options;
        this.shell = options.shell;
        this.inbox = inbox;
        this.id = id;
    }

    /** Queues the job, or takes up the one that this run of the command has queued before. */
    public static HeldJob obtain(JobOptions options, Holder holder, Inbox inbox) {
        JobId id = inbox.memo()
                .get(JOB)
                .map(text -> JobRef.parse(text).id())
                .orElseGet(() -> submit(options, holder, inbox));
        inbox.memo().put(JOB, id);
        var job = new HeldJob(options, inbox, id);
        Thread.ofVirtual().name("follow-" + id).start(job::follow);
        return job;
    }

    public JobId id() {
        return id;
    }

    /** Whether {@link #awaitStart} has returned, to this server or an earlier one. */
    public boolean granted() {
        return inbox.memo().has(GRANTED);
    }

    /** Waits in the queue, and says so if that takes more than a moment. Throws if the job will not start. */
    public Job awaitStart(@Nullable Immediate immediate) {
        if (immediate != null) {
            inbox.after(immediate.patience(), () -> outOfPatience = true);
        }
        JobView waiting = null;
        int looks = 0;
        while (waiting == null || !outOfPatience) {
            Inbox.Item item = inbox.next();
            if (item instanceof Inbox.FromStub(Relay.Signalled(var signal)) && ENDING.contains(signal)) {
                throw interrupted();
            }
            if (!(item instanceof Inbox.FromJob(var view))) {
                continue;
            }
            if (view == null || view.job().statusForHolder() != Status.PENDING) {
                return grant(view);
            }
            if (++looks >= GLANCES || view.reason().code() != Reason.Code.NONE) {
                waiting = view;
            }
            if (waiting != null
                    && (immediate == null || !immediate.atOnce())
                    && inbox.memo().first(QUEUED)) {
                announceWait(view);
            }
        }
        throw ErrorStatus.notImmediate(
                shell,
                options.client.failure() + ": " + ErrorCode.NODES_BUSY.text(),
                "The job could not start in time (%s). Leave out --immediate to wait for it."
                        .formatted(waiting.reason()));
    }

    /** Ends the job with this outcome. */
    public void relinquish(Exit exit) {
        seenTo = true;
        tell(new JobAction.Relinquish(exit));
    }

    /** Leaves the job as it is when this is closed. */
    public void leave() {
        seenTo = true;
    }

    @Override
    public void close() {
        closed = true;
        if (!seenTo && !inbox.serverStopping()) {
            tell(new JobAction.Cancel());
        }
    }

    private static JobId submit(JobOptions options, Holder holder, Inbox inbox) {
        Instant deadline = options.shell.now().plus(SUBMIT_PATIENCE);
        while (true) {
            try {
                return JobRequest.heldBy(holder, options).send();
            } catch (UnavailableException e) {
                inbox.after(RETRY, () -> {});
                boolean interrupted =
                        inbox.next() instanceof Inbox.FromStub(Relay.Signalled(var signal)) && ENDING.contains(signal);
                if (interrupted || options.shell.now().isAfter(deadline)) {
                    throw options.error(options.client.failure() + ": " + UNREACHABLE, String.valueOf(e.getMessage()));
                }
            }
        }
    }

    private void announceWait(JobView view) {
        if (view.job().gate().hold() != Hold.NONE) {
            options.inform("Job is in held state, pending scheduler release");
        }
        if (options.client == Client.SALLOC) {
            options.inform("Pending job allocation " + id);
        }
        options.inform("job %s queued and waiting for resources".formatted(id));
        if (!options.quiet) {
            shell.hint("To learn what it waits for: muster why " + id);
        }
    }

    private Job grant(@Nullable JobView view) {
        if (view == null
                || !(view.job().status() == Status.RUNNING || view.job().status() == Status.SUSPENDED)) {
            seenTo = true;
            String cause = view == null ? null : view.job().causeOfEnd();
            options.inform(requireNonNullElse(cause, "Job has been cancelled"));
            throw options.error(
                    options.client.failure() + ": Job/step already completing or completed",
                    "To learn why: muster why " + id);
        }
        if (inbox.memo().first(GRANTED) && inbox.memo().has(QUEUED)) {
            options.inform("job %s has been allocated resources".formatted(id));
        }
        return view.job();
    }

    private CommandException interrupted() {
        String text = switch (options.client) {
            case SALLOC -> "salloc: Job allocation %1$s has been revoked.\nsalloc: Job aborted due to signal";
            case QSUB -> "qsub: Job %1$s is being deleted";
            case SRUN, SBATCH -> "srun: Job allocation %1$s has been revoked\nsrun: Force Terminated JobId=%1$s";
        };
        return new CommandException(1, text.formatted(id), "");
    }

    /** Asking after the job is also how the controller knows that its holder lives. */
    private void follow() {
        Status known = Status.PENDING;
        for (int looks = 0; !closed; ) {
            try {
                boolean early = known == Status.PENDING && looks < GLANCES;
                Optional<JobView> view = shell.cluster().follow(shell.caller(), id, known, early ? GLANCE : LONG_LOOK);
                looks++;
                inbox.post(new Inbox.FromJob(view.orElse(null)));
                if (view.isEmpty() || view.get().job().ended()) {
                    return;
                }
                known = view.get().job().statusForHolder();
            } catch (UnavailableException e) {
                LockSupport.parkNanos(RETRY.toNanos());
            }
        }
    }

    /** The caller does not wait for a controller that is away; the agent goes on trying in its name. */
    private void tell(JobAction action) {
        if (!told(action)) {
            Thread.ofVirtual().name("release-" + id).start(() -> {
                Instant deadline = shell.now().plus(FAREWELL_PATIENCE);
                do {
                    LockSupport.parkNanos(RETRY.toNanos());
                } while (!told(action) && shell.now().isBefore(deadline));
            });
        }
    }

    private boolean told(JobAction action) {
        try {
            var _ = shell.cluster().request(shell.caller(), new Request.Control(JobFilter.of(JobRef.of(id)), action));
            return true;
        } catch (UnavailableException e) {
            LOG.debug("Cannot give up job {} yet: {}", id, e.getMessage());
            return false;
        }
    }
}
