package io.muster.app.portal;

import static org.assertj.core.api.Assertions.assertThat;

import io.javalin.http.HandlerType;
import io.muster.portal.Portal;
import io.muster.portal.web.BrowserDoor;
import io.muster.portal.web.Role;
import io.muster.portal.web.Route;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Walks the whole table of routes, so that a new route is held to the same rules without a test of its own. */
class RouteWalkTest extends PortalTest {
    private static final String SECRET = "alices-secret";

    /** All that a stranger may ask for. */
    private static final Set<String> OPEN = Set.of(
            "GET /assets/{name}",
            "GET /health",
            "GET /login",
            "GET /login/{ticket}",
            "GET /oidc/start",
            "GET /oidc/callback");

    /** What changes something, and yet is a viewer's to do. */
    private static final Set<String> OWN_LOGIN = Set.of("POST /logout", "POST /account/end");

    @BeforeEach
    void aliceHasAJob() {
        cluster.as("alice").withVariable("KEY=" + SECRET).out("sbatch -J hers --wrap 'echo " + SECRET + "'");
    }

    @Test
    void strangersGetNothingButTheWayIn() {
        assertThat(routes().filter(route -> route.least() == Role.STRANGER).map(Route::toString))
                .hasSameElementsAs(OPEN);
        routes().filter(route -> route.least() != Role.STRANGER).forEach(route -> {
            WebClient.Answer answer = call(portal.stranger(), route);
            if (route.door() instanceof BrowserDoor) {
                assertThat(answer.header("Location")).as("%s", route).startsWith("/login");
            } else {
                assertThat(answer.status()).as("%s", route).isEqualTo(401);
            }
            assertThat(answer.body()).as("%s", route).doesNotContain("hers", "alice");
        });
    }

    @Test
    void anotherUserLearnsNoSecretAndChangesNothing() {
        String before = cluster.out("scontrol show job") + cluster.out("scontrol show node");
        routes().forEach(route -> {
            WebClient.Answer answer = call(portal.as("bob"), route);
            assertThat(answer.body()).as("%s", route).doesNotContain(SECRET);
            assertThat(answer.status()).as("%s", route).isNotEqualTo(500);
            if (!Role.USER.includes(route.least())) {
                assertThat(answer.status()).as("%s", route).isIn(401, 403);
            }
        });
        assertThat(cluster.out("scontrol show job") + cluster.out("scontrol show node"))
                .isEqualTo(before);
    }

    @Test
    void aViewerMayOnlyLook() {
        configure(settings -> settings.withPortal(settings.portal().withViewers(List.of("@physics"))));
        WebClient alice = portal.as("alice");
        routes().filter(route -> !route.method().equals(HandlerType.GET) && !OWN_LOGIN.contains(route.toString()))
                .forEach(route ->
                        assertThat(call(alice, route).status()).as("%s", route).isIn(401, 403));
    }

    @Test
    void aCookieAloneChangesNothing() {
        WebClient root = portal.as("root");
        routes().filter(route -> !route.method().equals(HandlerType.GET)).forEach(route -> {
            String method = route.method().name();
            assertThat(root.send(method, pathOf(route), "").status())
                    .as("%s", route)
                    .isIn(401, 403);
            assertThat(root.send(method, pathOf(route), "", "X-Form-Token", root.token(), "Sec-Fetch-Site", "same-site")
                            .status())
                    .as("%s from another port", route)
                    .isIn(401, 403);
        });
    }

    private Stream<Route> routes() {
        return Portal.routes(portal.backend()).all().stream();
    }

    private static WebClient.Answer call(WebClient client, Route route) {
        return client.send(route.method().name(), pathOf(route), "", "X-Form-Token", client.token());
    }

    /** Every parameter names alice's job. */
    private static String pathOf(Route route) {
        return route.path().replaceAll("\\{\\w+}|<\\w+>|\\*", "1");
    }
}
