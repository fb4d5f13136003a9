package io.muster.commands.script;

import io.muster.commands.shell.CommandException;
import io.muster.commands.shell.Shell;
import io.muster.core.value.Bytes;
import io.muster.core.value.MemorySize;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A job script, ready to store. What an editor on Windows adds is taken away, since the kernel could not run it;
 * any other script is kept byte for byte.
 *
 * @param raw one char per byte
 * @param linesBefore how many lines of the file came before its first, so that messages can give the file's numbers
 */
public record Script(String raw, int linesBefore) {
    private static final String BYTE_ORDER_MARK = "\u00EF\u00BB\u00BF";
    private static final String NOT_A_SCRIPT = """
            This does not look like a batch script.  The first
            sbatch: error: line must start with #! followed by the path to an interpreter.
            sbatch: error: For instance: #!/bin/sh""";

    public static Script wrapping(String rawCommand) {
        return new Script("#!/bin/sh\n# This script was created by sbatch --wrap.\n\n" + rawCommand + "\n", 0);
    }

    /** Fetches and cleans the script at a path, or else on stdin. {@code unreadable} is given the system's cause. */
    public static Script read(
            Shell shell, @Nullable String path, List<String> warnings, Function<String, CommandException> unreadable) {
        MemorySize most = shell.cluster().about().settings().maxScriptSize();
        Bytes content = ScriptFile.read(shell, path, (int) most.bytes() + 1, unreadable);
        if (content.size() > most.bytes()) {
            throw shell.error(
                    "The script is over %s, the limit set by jobs.maxScriptSize".formatted(most),
                    "Move its data to a file that the job reads.");
        }
        return clean(shell, content, warnings);
    }

    /** Slurm runs no script that does not name its interpreter. */
    public void requireInterpreter(Shell shell) {
        if (!raw.startsWith("#!")) {
            throw shell.error(NOT_A_SCRIPT, raw.contains("#PBS") ? "qsub takes a script without one." : "");
        }
    }

    private static Script clean(Shell shell, Bytes content, List<String> warnings) {
        String raw = content.raw();
        if (raw.startsWith("\u00FF\u00FE")
                || raw.startsWith("\u00FE\u00FF")
                || raw.startsWith("#\0")
                || raw.startsWith("\0#")) {
            throw shell.error(
                    "The script is saved as UTF-16, which no shell can read. Save it as UTF-8.",
                    "Convert it with: iconv -f UTF-16 -t UTF-8");
        }
        if (raw.startsWith(BYTE_ORDER_MARK)) {
            raw = raw.substring(BYTE_ORDER_MARK.length());
            warnings.add("The script starts with a byte order mark, which was removed. Save it as UTF-8 without one.");
        }
        if (raw.isBlank()) {
            throw shell.error(raw.isEmpty() ? "Batch script is empty!" : "Batch script contains only whitespace!", "");
        }
        String text = raw.stripLeading().startsWith("#!") ? raw.stripLeading() : raw;
        int linesBefore = (int) raw.chars()
                .limit(raw.length() - text.length())
                .filter(next -> next == '\n')
                .count();
        if (text.length() < raw.length()) {
            warnings.add("The blank space before the #! line was removed. Make #! the first two characters.");
        }
        int newline = text.indexOf('\n');
        int carriageReturn = text.indexOf('\r');
        if (carriageReturn >= 0 && (newline < 0 || carriageReturn < newline)) {
            text = carriageReturn + 1 == newline ? text.replace("\r\n", "\n") : text.replaceAll("\r+\n|\r", "\n");
            warnings.add(
                    "The script's lines end in carriage returns, as on Windows, which were removed. Save it with Unix line endings (dos2unix).");
        }
        return new Script(text, linesBefore);
    }
}
