package io.muster.portal.slurmrest;

import io.javalin.http.HandlerType;
import io.muster.commands.json.Body;
import io.muster.commands.json.NodeJson;
import io.muster.commands.json.PartitionJson;
import io.muster.commands.json.SiteJson;
import io.muster.core.api.ErrorCode;
import io.muster.core.api.NodeView;
import io.muster.core.node.Partition;
import io.muster.core.value.HostList;
import io.muster.portal.rest.Bodies;
import io.muster.portal.rest.TokenDoor;
import io.muster.portal.web.Backend;
import io.muster.portal.web.Role;
import io.muster.portal.web.Routes;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** slurmrestd's rows of the table of routes. */
public final class SlurmRoutes {
    private static final String CONTROL = "/slurm/{version}/";
    private static final String ACCOUNTING = "/slurmdb/{version}/";

    private SlurmRoutes() {}

    public static void addTo(Routes table, Backend backend) {
        Routes routes = table.through(new TokenDoor(backend, SlurmCall::refuse));
        BiConsumer<String, SlurmCall.Action> query =
                (path, action) -> routes.get(path, Role.VIEWER, SlurmCall.of(action));
        query.accept(CONTROL + "ping", call -> SiteJson.ping(call.shell()));
        query.accept(CONTROL + "jobs", SlurmJobs::all);
        query.accept(CONTROL + "job/{name}", SlurmJobs::one);
        query.accept(
                CONTROL + "nodes",
                call -> NodeJson.of(call.shell(), backend.cluster().nodes()));
        query.accept(CONTROL + "node/{name}", SlurmRoutes::node);
        query.accept(
                CONTROL + "partitions",
                call -> PartitionJson.of(
                        call.shell(), call.version(), backend.cluster().partitions()));
        query.accept(CONTROL + "partition/{name}", SlurmRoutes::partition);
        query.accept(
                CONTROL + "reservations",
                call -> SiteJson.reservations(call.shell(), backend.cluster().reservations()));
        query.accept(
                CONTROL + "licenses",
                call -> SiteJson.licenses(call.shell(), backend.cluster().licenses()));
        query.accept(ACCOUNTING + "jobs", SlurmJobs::history);
        query.accept(ACCOUNTING + "job/{name}", SlurmJobs::historyOfOne);
        routes.post(CONTROL + "job/submit", Role.USER, SlurmCall.of(SlurmJobs::submit));
        routes.post(CONTROL + "job/{name}", Role.USER, SlurmCall.of(SlurmJobs::update));
        routes.add(HandlerType.DELETE, CONTROL + "job/{name}", Role.USER, SlurmCall.of(SlurmJobs::signal));
        routes.post(CONTROL + "node/{name}", Role.ADMINISTRATOR, SlurmCall.of(SlurmRoutes::updateNode));
    }

    private static Body node(SlurmCall call) {
        Set<String> names = Set.copyOf(HostList.expand(call.name()));
        List<NodeView> nodes = call.visit().cluster().nodes().stream()
                .filter(node -> names.contains(node.spec().name()))
                .toList();
        if (nodes.isEmpty()) {
            call.notFound(ErrorCode.INVALID_NODE_NAME, "There is no node %s.".formatted(call.name()));
        }
        return NodeJson.of(call.shell(), nodes);
    }

    private static Body partition(SlurmCall call) {
        List<Partition> named = call.visit().cluster().partitions().stream()
                .filter(each -> each.name().equals(call.name()))
                .toList();
        if (named.isEmpty()) {
            call.notFound(ErrorCode.INVALID_PARTITION, "There is no partition %s.".formatted(call.name()));
        }
        return PartitionJson.of(call.shell(), call.version(), named);
    }

    private static Body updateNode(SlurmCall call) {
        ObjectNode body = Bodies.read(call.visit());
        Bodies.expectOnly("field", body.propertyNames(), Set.of("state", "reason", "comment"));
        Stream<String> settings = body.propertyStream()
                .filter(field -> !field.getValue().isNull())
                .map(field -> field.getKey() + "=" + String.join(",", Bodies.texts(field.getKey(), field.getValue())));
        var _ = call.commands()
                .run(
                        "scontrol",
                        Stream.concat(Stream.of("update", "NodeName=" + call.name()), settings)
                                .toList());
        return Body.NONE;
    }
}
