package io.muster.portal.api;

import static java.util.Objects.requireNonNull;

import io.javalin.http.HttpStatus;
import io.muster.core.api.Cluster;
import io.muster.core.api.JobAction;
import io.muster.core.api.Request;
import io.muster.core.value.BadInputException;
import io.muster.core.value.HostList;
import io.muster.portal.rest.Bodies;
import io.muster.portal.rest.TokenDoor;
import io.muster.portal.web.Backend;
import io.muster.portal.web.Problem;
import io.muster.portal.web.Role;
import io.muster.portal.web.Route;
import io.muster.portal.web.Routes;
import io.muster.portal.web.Visit;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** The API's rows of the table of routes. */
public final class ApiRoutes {
    private static final String API = "/api/v1/";

    private record Health(String status) {}

    private ApiRoutes() {}

    public static void addTo(Routes table, Backend backend) {
        var door = new TokenDoor(backend, Answers::refuse);
        Routes routes = table.through(door);
        routes.get("/health", Role.STRANGER, Answers.json(ApiRoutes::health));
        routes.get("/metrics", Role.VIEWER, Metrics::serve);
        routes.get(API + "openapi.json", Role.VIEWER, Answers.json(_ -> description()));
        routes.get(API + "events", Role.VIEWER, new EventStream(door)::serve);

        routes.get(API + "jobs", Role.VIEWER, Answers.json(JobPages::queue));
        routes.get(API + "history", Role.VIEWER, Answers.json(JobPages::history));
        routes.post(API + "jobs", Role.USER, Answers.json(ApiJobs::submit));
        routes.get(API + "jobs/{job}", Role.VIEWER, Answers.json(ApiJobs::named));
        routes.get(API + "jobs/{job}/why", Role.VIEWER, Answers.text(ApiJobs::why));
        routes.post(API + "jobs/{job}/cancel", Role.USER, ApiJobs.control(new JobAction.Cancel()));
        routes.post(API + "jobs/{job}/hold", Role.USER, ApiJobs.control(new JobAction.PutOnHold(false)));
        routes.post(API + "jobs/{job}/release", Role.USER, ApiJobs.control(new JobAction.Release()));
        routes.post(API + "jobs/{job}/requeue", Role.USER, ApiJobs.control(new JobAction.Requeue(false)));
        routes.get(API + "nodes", Role.VIEWER, list(Cluster::nodes, Views.OfNode::of));
        routes.get(API + "nodes/{nodes}", Role.VIEWER, Answers.json(ApiRoutes::nodes));
        routes.post(API + "nodes/{nodes}/drain", Role.ADMINISTRATOR, Answers.json(ApiRoutes::drain));
        routes.post(
                API + "nodes/{nodes}/resume",
                Role.ADMINISTRATOR,
                Answers.json(visit -> change(visit, Request.NodeAction.RESUME, null)));
        routes.get(API + "partitions", Role.VIEWER, list(Cluster::partitions, Views.OfPartition::of));
        routes.get(API + "accounts", Role.VIEWER, list(Cluster::shares, Views.OfShare::of));
        routes.get(API + "gpus", Role.VIEWER, Answers.command("gpu list"));
        routes.get(API + "cloud", Role.VIEWER, Answers.command("cloud", "events"));
        routes.get(API + "cost", Role.VIEWER, Answers.command("cost", "by", "from", "to"));
        routes.get(
                API + "audit",
                Role.ADMINISTRATOR,
                Answers.command("audit", "user", "way", "search", "since", "limit", "before"));
    }

    private static Health health(Visit visit) {
        if (!visit.cluster().storesChanges()) {
            visit.withStatus(HttpStatus.SERVICE_UNAVAILABLE);
            return new Health("store-failing");
        }
        return new Health("ok");
    }

    private static JsonNode description() {
        return YAMLMapper.shared().readTree(requireNonNull(ApiRoutes.class.getResourceAsStream("openapi.yaml")));
    }

    private static <T> Route.Action list(Function<Cluster, List<T>> query, Function<T, ?> view) {
        return Answers.json(visit -> {
            var _ = Bodies.parameters(visit, List.of());
            return query.apply(visit.cluster()).stream().map(view).toList();
        });
    }

    private static List<Views.OfNode> nodes(Visit visit) {
        var names = new LinkedHashSet<>(HostList.expand(visit.http().pathParam("nodes")));
        List<Views.OfNode> found = visit.cluster().nodes().stream()
                .filter(node -> names.contains(node.spec().name()))
                .map(Views.OfNode::of)
                .toList();
        found.forEach(node -> names.remove(node.name()));
        if (!names.isEmpty()) {
            throw Problem.notFound("There is no node %s.".formatted(names.getFirst()));
        }
        return found;
    }

    private static List<Views.OfNode> drain(Visit visit) {
        ObjectNode body = Bodies.read(visit);
        Bodies.expectOnly("field", body.propertyNames(), List.of("reason"));
        String reason = Bodies.text("reason", body.path("reason"));
        if (reason.isBlank()) {
            throw new BadInputException("Say why, as in: {\"reason\": \"bad disk\"}");
        }
        return change(visit, Request.NodeAction.DRAIN, reason);
    }

    private static List<Views.OfNode> change(Visit visit, Request.NodeAction action, @Nullable String reason) {
        var _ = visit.request(new Request.UpdateNodes(
                nodes(visit).stream().map(Views.OfNode::name).toList(), action, reason, null));
        return nodes(visit);
    }
}
