package io.muster.app.pcluster;

import static io.muster.app.pcluster.Arguments.NAME;

import io.muster.app.ThisMuster;
import io.muster.app.clusters.ClusterException;
import io.muster.app.clusters.Clusters;
import io.muster.cloud.CloudException;
import io.muster.commands.option.CommandLine;
import io.muster.commands.option.Given;
import io.muster.commands.option.Option;
import io.muster.commands.option.OptionTable;
import io.muster.commands.shell.CommandException;
import io.muster.commands.text.Texts;
import io.muster.config.ConfigException;
import io.muster.core.value.BadInputException;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** {@code pcluster}. As in ParallelCluster, replies and failures are JSON on stdout, and a misuse exits with 2. */
public final class Pcluster {
    /** The release of ParallelCluster that Muster answers as. */
    static final String VERSION = "3.14.2";

    private static final int MISUSE = 2;
    private static final List<Option<Arguments>> REQUIRED =
            List.of(NAME, Arguments.FILE, Arguments.FLEET_STATUS, Arguments.STREAM);
    private static final List<Option<Arguments>> SEVERAL =
            List.of(Arguments.SUPPRESS, Arguments.STATUSES, Arguments.FILTERS);

    private static final List<Subcommand> SUBCOMMANDS = List.of(
            new Subcommand(
                    "create-cluster",
                    "Create a cluster from ParallelCluster's YAML",
                    (all, given) -> new LifeCycle(all, given).create(),
                    List.of(
                            NAME,
                            Arguments.FILE,
                            Arguments.EMULATE,
                            Arguments.DRY_RUN,
                            Arguments.SUPPRESS,
                            Arguments.FAILURE_LEVEL,
                            Arguments.ROLL_BACK,
                            Arguments.WAIT)),
            new Subcommand(
                    "describe-cluster",
                    "Show a cluster and its head node",
                    (all, given) -> new LifeCycle(all, given).describe(),
                    List.of(NAME)),
            new Subcommand(
                    "list-clusters",
                    "List the clusters",
                    (all, given) -> new LifeCycle(all, given).list(),
                    List.of(Arguments.STATUSES, Arguments.ONE_PAGE)),
            new Subcommand(
                    "update-cluster",
                    "Give a cluster a changed file",
                    (all, given) -> new LifeCycle(all, given).update(),
                    List.of(
                            NAME,
                            Arguments.FILE,
                            Arguments.DRY_RUN,
                            Arguments.SUPPRESS,
                            Arguments.FAILURE_LEVEL,
                            Arguments.FORCE_UPDATE,
                            Arguments.WAIT)),
            new Subcommand(
                    "delete-cluster",
                    "Remove a cluster, with all that it does not retain",
                    (all, given) -> new LifeCycle(all, given).delete(),
                    List.of(NAME, Arguments.WAIT)),
            new Subcommand(
                    "describe-compute-fleet",
                    "Say whether the fleet is running",
                    (all, given) -> new Fleet(all, given).describe(),
                    List.of(NAME)),
            new Subcommand(
                    "update-compute-fleet",
                    "Start the fleet, or stop it and end its nodes",
                    (all, given) -> new Fleet(all, given).update(),
                    List.of(NAME, Arguments.FLEET_STATUS)),
            new Subcommand(
                    "describe-cluster-instances",
                    "List a cluster's machines",
                    (all, given) -> new Fleet(all, given).instances(),
                    List.of(NAME, Arguments.NODE_TYPE, Arguments.QUEUE, Arguments.ONE_PAGE)),
            new Subcommand(
                    "delete-cluster-instances",
                    "End all compute nodes",
                    (all, given) -> new Fleet(all, given).deleteInstances(),
                    List.of(NAME, Arguments.FORCE)),
            new Subcommand(
                    "list-cluster-log-streams",
                    "List a cluster's logs",
                    (all, given) -> new Logs(all, given).streams(),
                    List.of(NAME, Arguments.FILTERS, Arguments.ONE_PAGE)),
            new Subcommand(
                    "get-cluster-log-events",
                    "Read one of them",
                    (all, given) -> new Logs(all, given).events(),
                    List.of(
                            NAME,
                            Arguments.STREAM,
                            Arguments.FROM_HEAD,
                            Arguments.LIMIT,
                            Arguments.START_TIME,
                            Arguments.END_TIME,
                            Arguments.TOKEN)),
            new Subcommand(
                    "export-cluster-logs",
                    "Write them all to an archive",
                    (all, given) -> new Logs(all, given).export(),
                    List.of(
                            NAME,
                            Arguments.OUTPUT,
                            Arguments.START_TIME,
                            Arguments.END_TIME,
                            Arguments.FILTERS,
                            Option.ignored("--bucket=NAME", "the logs are read directly"),
                            Option.ignored("--bucket-prefix=PREFIX", "the logs are read directly"),
                            Option.refused("--keep-s3-objects=BOOL", "the logs do not pass through S3"))),
            new Subcommand(
                    "get-cluster-stack-events",
                    "List the steps that made and changed a cluster",
                    (all, given) -> new LifeCycle(all, given).events(),
                    List.of(NAME, Arguments.ONE_PAGE)),
            new Subcommand(
                    "ssh",
                    "Log in to the head node. Other arguments are for ssh, or a command to run",
                    Ssh::shown,
                    List.of(NAME, Arguments.DRY_RUN)),
            new Subcommand(
                    "version",
                    "Show the release that Muster answers as",
                    (_, _) -> Reply.of("version", VERSION),
                    List.of()));

    /** By a pattern for their names. */
    private static final Map<String, String> ABSENT = Map.of(
            "(build|delete|describe|list|get|export)-(official-)?image.*",
            "Muster boots stock images. Make your own with EC2 Image Builder or Packer, and name it as CustomAmi.",
            "configure",
            "Write the file by hand, or start from a built-in template: muster cluster templates",
            "dcv-connect",
            "Muster installs no remote desktop. Use: pcluster ssh");

    private final Clusters clusters;
    private final PrintStream out;

    private interface Action {
        Reply run(Clusters clusters, Arguments given) throws IOException, InterruptedException;
    }

    private record Subcommand(String name, String purpose, Action action, List<Option<Arguments>> options) {
        OptionTable<Arguments> table() {
            return new OptionTable<>(
                    "pcluster " + name,
                    "\n" + purpose + ".",
                    MISUSE,
                    Stream.concat(options.stream(), Arguments.COMMON.stream()).toList());
        }
    }

    public Pcluster(Clusters clusters, PrintStream out) {
        this.clusters = clusters;
        this.out = out;
    }

    /** Returns the exit status. A misuse is a {@link CommandException}. */
    public int run(List<String> words) throws InterruptedException {
        if (words.isEmpty()) {
            throw new CommandException(
                    MISUSE, "pcluster: error: the following arguments are required: operation", help());
        }
        if (words.getFirst().matches("-h|--help|help")) {
            out.print(help());
            return 0;
        }
        try {
            return run(subcommand(words.getFirst()), words.subList(1, words.size()));
        } catch (Refusal e) {
            out.println(e.getMessage());
        } catch (ClusterException | CloudException | ConfigException | BadInputException e) {
            out.println(Reply.of("message", e.getMessage()));
        } catch (IOException | UncheckedIOException e) {
            out.println(Reply.of("message", e.toString()));
        }
        return 1;
    }

    private int run(Subcommand subcommand, List<String> words) throws IOException, InterruptedException {
        boolean ssh = subcommand.name().equals("ssh");
        OptionTable<Arguments> table = subcommand.table();
        CommandLine<Arguments> line = table.parse(ssh ? Ssh.sorted(words) : words, false);
        if (line.has("help") || line.has("usage") || line.has("version")) {
            out.print(table.help());
            return 0;
        }
        var given = new Arguments();
        table.apply(line.options(), given);
        List<String> missing = subcommand.options().stream()
                .filter(option -> REQUIRED.contains(option) && !line.has(option.name()))
                .map(option -> "--" + option.name())
                .toList();
        if (!missing.isEmpty()) {
            throw misuse(table, "the following arguments are required: " + String.join(", ", missing));
        }
        if (ssh) {
            given.several.addAll(line.operands());
            if (!given.dryRun) {
                return ThisMuster.attend(Ssh.command(clusters, given));
            }
        } else {
            table.apply(furtherValues(table, line), given);
        }
        Function<Reply, Optional<String>> printer = Reply.printer(given.query);
        printer.apply(subcommand.action().run(clusters, given)).ifPresent(out::println);
        return 0;
    }

    /** No subcommand has operands. Bare words are further values of an option, as in Python's parser. */
    private static List<Given<Arguments>> furtherValues(OptionTable<Arguments> table, CommandLine<Arguments> line) {
        return line.operands().stream()
                .map(word -> line.options().stream()
                        .map(Given::option)
                        .filter(option -> word.matches("(?i)true|false")
                                ? option.equals(Arguments.EMULATE)
                                : SEVERAL.contains(option))
                        .findFirst()
                        .map(option -> new Given<>(option, word))
                        .orElseThrow(() -> misuse(table, "unrecognized arguments: " + word)))
                .toList();
    }

    private static CommandException misuse(OptionTable<Arguments> table, String text) {
        return new CommandException(
                MISUSE,
                table.command() + ": error: " + Texts.printable(text),
                "See: %s --help".formatted(table.command()));
    }

    private static Subcommand subcommand(String name) {
        ABSENT.forEach((pattern, instead) -> {
            if (name.matches(pattern)) {
                throw new Refusal("pcluster %s is not supported. %s".formatted(name, instead));
            }
        });
        return SUBCOMMANDS.stream()
                .filter(each -> each.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new CommandException(
                        MISUSE, "pcluster: error: invalid choice: '%s'".formatted(Texts.printable(name)), help()));
    }

    private static String help() {
        return SUBCOMMANDS.stream()
                .map(each -> "  %-28s%s\n".formatted(each.name(), each.purpose()))
                .collect(Collectors.joining("", "Usage: pcluster COMMAND [OPTIONS]\n\n", "\nEach takes --help.\n"));
    }
}
