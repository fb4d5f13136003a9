package io.muster.app.clusters;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.muster.cloud.CloudException;
import io.muster.cloud.head.LogStream;
import io.muster.cloud.head.Member;
import io.muster.commands.muster.Answers;
import io.muster.commands.text.Texts;
import io.muster.config.importing.ImportOptions;
import io.muster.config.importing.Importers;
import io.muster.config.importing.Source;
import io.muster.core.value.ShellWord;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the queries of {@code muster cluster} print, as text or as JSON. */
record ClusterListing(Clusters clusters, boolean json) {
    private static final int STEPS_SHOWN = 8;

    record Summary(
            String name,
            String provider,
            boolean emulated,
            String state,
            String fleet,
            String source,
            Instant created) {}

    record MachineRow(
            String id,
            String role,
            String group,
            String type,
            String state,
            String privateAddress,
            String publicAddress,
            @Nullable Instant launched) {}

    record StepRow(Instant at, String operation, String step, String outcome) {}

    /** {@code troubles} are what could not be found out, or needs a person. */
    record Details(
            @JsonUnwrapped Summary summary,
            String id,
            @Nullable String env,
            @Nullable String failure,
            List<String> troubles,
            List<MachineRow> machines,
            List<String> kept,
            List<StepRow> steps) {}

    static String where(ClusterRecord cluster) {
        if (cluster.emulated()) {
            return "emulated on this machine";
        }
        return cluster.provider().equals("local") ? "on this machine" : "on " + cluster.provider();
    }

    static String state(ClusterStatus status) {
        return status.words() + (status.cluster().fleetStopped() ? ", with its fleet stopped" : "");
    }

    /** One record that cannot be read does not hide the others. */
    String list(PrintStream err) throws IOException {
        var all = new ArrayList<Summary>();
        for (String name : clusters.names()) {
            try {
                all.add(summary(clusters.status(name)));
            } catch (ClusterException e) {
                err.println("muster: warning: " + e.getMessage());
            }
        }
        if (json) {
            return Answers.json(all);
        }
        return all.isEmpty()
                ? "There is no cluster. Define one with: muster cluster create demo slurm"
                : Answers.table(
                        "NAME PROVIDER STATE FLEET CREATED SOURCE",
                        all.stream()
                                .map(row -> List.of(
                                        row.name,
                                        row.provider + (row.emulated ? " (emulated)" : ""),
                                        row.state,
                                        row.fleet,
                                        time(row.created),
                                        row.source)));
    }

    String show(String name) throws IOException, InterruptedException {
        ClusterStatus status = clusters.status(name);
        Details details = details(status);
        if (json) {
            return Answers.json(details);
        }
        var lines = new ArrayList<>(List.of("Cluster %s, %s, from %s: %s."
                .formatted(name, where(status.cluster()), details.summary.source, state(status))));
        Stream.ofNullable(details.failure).flatMap(String::lines).forEach(lines::add);
        lines.addAll(details.troubles);
        Stream.ofNullable(details.env).forEach(env -> lines.add("Its commands: . " + ShellWord.quote(env)));
        details.kept.forEach(what -> lines.add("Kept: " + what));
        return Stream.of(
                        lines.stream().map(Texts::printable).collect(Collectors.joining("\n")),
                        Answers.table(
                                "MACHINE ROLE GROUP TYPE STATE ADDRESS PUBLIC",
                                details.machines.stream()
                                        .map(row -> List.of(
                                                row.id,
                                                row.role,
                                                row.group,
                                                row.type,
                                                row.state,
                                                row.privateAddress,
                                                row.publicAddress))),
                        Answers.table(
                                "TIME OPERATION STEP OUTCOME",
                                details.steps.stream()
                                        .skip(Math.max(0, details.steps.size() - STEPS_SHOWN))
                                        .map(row -> List.of(time(row.at), row.operation, row.step, row.outcome))))
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining("\n\n"));
    }

    String streams(String name) throws IOException, InterruptedException {
        List<LogStream> streams = clusters.logStreams(name);
        if (json) {
            return Answers.json(streams);
        }
        return streams.isEmpty()
                ? "The cluster has no log stream."
                : Answers.table(
                        "STREAM FIRST LAST",
                        streams.stream()
                                .map(stream -> List.of(stream.name(), time(stream.first()), time(stream.last()))));
    }

    String events(String name, String stream) throws IOException, InterruptedException {
        List<LogStream.Event> events =
                clusters.logEvents(name, stream, Instant.EPOCH, Instant.now().plus(Duration.ofHours(2)));
        return json
                ? Answers.json(events)
                : events.stream().map(event -> Texts.printable(event.message())).collect(Collectors.joining("\n"));
    }

    String templates(String word, String provider) throws IOException {
        if (word.isEmpty()) {
            return json
                    ? Answers.json(Stream.of(BuiltIn.values())
                            .map(each -> new TreeMap<>(Map.of("name", each.word(), "purpose", each.purpose())))
                            .toList())
                    : Answers.table(
                            "TEMPLATE FOR",
                            Stream.of(BuiltIn.values()).map(each -> List.of(each.word(), each.purpose())));
        }
        if (BuiltIn.named(word).isEmpty() && Recipe.isSource(word)) {
            List<io.muster.config.importing.Parameter> asked =
                    Importers.parameters(Source.read(Path.of(word)), ImportOptions.NONE);
            return json
                    ? Answers.json(asked)
                    : Answers.table(
                            "PARAMETER DEFAULT MEANING",
                            asked.stream()
                                    .map(each -> Stream.of(
                                                    each.name(),
                                                    each.required()
                                                                    && each.defaultValue()
                                                                            .isEmpty()
                                                            ? "required"
                                                            : each.defaultValue(),
                                                    each.description().isEmpty() ? each.label() : each.description())
                                            .map(Texts::printable)
                                            .toList()));
        }
        List<BuiltIn.Parameter> parameters = BuiltIn.named(word)
                .orElseThrow(() ->
                        ClusterException.refused("The built-in templates are slurm, pbs and gpu. Name one of them."))
                .parameters(provider);
        return json
                ? Answers.json(parameters)
                : Answers.table(
                        "PARAMETER DEFAULT MEANING",
                        parameters.stream()
                                .map(each -> List.of(
                                        each.name(), each.required() ? "required" : each.usual(), each.meaning())));
    }

    private Details details(ClusterStatus status) throws InterruptedException {
        ClusterRecord cluster = status.cluster();
        var troubles = new ArrayList<String>();
        List<Member> members = List.of();
        try {
            members = clusters.members(cluster.name());
            clusters.trouble(cluster.name())
                    .ifPresent(trouble -> troubles.add(trouble + " Try: muster cluster start " + cluster.name()));
            clusters.pausedGroups(cluster.name())
                    .forEach(group ->
                            troubles.add("Group %s is paused; muster cloud, on the head, says why.".formatted(group)));
        } catch (IOException | CloudException e) {
            troubles.add("Its machines cannot be asked about: " + e.getMessage());
        }
        Operation operation = cluster.operation();
        if (operation != null && !status.busy()) {
            troubles.add("Go on with: muster cluster resume " + cluster.name());
        }
        return new Details(
                summary(status),
                cluster.id(),
                clusters.env(cluster).map(Path::toString).orElse(null),
                operation == null ? null : operation.failure(),
                troubles,
                members.stream().map(ClusterListing::row).toList(),
                cluster.kept(),
                steps(cluster.events()));
    }

    /** A step's beginning is shown only if nothing followed it. */
    static List<StepRow> steps(List<ClusterRecord.Event> events) {
        return IntStream.range(0, events.size())
                .filter(at -> events.get(at).outcome() != ClusterRecord.Outcome.BEGUN
                        || at == events.size() - 1
                        || events.get(at + 1).outcome() == ClusterRecord.Outcome.BEGUN)
                .mapToObj(events::get)
                .map(event ->
                        new StepRow(event.at(), event.operation().command(), event.step(), lower(event.outcome())))
                .toList();
    }

    private static Summary summary(ClusterStatus status) {
        ClusterRecord cluster = status.cluster();
        return new Summary(
                cluster.name(),
                cluster.provider(),
                cluster.emulated(),
                status.words(),
                cluster.state() != ClusterRecord.State.RUNNING || cluster.fleetStopped() ? "stopped" : "running",
                cluster.configuration().source(),
                cluster.created());
    }

    private static MachineRow row(Member member) {
        return new MachineRow(
                member.id(),
                member.isHead() ? "head" : "node",
                member.group(),
                member.type(),
                lower(member.state()),
                member.privateAddress(),
                member.publicAddress(),
                member.launched());
    }

    private static String lower(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    private static String time(Instant at) {
        return DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss").format(at.atZone(ZoneId.systemDefault()));
    }
}
