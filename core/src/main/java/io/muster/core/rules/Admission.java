package io.muster.core.rules;

import static io.muster.core.rules.Refusals.refuse;
import static java.util.Objects.requireNonNullElse;

import io.muster.core.api.ErrorCode;
import io.muster.core.api.Refusal;
import io.muster.core.api.Reply;
import io.muster.core.api.Request;
import io.muster.core.api.Settings;
import io.muster.core.job.ArrayPart;
import io.muster.core.job.Batch;
import io.muster.core.job.Job;
import io.muster.core.job.JobBuilder;
import io.muster.core.job.JobEvent;
import io.muster.core.job.JobId;
import io.muster.core.job.JobState;
import io.muster.core.job.Origin;
import io.muster.core.job.Payload;
import io.muster.core.state.ClusterState;
import io.muster.core.state.JobTable;
import io.muster.core.state.Site;
import io.muster.core.user.Caller;
import io.muster.core.user.Identity;
import io.muster.core.value.IndexSet;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Decides on a submission. */
public final class Admission {
    /** Of a text that is only shown, but is stored with every task of an array. In characters. */
    private static final int LONGEST_SHOWN = 8192;

    private Admission() {}

    /**
     * Queues a job, or refuses it. Repeating a request answers with the job that it made.
     *
     * @param recalled those of the job's parents that may have left the state, read from history
     */
    public static Reply submit(
            Transaction tx, Caller caller, Request.Submit request, Payload.Key key, JobTable recalled) {
        ClusterState state = tx.state();
        Caller owner = requireNonNullElse(request.runAs(), caller);
        JobId earlier = state.indexes().madeBy(request.origin().requestId());
        if (earlier != null
                && tx.job(earlier).origin().user().id() == owner.user().id()) {
            return new Reply.Submitted(earlier, tx.job(earlier).origin().warnings());
        }
        Optional<JobId> departed = state.departed().madeBy(request.origin().requestId(), owner.user());
        if (departed.isPresent()) {
            return new Reply.Submitted(departed.get(), List.of());
        }
        Optional<Refusal> refusal = checkRights(state, caller, request)
                .or(() -> checkSizes(state, owner, request))
                .or(() -> Dependencies.check(state, recalled, request.gate().dependency(), null));
        if (refusal.isPresent()) {
            return new Reply.Refused(refusal.get());
        }
        return switch (Feasibility.of(state, owner, owner.user(), request.spec(), tx.now())) {
            case Feasibility.Never(var why) -> new Reply.Refused(why);
            case Feasibility.Possible possible -> queue(tx, owner, request, possible, key, recalled);
        };
    }

    private static Reply queue(
            Transaction tx,
            Caller owner,
            Request.Submit request,
            Feasibility.Possible possible,
            Payload.Key key,
            JobTable recalled) {
        JobId id = tx.state().nextId();
        IndexSet tasks = request.tasks();
        Origin given = request.origin();
        List<String> warnings = Stream.concat(given.warnings().stream(), possible.warnings().stream())
                .toList();
        Batch batch = possible.spec().batch();
        Instant begin = request.gate().notBefore();
        Job job = JobBuilder.builder()
                .id(id)
                .array(
                        tasks == null
                                ? null
                                : new ArrayPart(id, tasks, true, request.throttle(), ArrayPart.Shape.of(tasks)))
                .origin(new Origin(
                        owner.user(),
                        owner.group(),
                        given.host(),
                        given.session(),
                        given.folder(),
                        abridged(given.commandLine()),
                        given.requestId(),
                        warnings))
                .payload(key)
                .spec(possible.spec()
                        .withBatch(batch.command() == null ? batch : batch.withCommand(abridged(batch.command()))))
                .requested(possible.requested())
                .gate(
                        begin != null && begin.isAfter(tx.now())
                                ? request.gate()
                                : request.gate().withNotBefore(null))
                .queuedAt(tx.now())
                .state(new JobState.Pending())
                .build();
        Optional<Refusal> overLimit = Entitlement.ofLimits(tx.state(), job, tx.now());
        if (overLimit.isPresent()) {
            return new Reply.Refused(overLimit.get());
        }
        tx.add(new Change.NewPayload(key, request.payload()));
        Dependencies.review(tx, tx.apply(job, new JobEvent.Submitted()), recalled);
        return new Reply.Submitted(id, warnings);
    }

    private static String abridged(String text) {
        return text.codePointCount(0, text.length()) <= LONGEST_SHOWN
                ? text
                : text.substring(0, text.offsetByCodePoints(0, LONGEST_SHOWN)) + "...";
    }

    private static Optional<Refusal> checkRights(ClusterState state, Caller caller, Request.Submit request) {
        Site site = state.site();
        Identity owner = requireNonNullElse(request.runAs(), caller).user();
        if (site.administrator().id() != 0 && owner.id() != site.administrator().id()) {
            return refuse(
                    ErrorCode.ACCESS_DENIED,
                    "This cluster was started without root, so it runs only the jobs of %s."
                            .formatted(site.administrator().name()),
                    "Start a cluster of your own with: muster up");
        }
        if (site.administeredBy(caller)) {
            return Optional.empty();
        }
        if (request.spec().nice() < 0 && !state.operatedBy(caller)) {
            return refuse(
                    ErrorCode.INVALID_NICE, "Only an administrator may give a negative --nice.", "Use 0 or more.");
        }
        if (request.spec().priority() != null && !state.operatedBy(caller)) {
            return Refusals.administratorsOnly("set a job's priority");
        }
        return request.runAs() == null
                ? Optional.empty()
                : Refusals.administratorsOnly("submit a job as another user or group");
    }

    private static Optional<Refusal> checkSizes(ClusterState state, Caller owner, Request.Submit request) {
        Settings settings = state.settings();
        Payload payload = request.payload();
        IndexSet tasks = request.tasks();
        if (payload.script().size() > settings.maxScriptSize().bytes()) {
            return refuse(
                    ErrorCode.TOO_LARGE,
                    "The script is over %s, the limit set by jobs.maxScriptSize.".formatted(settings.maxScriptSize()),
                    "Move its data to a file that the job reads.");
        }
        if ((long) payload.environment().size() + payload.arguments().size()
                > settings.maxEnvironmentSize().bytes()) {
            return refuse(
                    ErrorCode.TOO_LARGE,
                    "The environment and arguments are over %s, the limit set by jobs.maxEnvironmentSize."
                            .formatted(settings.maxEnvironmentSize()),
                    "Unset the large variables, or name those that the job needs with --export.");
        }
        if (tasks != null && tasks.last() >= settings.maxArraySize()) {
            return refuse(
                    ErrorCode.INVALID_ARRAY,
                    "The array goes up to index %d, but jobs.maxArraySize allows up to %d."
                            .formatted(tasks.last(), settings.maxArraySize() - 1),
                    "Use lower indices, and add an offset in the script.");
        }
        int queued = state.indexes().unfinishedOf(owner.user());
        int more = tasks == null ? 1 : tasks.size();
        if ((long) queued + more > settings.maxJobsPerUser()) {
            return refuse(
                    ErrorCode.TOO_MANY_JOBS,
                    "%s has %d unfinished jobs, and %d more would pass the limit of %d set by jobs.maxJobsPerUser."
                            .formatted(owner.user().name(), queued, more, settings.maxJobsPerUser()),
                    "Wait for some to end, or cancel some.");
        }
        return Optional.empty();
    }
}
