package io.muster.app.rest;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.app.portal.SimulatedPortal;
import io.muster.app.portal.WebClient;
import io.muster.app.sim.SimulatedCluster;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A client with a token. Each answer of Muster's own API is checked against the OpenAPI document on the way. */
public record Program(WebClient web, String token) {
    /** Its JSON is missing if the answer has none. */
    public record Answer(int status, JsonNode json) {
        public String at(String pointers) {
            return status + " " + Shapes.at(json, pointers);
        }
    }

    public static Program of(SimulatedCluster cluster, SimulatedPortal portal, String user) {
        return new Program(
                portal.stranger(), cluster.as(user).out("scontrol token").replace("SLURM_JWT=", ""));
    }

    public JsonNode get(String path) {
        Answer answer = call("GET", path, "");
        assertThat(answer.status()).as("%s gave %s", path, answer.json()).isEqualTo(200);
        return answer.json();
    }

    /** The body has single quotes for double ones. Headers are given as name, value, name, value. */
    public Answer call(String method, String path, String body, String... headers) {
        WebClient.Answer answer = send(method, path, body.replace('\'', '"'), headers);
        JsonNode json = Shapes.parse(answer.body());
        if (path.startsWith("/api/")) {
            Description.assertDescribes(method, path, answer.status(), json);
        }
        return new Answer(answer.status(), json);
    }

    public WebClient.Answer send(String method, String path, String body, String... headers) {
        return web.send(
                method,
                path,
                body,
                Stream.concat(Stream.of("Authorization", "Bearer " + token), Stream.of(headers))
                        .toArray(String[]::new));
    }
}
