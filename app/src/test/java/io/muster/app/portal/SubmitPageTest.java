package io.muster.app.portal;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.app.RealCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class SubmitPageTest extends PortalTest {
    private static final String SCRIPT = "#!/bin/sh\r\n#SBATCH -c 2 -t 5 -J inner -D sub\r\necho hi\r\n";

    @Test
    void fieldsWinOverDirectivesAndAFormSentTwiceMakesOneJob() {
        WebClient alice = portal.as("alice");
        String[] form = {"script", SCRIPT, "job-name", "--outer name", "folder", "~/run", "once", "x"};

        assertThat(alice.follow(alice.post("/submit", form)).text())
                .contains("Job 1 is submitted.")
                .doesNotContain("Warning");
        alice.post("/submit", form);

        assertThat(cluster.out("squeue -h -o '%i|%u|%j|%C|%l|%Z'"))
                .isEqualTo("1|alice|--outer name|2|5:00|/home/alice/run/sub");
    }

    @Test
    void theCheckForeseesTheStartOrTheRefusalAndQueuesNothing() {
        WebClient alice = portal.as("alice");
        assertThat(check(alice, "mem", "1G")).contains("start at once", "2 CPUs, 1 GiB", "5m");
        assertThat(check(alice, "mem", "1T")).contains("would be refused", "--mem");
        assertThat(check(alice, "time", "soon")).contains("would be refused", "time");
        assertThat(check(alice, "job-name", "a\0b")).contains("would be refused", "NUL");

        cluster.submit("-N4 --exclusive -t 90");

        assertThat(check(alice, "mem", "1G")).contains("Expected to start in 1h 30m");
        assertThat(cluster.out("squeue -h -o %i")).isEqualTo("1");
    }

    @Test
    void aRefusedFormComesBackWithAllThatWasTyped() {
        WebClient.Answer answer = portal.as("alice").post("/submit", "script", SCRIPT + "</textarea>", "mem", "\"none");

        assertThat(answer.status()).isEqualTo(422);
        assertThat(answer.text()).contains("would be refused", "echo hi </textarea>");
        assertThat(answer.body()).contains("value=\"&#34;none\"");
    }

    @Test
    void everyTemplateIsAcceptedAsItIs() {
        WebClient alice = portal.as("alice");
        for (String template : List.of("Basic", "Threads", "MPI", "GPU", "Array")) {
            String script = alice.get("/submit?template=" + template)
                    .body()
                    .replaceAll("(?s).*<textarea[^>]*>\n|</textarea>.*", "");
            assertThat(alice.post("/submit", "script", script, "partition", "gpu")
                            .status())
                    .as(template)
                    .isEqualTo(303);
        }
    }

    @Test
    void theSitesTemplatesAndAUsersScriptsAreReadAsThatUser() throws IOException {
        RealCluster.requireRoot();
        Files.setAttribute(folder, "unix:mode", 0755);
        Path templates = Files.createDirectory(folder.resolve("templates"));
        Files.writeString(templates.resolve("Our solver"), "#!/bin/sh\nsolve\n");
        Path closed =
                Files.setAttribute(Files.writeString(folder.resolve("closed.sh"), "unseen words"), "unix:mode", 0600);
        configure(settings -> settings.withPortal(settings.portal().withTemplates(templates.toString())));
        WebClient alice = portal.as("alice");

        assertThat(alice.get("/submit").text()).contains("Our solver", "#!/bin/sh solve");
        assertThat(alice.get("/submit?template=../closed.sh").status()).isEqualTo(404);
        assertThat(alice.get("/submit?path=" + closed).text())
                .contains("Permission denied")
                .doesNotContain("unseen words");
        assertThat(portal.as("root").get("/submit?path=" + closed).text()).contains("unseen words");
    }

    private static String check(WebClient client, String field, String value) {
        return client.post("/submit/check", "script", SCRIPT, field, value).text();
    }
}
