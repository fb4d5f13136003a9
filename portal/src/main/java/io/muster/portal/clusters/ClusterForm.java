package io.muster.portal.clusters;

import static io.muster.portal.clusters.ClusterPages.deskOf;

import io.javalin.http.HttpStatus;
import io.muster.core.audit.Deed;
import io.muster.portal.clusters.ClusterDesk.Action;
import io.muster.portal.clusters.ClusterDesk.Blueprint;
import io.muster.portal.clusters.ClusterDesk.Field;
import io.muster.portal.clusters.ClusterDesk.Summary;
import io.muster.portal.web.Problem;
import io.muster.portal.web.Visit;
import io.muster.portal.web.Visitor;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The form for a new cluster. An uploaded file travels in it, so nothing is stored until the cluster is created.
 *
 * @param values what was typed, if it has been refused
 */
public record ClusterForm(
        Map<String, String> templates,
        boolean mayUpload,
        Blueprint blueprint,
        List<Field> fields,
        String name,
        boolean emulated,
        Map<String, String> values,
        String refusal) {
    public static final String UPLOAD = "file";
    public static final List<Map.Entry<String, String>> PROVIDERS =
            List.of(Map.entry("local", "This machine"), Map.entry("ec2", "Amazon EC2"), Map.entry("azure", "Azure"));

    static void blank(Visit visit) throws IOException {
        String template = visit.query("template").isEmpty()
                ? deskOf(visit).templates().keySet().iterator().next()
                : visit.query("template");
        String provider = Stream.of(
                        visit.query("provider"),
                        visit.backend().site().profile().cloud().provider())
                .filter(word ->
                        PROVIDERS.stream().anyMatch(known -> known.getKey().equals(word)))
                .findFirst()
                .orElse("local");
        var blueprint = new Blueprint(template, provider, "");
        show(
                visit,
                blueprint,
                template.equals(UPLOAD) ? List.of() : deskOf(visit).fields(blueprint),
                Map.of(),
                "");
    }

    static void forFile(Visit visit) throws IOException {
        Blueprint blueprint = sent(visit);
        try {
            if (blueprint.text().isBlank()) {
                throw new Problem(
                        HttpStatus.UNPROCESSABLE_CONTENT, "The file is empty. Choose one, or paste its text.");
            }
            show(visit, blueprint, deskOf(visit).fields(blueprint), Map.of(), "");
        } catch (Problem e) {
            show(
                    visit.withStatus(e.status()),
                    new Blueprint(UPLOAD, "", ""),
                    List.of(),
                    Map.of("text", blueprint.text()),
                    e.getMessage());
        }
    }

    static void create(Visit visit) throws IOException {
        Blueprint blueprint = sent(visit);
        List<Field> fields = deskOf(visit).fields(blueprint);
        var values = new HashMap<String, String>();
        fields.forEach(field -> values.put(field.name(), visit.field("p." + field.name())));
        String name = visit.field("name").strip();
        boolean emulated = !visit.field("emulate").isEmpty();
        try {
            if (name.isEmpty()) {
                throw new Problem(HttpStatus.UNPROCESSABLE_CONTENT, "Give the cluster a name.");
            }
            deskOf(visit).create(name, blueprint, values, emulated);
        } catch (Problem e) {
            show(visit.withStatus(e.status()), blueprint, fields, values, e.getMessage());
            return;
        }
        Summary made = deskOf(visit).find(name);
        visit.backend()
                .audit()
                .record(
                        visit.caller(),
                        new Deed("create cluster", name, "from %s, %s".formatted(made.source(), made.place())));
        if (!visit.field("start").isEmpty()) {
            ClusterPages.begin(visit, name, Action.START);
        }
        visit.redirect("/clusters/" + name, "Cluster %s is created.".formatted(name));
    }

    public boolean awaitsFile() {
        return !blueprint.uploaded() && blueprint.source().equals(UPLOAD);
    }

    public Map<String, List<Field>> sections() {
        return fields.stream().collect(Collectors.groupingBy(Field::heading, LinkedHashMap::new, Collectors.toList()));
    }

    /** A secret is never sent back. */
    public String value(Field field) {
        return field.secret() ? "" : values.getOrDefault(field.name(), field.usual());
    }

    /** With the value itself, if the template's own list lacks it. */
    public List<String> choices(Field field) {
        return field.choices().contains(value(field))
                ? field.choices()
                : Stream.concat(Stream.of(value(field)), field.choices().stream())
                        .toList();
    }

    private static Blueprint sent(Visit visit) {
        String text = visit.field("text");
        if (text.isEmpty()) {
            return new Blueprint(visit.field("source"), visit.field("provider"), "");
        }
        if (!Visitor.ownsCluster(visit.caller(), visit.cluster())) {
            throw Problem.forbidden(
                    "A cluster's file can name programs and files on this machine, so only root and whoever started this controller may upload one. Use a built-in template.");
        }
        String file = visit.field("source").replaceAll(".*[/\\\\]|\\p{Cntrl}", "");
        return new Blueprint(file.isBlank() ? "pasted text" : file, "", text);
    }

    private static void show(
            Visit visit, Blueprint blueprint, List<Field> fields, Map<String, String> values, String refusal) {
        boolean again = !values.isEmpty() || !refusal.isEmpty();
        visit.render(
                "clusters/form",
                new ClusterForm(
                        deskOf(visit).templates(),
                        Visitor.ownsCluster(visit.caller(), visit.cluster()),
                        blueprint,
                        fields,
                        again ? visit.field("name") : "",
                        again && !visit.field("emulate").isEmpty(),
                        values,
                        refusal));
    }
}
