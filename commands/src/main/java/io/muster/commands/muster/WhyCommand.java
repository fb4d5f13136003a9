package io.muster.commands.muster;

import static java.util.stream.Collectors.joining;

import io.muster.commands.option.Option;
import io.muster.commands.option.OptionTable;
import io.muster.commands.pbs.PbsId;
import io.muster.commands.shell.Command;
import io.muster.commands.shell.Shell;
import io.muster.commands.text.Texts;
import io.muster.core.job.JobRef;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.concurrent.atomic.AtomicBoolean;

/** {@code muster why}. */
final class WhyCommand implements Command {
    static final OptionTable<AtomicBoolean> OPTIONS = new OptionTable<>(
            "muster why",
            """
            JOB...
            Says why a job waits or how it ended, and what to do about it.""",
            1,
            List.of(Option.of(
                    "--json", "Print a JSON list, with one object for each explanation", (json, _) -> json.set(true))));

    @Override
    public int run(Shell shell) {
        var json = new AtomicBoolean();
        Optional<List<String>> operands = OPTIONS.read(shell, json);
        if (operands.isEmpty()) {
            return 0;
        }
        List<JobRef> refs = operands.get().stream()
                .flatMap(
                        word -> PbsId.read(shell, word)
                                .map(id -> List.of(id.ref()))
                                .orElseGet(() -> JobRef.parseList(word))
                                .stream())
                .toList();
        if (refs.isEmpty()) {
            throw shell.error("Name a job, as in: muster why 12", "squeue and sacct list the jobs.");
        }
        List<Explanation> explanations =
                refs.stream().flatMap(ref -> explain(shell, ref).stream()).toList();
        shell.println(
                json.get()
                        ? Answers.json(explanations)
                        : explanations.stream().map(WhyCommand::paragraph).collect(joining("\n\n")));
        return 0;
    }

    private static List<Explanation> explain(Shell shell, JobRef ref) {
        List<Explanation> explanations = Explanation.of(shell, ref);
        if (explanations.isEmpty()) {
            throw shell.error("There is no job " + ref, "List your jobs with: sacct -S now-7days");
        }
        return explanations;
    }

    private static String paragraph(Explanation explanation) {
        var lines = new StringJoiner("\n").add(explanation.sentence());
        explanation.details().forEach(line -> lines.add("  " + Texts.printable(line)));
        explanation.earlier().forEach(line -> lines.add("  Earlier: " + Texts.printable(line)));
        explanation.warnings().forEach(line -> lines.add("  Warning at submission: " + Texts.printable(line)));
        return lines.toString();
    }
}
