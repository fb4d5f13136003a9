package io.muster.commands;

import static java.util.stream.Collectors.joining;

import io.muster.commands.option.Option;
import io.muster.commands.option.OptionTable;
import io.muster.commands.pbs.PbsCommands;
import io.muster.commands.pbs.PbsOptions;
import io.muster.commands.sacct.Sacct;
import io.muster.commands.sacctmgr.Sacctmgr;
import io.muster.commands.salloc.Salloc;
import io.muster.commands.sbatch.Sbatch;
import io.muster.commands.scancel.Scancel;
import io.muster.commands.scontrol.Scontrol;
import io.muster.commands.sdiag.Sdiag;
import io.muster.commands.seff.Seff;
import io.muster.commands.sinfo.Sinfo;
import io.muster.commands.sprio.Sprio;
import io.muster.commands.squeue.Squeue;
import io.muster.commands.sreport.Sreport;
import io.muster.commands.srun.Srun;
import io.muster.commands.sshare.Sshare;
import io.muster.commands.sstat.Sstat;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The manual's list of Slurm's and PBS's options, made from the tables that parse them so that it cannot drift. */
public final class CompatibilityPage {
    private static final List<OptionTable<?>> TABLES = List.of(
            Sbatch.OPTIONS,
            Srun.OPTIONS,
            Salloc.OPTIONS,
            Squeue.OPTIONS,
            Sinfo.OPTIONS,
            Scancel.OPTIONS,
            Sacct.OPTIONS,
            Sstat.OPTIONS,
            Seff.OPTIONS,
            Sprio.OPTIONS,
            Sshare.OPTIONS,
            Sreport.OPTIONS,
            Sdiag.OPTIONS,
            Sacctmgr.OPTIONS,
            Scontrol.OPTIONS);

    private CompatibilityPage() {}

    public static String markdown() {
        var page = new StringBuilder(
                """
                # Slurm and PBS compatibility

                <!-- Generated from the option tables. To refresh: UPDATE_DOCS=1 ./check --quick -->

                Muster answers as Slurm %s and OpenPBS %s. Each option is **honoured**, **ignored** (accepted, and safe to pass over) or
                **refused** (an error that names it). [Jobs](jobs.md#where-muster-differs-from-slurm) and [PBS](pbs.md#where-muster-differs-from-pbs) list where behaviour differs.

                These commands are on `PATH` but only say that Muster lacks them: %s.
                """.formatted(OptionTable.SLURM_VERSION, PbsOptions.VERSION, codes(Commands.LACKING)));
        TABLES.forEach(table -> section(page, table));
        page.append("\n| Subcommand | Support | Notes |\n| --- | --- | --- |\n");
        Scontrol.SUBCOMMANDS.forEach(
                each -> page.append(row("`" + each.name() + "`", word(each.support()), each.text())));
        PbsCommands.TABLES.forEach(table -> section(page, table));
        return page.toString();
    }

    private static void section(StringBuilder page, OptionTable<?> table) {
        page.append("\n## ")
                .append(table.command())
                .append("\n\n| Option | Variable | Support | Notes |\n| --- | --- | --- | --- |\n");
        table.options().stream()
                .sorted(Comparator.comparing((Option<?> option) -> option.name(), String.CASE_INSENSITIVE_ORDER))
                .forEach(option -> page.append(
                        row(spellings(option), codes(option.variables()), word(option.support()), option.text())));
    }

    private static String spellings(Option<?> option) {
        return codes(Stream.concat(
                        Stream.of(option.synopsis()),
                        option.names().stream().skip(1).map("--"::concat))
                .toList());
    }

    private static String word(Option.Support support) {
        return support.name().toLowerCase(Locale.ROOT);
    }

    private static String codes(List<String> words) {
        return words.stream().map(word -> "`" + word + "`").collect(joining(", "));
    }

    private static String row(String... cells) {
        return Arrays.stream(cells).map(cell -> cell.replace("|", "\\|")).collect(joining(" | ", "| ", " |\n"));
    }
}
