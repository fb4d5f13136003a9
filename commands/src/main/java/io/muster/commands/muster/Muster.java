package io.muster.commands.muster;

import io.muster.commands.shell.Command;
import io.muster.commands.shell.Shell;
import io.muster.commands.text.Texts;
import io.muster.core.value.Bytes;
import java.util.List;
import java.util.Map;

/** {@code muster}, for the subcommands that a running controller answers. */
public final class Muster implements Command {
    /** Shown by the launcher too, which answers when no cluster is up. */
    public static final String HELP = """
            Usage: muster COMMAND [OPTIONS]

              up              Start whatever of a cluster is not running
              down            End a cluster's running jobs and its daemons, and keep its data
              run SCRIPT      Submit a script, follow its output, and exit with its status
              why JOB         Say why a job waits or how it ended, and what to do about it

            Each takes --help. Jobs are managed with sbatch, squeue, sinfo, scancel, sacct and scontrol.
            """;

    private static final Map<String, Command> SUBCOMMANDS = Map.of("run", new RunCommand(), "why", new WhyCommand());

    @Override
    public int run(Shell shell) {
        List<Bytes> arguments = shell.invocation().rawArguments();
        String name = arguments.isEmpty() ? "help" : arguments.getFirst().utf8();
        Command subcommand = SUBCOMMANDS.get(name);
        if (subcommand != null) {
            return subcommand.run(shell.withArguments(arguments.subList(1, arguments.size())));
        }
        switch (name) {
            case "help", "--help", "-h" -> shell.print(HELP);
            case "--version", "-V" ->
                shell.println("Muster " + shell.cluster().about().version());
            default ->
                throw shell.error(
                        "There is no command '%s'. The commands are up, down, run and why."
                                .formatted(Texts.printable(name)),
                        "");
        }
        return 0;
    }
}
