package io.muster.portal.nodes;

import io.muster.core.api.JobFilter;
import io.muster.core.api.JobView;
import io.muster.core.api.NodeView;
import io.muster.core.api.Request;
import io.muster.core.gpu.GpuEvent;
import io.muster.core.gpu.GpuQuery;
import io.muster.core.gpu.GpuRequest;
import io.muster.core.gpu.GpusView;
import io.muster.core.job.JobRef;
import io.muster.core.value.BadInputException;
import io.muster.core.value.HostList;
import io.muster.core.value.IndexSet;
import io.muster.portal.web.Links;
import io.muster.portal.web.Problem;
import io.muster.portal.web.Role;
import io.muster.portal.web.Routes;
import io.muster.portal.web.Visit;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One node, with its jobs and its GPUs' history, the latest first. Also the routes of all the pages about nodes. */
public record NodePage(NodeMap.Cell cell, List<JobView> jobs, List<String> warnings, List<GpuEvent> history) {
    private static final int MOST_JOBS = 100;
    private static final int MOST_EVENTS = 50;

    public static void addTo(Routes routes) {
        routes.get("/nodes", Role.VIEWER, NodeMap::show);
        routes.get("/nodes.csv", Role.VIEWER, NodeMap::export);
        routes.get("/nodes/{node}", Role.VIEWER, NodePage::show);
        routes.post("/nodes/drain", Role.ADMINISTRATOR, NodePage::drain);
        routes.post(
                "/nodes/resume",
                Role.ADMINISTRATOR,
                visit -> update(visit, Request.NodeAction.RESUME, null, "Resumed %s."));
        routes.post(
                "/nodes/{node}/gpus/check",
                Role.ADMINISTRATOR,
                visit -> ofGpu(visit, new GpuRequest.Check(), "GPU %s is checked as soon as no job holds it."));
        routes.post(
                "/nodes/{node}/gpus/release",
                Role.ADMINISTRATOR,
                visit -> ofGpu(visit, new GpuRequest.Release(), "GPU %s is back in service."));
        routes.menu("Cluster", "Nodes", "nodes", "/nodes");
    }

    public static String link(String node) {
        return "/nodes/" + Links.encode(node);
    }

    private static void show(Visit visit) {
        String name = visit.http().pathParam("node");
        NodeView node = visit.cluster().nodes().stream()
                .filter(each -> each.spec().name().equals(name))
                .findFirst()
                .orElseThrow(() -> Problem.notFound("There is no node %s. Nodes lists them all.".formatted(name)));
        List<GpusView> views = visit.cluster().gpus(new GpuQuery(List.of(name), null, null, MOST_EVENTS));
        List<GpusView.Item> gpus =
                views.stream().flatMap(view -> view.gpus().stream()).toList();
        List<JobRef> held =
                node.jobs().stream().limit(MOST_JOBS).map(JobRef::of).toList();
        visit.render(
                "nodes/node",
                new NodePage(
                        new NodeMap.Cell(node, NodeCondition.of(node), gpus),
                        // An array's last task has the array's id, which selects them all.
                        held.isEmpty()
                                ? List.of()
                                : visit.cluster().jobs(JobFilter.ALL.withJobs(held), false).stream()
                                        .filter(view -> view.job().nodesHeld().contains(name)
                                                && !view.job().ended())
                                        .limit(MOST_JOBS)
                                        .toList(),
                        views.stream().flatMap(view -> view.warnings().stream()).toList(),
                        gpus.stream()
                                .flatMap(gpu -> gpu.history().reversed().stream())
                                .sorted(Comparator.comparing(GpuEvent::at).reversed())
                                .limit(MOST_EVENTS)
                                .toList()));
    }

    private static void drain(Visit visit) {
        String reason = visit.field("reason").strip();
        if (reason.isEmpty()) {
            throw new BadInputException("Give a reason, so that others know why the node takes no jobs.");
        }
        update(visit, Request.NodeAction.DRAIN, reason, "Draining %s: running jobs finish, and no new one starts.");
    }

    private static void update(Visit visit, Request.NodeAction action, @Nullable String reason, String done) {
        String named = visit.field("nodes").strip();
        if (named.isEmpty()) {
            throw new BadInputException("Name the nodes, like n1 or n[1-4].");
        }
        var _ = visit.request(new Request.UpdateNodes(HostList.expand(named), action, reason, null));
        visit.redirect(Links.local(visit.field("back"), "/nodes"), done.formatted(named));
    }

    private static void ofGpu(Visit visit, GpuRequest.Action action, String done) {
        String node = visit.http().pathParam("node");
        String index = visit.field("index");
        if (!index.matches("\\d{1,4}")) {
            throw new BadInputException("Name the GPU by its index.");
        }
        var _ = visit.request(new Request.OfGpus(
                new GpuRequest(List.of(node), IndexSet.of(IntStream.of(Integer.parseInt(index))), action)));
        visit.redirect(link(node), done.formatted(index));
    }
}
