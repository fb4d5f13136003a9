package io.muster.app.clusters;

import io.muster.commands.option.Option;
import io.muster.commands.option.OptionTable;
import io.muster.commands.text.Texts;
import io.muster.core.value.BadInputException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The actions of {@code muster cluster}, and what their options ask for. */
final class ClusterOptions {
    static final String HELP = """
            Usage: muster cluster ACTION [OPTIONS]
            Manages whole clusters, each with a head node: on EC2, on Azure or on this machine.

              create NAME SOURCE      Define one from a built-in template (slurm, pbs, gpu) or a file
              start NAME              Make its head and its storage, or start its head again
              connect NAME [COMMAND]  Log in to its head, or run a command there
              update NAME [SOURCE]    Change its configuration or its parameters
              stop NAME               End its jobs and nodes, and stop its head; the disks stay
              terminate NAME          Remove its machines and temporary disks, and list what is kept
              delete NAME             Forget one that is terminated

              list                    List the clusters
              show NAME               Show its state, its machines and its last steps
              logs NAME [STREAM]      List its log streams, or print one
              fleet NAME start|stop   Let it have nodes, or end them and close its partitions
              resume NAME             Go on with whatever failed or was cut short
              templates [TEMPLATE]    List the built-in templates, or the parameters of one

            Each takes --help. The clusters are recorded in $MUSTER_CLUSTERS, by default /var/lib/muster-clusters for root
            and ~/.local/state/muster-clusters for others.
            """;

    private static final Option<ClusterOptions> JSON = Option.of("--json", "Print JSON", (to, _) -> to.json = true);
    private static final Option<ClusterOptions> DETACH =
            Option.of("-d, --detach", "Return at once, and work in the background", (to, _) -> to.detach = true);
    private static final Option<ClusterOptions> PARAMETER = Option.of(
            "-P, --parameter=NAME=VALUE", "A parameter of the template; may be repeated", ClusterOptions::parameter);
    private static final Option<ClusterOptions> PARAMETERS = Option.of(
            "-p, --parameters=FILE",
            "Parameters as JSON, YAML or lines of NAME=VALUE; -P wins",
            (to, value) -> to.files.add(value));
    private static final Option<ClusterOptions> SOURCE = Option.of(
            "-f, --file|template|config=SOURCE", "Another way to give SOURCE", (to, value) -> to.source = value);
    private static final Option<ClusterOptions> REGION =
            Option.of("--region=REGION", "For a file that names none", (to, value) -> to.region = value);

    private static final Map<String, Action> ACTIONS = Stream.of(
                    action(
                            "create",
                            0,
                            2,
                            """
                            [NAME] SOURCE
                            Defines a cluster; nothing is made until it is started. SOURCE is slurm, pbs or gpu, or a file: a
                            cluster.yaml, a ParallelCluster configuration, a CycleCloud template or a slurm.conf.""",
                            List.of(
                                    PARAMETER,
                                    PARAMETERS,
                                    SOURCE,
                                    REGION,
                                    Option.of(
                                            "--name=NAME", "Another way to give NAME", (to, value) -> to.name = value),
                                    Option.of(
                                            "--emulate",
                                            "It is to run on this machine, with nodes of the same sizes and simulated GPUs",
                                            (to, _) -> to.emulate = true),
                                    Option.of(
                                            "-c, --cluster=NAME",
                                            "Which of a CycleCloud template's clusters to take",
                                            (to, value) -> to.cluster = value),
                                    Option.of("--start", "Start it too", (to, _) -> to.start = true))),
                    action(
                            "start",
                            1,
                            1,
                            "NAME\nMakes or starts the head, and returns once jobs can be submitted.",
                            List.of(
                                    DETACH,
                                    Option.of(
                                            "--emulate",
                                            "From now until it is deleted, it runs on this machine",
                                            (to, _) -> to.emulate = true))),
                    action(
                            "update",
                            1,
                            2,
                            "NAME [SOURCE]\nChanges a cluster, live if it runs. Without SOURCE, its own is read again, with the same parameters.",
                            List.of(PARAMETER, PARAMETERS, SOURCE, REGION, DETACH)),
                    action(
                            "stop",
                            1,
                            1,
                            "NAME\nEnds the running jobs and the nodes, and stops the head. Its disks stay.",
                            List.of(DETACH)),
                    action(
                            "terminate",
                            1,
                            1,
                            "NAME\nRemoves every machine and temporary disk, and with the head's disk the homes. It lists what it keeps.",
                            List.of(DETACH)),
                    action(
                            "delete",
                            1,
                            1,
                            "NAME\nForgets a cluster that is terminated, or was never started.",
                            List.of()),
                    action(
                            "fleet",
                            2,
                            2,
                            "NAME start|stop\nLets a cluster have nodes, or ends them and closes its partitions.",
                            List.of(DETACH)),
                    action("resume", 1, 1, "NAME\nGoes on with the operation that failed or was cut short.", List.of()),
                    action(
                            "list",
                            0,
                            0,
                            "\nLists the clusters as they are recorded, without asking any cloud.",
                            List.of(JSON)),
                    action(
                            "show",
                            1,
                            1,
                            "NAME\nShows a cluster's state, its machines as the cloud lists them, and its last steps.",
                            List.of(
                                    JSON,
                                    Option.of(
                                            "--config",
                                            "Print its cluster.yaml instead",
                                            (to, _) -> to.config = true))),
                    action("logs", 1, 2, "NAME [STREAM]\nLists a cluster's log streams, or prints one.", List.of(JSON)),
                    action(
                            "templates",
                            0,
                            1,
                            "[TEMPLATE]\nLists the built-in templates, or the parameters of one or of a file. Give -P provider=ec2 for that cloud's.",
                            List.of(PARAMETER, JSON)),
                    action(
                            "connect",
                            1,
                            Integer.MAX_VALUE,
                            "NAME [--] [SSH OPTIONS] [COMMAND...]\nLogs in to the head, or runs a command there and exits with its status.",
                            List.of(
                                    Option.of(
                                            "-u, --user=USER",
                                            "Log in as USER, not as the image's own",
                                            (to, value) -> to.user = value),
                                    Option.of(
                                            "-n, --dry-run",
                                            "Only print the command line",
                                            (to, _) -> to.dryRun = true))))
            .collect(Collectors.toMap(Action::word, action -> action));

    final Map<String, String> given = new TreeMap<>();
    final List<String> files = new ArrayList<>();
    String name = "";
    String source = "";
    String region = "";
    String cluster = "";
    String user = "";
    boolean json;
    boolean detach;
    boolean emulate;
    boolean start;
    boolean config;
    boolean dryRun;

    /** It takes from {@code least} to {@code most} operands. */
    record Action(String word, int least, int most, String operands, OptionTable<ClusterOptions> table) {}

    static Action action(String word) {
        Action action = ACTIONS.get(word);
        if (action == null) {
            throw ClusterException.refused(
                    "'%s' is not an action. See: muster cluster --help".formatted(Texts.printable(word)));
        }
        return action;
    }

    /** Those given here replace the earlier ones, in whatever case they were written. */
    Map<String, String> parametersOver(Map<String, String> earlier) throws IOException {
        var all = new TreeMap<String, String>(String.CASE_INSENSITIVE_ORDER);
        all.putAll(earlier);
        for (String file : files) {
            all.putAll(Recipe.parametersIn(Path.of(file)));
        }
        all.putAll(given);
        return all;
    }

    private static Action action(String word, int least, int most, String usage, List<Option<ClusterOptions>> options) {
        return new Action(
                word,
                least,
                most,
                usage.substring(0, usage.indexOf('\n')),
                new OptionTable<>("muster cluster " + word, usage, 2, options));
    }

    private void parameter(String pair) {
        int equals = pair.indexOf('=');
        if (equals < 1) {
            throw new BadInputException("Write NAME=VALUE.");
        }
        given.put(pair.substring(0, equals).strip(), pair.substring(equals + 1));
    }
}
