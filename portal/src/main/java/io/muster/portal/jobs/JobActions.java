package io.muster.portal.jobs;

import static java.util.Objects.requireNonNull;

import io.muster.core.api.HistoryQuery;
import io.muster.core.api.JobAction;
import io.muster.core.api.JobFilter;
import io.muster.core.api.JobView;
import io.muster.core.api.Reply;
import io.muster.core.api.Request;
import io.muster.core.job.Gate;
import io.muster.core.job.Job;
import io.muster.core.job.JobId;
import io.muster.core.job.JobRef;
import io.muster.core.job.Origin;
import io.muster.core.job.Status;
import io.muster.core.user.Caller;
import io.muster.core.value.BadInputException;
import io.muster.core.value.IndexSet;
import io.muster.portal.web.Links;
import io.muster.portal.web.Visit;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Cancels, holds, releases and resubmits. */
final class JobActions {
    private JobActions() {}

    /** A form that gives {@code only} leaves an array's started tasks alone. */
    static void control(Visit visit, JobAction action, String done) {
        Subject subject = Subject.of(visit);
        boolean waiting = !visit.field("only").isEmpty();
        JobFilter filter = JobFilter.of(subject.ref());
        var _ = visit.request(
                new Request.Control(waiting ? filter.withStatuses(Set.of(Status.PENDING)) : filter, action));
        visit.redirect(
                Links.local(visit.field("back"), subject.page()),
                (waiting ? "The waiting tasks of job %s are %s." : "Job %s is %s.").formatted(subject.ref(), done));
    }

    static void hold(Visit visit) {
        control(visit, new JobAction.PutOnHold(Subject.of(visit).belongsTo(visit.visitor())), "held");
    }

    /** A new job with the same script, environment and request. It waits for nothing that the old one waited for. */
    static void resubmit(Visit visit) {
        Subject subject = Subject.of(visit);
        subject.requireOwner(visit, "resubmit it");
        Job job = subject.job();
        if (!job.spec().hasScript()) {
            throw new BadInputException("This job belonged to srun or salloc, so it has no script to run again.");
        }
        Caller caller = visit.caller();
        var origin = new Origin(
                caller.user(),
                caller.group(),
                visit.cluster().about().host(),
                0,
                job.origin().folder(),
                job.origin().commandLine(),
                0,
                List.of());
        var submitted = (Reply.Submitted) visit.request(new Request.Submit(
                job.spec()
                        .with()
                        .priority(null)
                        .adminComment(null)
                        .deadline(null)
                        .build(),
                Gate.OPEN,
                job.array() == null
                        ? null
                        : subject.wholeArray()
                                ? tasksOf(visit, job.leadId())
                                : job.array().tasks(),
                job.array() == null ? 0 : job.array().throttle(),
                origin,
                visit.cluster().payload(caller, job.id()).orElseThrow(),
                null));
        visit.redirect(
                "/jobs/" + submitted.job(),
                "Job %s is submitted again, as job %s.".formatted(subject.ref(), submitted.job()));
    }

    /** With {@code only}, those that ended without completing. */
    private static IndexSet tasksOf(Visit visit, JobId array) {
        boolean failed = !visit.field("only").isEmpty();
        IntStream.Builder tasks = IntStream.builder();
        visit.cluster()
                .history(
                        HistoryQuery.of(List.of(JobRef.of(array))),
                        page -> page.stream()
                                .map(JobView::job)
                                .filter(job -> !failed || (job.ended() && job.status() != Status.COMPLETED))
                                .forEach(job -> requireNonNull(job.array()).tasks().stream()
                                        .forEach(tasks)));
        IndexSet chosen = IndexSet.of(tasks.build());
        if (chosen.isEmpty()) {
            throw new BadInputException("No task of job %s has failed.".formatted(array));
        }
        return chosen;
    }
}
