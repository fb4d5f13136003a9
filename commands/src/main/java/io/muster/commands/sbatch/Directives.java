package io.muster.commands.sbatch;

import io.muster.commands.allocation.SharedTable;
import io.muster.commands.option.CommandLine;
import io.muster.commands.script.DirectiveWords;
import io.muster.commands.script.Script;
import io.muster.commands.shell.CommandException;
import io.muster.commands.shell.Shell;
import io.muster.commands.text.Texts;
import io.muster.core.value.BadInputException;
import io.muster.core.value.Bytes;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.text.similarity.LevenshteinDistance;

/**
 * Reads a script's {@code #SBATCH} lines. As in Slurm they count only at the start of a line and above the first
 * command; lines that look meant as directives but do not count are warned about.
 */
final class Directives {
    private static final String MARK = "#SBATCH";
    private static final int MOST_WARNINGS = 20;
    private static final int LONGEST_MISTYPED = 200;
    private static final Pattern MISTYPED = Pattern.compile("([#$][!#]?[A-Za-z]{4,8}):?\\s+-.*", Pattern.DOTALL);
    private static final LevenshteinDistance TYPO = new LevenshteinDistance(2);

    private final Shell shell;
    private final SbatchOptions target;
    private final List<String> warnings;
    private boolean commandSeen;
    private boolean found;
    private int foreignLine;

    Directives(Shell shell, SbatchOptions target) {
        this.shell = shell;
        this.target = target;
        this.warnings = target.job.warnings();
    }

    /** Applies each directive to the target, in order. */
    void apply(Script script) {
        int number = script.linesBefore();
        for (Iterator<String> lines = script.raw().lines().iterator(); lines.hasNext(); ) {
            read(lines.next(), ++number);
        }
    }

    boolean foundAny() {
        return found;
    }

    /** The first line that is a directive for LSF, or 0. */
    int foreignLine() {
        return foreignLine;
    }

    private void read(String raw, int number) {
        String line = raw.strip();
        if (commandSeen) {
            if (raw.startsWith(MARK)) {
                warn(
                        number,
                        "this #SBATCH is ignored, because a command comes before it. Move it above the first command.");
            }
        } else if (raw.startsWith(MARK)
                && (raw.length() == MARK.length() || !isAsciiLetter(raw.charAt(MARK.length())))) {
            found = true;
            directive(Bytes.ofRaw(raw.substring(MARK.length())).utf8(), number);
        } else if (line.startsWith(MARK) && !raw.startsWith(MARK)) {
            warn(number, "this #SBATCH is ignored, because it is indented. Start it in the first column.");
        } else {
            if (foreignLine == 0 && raw.startsWith("#BSUB")) {
                foreignLine = number;
            }
            warnIfMistyped(line, number);
            commandSeen = !line.isEmpty() && !line.startsWith("#");
        }
    }

    private void warnIfMistyped(String line, int number) {
        Matcher form = MISTYPED.matcher(line.substring(0, Math.min(line.length(), LONGEST_MISTYPED)));
        if (form.matches() && !line.startsWith("##") && TYPO.apply(form.group(1).toUpperCase(Locale.ROOT), MARK) >= 0) {
            warn(number, "this line is ignored, because it says %s. Did you mean #SBATCH?".formatted(form.group(1)));
        }
    }

    private void directive(String text, int number) {
        try {
            List<String> words = new DirectiveWords(text, SbatchTable.TABLE, problem -> warn(number, problem)).split();
            CommandLine<SbatchOptions> line = SbatchTable.TABLE.parse(words, false);
            if (!line.operands().isEmpty()) {
                String word = line.operands().getFirst();
                throw word.matches("hetjob|packjob")
                        ? new CommandException(
                                SharedTable.BAD_OPTION,
                                "sbatch: error: Heterogeneous jobs are not supported",
                                "Submit each part as a job.")
                        : new CommandException(
                                SharedTable.BAD_OPTION,
                                "sbatch: error: Invalid directive found in batch script: " + Texts.printable(word),
                                "Put no spaces around '=', and quote a value that has spaces.");
            }
            SbatchTable.TABLE.apply(line.options(), target);
        } catch (BadInputException e) {
            throw shell.error("line %d: %s".formatted(number, e.getMessage()), "");
        } catch (CommandException e) {
            throw new CommandException(
                    e.status(),
                    String.valueOf(e.getMessage()),
                    "Line %d of the script. %s".formatted(number, e.advice()).strip());
        }
    }

    private void warn(int number, String problem) {
        String warning = "Line " + number + ": " + problem;
        if (warnings.size() < MOST_WARNINGS && !warnings.contains(warning)) {
            warnings.add(warning);
        }
    }

    private static boolean isAsciiLetter(char next) {
        return next < 128 && Character.isLetter(next);
    }
}
