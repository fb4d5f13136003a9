package io.muster.app.clusters;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.muster.config.ClusterFile;
import io.muster.config.importing.ImportOptions;
import io.muster.config.importing.Importers;
import io.muster.config.importing.Parameter;
import io.muster.config.importing.Source;
import io.muster.core.head.Draft;
import io.muster.portal.clusters.ClusterDesk.Blueprint;
import io.muster.portal.clusters.ClusterDesk.Field;
import io.muster.portal.site.SiteProfile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** The portal's form for a template or a file, and the configuration that its answers make. */
record Questionnaire(Blueprint blueprint, SiteProfile site) {
    /** No template can have a parameter of this name. */
    private static final String REGION = "the region";

    private static final List<String> OF_SIZE =
            List.of("maxNodes", "keepNodes", "idleTimeout", "nodeType", "spot", "cpus", "memory", "gpus");
    private static final List<String> OF_ACCESS = List.of("keyPair", "sshFrom", "user", "sshKey");

    List<Field> fields() throws IOException {
        if (!blueprint.uploaded()) {
            return builtIn().parameters(blueprint.provider()).stream()
                    .filter(parameter -> !parameter.name().equals("provider"))
                    .map(this::field)
                    .toList();
        }
        List<Parameter> asked = Importers.parameters(source(), ImportOptions.NONE);
        if (!asked.isEmpty()
                || Importers.convert(source(), ImportOptions.NONE).format().equals(Importers.OWN_FORMAT)) {
            return asked.stream().map(this::field).toList();
        }
        return List.of(new Field(
                "Cloud",
                REGION,
                "Region",
                "Only for a file that names none",
                regionIn("ec2"),
                false,
                false,
                List.of()));
    }

    Recipe.Made make(String name, Map<String, String> values, boolean emulated) throws IOException {
        var parameters = new TreeMap<>(values);
        parameters.values().removeIf(String::isBlank);
        if (!blueprint.uploaded()) {
            parameters.put("provider", blueprint.provider());
            return new Recipe(builtIn().word(), "", parameters).make(name, emulated);
        }
        // A default may be an expression over other parameters, so only what was changed is passed on.
        Importers.parameters(source(), ImportOptions.NONE)
                .forEach(asked -> parameters.remove(asked.name(), asked.defaultValue()));
        String region = Objects.requireNonNullElse(parameters.remove(REGION), "");
        return withSiteKey(
                new Recipe(blueprint.source(), region, parameters).make(source(), blueprint.source(), name, emulated));
    }

    /** A file that says who may log in is left as it is. */
    private Recipe.Made withSiteKey(Recipe.Made made) throws IOException {
        Submission given = made.submission();
        Draft file = ClusterFile.draft(given.source(), given.yaml().getBytes(UTF_8));
        if (site.sshKey().isEmpty()
                || file.has("users")
                || file.has("directory")
                || Designs.check(given).head().provider().equals("local")) {
            return made;
        }
        BuiltIn.addUser(file, Map.of("user", keyHolder(), "sshKey", site.sshKey()));
        return new Recipe.Made(
                made.name(),
                new Submission(given.source(), new String(ClusterFile.print(file), UTF_8), given.labels()),
                made.notes());
    }

    private Field field(BuiltIn.Parameter parameter) {
        String name = parameter.name();
        String usual = switch (name) {
            case "region" -> regionIn(blueprint.provider());
            case "subscription" -> site.cloud().variables().getOrDefault("AZURE_SUBSCRIPTION_ID", "");
            case "user" -> site.sshKey().isEmpty() ? "" : keyHolder();
            case "sshKey" -> site.sshKey();
            default -> parameter.usual();
        };
        String words = name.replaceAll("([A-Z])", " $1")
                .toLowerCase(Locale.ROOT)
                .replace("ssh", "SSH")
                .replace("pus", "PUs");
        return new Field(
                OF_SIZE.contains(name) ? "Nodes" : OF_ACCESS.contains(name) ? "Access" : "Cloud",
                name,
                words.substring(0, 1).toUpperCase(Locale.ROOT) + words.substring(1),
                parameter.meaning(),
                usual,
                parameter.required(),
                false,
                parameter.pattern().equals("true|false") ? List.of("false", "true") : List.of());
    }

    private Field field(Parameter parameter) {
        boolean region = parameter.type().equalsIgnoreCase("Cloud.Region")
                && !regionIn("azure").isEmpty();
        return new Field(
                parameter.heading().isEmpty() ? "Parameters" : parameter.heading(),
                parameter.name(),
                parameter.label().isEmpty() ? parameter.name() : parameter.label(),
                parameter.description(),
                region ? regionIn("azure") : parameter.defaultValue(),
                parameter.required(),
                parameter.type().equalsIgnoreCase("Password"),
                parameter.type().equalsIgnoreCase("Boolean") ? List.of("false", "true") : parameter.choices());
    }

    private String regionIn(String provider) {
        return site.cloud().provider().equals(provider) ? site.cloud().region() : "";
    }

    /** Every image has a root already. */
    private String keyHolder() {
        return site.administrator().matches("(?!root$)[\\w.-]+") ? site.administrator() : "cluster-admin";
    }

    private BuiltIn builtIn() {
        return BuiltIn.named(blueprint.source())
                .orElseThrow(
                        () -> ClusterException.refused("There is no such template. Choose one that the page offers."));
    }

    private Source source() throws IOException {
        return Source.read(
                blueprint.source(), new ByteArrayInputStream(blueprint.text().getBytes(UTF_8)));
    }
}
