package io.muster.app.clusters;

import io.muster.app.ThisMuster;
import io.muster.app.clusters.Operation.Kind;
import io.muster.cloud.head.Step;
import io.muster.commands.option.CommandLine;
import io.muster.commands.text.Texts;
import io.muster.core.value.ShellWord;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** {@code muster cluster}, which needs no running cluster. */
public final class ClusterCommand {
    private final Clusters clusters;
    private final PrintStream out;
    private final PrintStream err;
    private final ClusterOptions options = new ClusterOptions();

    /** It serves one command line. */
    public ClusterCommand(Clusters clusters, PrintStream out, PrintStream err) {
        this.clusters = clusters;
        this.out = out;
        this.err = err;
    }

    public int run(List<String> words) throws IOException, InterruptedException {
        if (words.isEmpty() || List.of("help", "--help", "-h").contains(words.getFirst())) {
            out.print(ClusterOptions.HELP);
            return 0;
        }
        ClusterOptions.Action action = ClusterOptions.action(words.getFirst());
        CommandLine<ClusterOptions> line = parse(action, words.subList(1, words.size()));
        if (line.has("help") || line.has("usage") || line.has("version")) {
            out.print(action.table().help());
            return 0;
        }
        List<String> operands = line.operands();
        if (operands.size() < action.least() || operands.size() > action.most()) {
            throw ClusterException.refused("Write: %s %s"
                    .formatted(action.table().command(), action.operands())
                    .strip());
        }
        action.table().apply(line.options(), options);
        if (action.word().equals("connect")) {
            return connect(operands.getFirst(), operands.subList(1, operands.size()));
        }
        act(action.word(), operands.isEmpty() ? "" : operands.getFirst(), operands.size() < 2 ? "" : operands.get(1));
        return 0;
    }

    /** After the name, connect takes only its own options: from any other word on, all is for ssh. */
    private static CommandLine<ClusterOptions> parse(ClusterOptions.Action action, List<String> words) {
        boolean connects = action.word().equals("connect");
        CommandLine<ClusterOptions> line = action.table().parse(words, connects);
        List<String> operands = line.operands();
        if (!connects || operands.size() < 2 || !operands.get(1).matches("--|-u.*|--(user|dry-run|help).*")) {
            return line;
        }
        CommandLine<ClusterOptions> rest = action.table().parse(operands.subList(1, operands.size()), true);
        return new CommandLine<>(
                Stream.concat(line.options().stream(), rest.options().stream()).toList(),
                Stream.concat(Stream.of(operands.getFirst()), rest.operands().stream())
                        .toList());
    }

    private void act(String action, String name, String second) throws IOException, InterruptedException {
        var listing = new ClusterListing(clusters, options.json);
        switch (action) {
            case "create" -> create(name, second);
            case "update" -> update(name, second.isEmpty() ? options.source : second);
            case "start" -> {
                if (options.emulate) {
                    clusters.emulate(name);
                }
                perform(name, Kind.START);
            }
            case "stop" -> perform(name, Kind.STOP);
            case "terminate" -> perform(name, Kind.TERMINATE);
            case "fleet" ->
                perform(
                        name,
                        switch (second) {
                            case "start" -> Kind.START_FLEET;
                            case "stop" -> Kind.STOP_FLEET;
                            default -> throw ClusterException.refused("Write: muster cluster fleet NAME start|stop");
                        });
            case "resume" ->
                advising(name, () -> {
                    if (clusters.resume(name, out::println).isEmpty()) {
                        out.println("Nothing is unfinished.");
                    }
                });
            case "delete" -> {
                List<String> kept = clusters.delete(name).kept();
                out.printf("Cluster %s is deleted.%n", name);
                kept.forEach(what -> out.println("Still kept: " + what));
            }
            case "list" -> out.println(listing.list(err));
            case "show" ->
                out.println(
                        options.config
                                ? clusters.status(name)
                                        .cluster()
                                        .configuration()
                                        .yaml()
                                        .stripTrailing()
                                : listing.show(name));
            case "logs" -> out.println(second.isEmpty() ? listing.streams(name) : listing.events(name, second));
            default ->
                out.println(
                        listing.templates(name, options.parametersOver(Map.of()).getOrDefault("provider", "local")));
        }
    }

    /** CycleCloud's users write the template first. */
    private void create(String first, String second) throws IOException, InterruptedException {
        boolean sourceFirst =
                options.source.isEmpty() && (second.isEmpty() || (Recipe.isSource(first) && !Recipe.isSource(second)));
        String source = sourceFirst ? first : second.isEmpty() ? options.source : second;
        String name = sourceFirst ? second : first;
        if (source.isEmpty()) {
            throw ClusterException.refused(
                    "Name the cluster, and a template or a file, as in: muster cluster create demo slurm");
        }
        Recipe.Made made = make(
                new Recipe(source, options.region, options.parametersOver(Map.of()), options.cluster),
                name.isEmpty() ? options.name : name,
                options.emulate);
        ClusterRecord cluster = clusters.create(made.name(), made.submission(), options.emulate);
        out.printf(
                "Cluster %s is created, to run %s.%s%n",
                cluster.name(),
                ClusterListing.where(cluster),
                options.start ? "" : " Start it with: muster cluster start " + cluster.name());
        if (options.start) {
            perform(cluster.name(), Kind.START);
        }
    }

    private void update(String name, String source) throws IOException, InterruptedException {
        Optional<Recipe> earlier = Recipe.of(clusters.status(name).cluster().configuration());
        if (source.isEmpty() && earlier.isEmpty()) {
            throw ClusterException.refused("Name the new file: muster cluster update %s FILE".formatted(name));
        }
        String chosen = source.isEmpty() ? earlier.orElseThrow().source() : source;
        Optional<Recipe> same = earlier.filter(recipe -> recipe.source().equalsIgnoreCase(chosen)
                || recipe.source().equals(Path.of(chosen).toAbsolutePath().toString()));
        var recipe = new Recipe(
                chosen,
                options.region.isEmpty() ? same.map(Recipe::region).orElse("") : options.region,
                options.parametersOver(same.map(Recipe::parameters).orElse(Map.of())),
                same.map(Recipe::cluster).orElse(""));
        Submission submission =
                make(recipe, name, clusters.status(name).cluster().emulated()).submission();
        if (options.detach) {
            clusters.updateInBackground(name, submission);
            conclude(name);
        } else {
            advising(name, () -> clusters.update(name, submission, out::println));
        }
        if (clusters.status(name).cluster().state() != ClusterRecord.State.RUNNING) {
            out.println("It gets the new configuration at its next start.");
        }
    }

    private Recipe.Made make(Recipe recipe, String name, boolean emulated) throws IOException {
        Recipe.Made made = recipe.make(name, emulated);
        made.notes().forEach(note -> err.println(Texts.printable(note)));
        return made;
    }

    private void perform(String name, Kind kind) throws IOException, InterruptedException {
        if (options.detach) {
            clusters.performInBackground(name, kind);
            conclude(name);
        } else {
            advising(name, () -> clusters.perform(name, kind, out::println));
        }
    }

    private void advising(String name, Step.Action operation) throws IOException, InterruptedException {
        try {
            operation.run();
        } catch (ClusterException e) {
            if (e.kind() != ClusterException.Kind.FAILED) {
                throw e;
            }
            boolean exists = clusters.status(name).cluster().state().exists();
            // A create cannot be repeated.
            String again = options.start ? "muster cluster start " + name : "the command again";
            throw ClusterException.failed(e.getMessage()
                    + "\nMend the cause, and run %s.".formatted(again)
                    + (exists
                            ? " What exists stays until: muster cluster terminate " + name
                            : " Nothing has been made."));
        }
        conclude(name);
    }

    private void conclude(String name) throws IOException {
        if (!clusters.names().contains(name)) {
            out.printf("Cluster %s is deleted.%n", name);
            return;
        }
        ClusterStatus status = clusters.status(name);
        ClusterRecord cluster = status.cluster();
        out.printf("Cluster %s: %s.%n", name, ClusterListing.state(status));
        if (cluster.operation() != null) {
            out.println("Follow it with: muster cluster show " + name);
        } else if (cluster.state() == ClusterRecord.State.RUNNING) {
            out.println("Log in with: muster cluster connect " + name);
            clusters.env(cluster)
                    .ifPresent(env -> out.println("Or use it from this shell: . " + ShellWord.quote(env.toString())));
        } else if (cluster.state() == ClusterRecord.State.TERMINATED) {
            cluster.kept().forEach(what -> out.println("Kept: " + what));
            if (cluster.kept().isEmpty()) {
                out.println("Nothing was kept.");
            }
        }
    }

    private int connect(String name, List<String> arguments) throws IOException, InterruptedException {
        List<String> command = clusters.connect(name, options.user, arguments);
        if (options.dryRun) {
            out.println(command.stream().map(ShellWord::quote).collect(Collectors.joining(" ")));
            return 0;
        }
        return ThisMuster.attend(command);
    }
}
