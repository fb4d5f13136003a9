package io.muster.app.pcluster;

import io.muster.app.clusters.Clusters;
import io.muster.app.clusters.Recipe;
import io.muster.app.clusters.Submission;
import io.muster.cloud.head.Finding;
import io.muster.cloud.head.Finding.Level;
import io.muster.config.importing.ImportOptions;
import io.muster.config.importing.Imported;
import io.muster.config.importing.Importers;
import io.muster.config.importing.Source;
import io.muster.config.parallelcluster.ParallelClusterImporter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** A file that has passed the importer's validators and its cloud's, with what they had to say. */
record Validation(Source source, Submission submission, List<Reply> messages) {
    private static final String ORIGINAL = "parallelcluster.file";

    /** The check under which EC2's inspection says that it could not ask. */
    private static final String NO_ANSWER = "RegionValidator";

    /** @param region for a file that names none */
    static Validation of(Clusters clusters, Arguments given, String region, boolean emulated) throws IOException {
        Path file = Path.of(given.file);
        if (Files.notExists(file)) {
            throw new Refusal("Bad Request: File not found: '%s'".formatted(given.file));
        }
        Source source = Source.read(file);
        Imported imported = Importers.convert(
                new ParallelClusterImporter(true, given::suppresses),
                source,
                new ImportOptions(given.name, region, Map.of()));
        var findings = new ArrayList<>(imported.findings().stream()
                .filter(each -> imported.errors().isEmpty() || imported.errors().contains(each))
                .map(Validation::translated)
                .filter(each -> each.level() == Level.ERROR || !given.suppresses(each.check()))
                .toList());
        var labels = new TreeMap<>(new Recipe(given.file, region, Map.of())
                .labels(file.toAbsolutePath().toString()));
        labels.put(ORIGINAL, source.text());
        var submission = new Submission(given.file + ", as imported", imported.yaml(), labels);
        if (imported.errors().isEmpty()) {
            checkRegion(given, Stack.regionIn(submission));
            findings.addAll(ofCloud(clusters, given, submission, emulated).stream()
                    .filter(each -> !given.suppresses(each.check()))
                    .filter(each -> findings.stream()
                            .noneMatch(said -> said.check().equals(each.check())
                                    && said.level() == each.level()
                                    && !each.check().equals(NO_ANSWER)))
                    .toList());
        }
        List<Reply> messages = findings.stream()
                .sorted(Comparator.comparing(Finding::level).reversed())
                .map(each -> Reply.of("level", each.level().name())
                        .with("type", each.check())
                        .with("message", each.message()))
                .toList();
        if (findings.stream().anyMatch(each -> each.level().compareTo(given.failureLevel) >= 0)) {
            throw new Refusal(Reply.of("configurationValidationErrors", messages)
                    .with("message", "Invalid cluster configuration."));
        }
        return new Validation(source, submission, messages);
    }

    /** The file that a cluster has now, unless it got its configuration in another way. */
    static Optional<Source> original(Stack stack) {
        return Optional.ofNullable(stack.cluster().configuration().labels().get(ORIGINAL))
                .map(text -> new Source(stack.name(), text));
    }

    Reply dryRun() {
        return Reply.of("message", "Request would have succeeded, but DryRun flag is set.")
                .withAny("validationMessages", messages);
    }

    private static void checkRegion(Arguments given, String inFile) {
        if (!given.region.isEmpty() && !given.region.equals(inFile)) {
            throw new Refusal("Bad Request: --region is %s, but the file's Region is %s. Leave one of them out."
                    .formatted(given.region, inFile));
        }
    }

    /** A dry run is worth having without an account too. */
    private static List<Finding> ofCloud(Clusters clusters, Arguments given, Submission submission, boolean emulated)
            throws IOException {
        List<Finding> findings = clusters.check(given.name, submission, emulated);
        Optional<String> silence = findings.stream()
                .filter(each -> each.check().equals(NO_ANSWER))
                .map(Finding::message)
                .findFirst();
        if (silence.isEmpty()) {
            return findings;
        }
        if (!given.dryRun) {
            throw new Refusal(silence.get() + " A cluster that is created with --emulate needs no account.");
        }
        return List.of(new Finding(Level.WARNING, NO_ANSWER, "Only the file was checked. " + silence.get()));
    }

    private static Finding translated(io.muster.config.importing.Finding found) {
        String message = found.place() + ": " + found.message();
        String check = found.check().isEmpty() ? "ConfigSchemaValidator" : found.check();
        return switch (found.level()) {
            case ERROR, MISSING -> new Finding(Level.ERROR, check, message);
            case WARNING -> new Finding(Level.WARNING, check, message);
            case NOT_CARRIED -> new Finding(Level.WARNING, "NotCarriedOverValidator", found.toString());
        };
    }
}
