package io.muster.portal.cloud;

import io.muster.core.api.Request;
import io.muster.core.cloud.CloudEvent;
import io.muster.core.cloud.CloudRequest;
import io.muster.core.cloud.CloudView;
import io.muster.core.cloud.Machine;
import io.muster.core.value.HostList;
import io.muster.portal.web.Csv;
import io.muster.portal.web.Role;
import io.muster.portal.web.Routes;
import io.muster.portal.web.Visit;
import java.io.IOException;
import java.util.List;
import java.util.Locale;

/** The elastic groups, what holds them back, and their latest events that match, the latest first. */
public record CloudPage(CloudView cloud, String text, String kind, List<CloudEvent> events) {
    public static final int MOST_SHOWN = 100;
    private static final int MOST_SEARCHED = 2000;

    public static void addTo(Routes routes) {
        routes.get("/cloud", Role.VIEWER, visit -> visit.render("cloud/groups", of(visit)));
        routes.get("/cloud.csv", Role.VIEWER, CloudPage::export);
        routes.post(
                "/cloud/pause",
                Role.ADMINISTRATOR,
                visit -> ask(visit, new CloudRequest.Pause(List.of(visit.field("group"))), "paused"));
        routes.post(
                "/cloud/resume",
                Role.ADMINISTRATOR,
                visit -> ask(visit, new CloudRequest.Resume(List.of(visit.field("group"))), "resumed"));
        routes.menu("Cluster", "Cloud", "cloud", "/cloud");
    }

    public long count(CloudView.GroupView group, Machine.Phase... phases) {
        return cloud.machines().stream()
                .filter(machine ->
                        machine.group().equals(group.name()) && List.of(phases).contains(machine.phase()))
                .count();
    }

    public static String word(CloudEvent.Kind kind) {
        return kind.name().charAt(0)
                + kind.name().substring(1).toLowerCase(Locale.ROOT).replace('_', ' ');
    }

    public static String tone(CloudEvent.Kind kind) {
        return switch (kind) {
            case ASKED -> "info";
            case READY, RESUMED -> "good";
            case RETIRING, STRAY, PAUSED -> "warn";
            case REFUSED, BOOT_FAILED -> "bad";
            case ENDING, GONE -> "";
        };
    }

    private static CloudPage of(Visit visit) {
        String text = visit.query("q").strip();
        String kind = visit.query("kind");
        CloudView cloud = visit.cluster().cloud(MOST_SEARCHED);
        return new CloudPage(
                cloud,
                text,
                kind,
                cloud.events().reversed().stream()
                        .filter(event -> kind.isEmpty() || event.kind().name().equals(kind))
                        .filter(event -> (event.group() + " " + String.join(" ", event.nodes()) + " " + event.text())
                                .toLowerCase(Locale.ROOT)
                                .contains(text.toLowerCase(Locale.ROOT)))
                        .toList());
    }

    private static void export(Visit visit) throws IOException {
        List<CloudEvent> events = of(visit).events();
        var csv = new Csv(visit, "cloud-events.csv", List.of("Time", "Group", "Nodes", "Event", "Text"));
        for (CloudEvent event : events) {
            csv.row(List.of(event.at(), event.group(), HostList.fold(event.nodes()), word(event.kind()), event.text()));
        }
        csv.finish();
    }

    private static void ask(Visit visit, CloudRequest request, String done) {
        var _ = visit.request(new Request.OfCloud(request));
        visit.redirect("/cloud", "Group %s is %s.".formatted(visit.field("group"), done));
    }
}
