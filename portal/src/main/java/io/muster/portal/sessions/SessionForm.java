package io.muster.portal.sessions;

import io.javalin.http.HttpStatus;
import io.muster.core.api.Reply;
import io.muster.core.api.UnavailableException;
import io.muster.core.node.Partition;
import io.muster.core.session.SessionApp;
import io.muster.core.value.BadInputException;
import io.muster.portal.rest.CommandCall;
import io.muster.portal.submit.JobForm;
import io.muster.portal.web.Problem;
import io.muster.portal.web.Visit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;

/**
 * The form for a new session.
 *
 * @param values by the name of the input
 * @param once makes one job of a form that is sent twice
 * @param refusal why the form has come back; empty if it is new
 */
public record SessionForm(
        SessionApp app, Map<String, String> values, List<String> partitions, String once, String refusal) {
    public static final List<JobForm.Field> RESOURCES = JobForm.FIELDS.stream()
            .filter(field -> Set.of("partition", "time", "cpus-per-task", "mem", "gpus", "account")
                    .contains(field.option()))
            .toList();

    public static String input(SessionApp.Field field) {
        return "FORM_" + field.name().toUpperCase(Locale.ROOT);
    }

    public String value(String input) {
        return values.getOrDefault(input, "");
    }

    static void begin(Visit visit) {
        SessionApp app = appOf(visit);
        var values = new HashMap<>(app.defaults());
        app.fields().forEach(field -> values.put(input(field), field.initial()));
        show(visit, app, values, "");
    }

    static void launch(Visit visit) {
        SessionApp app = appOf(visit);
        var values = new HashMap<String, String>();
        RESOURCES.forEach(
                field -> values.put(field.option(), visit.field(field.option()).strip()));
        app.fields()
                .forEach(field ->
                        values.put(input(field), visit.field(input(field)).strip()));
        try {
            var batch = new CommandCall.Batch(
                    script(app, visit.cluster().about().settings().name()),
                    options(app, values),
                    List.of(),
                    "",
                    environment(app, values));
            String once = visit.field("once");
            var submitted = (Reply.Submitted)
                    visit.request(new CommandCall(visit).draft(batch, once.isEmpty() ? null : once + batch));
            visit.redirect("/sessions", "%s is submitted, as job %s.".formatted(app.title(), submitted.job()));
        } catch (Problem | BadInputException | UnavailableException e) {
            show(visit.withStatus(HttpStatus.UNPROCESSABLE_CONTENT), app, values, String.valueOf(e.getMessage()));
        }
    }

    private static List<String> options(SessionApp app, Map<String, String> values) {
        var options = new ArrayList<>(List.of(
                "--job-name=" + SessionList.JOB_PREFIX + app.name(), "--no-requeue", "--export=ALL", "--get-user-env"));
        for (JobForm.Field field : RESOURCES) {
            String value = values.getOrDefault(field.option(), "");
            if (!value.isEmpty() && !(field.option().equals("gpus") && value.equals("0"))) {
                options.add("--" + field.option() + "=" + value);
            }
        }
        return options;
    }

    /** Answers travel as variables, so no shell ever parses them. The node puts its own home in MUSTER_HOME. */
    private static List<String> environment(SessionApp app, Map<String, String> values) {
        var environment = new ArrayList<>(List.of("MUSTER_HOME=/"));
        for (SessionApp.Field field : app.fields()) {
            String value = values.getOrDefault(input(field), "");
            if (!field.choices().isEmpty() && !field.choices().contains(value)) {
                throw new BadInputException("%s cannot be '%s'. Choose one of: %s."
                        .formatted(field.label(), value, String.join(", ", field.choices())));
            }
            environment.add(input(field) + "=" + value);
        }
        return environment;
    }

    /** Directives count only before the first command, so the application's leading comments are repeated there. */
    private static String script(SessionApp app, String cluster) {
        String directives = app.script()
                .lines()
                .takeWhile(line -> line.isBlank() || line.startsWith("#"))
                .collect(Collectors.joining("\n"));
        return """
                #!/bin/bash
                #SBATCH --nodes=1 --output=.muster-sessions/%s-%%j.log
                %s
                export MUSTER_SOCKET=$SLURM_TMPDIR/%s MUSTER_BASE_URL=%s
                %s""".formatted(
                        cluster,
                        directives,
                        SessionApp.SOCKET,
                        Mount.of(app).base("$SLURM_JOB_ID"),
                        app.script().substring(directives.length()));
    }

    private static SessionApp appOf(Visit visit) {
        String name = visit.http().pathParam("app");
        return visit.backend().apps().get().apps().stream()
                .filter(app -> app.name().equals(name))
                .findFirst()
                .orElseThrow(() -> Problem.notFound("There is no application named %s.".formatted(name)));
    }

    private static void show(Visit visit, SessionApp app, Map<String, String> values, String refusal) {
        List<String> partitions =
                visit.cluster().partitions().stream().map(Partition::name).toList();
        visit.render(
                "sessions/form",
                new SessionForm(app, values, partitions, UUID.randomUUID().toString(), refusal));
    }
}
