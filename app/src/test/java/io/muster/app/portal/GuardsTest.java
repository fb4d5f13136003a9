package io.muster.app.portal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.muster.core.api.Reply;
import io.muster.core.api.Request;
import io.muster.core.user.Caller;
import io.muster.core.user.Identity;
import io.muster.portal.web.Gate;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class GuardsTest extends PortalTest {
    @Test
    void aLinkWorksOnceAndNotForLong() {
        String used = portal.link("alice");
        String stale = portal.link("alice");

        WebClient.Answer first = portal.stranger().get(used);
        assertThat(first.header("Set-Cookie")).contains("HttpOnly", "SameSite=Lax");
        assertThat(portal.stranger().get(used).text()).contains("has been used");
        cluster.pass(Duration.ofMinutes(15));
        assertThat(portal.stranger().get(stale).status()).isEqualTo(403);
    }

    @Test
    void anotherSiteCannotSwapALoginUnasked() {
        WebClient alice = portal.as("alice");
        String bobs = portal.link("bob");

        WebClient.Answer asked = alice.send("GET", bobs, "", "Sec-Fetch-Site", "cross-site");

        assertThat(asked.body()).contains("href=\"" + bobs + "\"");
        assertThat(alice.get("/account").text()).contains("/home/alice");
        alice.logIn(bobs);
        assertThat(alice.get("/account").text()).contains("/home/bob");
    }

    @Test
    void onlyRootGetsALinkForAnotherAndAComputeNodeGetsNone() {
        assertThat(cluster.as("alice").run("muster login --user bob").err()).contains("Only root");
        assertThat(cluster.run("muster login --user nemo").err()).contains("no user 'nemo'");
        var alice = new Identity(1001, "alice");
        assertThat(cluster.controller()
                        .request(new Caller(alice, alice, List.of(), true), new Request.LogIn("alice", false)))
                .isInstanceOf(Reply.Refused.class);

        WebClient bob = portal.stranger();
        bob.logIn(URI.create(cluster.out("muster login --user bob")).getPath());
        assertThat(bob.get("/account").text()).contains("/home/bob");
    }

    @Test
    void aSessionOutlivesTheControllerButNotItsLifetime() {
        WebClient alice = portal.as("alice");

        cluster.restart();
        assertThat(alice.get("/jobs").status()).isEqualTo(200);
        cluster.pass(Duration.ofDays(7));
        assertThat(alice.get("/jobs?q=a").header("Location")).isEqualTo("/login?next=%2Fjobs%3Fq%3Da");
    }

    @Test
    void sessionsAreEndedForGoodFromThePageOrTheShell() {
        WebClient laptop = portal.as("alice");
        WebClient phone = portal.as("alice");
        WebClient bob = portal.as("bob");

        laptop.post("/account/end");
        cluster.restart();
        assertThat(Stream.of(laptop, phone, bob).map(each -> each.get("/jobs").status()))
                .containsExactly(200, 303, 200);
        cluster.as("alice").out("muster login --revoke");
        assertThat(Stream.of(laptop, bob).map(each -> each.get("/jobs").status()))
                .containsExactly(303, 200);
        bob.post("/logout");
        assertThat(cluster.controller().logins().sessions()).isEmpty();
    }

    @Test
    void theRoleFollowsTheAdministratorLevelAtOnce() {
        cluster.as("alice").submit("");
        WebClient bob = portal.as("bob");
        assertThat(bob.post("/jobs/1/cancel").status()).isEqualTo(403);

        cluster.out("sacctmgr -i add user bob account=root adminlevel=operator");

        assertThat(bob.get("/account").text()).contains("Role operator");
        assertThat(bob.post("/jobs/1/cancel").status()).isEqualTo(303);
    }

    @Test
    void everyAnswerCarriesThePolicyAndNoPageNeedsMore() {
        cluster.submit("");
        WebClient root = portal.as("root");
        for (String page : List.of("/jobs", "/jobs/1", "/submit", "/account", "/nowhere")) {
            WebClient.Answer answer = root.get(page);
            assertThat(answer.header("Content-Security-Policy"))
                    .contains("default-src 'none'", "frame-ancestors 'none'")
                    .doesNotContain("unsafe");
            assertThat(answer.body())
                    .as(page)
                    .contains("<nav")
                    .doesNotContainPattern("<script>|<style| style=| on[a-z]+=|(src|href)=\"(http|//)");
        }
    }

    @Test
    void aForeignHostNameIsRefused() throws IOException {
        try (var socket = new Socket(
                InetAddress.getLoopbackAddress(), URI.create(portal.url()).getPort())) {
            socket.getOutputStream().write("GET /login HTTP/1.0\r\nHost: other.test\r\n\r\n".getBytes(UTF_8));
            assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
                    .startsWith("HTTP/1.1 421")
                    .contains("portal.url");
        }
    }

    @Test
    void theLimitsOfSizeAndRateAreStatedAndHitOnlyWhoPassesThem() {
        configure(settings -> settings.withPortal(settings.portal().withRequestsPerMinute(5)));
        WebClient alice = portal.as("alice");
        WebClient bob = portal.as("bob");

        WebClient.Answer refused = Stream.generate(() -> alice.get("/account"))
                .limit(200)
                .filter(answer -> answer.status() == 429)
                .findFirst()
                .orElseThrow();
        assertThat(refused.text()).contains("more than 5 requests");
        assertThat(bob.post("/submit", "script", "x".repeat(Gate.LARGEST_BODY)).text())
                .contains("larger than 24 MiB");
    }
}
