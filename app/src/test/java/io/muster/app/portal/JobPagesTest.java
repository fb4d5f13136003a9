package io.muster.app.portal;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.app.RealCluster;
import io.muster.core.catalog.UsePoint;
import io.muster.core.catalog.UseReading;
import io.muster.core.gpu.GpuUse;
import io.muster.core.job.Attempt;
import io.muster.core.job.JobId;
import io.muster.core.node.NodeLoad;
import io.muster.core.value.MemorySize;
import io.muster.portal.web.Links;
import io.muster.protocol.Notice;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVRecord;
import org.junit.jupiter.api.Test;

class JobPagesTest extends PortalTest {
    private static final String ODD = "a b|c/é<i>";

    @Test
    void oddNamesAreShownExactlyOnEveryPage() {
        WebClient user = portal.as("first.last");
        cluster.as("first.last").submit("-J '" + ODD + "'");
        cluster.as("first.last").submit("-J '" + ODD + "' -d afterok:1 -a 1-3");
        cluster.exit("1", 0);

        for (String page :
                List.of("/jobs", "/history", "/jobs/1", "/jobs/2", "/jobs/2_1", Links.to("/history", "q", "B|C/É<"))) {
            WebClient.Answer answer = user.get(page);
            assertThat(answer.text()).as(page).contains(ODD, "first.last");
            assertThat(answer.body()).as(page).doesNotContain("<i>");
        }
    }

    @Test
    void anExportKeepsTextFromBecomingAFormula() throws IOException {
        cluster.submit("-J '=1+1'");
        cluster.submit("-J 'a,\"" + ODD + "'");

        List<CSVRecord> rows = CSVFormat.RFC4180
                .parse(new StringReader(portal.as("root").get("/jobs.csv").body()))
                .getRecords();

        assertThat(rows).extracting(row -> row.get(1)).containsExactly("Name", "a,\"" + ODD, "'=1+1");
    }

    @Test
    void bothListsFilterAndAUserSeesTheirOwnFirst() {
        cluster.as("alice").submit("-J fold_50%");
        cluster.as("alice").submit("-J folder -p debug");
        cluster.as("bob").submit("-J fold");
        cluster.exit("1", 0);
        cluster.exit("2", 1);
        cluster.exit("3", 0);
        WebClient alice = portal.as("alice");

        for (String list : List.of("/jobs", "/history")) {
            assertThat(ids(alice.get(list))).containsExactly("2", "1");
            assertThat(ids(alice.get(list + "?user="))).containsExactly("3", "2", "1");
            assertThat(ids(alice.get(list + "?user=bob"))).containsExactly("3");
            assertThat(ids(alice.get(list + "?state=failed"))).containsExactly("2");
            assertThat(ids(alice.get(list + "?partition=batch"))).containsExactly("1");
            assertThat(ids(alice.get(list + "?q=FOLD_"))).containsExactly("1");
            assertThat(ids(alice.get(list + "?q=2"))).containsExactly("2");
            assertThat(alice.get(list + "?user=nobody-here").text()).contains("No job matches");
            assertThat(alice.get(list + "?state=x").status()).isEqualTo(400);
        }
        cluster.pass(Duration.ofDays(2));
        assertThat(ids(alice.get("/jobs"))).isEmpty();
        assertThat(ids(alice.get("/history?days=1"))).isEmpty();
        assertThat(ids(alice.get("/history?days=7"))).hasSize(2);
    }

    @Test
    void pagesMissAndRepeatNoJob() {
        cluster.submit("--mem=1 -a 1-60");
        for (int task = 1; task <= 60; task++) {
            cluster.exit("1_" + task, 0);
        }
        WebClient root = portal.as("root");

        for (String list : List.of("/jobs", "/history", "/jobs/1")) {
            WebClient.Answer first = root.get(list);
            String next = Pattern.compile("href=\"([^\"]*)\" rel=\"next\"")
                    .matcher(first.body())
                    .results()
                    .findFirst()
                    .orElseThrow()
                    .group(1);
            WebClient.Answer second = root.get(next.replace("&amp;", "&"));
            assertThat(Stream.concat(ids(first).stream(), ids(second).stream()))
                    .as(list)
                    .hasSize(60)
                    .doesNotHaveDuplicates();
            assertThat(second.body()).doesNotContain("rel=\"next\"");
        }
    }

    @Test
    void aJobIsHeldReleasedAndCancelledAndItsTimelineSaysSo() {
        cluster.submit("-N4 --exclusive");
        String job = cluster.as("alice").submit("");
        WebClient alice = portal.as("alice");
        assertThat(alice.get("/jobs/2").text()).contains("Pending", "Expected start", "Job 2 ");

        assertThat(alice.follow(alice.post("/jobs/2/hold")).text()).contains("Job 2 is held.", "Release");
        assertThat(cluster.show(job, "%r")).isEqualTo("JobHeldUser");
        alice.post("/jobs/2/release");
        assertThat(alice.post("/jobs/2/cancel", "back", "//elsewhere.test").header("Location"))
                .isEqualTo("/jobs/2");

        assertThat(alice.get("/jobs/2").text())
                .containsSubsequence(
                        "Timeline", "Submitted", "Held by alice", "Released by alice", "Cancelled by alice");
        assertThat(alice.post("/jobs/1/cancel").status()).isEqualTo(403);
        assertThat(alice.get("/jobs/99").status()).isEqualTo(404);
    }

    @Test
    void cancellingAnArraysWaitingRowSparesItsRunningTasks() {
        cluster.submit("-a 1-5%2");

        portal.as("root").post("/jobs/1/cancel", "only", "waiting");

        assertThat(cluster.out("squeue -h -o %i").lines()).containsExactlyInAnyOrder("1_1", "1_2");
    }

    @Test
    void resubmittingRepeatsTheRequestAndForAnArrayCanTakeOnlyWhatFailed() {
        cluster.as("alice").submit("-J sweep -c 2 -a 1-3");
        cluster.exit("1_1", 0);
        cluster.exit("1_2", 7);
        cluster.exit("1_3", 7);
        WebClient alice = portal.as("alice");
        assertThat(alice.get("/jobs/1").text()).contains("Completed 1", "Failed 2", "Job 1_2 ", "7");

        assertThat(portal.as("root").post("/jobs/1/resubmit").status()).isEqualTo(403);
        alice.follow(alice.post("/jobs/1/resubmit", "only", "failed"));

        assertThat(cluster.out("squeue -h -o '%K %j %u %C'").lines())
                .containsExactlyInAnyOrder("2 sweep alice 2", "3 sweep alice 2");
    }

    @Test
    void theGraphKeepsDependenciesThatWereMet() {
        cluster.submit("-J fetch");
        cluster.submit("-J train -d afterok:1");
        cluster.submit("-J report -d afterany:2");
        cluster.submit("-J unrelated");
        cluster.exit("1", 0);
        cluster.restart();

        assertThat(portal.as("bob").get("/jobs/2").text())
                .contains("afterok", "afterany", "1 · Completed", "2 · Running", "3 · Pending")
                .doesNotContain("unrelated");
    }

    @Test
    void useIsSummedOverNodesStaysBoundedAndOutlivesTheJob() {
        cluster.submit("-N2 -t 600");
        var attempt = new Attempt(new JobId(1), 0);
        for (int minute = 0; minute < 400; minute++) {
            cluster.pass(Duration.ofMinutes(1));
            for (String node : List.of("cpu1", "cpu2", "cpu3")) {
                cluster.node(node)
                        .tell(new Notice.Heartbeat(
                                new NodeLoad(0, MemorySize.ZERO),
                                List.of(new UseReading(
                                        attempt, 0.5, (minute == 77 ? 300L : 100L) << 20, new GpuUse(1, 25, 0, 0)))));
            }
        }
        cluster.exit("1", 0);
        cluster.pass(Duration.ofMinutes(1));
        cluster.restart();

        List<UsePoint> points = cluster.controller().catalog().use(attempt);
        assertThat(points)
                .hasSizeBetween(UsePoint.MOST / 2, UsePoint.MOST)
                .allMatch(point -> point.cpus() == 1 && point.gpus() == 0.5);
        assertThat(points.getLast().second()).isEqualTo(400 * 60);
        assertThat(points).extracting(UsePoint::memory).containsOnly(200f, 600f);
        assertThat(portal.as("bob").get("/jobs/1/use").body()).contains("\"ended\":true", "\"memory\":600");
    }

    @Test
    void aLogIsReadOnFromAnOffsetByItsOwnerAloneAndWithTheirRights() throws IOException {
        RealCluster.requireRoot();
        Files.setAttribute(folder, "unix:mode", 0755);
        Path log = Files.writeString(folder.resolve("log"), "<script>one\n");
        cluster.as("alice").submit("-o " + log);
        WebClient alice = portal.as("alice");

        WebClient.Answer whole = alice.get("/jobs/1/log");
        assertThat(whole.body()).isEqualTo("<script>one\n");
        assertThat(whole.header("Content-Type")).isEqualTo("application/octet-stream");
        assertThat(alice.get("/jobs/1/log?from=8").body()).isEqualTo("one\n");
        assertThat(alice.get("/jobs/1/log?from=99").header("Log-Start")).isEqualTo("0");
        assertThat(portal.as("bob").get("/jobs/1/log").status()).isEqualTo(403);
        Files.setAttribute(log, "unix:mode", 0600);
        assertThat(alice.get("/jobs/1/log/whole").text())
                .contains("Permission denied")
                .doesNotContain("<script>one");
    }

    private static List<String> ids(WebClient.Answer page) {
        return Pattern.compile("<td><a href=\"/jobs/(\\w+)\"")
                .matcher(page.body())
                .results()
                .map(found -> found.group(1))
                .toList();
    }
}
