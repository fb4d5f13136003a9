package io.muster.portal.api;

import io.javalin.http.HttpStatus;
import io.muster.core.api.ErrorCode;
import io.muster.core.api.HistoryQuery;
import io.muster.core.api.JobAction;
import io.muster.core.api.JobFilter;
import io.muster.core.api.Refusal;
import io.muster.core.api.Reply;
import io.muster.core.api.Request;
import io.muster.core.job.JobRef;
import io.muster.portal.rest.Bodies;
import io.muster.portal.rest.CommandCall;
import io.muster.portal.web.Problem;
import io.muster.portal.web.Route;
import io.muster.portal.web.Visit;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** The API's routes for jobs. */
final class ApiJobs {
    record Submitted(long id, List<String> warnings) {}

    private ApiJobs() {}

    /** From the history, which also has the jobs that have left the queue. */
    static List<Views.OfJob> named(Visit visit) {
        JobRef ref = ref(visit);
        var jobs = new ArrayList<Views.OfJob>();
        visit.cluster()
                .history(HistoryQuery.of(List.of(ref)), page -> page.forEach(view -> jobs.add(Views.OfJob.of(view))));
        if (jobs.isEmpty()) {
            throw Problem.of(new Refusal(ErrorCode.INVALID_JOB_ID, "There is no job %s.".formatted(ref), ""));
        }
        return jobs;
    }

    static String why(Visit visit) {
        var _ = named(visit);
        return new CommandCall(visit)
                .run("muster", List.of("why", "--json", ref(visit).toString()));
    }

    static Submitted submit(Visit visit) {
        ObjectNode body = Bodies.read(visit);
        Bodies.expectOnly(
                "field", body.propertyNames(), Set.of("script", "options", "arguments", "workDir", "environment"));
        List<String> arguments = Bodies.texts("arguments", body.path("arguments"));
        Reply.Submitted job = new CommandCall(visit)
                .submit(new CommandCall.Batch(
                        Bodies.text("script", body.path("script")),
                        Bodies.texts("options", body.path("options")),
                        arguments.isEmpty()
                                ? arguments
                                : Stream.concat(Stream.of("script"), arguments.stream())
                                        .toList(),
                        Bodies.text("workDir", body.path("workDir")),
                        Bodies.environment(body.path("environment"))));
        visit.withStatus(HttpStatus.CREATED).http().header("Location", "/api/v1/jobs/" + job.job());
        return new Submitted(job.job().number(), job.warnings());
    }

    static Route.Action control(JobAction action) {
        return Answers.json(visit -> {
            var _ = visit.request(new Request.Control(JobFilter.of(ref(visit)), action));
            return named(visit);
        });
    }

    private static JobRef ref(Visit visit) {
        return JobRef.parse(visit.http().pathParam("job"));
    }
}
