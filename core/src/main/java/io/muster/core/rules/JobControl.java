package io.muster.core.rules;

import static io.muster.core.rules.Refusals.refuse;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.muster.core.api.ErrorCode;
import io.muster.core.api.JobAction;
import io.muster.core.api.JobFilter;
import io.muster.core.api.Refusal;
import io.muster.core.api.Reply;
import io.muster.core.api.Request;
import io.muster.core.job.Exit;
import io.muster.core.job.Hold;
import io.muster.core.job.Job;
import io.muster.core.job.JobEvent;
import io.muster.core.job.JobRef;
import io.muster.core.job.JobSpec;
import io.muster.core.job.JobState;
import io.muster.core.job.Pbs;
import io.muster.core.job.Status;
import io.muster.core.job.Usage;
import io.muster.core.job.Verdict;
import io.muster.core.resource.Allocation;
import io.muster.core.state.JobTable;
import io.muster.core.user.Caller;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What users and administrators do to jobs that exist. */
public final class JobControl {
    /** Refusals that say only that a job is in the wrong state for an action. */
    private static final Set<ErrorCode> WRONG_STATE = EnumSet.of(
            ErrorCode.ALREADY_FINISHED,
            ErrorCode.NOT_PENDING,
            ErrorCode.STILL_PENDING,
            ErrorCode.NOT_RUNNING,
            ErrorCode.NOT_SUSPENDED);

    private final Transaction tx;
    private final Caller caller;
    private final boolean administrator;
    private final JobAction action;
    private final JobTable recalled;

    private JobControl(Transaction tx, Caller caller, JobAction action, JobTable recalled) {
        this.tx = tx;
        this.caller = caller;
        this.administrator = tx.state().operatedBy(caller);
        this.action = action;
        this.recalled = recalled;
    }

    /**
     * Carries out a request as {@link Request.Control} describes.
     *
     * @param recalled the parents of a new dependency that may have left the state, or the jobs to forget
     */
    public static Reply apply(Transaction tx, Caller caller, Request.Control request, JobTable recalled) {
        var control = new JobControl(tx, caller, request.action(), recalled);
        JobFilter filter = request.jobs();
        var failures = new ArrayList<Reply.Failure>();
        if (filter.jobs().isEmpty()) {
            for (Job job : tx.state().jobs().unfinished()) {
                // Other people's jobs are passed over in silence, unless their owner was named.
                if (filter.matchesApartFromId(job)
                        && (control.mayTouch(job) || !filter.users().isEmpty())) {
                    failures.addAll(control.actOn(List.of(job), null));
                }
            }
        }
        for (JobRef ref : filter.jobs()) {
            List<Job> named = tx.state().jobs().named(ref);
            if (request.action() instanceof JobAction.Forget) {
                Stream<Job> past = recalled.named(ref).stream()
                        .filter(job -> tx.state().jobs().find(job.id()) == null);
                named = Stream.concat(named.stream(), past).toList();
            }
            if (named.isEmpty()) {
                failures.add(new Reply.Failure(
                        ref.toString(),
                        new Refusal(
                                ErrorCode.INVALID_JOB_ID,
                                "Job %s is not in the queue.".formatted(ref),
                                "If it ended a while ago, see: sacct -j " + ref)));
            }
            failures.addAll(control.actOn(
                    named.stream().filter(filter::matchesApartFromId).toList(), ref));
        }
        return new Reply.Done(failures);
    }

    private List<Reply.Failure> actOn(List<Job> jobs, @Nullable JobRef ref) {
        var failures = new ArrayList<Reply.Failure>();
        for (Job seen : jobs) {
            Job job = requireNonNullElse(tx.state().jobs().find(seen.id()), seen);
            Job named = ref == null ? job : ref.narrow(job);
            if (!mayTouch(job)) {
                return List.of(new Reply.Failure(
                        ref == null ? job.label() : ref.toString(),
                        new Refusal(
                                ErrorCode.ACCESS_DENIED,
                                "Job %s belongs to %s."
                                        .formatted(
                                                named.label(),
                                                job.origin().user().name()),
                                "Only its owner, an operator or a coordinator of its account may change it.")));
            }
            tx.attempt(() -> act(
                            ref == null || ref.tasks() == null || action instanceof JobAction.Forget
                                    ? job
                                    : tx.split(
                                            job, requireNonNull(named.array()).tasks())))
                    .ifPresent(refusal -> failures.add(new Reply.Failure(named.label(), refusal)));
        }
        if (failures.size() < jobs.size() || ref == null) {
            failures.removeIf(failure -> WRONG_STATE.contains(failure.refusal().code()));
        }
        return failures;
    }

    private boolean mayTouch(Job job) {
        return administrator
                || job.origin().user().id() == caller.user().id()
                || tx.state().coordinates(caller, job);
    }

    private Optional<Refusal> act(Job job) {
        if (job.ended() && !(action instanceof JobAction.Requeue || action instanceof JobAction.Forget)) {
            return refuse(
                    ErrorCode.ALREADY_FINISHED,
                    "Job %s has already ended as %s.".formatted(job.label(), job.status()),
                    "");
        }
        return switch (action) {
            case JobAction.Cancel _ -> cancel(job);
            case JobAction.Relinquish(var exit) -> relinquish(job, exit);
            case JobAction.SendToStep(var step, var signal) ->
                send(job, new Change.StepSignalled(job, step, signal, caller.user()));
            case JobAction.Send(var signal, var target) -> send(job, new Change.Signalled(job, signal, target));
            case JobAction.PutOnHold(var ownerMayRelease) ->
                hold(job, administrator && !ownerMayRelease ? Hold.ADMIN : Hold.USER);
            case JobAction.Release _ -> hold(job, Hold.NONE);
            case JobAction.Requeue(var hold) -> requeue(job, hold);
            case JobAction.Suspend _ -> suspend(job);
            case JobAction.Forget _ -> forget(job);
            case JobAction.Resume _ -> resume(job);
            case JobAction.Update(var changes) -> new JobUpdate(tx, caller, job, recalled).apply(changes);
        };
    }

    private Optional<Refusal> cancel(Job job) {
        if (!(job.state() instanceof JobState.Completing completing)
                || completing.verdict().requeue()) {
            Endings.stop(tx, job, new Verdict(Status.CANCELLED, caller.user(), null, false));
        }
        return Optional.empty();
    }

    private Optional<Refusal> forget(Job job) {
        JobSpec spec = job.spec()
                .withPbs(requireNonNullElse(job.spec().pbs(), Pbs.DEFAULT).withForgotten(true));
        if (tx.state().jobs().find(job.id()) == null) {
            tx.add(new Change.OfPastJob(job.withSpec(spec)));
        } else {
            tx.applyUnlogged(job, new JobEvent.Amended(spec, job.requested()));
        }
        return Optional.empty();
    }

    private Optional<Refusal> relinquish(Job job, Exit exit) {
        if (job.spec().hasScript()) {
            return refuse(
                    ErrorCode.DISABLED,
                    "Job %s is a batch job, and ends with its script.".formatted(job.label()),
                    "End it with scancel.");
        }
        Endings.relinquish(tx, job, Verdict.of(exit.ok() ? Status.COMPLETED : Status.FAILED), exit, Usage.NONE);
        return Optional.empty();
    }

    private Optional<Refusal> send(Job job, Change signal) {
        if (job.pending() || job.configuring()) {
            return notStarted(job);
        }
        if (job.state() instanceof JobState.Suspended) {
            // SIGCONT would undo what only an administrator may.
            return refuse(
                    ErrorCode.NOT_RUNNING,
                    "Job %s is suspended, and takes no signal.".formatted(job.label()),
                    "Send it once an administrator has resumed the job.");
        }
        String node = job.run().orElseThrow().allocation().first().node();
        if (!requireNonNull(tx.state().nodes().get(node)).responding()) {
            return refuse(
                    ErrorCode.DISABLED,
                    "Node %s is not responding, so the signal cannot be delivered.".formatted(node),
                    "Try again when it is back.");
        }
        tx.add(signal);
        return Optional.empty();
    }

    private Optional<Refusal> hold(Job job, Hold hold) {
        if (job.gate().hold() == Hold.ADMIN && !administrator) {
            return hold == Hold.NONE
                    ? Refusals.administratorsOnly("release a job that an administrator has held")
                    : Optional.empty();
        }
        if (job.gate().hold() != hold) {
            tx.apply(job, new JobEvent.Gated(job.gate().withHold(hold)));
        }
        return Optional.empty();
    }

    private Optional<Refusal> requeue(Job job, boolean hold) {
        if (job.pending()) {
            return notStarted(job);
        }
        if (!job.spec().hasScript()) {
            return refuse(
                    ErrorCode.BATCH_ONLY,
                    "Job %s has no script that could run again.".formatted(job.label()),
                    "Only jobs made with sbatch can be requeued.");
        }
        if (!job.spec().requeue()) {
            return refuse(
                    ErrorCode.DISABLED,
                    "Job %s was submitted with --no-requeue.".formatted(job.label()),
                    "Allow it first with: scontrol update JobId=%s Requeue=1".formatted(job.label()));
        }
        if (job.state() instanceof JobState.Completing completing
                && completing.verdict().status() == Status.CANCELLED) {
            // A script that requeues itself on SIGTERM must not escape scancel.
            return refuse(
                    ErrorCode.ALREADY_FINISHED,
                    "Job %s has been cancelled.".formatted(job.label()),
                    "Requeue it once it has ended.");
        }
        Optional<Refusal> overLimit = job.ended() ? Entitlement.ofRequeue(tx.state(), job, tx.now()) : Optional.empty();
        if (overLimit.isPresent()) {
            return overLimit;
        }
        Job held = hold && job.gate().hold() == Hold.NONE
                ? tx.apply(job, new JobEvent.Gated(job.gate().withHold(Hold.REQUEUED)))
                : job;
        if (held.ended()) {
            Endings.requeue(tx, held);
        } else {
            Endings.stop(tx, held, new Verdict(Status.REQUEUED, caller.user(), null, true));
        }
        return Optional.empty();
    }

    private Optional<Refusal> suspend(Job job) {
        if (!administrator) {
            return Refusals.administratorsOnly("suspend a job");
        }
        if (job.state() instanceof JobState.Suspended) {
            return Optional.empty();
        }
        if (!(job.state() instanceof JobState.Running)) {
            return job.pending()
                    ? notStarted(job)
                    : refuse(ErrorCode.NOT_RUNNING, "Job %s is %s.".formatted(job.label(), job.status()), "");
        }
        tx.apply(job, new JobEvent.Suspended());
        return Optional.empty();
    }

    private Optional<Refusal> resume(Job job) {
        if (!administrator) {
            return Refusals.administratorsOnly("resume a job");
        }
        if (!(job.state() instanceof JobState.Suspended suspended)) {
            return job.pending()
                    ? notStarted(job)
                    : refuse(ErrorCode.NOT_SUSPENDED, "Job %s is %s.".formatted(job.label(), job.status()), "");
        }
        for (Allocation.Share share : suspended.run().allocation().shares()) {
            if (requireNonNull(tx.state().nodes().get(share.node())).free().cpus()
                    < share.resources().cpus()) {
                return refuse(
                        ErrorCode.NODES_BUSY,
                        "Other jobs are using its CPUs on %s.".formatted(share.node()),
                        "Suspend them, or drain the node and let them end: squeue -w " + share.node());
            }
        }
        tx.apply(job, new JobEvent.Resumed());
        return Optional.empty();
    }

    private static Optional<Refusal> notStarted(Job job) {
        return refuse(ErrorCode.STILL_PENDING, "Job %s has not started.".formatted(job.label()), "");
    }
}
