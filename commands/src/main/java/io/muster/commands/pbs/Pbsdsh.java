package io.muster.commands.pbs;

import io.muster.commands.allocation.Inbox;
import io.muster.commands.option.CommandLine;
import io.muster.commands.option.Option;
import io.muster.commands.option.OptionTable;
import io.muster.commands.shell.Command;
import io.muster.commands.shell.Shell;
import io.muster.commands.shell.Terminal;
import io.muster.commands.text.Texts;
import io.muster.core.value.Bytes;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** {@code pbsdsh}: a step with one task for each line of {@code PBS_NODEFILE}. */
final class Pbsdsh implements Command {
    private static final int LARGEST_NODE_FILE = 16 << 20;
    private static final String NUMBERED =
            "export PBS_VNODENUM=$(($0 + SLURM_PROCID)) PBS_TASKNUM=$(($0 + SLURM_PROCID + 2)); exec \"$@\"";

    static final OptionTable<Choices> OPTIONS = PbsOptions.table(
            "pbsdsh",
            """
            [--] PROGRAM [ARGUMENT...]
            Runs a program once for each line of PBS_NODEFILE, in the job's folder. PBS_VNODENUM counts them.""",
            List.of(
                    Option.of(
                            "-c COPIES",
                            "So many times, going round the lines",
                            (c, v) -> c.copies = Texts.count(v, 1)),
                    Option.of("-n INDEX", "Only for this line, counted from 0", (c, v) -> c.only = Texts.count(v, 0)),
                    Option.ignored("-v", "failed tasks are always reported"),
                    Option.refused("-s", "tasks start together; loop over pbsdsh -n"),
                    Option.refused("-o", "pbsdsh waits for its tasks; put it in the background with &")));

    static final class Choices {
        int copies;
        int only = -1;
    }

    @Override
    public int run(Shell shell) {
        Optional<CommandLine<Choices>> line = PbsOptions.parse(shell, OPTIONS, true);
        if (line.isEmpty()) {
            return 0;
        }
        var choices = new Choices();
        PbsOptions.apply(shell, line.get().options(), choices);
        List<Bytes> words = shell.invocation().rawArguments();
        List<Bytes> program = words.subList(words.size() - line.get().operands().size(), words.size());
        if (program.isEmpty()) {
            throw PbsError.usage(shell, "name a program to run");
        }
        List<String> nodes = nodes(shell);
        int first = Math.max(0, choices.only);
        int count = choices.only >= 0 ? 1 : choices.copies > 0 ? choices.copies : nodes.size();
        if (count > Math.max(nodes.size(), Short.MAX_VALUE)) {
            throw PbsError.usage(shell, "%d copies are too many".formatted(count));
        }
        String hosts = IntStream.range(0, count)
                .mapToObj(at -> nodes.get((first % nodes.size() + at) % nodes.size()))
                .collect(Collectors.joining(","));
        try (var inbox = new Inbox(shell)) {
            if (inbox.memo().first("started")) {
                SrunChild.start(
                        inbox.relay(),
                        List.of(
                                "--job-name=pbsdsh",
                                "--overlap",
                                "--overcommit",
                                "--input=none",
                                "--distribution=arbitrary",
                                "--ntasks=" + count,
                                "--nodelist=" + hosts,
                                "--chdir=" + shell.variable("PBS_JOBDIR").orElse("/"),
                                "/bin/sh",
                                "-c",
                                NUMBERED,
                                Integer.toString(first)),
                        program,
                        shell.invocation().rawEnvironment());
            }
            return SrunChild.status(SrunChild.await(shell, inbox));
        }
    }

    private static List<String> nodes(Shell shell) {
        String path = shell.variable("PBS_NODEFILE")
                .orElseThrow(() -> PbsError.usage(shell, "this runs only inside a job made with qsub"));
        try {
            List<String> nodes = shell.terminal()
                    .readFile(path, 0, LARGEST_NODE_FILE)
                    .utf8()
                    .lines()
                    .toList();
            if (nodes.isEmpty()) {
                throw PbsError.usage(shell, path + " names no nodes");
            }
            return nodes;
        } catch (Terminal.FileException e) {
            throw PbsError.usage(shell, "cannot read %s: %s".formatted(path, e.getMessage()));
        }
    }
}
