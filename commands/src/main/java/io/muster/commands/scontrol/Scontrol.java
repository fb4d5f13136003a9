package io.muster.commands.scontrol;

import static java.util.stream.Collectors.joining;

import io.muster.commands.json.Version;
import io.muster.commands.option.Option;
import io.muster.commands.option.OptionTable;
import io.muster.commands.shell.Command;
import io.muster.commands.shell.Dialogue;
import io.muster.commands.shell.Shell;
import io.muster.commands.text.Lookups;
import java.util.List;

/** The {@code scontrol} command: one subcommand from the arguments or, without any, a line at a time from stdin. */
public final class Scontrol implements Command {
    /**
     * A subcommand, for the help and the manual.
     *
     * @param text what it does or, if it is ignored or refused, why
     */
    public record Subcommand(String name, Option.Support support, String text) {}

    public static final List<Subcommand> SUBCOMMANDS = Subcommands.ALL.stream()
            .map(term -> new Subcommand(term.name(), term.support(), term.text()))
            .toList();

    private static final OptionTable<Session> TABLE = new OptionTable<>(
            "scontrol",
            usage(),
            1,
            List.of(
                    Option.<Session>ignored("-a, --all", "No partition is hidden")
                            .from("SCONTROL_ALL"),
                    Option.<Session>of(
                                    "-M, --clusters|cluster=NAME",
                                    "Check that NAME is this cluster",
                                    (session, name) -> Lookups.cluster(session.shell, name))
                            .from("SLURM_CLUSTERS"),
                    Option.of(
                            "-d, --details",
                            "Show what a job holds on each node, and the GPUs in use",
                            (session, _) -> session.details = true),
                    Option.<Session>ignored("--federation", "There is one cluster")
                            .from("SCONTROL_FEDERATION"),
                    Option.<Session>ignored("-F, --future", "No node is in the FUTURE state")
                            .from("SCONTROL_FUTURE"),
                    Option.ignored("--hide", "No partition is hidden"),
                    Version.option((session, version) -> session.json = version),
                    Option.<Session>ignored("--local", "There is one cluster").from("SCONTROL_LOCAL"),
                    Option.of("-o, --oneliner", "Show each record on one line", (session, _) -> session.oneLine = true),
                    Option.of(
                            "-Q, --quiet",
                            "Leave out messages that are not errors",
                            (session, _) -> session.quiet = true),
                    Option.<Session>ignored("--sibling", "There is one cluster").from("SCONTROL_SIBLING"),
                    Option.refused("-u, --uid=USER", "run scontrol as that user"),
                    Option.ignored("-v, --verbose", "There is nothing more to log"),
                    Version.noYaml()));

    public static final OptionTable<?> OPTIONS = TABLE;

    @Override
    public int run(Shell shell) {
        var session = new Session(shell);
        TABLE.read(shell, session).ifPresent(words -> {
            if (words.isEmpty()) {
                Dialogue.hold(
                        shell, () -> session.finished, line -> session.attempt(() -> Subcommands.run(session, line)));
            } else {
                Subcommands.run(session, words);
            }
        });
        return session.status();
    }

    private static String usage() {
        return SUBCOMMANDS.stream()
                .filter(subcommand -> subcommand.support() == Option.Support.HONOURED)
                .map(subcommand -> "  %-15s%s".formatted(subcommand.name(), subcommand.text()))
                .collect(joining("\n", """
                        [COMMAND]
                        Shows and changes jobs, nodes and partitions. Without a command, reads commands from stdin.
                        Name jobs like 12,13_4 or jobname=NAME.

                        Commands:
                        """, ""));
    }
}
