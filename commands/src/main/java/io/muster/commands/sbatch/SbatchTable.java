package io.muster.commands.sbatch;

import static io.muster.commands.option.Option.refused;

import io.muster.commands.allocation.Client;
import io.muster.commands.allocation.SharedTable;
import io.muster.commands.allocation.Values;
import io.muster.commands.option.Option;
import io.muster.commands.option.OptionTable;
import java.util.List;
import java.util.function.BiConsumer;

/** The options that only sbatch has, and its table. */
final class SbatchTable {
    private static final List<Option<SbatchOptions>> OWN = List.of(
            row(
                            "-a, --array=INDICES",
                            "Submit an array, like 0-99 or 1-9:2, with %N to run N at a time",
                            SbatchOptions::array)
                    .from("SBATCH_ARRAY_INX"),
            row(
                    "--kill-on-invalid-dep=yes|no",
                    "Cancel the job if its dependency can never be met",
                    (o, v) -> o.job.spec().killOnInvalidDependency(Values.choice(v, "yes", "no"))),
            row(
                            "--requeue",
                            "Let the job run again after a node failure (the default)",
                            (o, _) -> o.job.spec().requeue(true))
                    .from("SBATCH_REQUEUE"),
            row(
                            "--no-requeue",
                            "Never run the job again",
                            (o, _) -> o.job.spec().requeue(false))
                    .from("SBATCH_NO_REQUEUE"),
            row("--wrap=COMMAND", "Run this shell command in place of a script", (o, v) -> o.wrap = v),
            row(
                            "-o, --output=PATTERN",
                            "File for stdout, like logs/%x-%j.out; missing folders are made",
                            (o, v) -> o.job.batch().output(Values.file(v)))
                    .from("SBATCH_OUTPUT"),
            row(
                            "-e, --error=PATTERN",
                            "File for stderr, which otherwise joins stdout",
                            (o, v) -> o.job.batch().error(Values.file(v)))
                    .from("SBATCH_ERROR"),
            row("-i, --input=PATTERN", "File for stdin", (o, v) -> o.job.batch().input(Values.file(v)))
                    .from("SBATCH_INPUT"),
            row("--open-mode=append|truncate", "What to do with existing output files", (o, v) -> {
                        boolean append = Values.choice(v, "append", "truncate");
                        o.job.batch().append(append);
                        o.job.variables().put("SLURM_OPEN_MODE", append ? "a" : "t");
                    })
                    .from("SBATCH_OPEN_MODE"),
            row("--export=LIST", "Variables to pass: ALL, NONE, NIL, NAME or NAME=VALUE", (o, v) -> o.export = v)
                    .from("SBATCH_EXPORT"),
            row(
                    "--export-file=FILE",
                    "Pass the NUL-separated variables in this file or descriptor",
                    (o, v) -> o.exportFile = v),
            row(
                            "--get-user-env[=MODE]",
                            "Start from the login environment on the node",
                            (o, _) -> o.job.batch().loginEnvironment(true))
                    .from("SBATCH_GET_USER_ENV"),
            row(
                    "--propagate[=LIMITS]",
                    "Which ulimits the job gets from this shell: ALL, NONE or a list",
                    (o, v) -> o.job.propagate(v)),
            row("-W, --wait", "Return when the job ends, with its exit status", (o, _) -> o.wait = true)
                    .from("SBATCH_WAIT"),
            row("--test-only", "Say when and where it would start, and submit nothing", (o, _) -> o.testOnly = true),
            row("--parsable", "Print only the job id", (o, _) -> o.parsable = true),
            row(
                            "--ignore-pbs",
                            "Pass over #PBS lines, and do not warn that #BSUB lines are ignored",
                            (o, _) -> o.ignoreForeign = true)
                    .from("SBATCH_IGNORE_PBS"),
            refused("--batch=FEATURES", "the script runs on the job's first node; use --constraint"));

    static final OptionTable<SbatchOptions> TABLE = new OptionTable<>(
            "sbatch", """
            [SCRIPT [ARGUMENT...]]
            Queues a script, read from stdin if none is named. The command line beats SBATCH_* variables,
            which beat the script's #SBATCH lines.""", SharedTable.BAD_OPTION, SharedTable.with(Client.SBATCH, options -> options.job, OWN));

    private SbatchTable() {}

    private static Option<SbatchOptions> row(String synopsis, String text, BiConsumer<SbatchOptions, String> action) {
        return Option.of(synopsis, text, action);
    }
}
