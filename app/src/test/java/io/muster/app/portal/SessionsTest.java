package io.muster.app.portal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.muster.core.job.JobId;
import io.muster.core.job.Payload;
import io.muster.core.user.Caller;
import io.muster.portal.Portal;
import io.muster.portal.web.Role;
import io.muster.portal.web.Route;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Sessions and the second origin. A server that repeats what it is sent stands in for the program of alice's job 1. */
class SessionsTest extends PortalTest {
    private final AtomicInteger calls = new AtomicInteger();
    private HttpServer program;
    private WebClient alice;
    private WebClient content;

    @BeforeEach
    void aliceHasASession() throws IOException {
        program = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0, "/", this::repeat);
        program.start();
        portal.reachSessionsBy(_ -> SocketChannel.open(program.getAddress()));
        alice = portal.as("alice");
        alice.follow(alice.post("/sessions/new/jupyterlab", "time", "90", "cpus-per-task", "2", "gpus", "0"));
        content = ContentClient.of(alice, portal.contentUrl());
    }

    @AfterEach
    void stopProgram() {
        program.stop(0);
    }

    @Test
    void aSessionIsListedWithItsTimeLeftAndOutlivesTheController() {
        cluster.restart();
        assertThat(alice.get("/sessions").text())
                .contains("JupyterLab Running", "Job 1", "Time left 1h", "2 CPUs", "Stop");
        assertThat(content.get("/session/1/lab").body()).startsWith("GET /session/1/lab");
        assertThat(portal.as("bob").get("/sessions").text()).contains("No sessions right now");
    }

    @Test
    void theProgramSeesNoCredentialAndSetsNothingBeyondItsPath() {
        WebClient.Answer answer = content.send(
                "PUT",
                "/session/1/a%20%25b?c=%2F",
                "body",
                "X-Form-Token",
                "secret",
                "Authorization",
                "Bearer secret",
                "X-SLURM-USER-TOKEN",
                "secret");
        assertThat(answer.body())
                .startsWith("PUT /session/1/a%20%25b?c=%2F")
                .endsWith("body")
                .doesNotContain("secret", "muster-");
        assertThat(answer.headers().allValues("Set-Cookie")).containsExactly("own=1; HttpOnly; Path=/session/1/");
        assertThat(answer.headers().map()).doesNotContainKeys("clear-site-data", "service-worker-allowed");
        assertThat(content.get("/session/1/").body()).contains("Cookie=[own=1]");

        WebClient.Answer stripped = content.get("/app/1/page");
        assertThat(stripped.body()).startsWith("GET /page");
        assertThat(stripped.header("Location")).isEqualTo("/app/1/next");
    }

    @Test
    void everyRouteKeepsOutStrangersOtherUsersAndOtherSites() {
        WebClient root = ContentClient.of(portal.as("root"), portal.contentUrl());
        List<Route> routes = Portal.contentRoutes(portal.backend()).all();
        assertThat(routes.stream()
                        .filter(route -> route.least() == Role.STRANGER)
                        .map(Route::path))
                .containsExactlyInAnyOrder("/", "/enter", "/assets/{name}");
        routes.stream().filter(route -> route.least() != Role.STRANGER).forEach(route -> {
            String method = route.method().name();
            String path = route.path().replaceAll("\\{\\w+}|<\\w+>", "1");
            assertThat(new WebClient(portal.contentUrl()).send(method, path, "").status())
                    .as("%s", route)
                    .isIn(303, 401);
            assertThat(root.send(method, path, "").status()).as("%s", route).isEqualTo(404);
            assertThat(content.send(method, path, "", "Origin", portal.url()).status())
                    .as("%s", route)
                    .isEqualTo(403);
            assertThat(content.send(method, path, "", "Sec-Fetch-Site", "same-site", "Sec-Fetch-Dest", "image")
                            .status())
                    .as("%s", route)
                    .isEqualTo(403);
        });
        assertThat(calls).hasValue(0);
    }

    @Test
    void aPassIsForOneBrowserOpensNothingOnThePortalAndEndsWithTheLogin() {
        var browser = new WebClient(portal.contentUrl());
        String link = alice.follow(browser.get("/session/1/")).header("Location");
        assertThat(new WebClient(portal.contentUrl()).get(link).status()).isEqualTo(403);

        String cookie = browser.follow(alice.follow(browser.get("/session/1/"))).header("Set-Cookie");
        String posing = "muster-session-" + URI.create(portal.url()).getPort() + "=" + cookie.split("[=;]", -1)[1];
        assertThat(portal.stranger().send("GET", "/jobs", "", "Cookie", posing).header("Location"))
                .startsWith("/login");
        assertThat(alice.send("GET", "/jobs", "", "Cookie", posing).text()).contains("poses as your login");

        assertThat(browser.get("/session/1/").status()).isEqualTo(200);
        alice.post("/logout");
        assertThat(browser.get("/session/1/").header("Location")).contains("/handover");
    }

    @Test
    void aSitesApplicationGetsItsAnswersAsVariablesAndAMistakeSpoilsNoOther() throws IOException {
        Path apps = Files.createDirectory(folder.resolve("apps"));
        Files.writeString(apps.resolve("board.yaml"), """
                \uFEFFtitle: Board
                fields: [{name: logs}, {name: theme, choices: [light, dark]}]
                script: |
                  #SBATCH --comment=from-the-site
                  board "$FORM_LOGS"
                """.replace("\n", "\r\n"));
        Files.writeString(apps.resolve("wrong.yaml"), "title: Wrong\nscrpt: x\n");
        configure(settings -> settings.withPortal(settings.portal().withApps(apps.toString())));

        assertThat(portal.as("root").get("/sessions").text())
                .contains("Start Board", "wrong.yaml:2: Unknown key 'scrpt'. Did you mean 'script'?");
        assertThat(alice.post("/sessions/new/board", "FORM_THEME", "pink").text())
                .contains("Choose one of: light, dark");
        assertThat(alice.post("/sessions/new/board", "FORM_THEME", "dark", "mem", "9T")
                        .status())
                .isEqualTo(422);
        alice.follow(alice.post("/sessions/new/board", "FORM_THEME", "dark", "FORM_LOGS", "'$(id)\n#SBATCH -H"));

        Payload payload =
                cluster.controller().payload(Caller.ROOT, new JobId(2)).orElseThrow();
        assertThat(new String(payload.environment().toArray(), UTF_8)).contains("FORM_LOGS='$(id)\n#SBATCH -H\0");
        assertThat(new String(payload.script().toArray(), UTF_8)).doesNotContain("$(id)", "\r");
        assertThat(cluster.out("scontrol show job 2")).contains("Comment=from-the-site");
    }

    private void repeat(HttpExchange exchange) throws IOException {
        calls.incrementAndGet();
        try (exchange) {
            String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
            List.of("own=1; Domain=example.org; path=/; HttpOnly", "muster-session-1=x", "=muster-session-1=x")
                    .forEach(cookie -> exchange.getResponseHeaders().add("Set-Cookie", cookie));
            exchange.getResponseHeaders().add("Clear-Site-Data", "\"cookies\"");
            exchange.getResponseHeaders().add("Service-Worker-Allowed", "/");
            exchange.getResponseHeaders().add("Location", "/next");
            exchange.sendResponseHeaders(200, 0);
            String seen = "%s %s %s %s"
                    .formatted(
                            exchange.getRequestMethod(),
                            exchange.getRequestURI(),
                            exchange.getRequestHeaders().entrySet(),
                            body);
            exchange.getResponseBody().write(seen.getBytes(UTF_8));
        }
    }
}
