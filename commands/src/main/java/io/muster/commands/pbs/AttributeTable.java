package io.muster.commands.pbs;

import static io.muster.commands.option.Option.ignored;
import static io.muster.commands.option.Option.refused;

import io.muster.commands.allocation.Values;
import io.muster.commands.option.Option;
import io.muster.commands.option.OptionTable;
import io.muster.core.job.Pbs;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** The options of qsub, and those of them that qalter has too. */
final class AttributeTable {
    private static final List<Option<Attributes>> SHARED = List.of(
            row("-N NAME", "The job's name", (a, v) -> a.name = PbsOptions.matching(v, "\\P{Cntrl}+", "a name")),
            row(
                    "-l RESOURCES",
                    "Like select=2:ncpus=4:mem=8gb,place=scatter,walltime=1:00:00",
                    (a, v) -> a.resources.add(v)),
            row("-A ACCOUNT", "The account to charge", Attributes::account),
            row("-P PROJECT", "The project, which sacct shows as WCKey", (a, v) -> a.project = v),
            row("-p PRIORITY", "From -1024 to 1023; above 0 only for an administrator", Attributes::priority),
            row("-o PATH", "File or folder for stdout", (a, v) -> a.output = Streams.checked(v)),
            row("-e PATH", "File or folder for stderr", (a, v) -> a.error = Streams.checked(v)),
            row(
                    "-j oe|eo|n",
                    "Send stderr to stdout's file, the reverse, or neither",
                    (a, v) -> a.letters(v, "oe|eo|n", "oe, eo or n", Pbs::withJoin)),
            row(
                    "-k oed",
                    "Keep stdout or stderr in the home folder, unless with d",
                    (a, v) -> a.letters(v, "n|[oed]{1,3}", "n, or some of o, e and d", Pbs::withKeep)),
            row(
                    "-R oe",
                    "Remove these files if the job succeeds",
                    (a, v) -> a.letters(v, "[oe]{1,2}", "o, e or oe", Pbs::withRemove)),
            row(
                    "-a TIME",
                    "Start no sooner than [[[[CC]YY]MM]DD]hhmm[.SS]",
                    (a, v) -> a.begin = Units.moment(a.shell, v)),
            row(
                    "-r y|n",
                    "Whether the job may run again from the top",
                    (a, v) -> a.rerunnable =
                            PbsOptions.matching(v, "[yn]", "y or n").equals("y")),
            row("-S SHELL", "The shell, in place of your login shell", Attributes::loginShell),
            row("-m abej|n", "Mail when it fails, begins or ends; j for each subjob", Attributes::mail),
            row("-M ADDRESSES", "Where mail goes", (a, v) -> a.mailUsers = v),
            row(
                    "-W ATTRIBUTES",
                    "depend, block, umask, group_list, max_run_subjobs, sandbox, stagein, stageout",
                    Attributes::more),
            ignored("-c INTERVAL", "no job is checkpointed, as in PBS without a site's script for it"));

    private static final List<Option<Attributes>> AT_SUBMISSION = List.of(
            row("-q QUEUE", "The queue, which is a partition", Attributes::destination),
            row("-J RANGE", "Submit an array, like 1-10 or 0-99:2, with %N to run N at a time", Attributes::array),
            row(
                    "-v VARIABLES",
                    "Pass these, like A,B=1",
                    (a, v) -> a.variables.addAll(Items.of(Values.raw(a.shell, v)))),
            row("-V", "Pass all your variables", (a, _) -> a.exportAll = true),
            row("-h", "Hold the job until qrls", (a, _) -> a.holds = "u"),
            row("-I", "A terminal on the job's first node", (a, _) -> a.interactive = true),
            row("-C PREFIX", "What begins a directive, in place of #PBS", (a, v) -> a.prefix = v),
            row(
                    "-u USER",
                    "Whose job it is; another's only for an administrator",
                    (a, v) -> a.user = v.replaceFirst("[@,].*", "")),
            row("-z", "Print no id", (a, _) -> a.silent = true),
            ignored("-f", "qsub leaves no process behind anyway"),
            refused("-X", "displays are not forwarded; use ssh -X"));

    static final OptionTable<Attributes> QSUB = PbsOptions.table(
            "qsub",
            """
            [SCRIPT | - | -- PROGRAM [ARGUMENT...]]
            Queues a script, read from stdin if none is named, and prints its id. The command line beats
            the script's #PBS lines. The job starts in your home folder, with your login shell's variables.""",
            with(
                    AT_SUBMISSION,
                    List.of(refused(
                            "-t RANGE", "that is Torque's; write -J, and read PBS_ARRAY_INDEX in the script"))));

    /** Slurm takes any list of indices, and Torque's options too. A later row replaces an earlier one. */
    static final OptionTable<Attributes> SBATCH = PbsOptions.table(
            "sbatch",
            "",
            with(
                    AT_SUBMISSION,
                    Stream.concat(
                                    Stream.of("-J INDICES", "-t INDICES")
                                            .map(each -> row(each, "An array", (a, v) -> a.array = v)),
                                    Stream.of("-b SECONDS", "-d PATH", "-D PATH", "-w PATH", "-X")
                                            .map(each -> row(
                                                    each,
                                                    "Passed over",
                                                    (a, _) -> a.warnings.add("#PBS %s is ignored.".formatted(each)))))
                            .toList()));

    static final OptionTable<Attributes> QALTER = PbsOptions.table(
            "qalter",
            """
            JOB...
            Changes jobs. Of one that has started, only the name, project, mail, -r and a shorter walltime.""",
            with(
                    List.of(),
                    List.of(row(
                            "-h u|o|s|n",
                            "Hold the job, or with n release it",
                            (a, v) -> a.holds = JobCommand.holds(v)))));

    private AttributeTable() {}

    private static List<Option<Attributes>> with(List<Option<Attributes>> more, List<Option<Attributes>> last) {
        return Stream.of(SHARED, more, last).flatMap(List::stream).toList();
    }

    private static Option<Attributes> row(String synopsis, String text, BiConsumer<Attributes, String> action) {
        return Option.of(synopsis, text, action);
    }
}
