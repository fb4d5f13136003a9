package io.muster.portal.slurmrest;

import io.muster.commands.json.Body;
import io.muster.commands.json.Doc;
import io.muster.commands.json.JobJson;
import io.muster.commands.sacct.Sacct;
import io.muster.commands.text.Texts;
import io.muster.core.api.ErrorCode;
import io.muster.core.api.JobAction;
import io.muster.core.api.JobFilter;
import io.muster.core.api.JobView;
import io.muster.core.api.Refusal;
import io.muster.core.api.Reply;
import io.muster.core.api.Request;
import io.muster.core.job.JobRef;
import io.muster.core.job.SignalTarget;
import io.muster.core.value.Signal;
import io.muster.portal.rest.Bodies;
import io.muster.portal.web.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** slurmrestd's routes for jobs and their history. */
final class SlurmJobs {
    /** The parameters of the history, each with the option of sacct that it stands for. */
    private static final Map<String, String> FILTERS = Map.ofEntries(
            Map.entry("account", "accounts"),
            Map.entry("cluster", "clusters"),
            Map.entry("constraints", "constraints"),
            Map.entry("end_time", "endtime"),
            Map.entry("groups", "group"),
            Map.entry("job_name", "name"),
            Map.entry("node", "nodelist"),
            Map.entry("partition", "partition"),
            Map.entry("qos", "qos"),
            Map.entry("reason", "reason"),
            Map.entry("show_duplicates", "duplicates"),
            Map.entry("skip_steps", "allocations"),
            Map.entry("start_time", "starttime"),
            Map.entry("state", "state"),
            Map.entry("step", "jobs"),
            Map.entry("users", "user"),
            Map.entry("wckey", "wckeys"));

    private SlurmJobs() {}

    static Body all(SlurmCall call) {
        return JobJson.of(call.shell(), call.visit().cluster().jobs(JobFilter.ALL, false));
    }

    static Body one(SlurmCall call) {
        JobRef ref = JobRef.parse(call.name());
        List<JobView> jobs = call.visit().cluster().jobs(JobFilter.of(ref), false);
        if (jobs.isEmpty()) {
            call.notFound(ErrorCode.INVALID_JOB_ID, "Unable to query JobId=" + ref);
        }
        return JobJson.of(call.shell(), jobs);
    }

    static Body submit(SlurmCall call) {
        ObjectNode body = Bodies.read(call.visit());
        Bodies.expectOnly("field", body.propertyNames(), Set.of("job", "jobs", "script"));
        JsonNode several = body.path("jobs");
        if (several.size() + (body.hasNonNull("job") ? 1 : 0) > 1) {
            throw Problem.of(new Refusal(
                    ErrorCode.NOT_SUPPORTED, "No job is heterogeneous.", "Submit each part as a job of its own."));
        }
        ObjectNode job = Bodies.object("The field 'job'", several.isEmpty() ? body.path("job") : several.path(0));
        if (!Bodies.text("script", body.path("script")).isEmpty()) {
            job.set("script", body.get("script"));
        }
        Reply.Submitted submitted = call.commands()
                .submit(new JobDescription(job)
                        .toBatch(field -> call.warn("The field '%s' has no effect.".formatted(field))));
        submitted.warnings().forEach(call::warn);
        return Body.of(new Doc()
                .put("job_id", submitted.job().number())
                .text("step_id", "batch")
                .blank("job_submit_user_msg"));
    }

    static Body update(SlurmCall call) {
        JobRef ref = JobRef.parse(call.name());
        ObjectNode body = Bodies.read(call.visit());
        var description =
                new JobDescription(body.size() == 1 && body.get("job") instanceof ObjectNode job ? job : body);
        Optional<Boolean> hold = description.hold();
        List<String> settings = description.toSettings();
        if (!settings.isEmpty() || hold.isEmpty()) {
            var _ = call.commands()
                    .run(
                            "scontrol",
                            Stream.concat(Stream.of("update", "JobId=" + ref), settings.stream())
                                    .toList());
        }
        hold.ifPresent(held -> control(call, ref, held ? new JobAction.PutOnHold(false) : new JobAction.Release()));
        return Body.of(new Doc().empty("results"));
    }

    static Body signal(SlurmCall call) {
        Map<String, String> given = Bodies.parameters(call.visit(), Set.of("signal", "flags"));
        List<String> flags = Texts.list(given.getOrDefault("flags", ""));
        Bodies.expectOnly("flag", flags, Set.of("BATCH_JOB", "FULL_JOB"));
        Signal signal = Signal.parse(given.getOrDefault("signal", "KILL"));
        SignalTarget target = flags.contains("FULL_JOB")
                ? SignalTarget.ALL
                : flags.isEmpty() ? SignalTarget.STEPS : SignalTarget.SCRIPT;
        boolean cancels = signal.equals(Signal.KILL) && target != SignalTarget.SCRIPT;
        try {
            control(
                    call,
                    JobRef.parse(call.name()),
                    cancels ? new JobAction.Cancel() : new JobAction.Send(signal, target));
        } catch (Problem e) {
            // A client that cancels a job as it ends has got what it wanted.
            if (e.code() != ErrorCode.ALREADY_FINISHED) {
                throw e;
            }
            call.warn(e.getMessage());
        }
        return Body.of(new Doc().empty("status"));
    }

    static Body history(SlurmCall call) {
        var options = new ArrayList<>(List.of("--allusers"));
        Bodies.parameters(call.visit(), FILTERS.keySet()).forEach((name, value) -> {
            boolean flag = name.equals("show_duplicates") || name.equals("skip_steps");
            String text = name.endsWith("_time") ? JobDescription.time(value.equals("0") ? "1" : value) : value;
            if (flag ? !value.matches("(?i)false|no|0") : !text.isEmpty()) {
                options.add("--" + FILTERS.get(name) + (flag ? "" : "=" + text));
            }
        });
        return call.commands().with("sacct", options, Sacct::json);
    }

    static Body historyOfOne(SlurmCall call) {
        return call.commands().with("sacct", List.of("--jobs=" + call.name()), Sacct::json);
    }

    private static void control(SlurmCall call, JobRef ref, JobAction action) {
        var _ = call.visit().request(new Request.Control(JobFilter.of(ref), action));
    }
}
