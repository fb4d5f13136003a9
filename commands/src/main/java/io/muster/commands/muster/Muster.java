package io.muster.commands.muster;

import io.muster.commands.gpu.GpuCommand;
import io.muster.commands.option.OptionTable;
import io.muster.commands.shell.Command;
import io.muster.commands.shell.CommandException;
import io.muster.commands.shell.Shell;
import io.muster.commands.text.Texts;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** {@code muster}, for the subcommands that a running controller answers. */
public final class Muster implements Command {
    private static final String HELP = """
            Usage: muster COMMAND [OPTIONS]

              up              Start whatever of a cluster is not running
              down            End a cluster's running jobs and its daemons, and keep its data
            restart         Restart the daemons on this build, and leave the jobs running
            backup FILE     Save the store, the keys and the configuration, running or not
            restore FILE    Put a backup in place of a stopped cluster's data
            doctor          Check every host, and say how to fix what is wrong
              run SCRIPT      Submit a script, follow its output, and exit with its status
              why JOB         Say why a job waits or how it ended, and what to do about it
              login           Print a link that logs you in to the portal

              gpu             List, check and release GPUs, and explain saved diagnostics
              cloud           List elastic groups and their machines, and pause or resume them
              cost            Say what the machines have cost, by job, user, account or group
              token           Print the line that lets one more host join
              join            Join this machine to a cluster, with that line
              hosts           List the machines of the cluster
              remove HOST     Remove a joined host, and revoke its certificate
              audit           List who changed what, when and by which way
              apply FILE      Show what a new cluster.yaml changes, and change it live
              store move URL  Take the store from SQLite to PostgreSQL, while jobs run
              cluster         Create, start, stop and terminate whole clusters, in a cloud or emulated here
              pcluster        The same in AWS ParallelCluster's words, from its YAML
              import FILE     Turn a ParallelCluster, CycleCloud or Slurm configuration into cluster.yaml
              simulate TRACE  Replay past work through the scheduler, and compare its policies

            Each takes --help. After `muster up`, source the env file that it names to get sbatch, squeue and the rest.
            """;

    private static final Set<String> ASKS_FOR_HELP = Set.of("--help", "-h");
    private static final Map<String, Command> SUBCOMMANDS = Map.ofEntries(
            Map.entry("run", new RunCommand()),
            Map.entry("why", new WhyCommand()),
            Map.entry("login", new LoginCommand()),
            Map.entry("gpu", new GpuCommand()),
            Map.entry("cloud", new CloudCommand()),
            Map.entry("cost", new CostCommand()),
            Map.entry("token", new TokenCommand()),
            Map.entry("hosts", new HostsCommand()),
            Map.entry("remove", new RemoveCommand()),
            Map.entry("audit", new AuditCommand()),
            Map.entry("doctor", new DoctorCommand()),
            Map.entry("apply", new ApplyCommand()));
    private static final Map<String, OptionTable<?>> OPTIONS = Map.ofEntries(
            Map.entry("why", WhyCommand.OPTIONS),
            Map.entry("login", LoginCommand.OPTIONS),
            Map.entry("cloud", CloudCommand.OPTIONS),
            Map.entry("cost", CostCommand.OPTIONS),
            Map.entry("token", TokenCommand.OPTIONS),
            Map.entry("hosts", HostsCommand.OPTIONS),
            Map.entry("remove", RemoveCommand.OPTIONS),
            Map.entry("audit", AuditCommand.OPTIONS),
            Map.entry("doctor", DoctorCommand.OPTIONS),
            Map.entry("apply", ApplyCommand.OPTIONS));

    /**
     * The help that these arguments ask for, which needs no cluster; {@code up}, {@code down}, {@code join} and {@code simulate} have their own. Throws
     * for a bare {@code run}, whose success would pass for a job's.
     */
    public static Optional<String> helpFor(List<String> words) {
        if (words.isEmpty()
                || ASKS_FOR_HELP.contains(words.getFirst())
                || words.getFirst().equals("help")) {
            return Optional.of(HELP);
        }
        if (words.getFirst().equals("gpu")) {
            return GpuCommand.helpFor(words.subList(1, words.size()));
        }
        if (words.equals(List.of("run"))) {
            throw new CommandException(1, "muster: error: Name the script to run: muster run SCRIPT", "");
        }
        if (words.size() > 1 && !ASKS_FOR_HELP.contains(words.get(1))) {
            return Optional.empty();
        }
        if (words.getFirst().equals("run")) {
            return Optional.of(RunCommand.HELP);
        }
        return Optional.ofNullable(words.size() > 1 ? OPTIONS.get(words.getFirst()) : null)
                .map(OptionTable::help);
    }

    /** Throws if a running cluster has no such subcommand, which can be said without one. */
    public static Command subcommand(String name) {
        Command subcommand = SUBCOMMANDS.get(name);
        if (subcommand == null) {
            throw new CommandException(
                    1,
                    "muster: error: There is no command '%s'. The commands are up, down, run, why, login, gpu, cloud, cost, token, join, hosts, remove, audit, doctor, restart, backup, restore, apply, store, cluster, pcluster, import and simulate."
                            .formatted(Texts.printable(name)),
                    "");
        }
        return subcommand;
    }

    @Override
    public int run(Shell shell) {
        List<String> words = shell.invocation().arguments();
        Optional<String> help = helpFor(words);
        if (help.isPresent()) {
            shell.print(help.get());
            return 0;
        }
        if (words.getFirst().equals("--version") || words.getFirst().equals("-V")) {
            shell.println("Muster " + shell.cluster().about().version());
            return 0;
        }
        return subcommand(words.getFirst())
                .run(shell.withArguments(shell.invocation().rawArguments().subList(1, words.size())));
    }
}
