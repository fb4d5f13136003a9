package io.muster.commands.pbs;

import static java.util.Objects.requireNonNullElse;

import io.muster.commands.allocation.Values;
import io.muster.commands.shell.Shell;
import io.muster.commands.shell.Terminal;
import io.muster.core.job.Batch;
import io.muster.core.job.FilePattern;
import io.muster.core.job.JobFiles;
import io.muster.core.job.JobSpec;
import io.muster.core.job.Pbs;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where a job's stdout and stderr would each go if they were not joined, as {@link FilePattern}s.
 */
record Streams(String output, String error) {
    static String checked(String path) {
        return PbsOptions.matching(path, "[^\\\\]+", "a path, without backslashes");
    }

    /** {@code NAME.o12} and {@code NAME.e12} in a folder. */
    static Streams usual(String folder, String name, boolean array) {
        String start = literal(folder.replaceFirst("/$", "") + "/" + name.replaceAll("[/\\\\]", "_"));
        String end = array ? "%A.%a" : "%j";
        return new Streams(start + ".o" + end, start + ".e" + end);
    }

    static Streams of(JobSpec spec, boolean array) {
        Pbs pbs = requireNonNullElse(spec.pbs(), Pbs.DEFAULT);
        String file = JobFiles.outputPattern(spec.batch(), array);
        String other = requireNonNullElse(spec.batch().error(), requireNonNullElse(pbs.joinedFile(), file));
        return pbs.joinedStream() == 'o' ? new Streams(other, file) : new Streams(file, other);
    }

    /** With the paths that the options name, and with those that {@code -k} keeps at home. */
    Streams changed(Attributes given, Pbs pbs, Streams atHome, boolean array) {
        String kept = pbs.keep().contains("d") ? "" : pbs.keep();
        return new Streams(
                kept.contains("o")
                        ? atHome.output
                        : named(given.shell, given.output, array, ".OU").orElse(output),
                kept.contains("e")
                        ? atHome.error
                        : named(given.shell, given.error, array, ".ER").orElse(error));
    }

    /** As {@link Batch#output}. */
    String first(Pbs pbs) {
        return pbs.joinedStream() == 'o' ? error : output;
    }

    /** As {@link Batch#error}. */
    @Nullable
    String second(Pbs pbs) {
        return pbs.joinedStream() == 0 ? error : null;
    }

    /** With the file that is not written, which qstat still shows and qalter may bring back. */
    Pbs keptIn(Pbs pbs) {
        return pbs.withJoinedFile(pbs.joinedStream() == 0 ? null : pbs.joinedStream() == 'o' ? output : error);
    }

    static Optional<String> named(Shell shell, @Nullable String given, boolean array, String ending) {
        if (given == null) {
            return Optional.empty();
        }
        String path = Values.absolute(shell, given.replaceFirst("^[\\w.-]+:", ""));
        String pattern = array ? literal(path).replace(Pbs.INDEX, "%a") : literal(path);
        if (!path.endsWith("/") && !isFolder(shell, path)) {
            return Optional.of(pattern);
        }
        return Optional.of(
                pattern.replaceFirst("/*$", "/") + (array ? "%A[%a]." : "%j.") + PbsId.server(shell) + ending);
    }

    /** The dot keeps anything but a folder from being opened, a pipe above all. */
    private static boolean isFolder(Shell shell, String path) {
        try {
            var _ = shell.terminal().readFile(path + "/.", 0, 1);
            return true;
        } catch (Terminal.FileException e) {
            return "Is a directory".equals(e.getMessage());
        }
    }

    private static String literal(String text) {
        return text.replace("%", "%%");
    }
}
