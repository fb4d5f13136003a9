package io.muster.core.job;

import static java.util.Objects.requireNonNullElse;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The absolute paths of a job's standard streams, with Slurm's filename patterns filled in. */
public record JobFiles(String input, String output, String error) {
    private static final Pattern SYMBOL = Pattern.compile("%(\\d{0,2})([%AabJjNnstux])");
    private static final long NO_TASK = 4_294_967_294L;
    private static final int WIDEST = 10;

    public static JobFiles of(Job job) {
        Batch batch = job.spec().batch();
        String output =
                path(job, requireNonNullElse(batch.output(), job.array() == null ? "slurm-%j.out" : "slurm-%A_%a.out"));
        return new JobFiles(
                path(job, requireNonNullElse(batch.input(), "/dev/null")),
                output,
                batch.error() == null ? output : path(job, batch.error()));
    }

    private static String path(Job job, String pattern) {
        // A backslash anywhere turns the symbols off.
        String name = pattern.contains("\\")
                ? pattern.replace("\\", "")
                : SYMBOL.matcher(pattern)
                        .replaceAll(symbol -> Matcher.quoteReplacement(
                                value(job, symbol.group(2).charAt(0), symbol.group(1))));
        String folder = job.spec().batch().workDir();
        return pattern.startsWith("/") ? name : folder + (folder.endsWith("/") ? "" : "/") + name;
    }

    private static String value(Job job, char symbol, String width) {
        ArrayPart part = job.array();
        long task = part == null || part.folded() ? NO_TASK : part.tasks().first();
        return switch (symbol) {
            case 'A' -> padded(job.leadId().number(), width);
            case 'a' -> padded(task, width);
            case 'b' -> padded(task % 10, width);
            case 'J', 'j' -> padded(job.id().number(), width);
            case 'n', 't' -> padded(0, width);
            case 'N' -> job.run().map(run -> run.allocation().first().node()).orElse("%N");
            case 's' -> "batch";
            case 'u' -> job.origin().user().name();
            case 'x' -> job.spec().name();
            default -> "%";
        };
    }

    private static String padded(long number, String width) {
        String digits = Long.toString(number);
        int wanted = width.isEmpty() ? 0 : Math.min(WIDEST, Integer.parseInt(width));
        return "0".repeat(Math.max(0, wanted - digits.length())) + digits;
    }
}
