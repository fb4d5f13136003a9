package io.muster.portal.clusters;

import io.javalin.http.HttpStatus;
import io.muster.core.audit.Deed;
import io.muster.portal.clusters.ClusterDesk.Action;
import io.muster.portal.clusters.ClusterDesk.Entrance;
import io.muster.portal.clusters.ClusterDesk.Machines;
import io.muster.portal.clusters.ClusterDesk.Summary;
import io.muster.portal.web.Problem;
import io.muster.portal.web.Role;
import io.muster.portal.web.Routes;
import io.muster.portal.web.Slow;
import io.muster.portal.web.Visit;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The list of clusters, each one's page, and its buttons. */
public final class ClusterPages {
    private final Slow<List<?>, Machines> machines = new Slow<>();

    /** The clusters, and the templates to begin one from. */
    public record Listing(List<Summary> clusters, Map<String, String> templates) {}

    /** {@code machines} is null while they are being asked about. */
    public record Details(Summary cluster, @Nullable Machines machines) {}

    /** The ways into a cluster. */
    public record Connection(String name, Entrance entrance) {}

    private ClusterPages() {}

    public static void addTo(Routes routes) {
        var pages = new ClusterPages();
        routes.get(
                "/clusters",
                Role.ADMINISTRATOR,
                visit -> visit.render(
                        "clusters/list",
                        new Listing(deskOf(visit).list(), deskOf(visit).templates())));
        // No cluster's name has an underscore.
        routes.get("/clusters/_new", Role.ADMINISTRATOR, ClusterForm::blank);
        routes.post("/clusters/_new", Role.ADMINISTRATOR, ClusterForm::forFile);
        routes.post("/clusters", Role.ADMINISTRATOR, ClusterForm::create);
        routes.get("/clusters/{name}", Role.ADMINISTRATOR, pages::show);
        routes.post("/clusters/{name}/connect", Role.ADMINISTRATOR, ClusterPages::connect);
        for (Action action : Action.values()) {
            routes.post("/clusters/{name}/" + word(action), Role.ADMINISTRATOR, visit -> act(visit, action));
        }
        routes.menu("Administration", "Clusters", "clusters", "/clusters");
    }

    public static String capitalised(String words) {
        return words.substring(0, 1).toUpperCase(Locale.ROOT) + words.substring(1);
    }

    static ClusterDesk deskOf(Visit visit) {
        return visit.backend().clusters();
    }

    static void begin(Visit visit, String name, Action action) throws IOException {
        Summary cluster = deskOf(visit).find(name);
        if (!cluster.actions().contains(action)) {
            throw new Problem(
                    HttpStatus.CONFLICT,
                    "That cannot be done to cluster %s now, as its state is '%s'. Its page offers what can."
                            .formatted(name, cluster.state()));
        }
        // First, so that nothing is done that the log could not take.
        visit.backend().audit().record(visit.caller(), new Deed(word(action) + " cluster", name, ""));
        deskOf(visit).begin(name, action);
    }

    private static String word(Action action) {
        return action.name().toLowerCase(Locale.ROOT);
    }

    private void show(Visit visit) throws IOException {
        ClusterDesk desk = deskOf(visit);
        Summary cluster = desk.find(visit.http().pathParam("name"));
        Machines found = new Machines(List.of(), List.of());
        if (!cluster.busy() && cluster.actions().contains(Action.TERMINATE)) {
            try {
                found = machines.get(List.of(cluster), () -> desk.machines(cluster.name()))
                        .orElse(null);
            } catch (Problem e) {
                found = new Machines(List.of(), List.of(e.getMessage()));
            }
        }
        visit.render("clusters/cluster", new Details(cluster, found));
    }

    private static void act(Visit visit, Action action) throws IOException {
        String name = visit.http().pathParam("name");
        begin(visit, name, action);
        if (action == Action.DELETE) {
            visit.redirect("/clusters", "Cluster %s is deleted.".formatted(name));
        } else {
            visit.redirect("/clusters/" + name);
        }
    }

    private static void connect(Visit visit) throws IOException {
        String name = deskOf(visit).find(visit.http().pathParam("name")).name();
        Entrance entrance = deskOf(visit).connect(name, visit.visitor().name());
        visit.backend().audit().record(visit.caller(), new Deed("connect to cluster", name, ""));
        visit.render("clusters/connect", new Connection(name, entrance));
    }
}
