package io.muster.commands.script;

import io.muster.commands.shell.CommandException;
import io.muster.commands.shell.Shell;
import io.muster.commands.shell.Terminal;
import io.muster.core.value.Bytes;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Fetches the script through the caller's own process. */
final class ScriptFile {
    private ScriptFile() {}

    /** From stdin if there is no path. A bare name that is not in the caller's folder is looked for on PATH, as in Slurm. */
    static Bytes read(Shell shell, @Nullable String path, int limit, Function<String, CommandException> unreadable) {
        try {
            return path == null
                    ? shell.terminal().readInput(limit)
                    : shell.terminal().readFile(path, 0, limit);
        } catch (Terminal.FileException e) {
            return onPath(shell, path, limit).orElseThrow(() -> unreadable.apply(String.valueOf(e.getMessage())));
        }
    }

    private static Optional<Bytes> onPath(Shell shell, @Nullable String name, int limit) {
        if (name == null || name.contains("/")) {
            return Optional.empty();
        }
        return shell.variable("PATH").stream()
                .flatMap(folders -> Arrays.stream(folders.split(":")))
                .flatMap(folder -> tryToRead(shell, folder + "/" + name, limit).stream())
                .findFirst();
    }

    private static Optional<Bytes> tryToRead(Shell shell, String path, int limit) {
        try {
            return Optional.of(shell.terminal().readFile(path, 0, limit));
        } catch (Terminal.FileException e) {
            return Optional.empty();
        }
    }
}
