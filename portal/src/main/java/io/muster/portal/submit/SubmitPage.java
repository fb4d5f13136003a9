package io.muster.portal.submit;

import io.javalin.http.HttpStatus;
import io.muster.core.api.Reply;
import io.muster.core.api.UnavailableException;
import io.muster.core.job.JobId;
import io.muster.core.node.Partition;
import io.muster.core.value.BadInputException;
import io.muster.portal.web.Problem;
import io.muster.portal.web.Role;
import io.muster.portal.web.Routes;
import io.muster.portal.web.Visit;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The form for a new job.
 *
 * @param start the template or the path that the script came from
 * @param refusal why the form has come back; null if it is new
 */
public record SubmitPage(
        JobForm form,
        List<String> templates,
        String start,
        List<String> partitions,
        @Nullable Check refusal) {
    public static void addTo(Routes routes) {
        routes.get("/submit", Role.USER, SubmitPage::begin);
        routes.post("/submit", Role.USER, SubmitPage::submit);
        routes.post(
                "/submit/check",
                Role.USER,
                visit -> visit.render("submit/check", Check.of(visit, JobForm.sent(visit))));
        routes.menu("Work", "New job", "plus", "/submit");
    }

    /** A script of the cluster is run in its own folder, as it would be from a shell there. */
    private static void begin(Visit visit) throws IOException {
        String home = visit.visitor().login().home();
        String asked = visit.query("path").strip().replaceFirst("^~/", "");
        if (asked.isEmpty()) {
            String template =
                    visit.query("template").isEmpty() ? Templates.names(visit).getFirst() : visit.query("template");
            show(visit, JobForm.starting(home, "", Templates.script(visit, template)), template, null);
        } else {
            String path = asked.startsWith("/") ? asked : home + "/" + asked;
            show(
                    visit,
                    JobForm.starting(
                            path.substring(0, Math.max(1, path.lastIndexOf('/'))), path, Templates.read(visit, path)),
                    path,
                    null);
        }
    }

    private static void submit(Visit visit) throws IOException {
        JobForm form = JobForm.sent(visit);
        try {
            JobId job = ((Reply.Submitted) visit.request(form.request(visit))).job();
            visit.redirect("/jobs/" + job, "Job %s is submitted.".formatted(job));
        } catch (Problem | BadInputException | UnavailableException e) {
            show(
                    visit.withStatus(HttpStatus.UNPROCESSABLE_CONTENT),
                    form,
                    "",
                    Check.refusing(String.valueOf(e.getMessage())));
        }
    }

    private static void show(Visit visit, JobForm form, String start, @Nullable Check refusal) throws IOException {
        List<String> partitions =
                visit.cluster().partitions().stream().map(Partition::name).toList();
        visit.render("submit/form", new SubmitPage(form, Templates.names(visit), start, partitions, refusal));
    }
}
