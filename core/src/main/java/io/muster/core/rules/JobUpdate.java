package io.muster.core.rules;

import static io.muster.core.rules.Refusals.refuse;

import io.muster.core.api.ErrorCode;
import io.muster.core.api.JobChange;
import io.muster.core.api.Refusal;
import io.muster.core.job.Batch;
import io.muster.core.job.Condition;
import io.muster.core.job.Dependency;
import io.muster.core.job.Gate;
import io.muster.core.job.Hold;
import io.muster.core.job.Job;
import io.muster.core.job.JobEvent;
import io.muster.core.job.JobRef;
import io.muster.core.job.JobSpec;
import io.muster.core.job.JobState;
import io.muster.core.job.Pbs;
import io.muster.core.job.Precedence;
import io.muster.core.job.Run;
import io.muster.core.node.Partition;
import io.muster.core.resource.ResourceRequest;
import io.muster.core.resource.Selection;
import io.muster.core.resource.Totals;
import io.muster.core.state.JobArray;
import io.muster.core.state.JobTable;
import io.muster.core.user.Caller;
import io.muster.core.value.TimeLimit;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code scontrol update} on one unfinished job: collects the changes, checks the result, and applies it. */
final class JobUpdate {
    private final Transaction tx;
    private final Caller caller;
    private final boolean administrator;
    private final Job job;
    private final JobTable recalled;
    private JobSpec spec;
    private Gate gate;
    private @Nullable Integer throttle;
    private @Nullable TimeLimit runLimit;
    private boolean reshaped;

    JobUpdate(Transaction tx, Caller caller, Job job, JobTable recalled) {
        this.tx = tx;
        this.caller = caller;
        this.administrator = tx.state().operatedBy(caller);
        this.job = job;
        this.recalled = recalled;
        this.spec = job.spec();
        this.gate = job.gate();
    }

    Optional<Refusal> apply(List<JobChange> changes) {
        for (JobChange change : changes) {
            Optional<Refusal> refusal = collect(change);
            if (refusal.isPresent()) {
                return refusal;
            }
        }
        Totals requested = job.requested();
        if (reshaped) {
            switch (Feasibility.of(tx.state(), judgedFor(), job.origin().user(), spec, tx.now())) {
                case Feasibility.Never(var refusal) -> {
                    return Optional.of(refusal);
                }
                case Feasibility.Possible possible -> {
                    spec = possible.spec();
                    requested = possible.requested();
                }
            }
        }
        Job changed = job.with().spec(spec).requested(requested).build();
        Optional<Refusal> refusal = SpecChecks.ofTexts(spec)
                .or(this::checkPaths)
                .or(() -> reshaped ? Entitlement.ofChange(tx.state(), job, changed, tx.now()) : Optional.empty());
        if (refusal.isEmpty()) {
            commit(requested);
        }
        return refusal;
    }

    /** An operator may put another's job anywhere. A coordinator may put it only where its owner could. */
    private Caller judgedFor() {
        return administrator && caller.user().id() != job.origin().user().id()
                ? Caller.ROOT
                : Owners.of(tx.state(), job, caller);
    }

    /** Whoever chooses a job's files writes with its owner's rights. */
    private Optional<Refusal> checkPaths() {
        return spec.batch().equals(job.spec().batch())
                        || caller.user().id() == job.origin().user().id()
                        || tx.state().site().administeredBy(caller)
                ? Optional.empty()
                : refuse(
                        ErrorCode.ACCESS_DENIED,
                        "Only its owner or root may change the folder or files of job %s.".formatted(job.label()),
                        "Ask its owner to do it.");
    }

    private void commit(Totals requested) {
        Job current = spec.equals(job.spec()) ? job : tx.apply(job, new JobEvent.Amended(spec, requested));
        Precedence precedence = job.precedence();
        if (reshaped && precedence != null && precedence.preempts()) {
            // It may need other room now, or have no right to any. The next pass decides afresh.
            current = tx.applyUnlogged(
                    current,
                    new JobEvent.Preferred(
                            precedence.fault() == null
                                    ? null
                                    : new Precedence(null, precedence.until(), precedence.fault())));
        }
        if (runLimit != null) {
            current = tx.apply(current, new JobEvent.LimitChanged(runLimit));
        }
        if (!gate.equals(job.gate())) {
            current = tx.apply(current, new JobEvent.Gated(gate));
        }
        Dependencies.review(tx, current, recalled);
        applyThrottle();
    }

    /** The throttle belongs to the array, so it changes on all of its records at once. */
    private void applyThrottle() {
        JobArray array = tx.state().jobs().array(job.leadId());
        if (throttle != null && array != null && array.throttle() != throttle) {
            for (Job member : tx.state().jobs().named(JobRef.of(job.leadId()))) {
                if (!member.ended()) {
                    tx.apply(member, new JobEvent.Throttled(throttle));
                }
            }
        }
    }

    private Optional<Refusal> collect(JobChange change) {
        ResourceRequest request = spec.resources();
        Batch batch = spec.batch();
        return switch (change) {
            case JobChange.Name(var name) -> anyTime(spec.withName(name));
            case JobChange.Comment(var text) -> anyTime(spec.withComment(text));
            case JobChange.AdminComment(var text) ->
                administrator ? anyTime(spec.withAdminComment(text)) : Refusals.administratorsOnly("set AdminComment");
            case JobChange.Wckey(var name) -> anyTime(spec.withWckey(name));
            case JobChange.MailEvents(var events) -> anyTime(spec.withMailEvents(events));
            case JobChange.MailUser(var address) -> anyTime(spec.withMailUser(address));
            case JobChange.Requeueable(var allowed) -> anyTime(spec.withRequeue(allowed));
            case JobChange.Nice(var nice) ->
                nice < 0 && !administrator
                        ? Refusals.administratorsOnly("give a negative nice value")
                        : anyTime(spec.withNice(nice));
            case JobChange.Priority(var priority) -> priority(priority);
            case JobChange.Throttle(var tasks) -> throttle(tasks);
            case JobChange.Limit(var limit) -> limit(limit);
            case JobChange.LimitBy(var difference) -> limitBy(difference);
            case JobChange.EndAt(var time) ->
                job.run().isEmpty()
                        ? refuse(
                                ErrorCode.STILL_PENDING,
                                "Job %s has not started.".formatted(job.label()),
                                "Set TimeLimit or Deadline instead.")
                        : limitOf(Duration.between(job.run().get().start(), time)
                                .minus(job.run().get().paused()));
            case JobChange.Begin(var time) -> gate(gate.withNotBefore(time.isAfter(tx.now()) ? time : null));
            case JobChange.Depend(var dependency) ->
                Dependencies.check(tx.state(), recalled, dependency, job)
                        .or(() -> gate(gate.withDependency(dependency)));
            case JobChange.Account(var name) -> reshape(spec.withAccount(name));
            case JobChange.Qos(var name) -> reshape(spec.withQos(name));
            case JobChange.MinTime(var limit) -> reshape(spec.withMinTime(limit));
            case JobChange.Deadline(var time) -> reshape(spec.withDeadline(time));
            case JobChange.Partitions(var names) -> reshape(spec.withPartitions(names));
            case JobChange.Nodes(var count) ->
                reshape(request.withNodes(count)
                        .withTasks(request.tasks() == 0 ? 0 : Math.max(request.tasks(), count.min())));
            case JobChange.Tasks(var count) -> reshape(request.withTasks(count));
            case JobChange.Cpus(var count) ->
                reshape(
                        job.requested().tasks() == 1
                                ? request.withCpusPerTask(count)
                                : request.withTasks(Math.ceilDiv(count, Math.max(1, request.cpusPerTask()))));
            case JobChange.TasksPerNode(var count) -> reshape(request.withTasksPerNode(count));
            case JobChange.CpusPerTask(var count) -> reshape(request.withCpusPerTask(count));
            case JobChange.MinCpusPerNode(var count) -> reshape(request.withMinCpusPerNode(count));
            case JobChange.Memory(var memory) -> reshape(request.withMemory(memory));

            case JobChange.Gres(var gres) ->
                reshape(request.withGpusPerNode(gres.gpus()).withGres(gres.others()));
            case JobChange.Gpus(var count) -> reshape(request.withGpus(count));
            case JobChange.GpusPerTask(var count) -> reshape(request.withGpusPerTask(count));
            case JobChange.Licenses(var counts) -> reshape(request.withLicenses(counts));
            case JobChange.Reservations(var names) -> reshape(request.withReservations(names));
            case JobChange.Switches(var limit) -> reshape(request.withSwitches(limit));
            case JobChange.Features(var constraint) -> reshape(request.withConstraint(constraint));
            case JobChange.Prefer(var constraint) -> reshape(request.withPreference(constraint));
            case JobChange.RequiredNodes(var names) -> reshape(request.withRequiredNodes(names));
            case JobChange.ExcludedNodes(var names) -> reshape(request.withExcludedNodes(names));
            case JobChange.Exclusive(var wholeNodes) -> reshape(request.withExclusive(wholeNodes));
            case JobChange.Select(var selection) -> reshape(spec.withResources(selection.replacing(request)));
            case JobChange.OfPbs(var attributes) -> anyTime(spec.withPbs(attributes));
            case JobChange.Precede(var condition) -> precede(condition);
            case JobChange.WorkDir(var path) -> whilePending(spec.withBatch(batch.withWorkDir(path)));
            case JobChange.Input(var pattern) -> whilePending(spec.withBatch(batch.withInput(pattern)));
            case JobChange.Output(var pattern) -> whilePending(spec.withBatch(batch.withOutput(pattern)));
            case JobChange.ErrorOutput(var pattern) -> whilePending(spec.withBatch(batch.withError(pattern)));
        };
    }

    private Optional<Refusal> anyTime(JobSpec changed) {
        spec = changed;
        return Optional.empty();
    }

    private Optional<Refusal> whilePending(JobSpec changed) {
        return job.pending()
                ? anyTime(changed)
                : refuse(
                        ErrorCode.NOT_PENDING,
                        "Job %s has started, and this can be changed only while it waits.".formatted(job.label()),
                        "Put it back in the queue first with: scontrol requeuehold " + job.label());
    }

    private Optional<Refusal> reshape(JobSpec changed) {
        reshaped = true;
        return whilePending(changed);
    }

    private Optional<Refusal> reshape(ResourceRequest changed) {
        Selection selection = changed.selection();
        if (selection != null
                && !selection
                        .replacing(changed)
                        .withMemory(spec.resources().memory())
                        .equals(changed)) {
            return refuse(
                    ErrorCode.NOT_SUPPORTED,
                    "Job %s takes its size from select=%s.".formatted(job.label(), selection.select()),
                    "Change it with: qalter -l select=... " + job.leadId());
        }
        return reshape(spec.withResources(changed));
    }

    private Optional<Refusal> gate(Gate changed) {
        gate = changed;
        return whilePending(spec);
    }

    private Optional<Refusal> precede(Condition condition) {
        Pbs pbs = spec.pbs();
        if (pbs == null || pbs.awaited() == 0) {
            return refuse(
                    ErrorCode.INVALID_DEPENDENCY,
                    "Job %s does not wait for any more jobs to name it.".formatted(job.label()),
                    "Submit it with -W depend=on:COUNT.");
        }
        spec = spec.withPbs(pbs.withAwaited(pbs.awaited() - 1));
        if (pbs.awaited() == 1 && gate.hold() == Hold.USER) {
            gate = gate.withHold(Hold.NONE);
        }
        return collect(new JobChange.Depend(new Dependency(
                Stream.concat(gate.dependency().conditions().stream(), Stream.of(condition))
                        .toList(),
                false)));
    }

    private Optional<Refusal> priority(long priority) {
        if (priority == 0) {
            gate = gate.withHold(administrator || gate.hold() == Hold.ADMIN ? Hold.ADMIN : Hold.USER);
            return Optional.empty();
        }
        gate = gate.withHold(Hold.NONE);
        return administrator
                ? anyTime(spec.withPriority(priority))
                : Refusals.administratorsOnly("set a job's priority");
    }

    private Optional<Refusal> throttle(int tasks) {
        throttle = tasks;
        return job.array() != null
                ? Optional.empty()
                : refuse(ErrorCode.INVALID_ARRAY, "Job %s is not an array.".formatted(job.label()), "");
    }

    private Optional<Refusal> limitBy(Duration difference) {
        Partition partition =
                tx.state().partitionsByName().get(spec.partitions().getFirst());
        TimeLimit current = job.run()
                .map(Run::limit)
                .orElse(partition == null ? TimeLimit.UNLIMITED : partition.limitFor(spec.timeLimit()));
        return current.unlimited()
                ? refuse(
                        ErrorCode.INVALID_TIME_LIMIT,
                        "Job %s has no time limit to add to or take from.".formatted(job.label()),
                        "Give the whole limit.")
                : limitOf(current.length().plus(difference));
    }

    private Optional<Refusal> limitOf(Duration length) {
        return length.isPositive() && length.toMinutes() < Integer.MAX_VALUE - 1
                ? limit(TimeLimit.atLeast(length))
                : refuse(
                        ErrorCode.INVALID_TIME_LIMIT,
                        "That would leave job %s no usable time limit.".formatted(job.label()),
                        "To end it, use scancel.");
    }

    private Optional<Refusal> limit(TimeLimit limit) {
        if (job.pending()) {
            return reshape(spec.withTimeLimit(limit));
        }
        if (job.state() instanceof JobState.Completing) {
            return refuse(ErrorCode.ALREADY_FINISHED, "Job %s is ending.".formatted(job.label()), "");
        }
        if (limit.exceeds(job.run().orElseThrow().limit()) && !administrator) {
            return Refusals.administratorsOnly("raise the time limit of a running job");
        }
        runLimit = limit;
        return Optional.empty();
    }
}
