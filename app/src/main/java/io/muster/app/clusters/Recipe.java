package io.muster.app.clusters;

import io.muster.commands.muster.Answers;
import io.muster.commands.text.Texts;
import io.muster.config.ClusterFile;
import io.muster.config.importing.Finding;
import io.muster.config.importing.ImportOptions;
import io.muster.config.importing.Imported;
import io.muster.config.importing.Importers;
import io.muster.config.importing.Source;
import io.muster.core.head.Draft;
import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * What a cluster is made from. It is remembered in the labels, so that an update need only say what changes.
 *
 * @param source a built-in template's name, or a file in any format that can be imported
 * @param region for a file that names none, or empty
 * @param cluster which of a template's clusters to take, or empty
 */
public record Recipe(String source, String region, Map<String, String> parameters, String cluster) {
    private static final String SOURCE = "recipe.source";
    private static final String REGION = "recipe.region";
    private static final String CLUSTER = "recipe.cluster";
    private static final String PARAMETER = "recipe.parameter.";

    public Recipe(String source, String region, Map<String, String> parameters) {
        this(source, region, parameters, "");
    }

    /**
     * The outcome of a recipe.
     *
     * @param name the one that was asked for, else the file's own
     * @param notes what an import has not carried over
     */
    public record Made(String name, Submission submission, List<String> notes) {}

    public static Optional<Recipe> of(Submission submission) {
        Map<String, String> labels = submission.labels();
        var parameters = new TreeMap<String, String>();
        labels.keySet().stream()
                .filter(label -> label.startsWith(PARAMETER))
                .forEach(label -> parameters.put(label.substring(PARAMETER.length()), labels.get(label)));
        return Optional.ofNullable(labels.get(SOURCE))
                .map(source -> new Recipe(
                        source, labels.getOrDefault(REGION, ""), parameters, labels.getOrDefault(CLUSTER, "")));
    }

    static boolean isSource(String word) {
        return BuiltIn.named(word).isPresent() || (Files.exists(Path.of(word)) && !Files.isDirectory(Path.of(word)));
    }

    /** Reads a JSON or YAML object, or lines of {@code name=value}. A list stands for its items, with commas. */
    public static Map<String, String> parametersIn(Path file) throws IOException {
        Source source = Source.read(file);
        var parameters = new TreeMap<String, String>();
        if (file.toString().endsWith(".properties")
                || source.text().matches("(?s)(\\s|[#!][^\\n]*\\n)*+[\\w.-]+\\s*=.*")) {
            var lines = new Properties();
            try {
                lines.load(new StringReader(source.text()));
            } catch (IllegalArgumentException _) {
                throw ClusterException.refused(file + " has a \\u that is no escape. Double the backslash.");
            }
            lines.stringPropertyNames()
                    .forEach(
                            name -> parameters.put(name, lines.getProperty(name).strip()));
            return parameters;
        }
        // Within JSON a tab can only be indentation, which YAML would refuse.
        String text =
                source.text().stripLeading().startsWith("{") ? source.text().replace('\t', ' ') : source.text();
        Draft pairs = ClusterFile.draft(source.name(), text.getBytes(StandardCharsets.UTF_8));
        if (pairs.keys().isEmpty() && !text.replaceAll("#.*|[\\s{}]", "").isEmpty()) {
            throw ClusterException.refused(file + " has no parameter. Write a JSON object, or lines of NAME=VALUE.");
        }
        pairs.keys()
                .keySet()
                .forEach(name -> parameters.put(
                        name,
                        pairs.list(name).stream()
                                .map(item -> item instanceof String word ? word : Answers.json(item))
                                .collect(Collectors.joining(","))));
        return parameters;
    }

    /** {@code name} is empty to leave it to the file. */
    public Made make(String name) throws IOException {
        return make(name, false);
    }

    /** A cluster that is {@code emulated} can do without a template's required parameters. */
    public Made make(String name, boolean emulated) throws IOException {
        Optional<BuiltIn> builtIn = BuiltIn.named(source);
        if (builtIn.isPresent()) {
            var all = new TreeMap<>(parameters);
            if (!region.isEmpty()) {
                all.put("region", region);
            }
            String word = builtIn.get().word();
            return new Made(
                    name.isEmpty() ? word : name,
                    new Submission("template " + word, builtIn.get().yaml(all), labels(word)),
                    List.of());
        }
        Path file = Path.of(source);
        if (Files.notExists(file)) {
            throw ClusterException.refused("There is no file %s. Name one, or a built-in template: slurm, pbs or gpu."
                    .formatted(Texts.printable(source)));
        }
        return make(Source.read(file), file.toAbsolutePath().toString(), name, emulated);
    }

    /** Of a file that has been read already. {@code lasting} is as for {@link #labels}. */
    Made make(Source file, String lasting, String name, boolean emulated) throws IOException {
        Imported imported = Importers.convert(file, new ImportOptions(name, region, parameters, cluster));
        boolean own = imported.format().equals(Importers.OWN_FORMAT);
        if (own && !(parameters.isEmpty() && region.isEmpty())) {
            throw ClusterException.refused(
                    source + " is no template, so it takes no parameters and no region. Write the values in it.");
        }
        var submission = new Submission(
                own ? source : source + ", as imported",
                emulated ? imported.yamlToEmulate() : imported.soundYaml(),
                labels(lasting));
        String named = Designs.check(submission).name().replaceAll("[_.]", "-");
        return new Made(
                name.isEmpty() ? named : name,
                submission,
                imported.findings().stream().map(Finding::toString).toList());
    }

    /** What {@link #of} reads back. {@code lasting} names the source from any folder. */
    public Map<String, String> labels(String lasting) {
        var labels = new TreeMap<>(Map.of(SOURCE, lasting, REGION, region));
        if (!cluster.isEmpty()) {
            labels.put(CLUSTER, cluster);
        }
        parameters.forEach((name, value) -> labels.put(PARAMETER + name, value));
        return labels;
    }
}
