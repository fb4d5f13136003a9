package io.muster.core.rules;

import static io.muster.core.rules.Refusals.refuse;
import static java.util.Objects.requireNonNullElse;

import io.muster.core.api.ErrorCode;
import io.muster.core.api.Refusal;
import io.muster.core.job.ArrayPart;
import io.muster.core.job.Condition;
import io.muster.core.job.Dependency;
import io.muster.core.job.Job;
import io.muster.core.job.JobEvent;
import io.muster.core.job.JobId;
import io.muster.core.job.JobRef;
import io.muster.core.job.Status;
import io.muster.core.job.Verdict;
import io.muster.core.state.ClusterState;
import io.muster.core.state.JobArray;
import io.muster.core.state.JobIndexes;
import io.muster.core.state.JobTable;
import io.muster.core.state.Progress;
import io.muster.core.value.IndexSet;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Judges dependencies: when they are given, and whenever a job that others wait for moves on. */
final class Dependencies {
    /** More than fit in one argument of a command. Each ending of a parent costs the writer a look at them all. */
    private static final int MOST_CONDITIONS = 25_000;

    private Dependencies() {}

    /**
     * Refuses a dependency that asks for the outcome of an unknown job, or that would make a job wait for itself.
     *
     * @param waiter null for a job that does not exist yet
     */
    static Optional<Refusal> check(ClusterState state, JobTable recalled, Dependency dependency, @Nullable Job waiter) {
        if (dependency.conditions().size() > MOST_CONDITIONS) {
            return refuse(
                    ErrorCode.INVALID_DEPENDENCY,
                    "The dependency has %d conditions, and may have at most %d."
                            .formatted(dependency.conditions().size(), MOST_CONDITIONS),
                    "Submit the parents as an array, and depend on that.");
        }
        for (Condition condition : dependency.conditions()) {
            JobRef parent = condition.parent();
            boolean needsOutcome =
                    condition.kind() != Condition.Kind.AFTER && condition.kind() != Condition.Kind.AFTERANY;
            if (parent != null
                    && needsOutcome
                    && source(state, recalled, parent).progress(parent) == null) {
                return refuse(
                        ErrorCode.INVALID_DEPENDENCY,
                        "There is no job %s, so %s could never be met.".formatted(parent, condition),
                        "Check the id with: sacct -j " + parent);
            }
            if (parent != null && waiter == null && parent.id().equals(state.nextId())) {
                return refuse(
                        ErrorCode.CIRCULAR_DEPENDENCY,
                        "The new job would be job %s, and so wait for itself.".formatted(parent),
                        "Submit its parent first, and use the id that sbatch --parsable prints.");
            }
        }
        if (waiter != null && leadsTo(state.jobs(), dependency, waiter)) {
            return refuse(
                    ErrorCode.CIRCULAR_DEPENDENCY,
                    "Job %s would wait for itself.".formatted(waiter.label()),
                    "Depend on a job that does not wait for it.");
        }
        return Optional.empty();
    }

    /** The jobs that wait for any of these, which are given as they were before they moved. */
    static Set<JobId> waitingFor(ClusterState state, List<Job> parents) {
        JobIndexes indexes = state.indexes();
        var waiters = new HashSet<JobId>();
        parents.stream()
                .flatMap(parent -> Stream.of(parent.id(), parent.leadId()))
                .distinct()
                .forEach(id -> waiters.addAll(indexes.dependantsOf(id)));
        parents.stream()
                .flatMap(parent -> indexes.firstNamesake(parent).stream())
                .distinct()
                .forEach(lead -> waiters.addAll(indexes.singletonsOf(lead)));
        return waiters;
    }

    /** Drops the conditions that are met and marks those that have failed. */
    static void review(Transaction tx, Job job, JobTable recalled) {
        Dependency before = job.gate().dependency();
        if (!job.pending() || before.met() || splitByCorrespondingTasks(tx, job, recalled)) {
            return;
        }
        var left = new ArrayList<Condition>();
        before.conditions()
                .forEach(condition -> judge(tx, job, condition, recalled).ifPresent(left::add));
        boolean met = left.isEmpty()
                || (before.any() && left.size() < before.conditions().size());
        Dependency after = met ? Dependency.NONE : new Dependency(left, before.any());
        var event = new JobEvent.Gated(job.gate().withDependency(after));
        // History keeps the outcome and not each step, or a job with a thousand parents would fill it with their names.
        if (after.met() || after.broken() != before.broken()) {
            tx.apply(job, event);
        } else if (!after.equals(before)) {
            tx.applyUnlogged(job, event);
        }
        if (after.broken() && job.spec().killOnInvalidDependency()) {
            Endings.stop(
                    tx,
                    tx.job(job.id()),
                    Verdict.because(
                            Status.CANCELLED,
                            "its dependency can never be met, and it was submitted with "
                                    + (job.spec().pbs() == null ? "--kill-on-invalid-dep=yes" : "qsub")));
        }
    }

    /** Under aftercorr, gives the tasks whose counterparts have ended a record of their own, and reviews both. */
    private static boolean splitByCorrespondingTasks(Transaction tx, Job job, JobTable recalled) {
        ArrayPart part = job.array();
        for (Condition condition : job.gate().dependency().conditions()) {
            JobArray parent = correspondingArray(tx.state(), recalled, condition);
            if (part == null || parent == null) {
                continue;
            }
            for (IndexSet outcome : List.of(parent.succeeded(), parent.failed())) {
                IndexSet decided = part.tasks().within(outcome);
                if (!decided.isEmpty() && !decided.equals(part.tasks())) {
                    review(tx, tx.split(job, decided), recalled);
                    review(tx, tx.job(job.id()), recalled);
                    return true;
                }
            }
        }
        return false;
    }

    private static @Nullable JobArray correspondingArray(ClusterState state, JobTable recalled, Condition condition) {
        JobRef parent = condition.parent();
        boolean applies = condition.kind() == Condition.Kind.AFTERCORR && !condition.failed();
        return applies && parent != null && parent.tasks() == null
                ? source(state, recalled, parent).array(parent.id())
                : null;
    }

    /** What is left of a condition: nothing once it is met. */
    private static Optional<Condition> judge(Transaction tx, Job job, Condition given, JobTable recalled) {
        ClusterState state = tx.state();
        JobRef parent = given.parent();
        Instant due = given.due();
        if (parent == null) {
            boolean first =
                    state.indexes().firstNamesake(job).map(job.leadId()::equals).orElse(true);
            return first ? Optional.empty() : Optional.of(given);
        }
        if (given.failed() || due != null) {
            return due == null || due.isAfter(tx.now()) ? Optional.of(given) : Optional.empty();
        }
        JobTable table = source(state, recalled, parent);
        Condition condition = parent.tasks() == null && table.array(parent.id()) != null ? given.onWholeArray() : given;
        Progress progress = null;
        if (job.array() != null && correspondingArray(state, recalled, condition) != null) {
            progress = table.progress(new JobRef(parent.id(), job.array().tasks()));
        }
        progress = progress != null ? progress : table.progress(parent);
        // A job that nobody knows counts as long ended.
        return progress == null ? Optional.empty() : judge(condition, progress, tx.now());
    }

    private static Optional<Condition> judge(Condition condition, Progress parent, Instant now) {
        if (condition.kind() == Condition.Kind.AFTER && parent.started()) {
            Instant due = requireNonNullElse(parent.since(), now).plus(Duration.ofMinutes(condition.delayMinutes()));
            return due.isAfter(now) ? Optional.of(condition.dueAt(due)) : Optional.empty();
        }
        if (!parent.ended()) {
            return Optional.of(condition);
        }
        boolean met = condition.kind() == Condition.Kind.AFTERANY
                || parent.failed() == (condition.kind() == Condition.Kind.AFTERNOTOK);
        return met ? Optional.empty() : Optional.of(condition.asFailed());
    }

    private static JobTable source(ClusterState state, JobTable recalled, JobRef parent) {
        return state.jobs().progress(parent) != null ? state.jobs() : recalled;
    }

    private static boolean leadsTo(JobTable jobs, Dependency start, Job target) {
        var seen = new HashSet<JobId>();
        var followed = new HashSet<JobRef>();
        var next = new ArrayDeque<>(start.conditions());
        while (!next.isEmpty()) {
            JobRef parent = next.remove().parent();
            for (Job job : parent == null || !followed.add(parent) ? List.<Job>of() : jobs.named(parent)) {
                if (job.id().equals(target.id())) {
                    return true;
                }
                if (job.pending() && seen.add(job.id())) {
                    next.addAll(job.gate().dependency().conditions());
                }
            }
        }
        return false;
    }
}
