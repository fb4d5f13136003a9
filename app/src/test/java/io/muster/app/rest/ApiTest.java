package io.muster.app.rest;

import static io.muster.app.rest.Shapes.at;
import static io.muster.app.rest.Shapes.each;
import static org.assertj.core.api.Assertions.assertThat;

import io.muster.app.portal.PortalTest;
import io.muster.core.gpu.Gpu;
import io.muster.core.job.Status;
import io.muster.portal.Portal;
import io.muster.portal.rest.TokenDoor;
import io.muster.portal.web.Route;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Muster's own API. {@link Program} holds every answer to the OpenAPI document. */
class ApiTest extends PortalTest {
    private static final String API = "/api/v1/";

    @Test
    void theDocumentThatIsServedHasEveryRouteAndNoOther() {
        assertThat(as("bob").get(API + "openapi.json")).isEqualTo(Description.DOCUMENT);
        assertThat(Portal.routes(portal.backend()).all().stream()
                        .filter(route -> route.door() instanceof TokenDoor
                                && !route.path().startsWith("/slurm"))
                        .map(Route::toString))
                .containsExactlyInAnyOrderElementsOf(Description.operations());
        assertThat(Description.DOCUMENT
                        .at("/components/schemas/State/enum")
                        .valueStream()
                        .map(JsonNode::asString))
                .containsExactlyElementsOf(
                        Stream.of(Status.values()).map(Status::name).toList());
    }

    @Test
    void aJobIsSubmittedOnceExplainedAndControlled() {
        Program alice = as("alice");
        String job =
                "{'script': '#!/bin/sh\\necho $1', 'options': ['--hold', '-c', '2'], 'arguments': ['hi'], 'environment': {'A': 'b'}}";

        assertThat(alice.call("POST", API + "jobs", job, "Idempotency-Key", "k").at("id"))
                .isEqualTo("201 1");
        assertThat(alice.call("POST", API + "jobs", job, "Idempotency-Key", "k").at("id"))
                .isEqualTo("201 1");
        assertThat(at(alice.get(API + "jobs/1/why"), "0/reason")).isEqualTo("JobHeldUser");
        assertThat(as("bob").call("POST", API + "jobs/1/cancel", "").at("code")).isEqualTo("403 ACCESS_DENIED");
        assertThat(alice.call("POST", API + "jobs/1/release", "").status()).isEqualTo(200);
        assertThat(at(alice.get(API + "jobs/1"), "0/state 0/cpus 0/nodes")).isEqualTo("RUNNING 2 [cpu1]");
        cluster.exit("1", 4);
        assertThat(at(alice.get(API + "jobs/1"), "0/state 0/exit/status")).isEqualTo("FAILED 4");
        assertThat(alice.call("POST", API + "jobs/1/requeue", "").at("0/restarts"))
                .isEqualTo("200 1");
        assertThat(alice.call("POST", API + "jobs/1/hold", "").at("0/priority")).isEqualTo("200 0");
        assertThat(alice.call("POST", API + "jobs/1/cancel", "").at("0/state")).isEqualTo("200 CANCELLED");
    }

    @Test
    void badRequestsNameTheirCause() {
        Program alice = as("alice");

        assertThat(alice.call("POST", API + "jobs", "{'script': '#!/bin/sh', 'options': ['-p', 'x']}")
                        .at("code"))
                .isEqualTo("422 INVALID_PARTITION");
        assertThat(alice.call("POST", API + "jobs", "{'script': '#!/bin/sh', 'options': ['--partiton=gpu']}")
                        .at("detail"))
                .startsWith("400")
                .contains("--partition?");
        assertThat(alice.call("POST", API + "jobs", "{'script': '#!/bin/sh', 'options': ['--test-only']}")
                        .status())
                .isEqualTo(400);
        assertThat(alice.call("POST", API + "jobs", "{'skript': ''}").at("detail"))
                .startsWith("400")
                .contains("'skript'");
        assertThat(alice.call("POST", API + "jobs", "{'script': '#!/bin/sh', 'options': ['--wrap=ls']}")
                        .status())
                .isEqualTo(400);
        assertThat(alice.call("GET", API + "jobs/9/why", "").status()).isEqualTo(404);
        assertThat(alice.call("GET", API + "nodes/cpu9", "").status()).isEqualTo(404);
        assertThat(alice.call("GET", API + "nothing", "").status()).isEqualTo(404);
    }

    @Test
    void pagesFollowOneAnotherThroughTheQueueAndTheHistory() {
        cluster.exit(cluster.as("alice").submit("-J First"), 0);
        cluster.pass(Duration.ofHours(1));
        List.of("alice", "bob", "alice", "alice")
                .forEach(user -> cluster.as(user).submit("--exclusive -N4"));
        Program bob = as("bob");

        JsonNode first = bob.get(API + "jobs?user=alice&limit=2");
        JsonNode second = bob.get(
                API + "jobs?user=alice&limit=2&after=" + first.get("next").asString());

        assertThat(each(first.get("jobs"), "job")).containsExactly("5", "4");
        assertThat(at(second, "jobs/0/job next")).isEqualTo("2 null");
        assertThat(each(bob.get(API + "jobs?state=running").get("jobs"), "job")).containsExactly("2");
        assertThat(each(bob.get(API + "history?search=fir&partition=batch").get("jobs"), "job"))
                .containsExactly("1");
        assertThat(bob.get(API + "history?since=now-10minutes").get("jobs")).isEmpty();
        assertThat(at(bob.get(API + "jobs/5/why"), "0/ahead/0/first/0/user")).isEqualTo("bob");
        for (String bad : List.of("state=asleep", "limit=5000", "after=x", "user=a,b", "user=nobody", "usr=bob")) {
            assertThat(bob.call("GET", API + "jobs?" + bad, "").status())
                    .as(bad)
                    .isEqualTo(400);
        }
    }

    @Test
    void administratorsDrainNodesAndEveryoneSeesTheCluster() {
        Program root = as("root");
        Program bob = as("bob");

        assertThat(root.call("POST", API + "nodes/cpu1,cpu2/drain", "").status())
                .isEqualTo(400);
        assertThat(root.call("POST", API + "nodes/cpu1,cpu2/drain", "{'reason': 'fan'}")
                        .at("1/flags 1/reason"))
                .isEqualTo("200 [DRAIN] fan");
        assertThat(bob.call("POST", API + "nodes/cpu1/resume", "").status()).isEqualTo(403);
        assertThat(root.call("POST", API + "nodes/cpu1/resume", "").at("0/flags"))
                .isEqualTo("200 []");
        assertThat(bob.get(API + "nodes")).hasSize(6);
        assertThat(each(bob.get(API + "partitions"), "name maxTimeMinutes"))
                .containsExactly("batch 2880", "debug 30", "gpu null");
        assertThat(each(bob.get(API + "accounts"), "account")).contains("root");
        assertThat(each(root.get(API + "audit?way=rest"), "action subject"))
                .containsExactly("resume node cpu1", "drain node cpu[1-2]");
        assertThat(bob.call("GET", API + "audit", "").status()).isEqualTo(403);
        cluster.node("gpu1").gpus().list(List.of(Gpu.simulated("gpu1", "t4", 0)));
        assertThat(at(bob.get(API + "gpus"), "0/node 0/simulated")).isEqualTo("gpu1 true");
    }

    @Test
    void eventsArriveAsTheyHappenAndAStreamResumesWhereItBroke() throws IOException, InterruptedException {
        Program alice = as("alice");
        String started;
        try (Stream<String> stream = events(alice)) {
            Iterator<String> lines = stream.iterator();
            assertThat(lines.next()).isEqualTo("event: ready");
            cluster.as("bob").submit("");
            cluster.as("alice").submit("");

            assertThat(next(lines)).endsWith(" submitted 2 PENDING null");
            started = next(lines);
            assertThat(started).endsWith(" started 2 RUNNING null");
        }
        cluster.exit("2", 3);

        try (Stream<String> stream = events(alice, "Last-Event-ID", started.split(" ", -1)[0])) {
            Iterator<String> lines = stream.iterator();
            assertThat(Stream.generate(() -> next(lines))
                            .filter(event -> !event.contains("ending"))
                            .findFirst())
                    .hasValueSatisfying(event -> assertThat(event).endsWith(" ended 2 FAILED {status:3,signal:0}"));
        }
        try (Stream<String> stream = events(alice, "Last-Event-ID", "17")) {
            assertThat(stream.limit(5)).contains("event: missed");
        }
    }

    @Test
    void healthNeedsNoTokenAndFailsWithTheStore() {
        assertThat(portal.stranger().get("/health").status()).isEqualTo(200);
        cluster.setDiskFull(true);
        cluster.run("sbatch --wrap true");
        assertThat(portal.stranger().get("/health").status()).isEqualTo(503);
        cluster.setDiskFull(false);
        cluster.submit("");
        assertThat(portal.stranger().get("/health").body()).isEqualTo("{\"status\":\"ok\"}\n");
    }

    @Test
    void metricsCountJobsAndWhatTheyUse() {
        cluster.submit("-p gpu --gpus=2 -c2");
        cluster.submit("--hold --array=1-1000");
        cluster.submit("-N4 --exclusive");
        cluster.submit("");
        cluster.pass(Duration.ofSeconds(30));
        cluster.exit("3", 1);
        cluster.out("scontrol update node=gpu2 state=drain reason=x");

        assertThat(as("bob").send("GET", "/metrics", "").body().lines())
                .contains(
                        "muster_jobs{partition=\"batch\",state=\"pending\"} 1000.0",
                        "muster_jobs_ended_total{partition=\"batch\",state=\"failed\"} 1.0",
                        "muster_jobs_submitted_total 1003.0",
                        "muster_jobs_started_total 3.0",
                        "muster_job_wait_seconds_total 30.0",
                        "muster_nodes{state=\"drain\"} 1.0",
                        "muster_gpus{use=\"allocated\"} 2.0",
                        "muster_gpus{use=\"unavailable\"} 4.0");
    }

    private Program as(String user) {
        return Program.of(cluster, portal, user);
    }

    private Stream<String> events(Program program, String... headers) throws IOException, InterruptedException {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(portal.url() + API + "events"))
                .header("X-SLURM-USER-TOKEN", program.token());
        return HttpClient.newHttpClient()
                .send(
                        (headers.length == 0 ? request : request.headers(headers)).build(),
                        HttpResponse.BodyHandlers.ofLines())
                .body();
    }

    /** The next unnamed event's id, and its gist. */
    private static String next(Iterator<String> lines) {
        for (String before = "", line = lines.next(); ; before = line, line = lines.next()) {
            if (before.startsWith("id: ") && line.startsWith("data: ")) {
                JsonNode event = Shapes.parse(line.substring("data: ".length()));
                Description.assertDescribes("GET", API + "events", 200, event);
                return before.substring("id: ".length()) + " " + at(event, "event job state exit");
            }
        }
    }
}
