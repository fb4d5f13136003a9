package io.muster.config;

import static java.util.Objects.requireNonNull;

import io.muster.core.session.SessionApp;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the applications of the portal's sessions: Muster's own, and a site's folder of YAML files. */
public final class AppFiles {
    private static final List<String> OWN = List.of("jupyterlab", SessionApp.TERMINAL);
    private static final List<String> KEYS =
            List.of("title", "description", "stripPrefix", "missing", "defaults", "fields", "script");
    private static final List<String> DEFAULTS = List.of("partition", "time", "cpus", "memory", "gpus", "account");
    private static final List<String> FIELD = List.of("name", "label", "help", "default", "choices");
    private static final int MOST_BYTES = 1 << 20;

    private AppFiles() {}

    /** A site's file takes the place of Muster's own of that name. One with a mistake spoils no other. */
    public static SessionApp.Shelf shelf(@Nullable String folder) {
        var apps = new LinkedHashMap<String, SessionApp>();
        var mistakes = new ArrayList<String>();
        OWN.forEach(name -> apps.put(name, own(name)));
        for (Path file : folder == null ? List.<Path>of() : filesIn(Path.of(folder), mistakes)) {
            try (InputStream in = Files.newInputStream(file)) {
                SessionApp app = read(file.toString(), in);
                apps.put(app.name(), app);
            } catch (ConfigException e) {
                mistakes.add(e.getMessage());
            } catch (IOException _) {
                mistakes.add(file + ": This cannot be read. Let the cluster's owner read it.");
            }
        }
        return new SessionApp.Shelf(List.copyOf(apps.values()), mistakes);
    }

    private static List<Path> filesIn(Path folder, List<String> mistakes) {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> file.getFileName().toString().matches("(?i)[^.].*\\.ya?ml"))
                    .filter(Files::isRegularFile)
                    .sorted()
                    .toList();
        } catch (IOException _) {
            mistakes.add(folder + ": This is not a folder that can be read. Correct portal.apps in cluster.yaml.");
            return List.of();
        }
    }

    private static SessionApp own(String name) {
        try (InputStream in = requireNonNull(AppFiles.class.getResourceAsStream("apps/" + name + ".yaml"))) {
            return read(name + ".yaml", in);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static SessionApp read(String file, InputStream in) throws IOException {
        String name = file.substring(file.lastIndexOf('/') + 1, file.lastIndexOf('.'));
        byte[] content = in.readNBytes(MOST_BYTES);
        if (!name.matches("[\\w-]{1,40}")) {
            throw new ConfigException(file, 0, "Its name will not do. Use up to 40 letters, digits, '_' and '-'.");
        }
        if (in.read() >= 0) {
            throw new ConfigException(file, 0, "It is over 1 MiB. Keep a long script in a file of its own.");
        }
        var section = new Section(new Value(file, "", YamlFile.compose(file, content)), KEYS);
        return new SessionApp(
                name,
                section.require("title").text(),
                text(section, "description"),
                section.find("stripPrefix").map(Value::flag).orElse(false),
                text(section, "missing"),
                defaults(section.section("defaults", DEFAULTS)),
                fields(section.find("fields").map(Value::items).orElse(List.of())),
                script(section.require("script")));
    }

    private static Map<String, String> defaults(Section section) {
        var options = new LinkedHashMap<String, String>();
        section.find("partition").ifPresent(value -> options.put("partition", value.name()));
        section.find("time")
                .ifPresent(value -> options.put("time", value.timeLimit().toString()));
        section.find("cpus").ifPresent(value -> options.put("cpus-per-task", "" + value.number(1, 1_000_000)));
        section.find("memory")
                .ifPresent(value -> options.put("mem", value.positiveSize().toString()));
        section.find("gpus")
                .ifPresent(value -> options.put("gpus", value.matching("([\\w.-]+:)?\\d{1,6}", "it like 1 or a100:2")));
        section.find("account").ifPresent(value -> options.put("account", value.name()));
        return options;
    }

    private static List<SessionApp.Field> fields(List<Value> items) {
        var fields = new LinkedHashMap<String, SessionApp.Field>();
        for (Value item : items) {
            var section = new Section(item, FIELD);
            String name = section.require("name").matching("[a-z][a-z0-9_]*", "lower-case letters, digits and '_'");
            List<String> choices = section.find("choices").map(Value::items).orElse(List.of()).stream()
                    .map(Value::text)
                    .toList();
            String initial = text(section, "default");
            section.refuse(
                    "name", fields.containsKey(name), "Another field is named '%s'. Rename one.".formatted(name));
            section.refuse(
                    "default",
                    !choices.isEmpty() && !choices.contains(initial),
                    "'%s' is not among the choices. Write one of: %s.".formatted(initial, String.join(", ", choices)));
            String label = section.find("label").map(Value::text).orElse(name);
            fields.put(name, new SessionApp.Field(name, label, text(section, "help"), initial, choices));
        }
        return List.copyOf(fields.values());
    }

    private static String script(Value value) {
        String script = value.text();
        if (script.startsWith("#!") && !script.lines().findFirst().orElseThrow().matches(".*[/ ](ba)?sh")) {
            throw value.error("Plain bash runs it, in the environment of a login. Take out the line with #!.");
        }
        return script + "\n";
    }

    private static String text(Section section, String key) {
        return section.find(key).map(Value::text).orElse("");
    }
}
