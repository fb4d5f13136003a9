package io.muster.commands.pbs;

import io.muster.commands.shell.Shell;
import io.muster.commands.text.Times;
import io.muster.core.value.BadInputException;
import io.muster.core.value.MemorySize;
import io.muster.core.value.TimeLimit;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.YearMonth;
import java.util.List;
import java.util.Locale;
import java.util.function.IntBinaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Sizes and times as PBS writes them. */
final class Units {
    /** For strftime. */
    static final String DATE = "%a %b %e %T %Y";

    private static final String PREFIXES = "kmgtp";
    private static final Pattern SIZE = Pattern.compile("(\\d{1,18}(?:\\.\\d{1,9})?)([kmgtp]?)(i?b|w)?");
    private static final Pattern LENGTH = Pattern.compile("\\d{1,9}(:\\d{1,9}){0,3}(\\.\\d+)?");
    private static final Pattern MOMENT =
            Pattern.compile("(?:(?:(?:(\\d\\d)?(\\d\\d))?(\\d\\d))?(\\d\\d))?(\\d\\d)(\\d\\d)(?:\\.(\\d\\d))?");
    private static final long[] SECONDS = {1, 60, 3600, 86_400};
    private static final int WORD = 8;

    private Units() {}

    /** A bare number is bytes. */
    static long bytes(String text) {
        Matcher form = SIZE.matcher(text.toLowerCase(Locale.ROOT));
        if (form.matches()) {
            int power = form.group(2).isEmpty() ? 0 : PREFIXES.indexOf(form.group(2)) + 1;
            double bytes =
                    Double.parseDouble(form.group(1)) * Math.pow(1024, power) * ("w".equals(form.group(3)) ? WORD : 1);
            if (bytes < Math.pow(1024, PREFIXES.length())) {
                return (long) Math.ceil(bytes);
            }
        }
        throw new BadInputException("'%s' is not a size under 1pb. Write it like 500mb or 2gb.".formatted(text));
    }

    static MemorySize memory(String text) {
        return new MemorySize(Math.ceilDiv(bytes(text), 1 << 20));
    }

    /** In the largest unit that keeps it whole. */
    static String size(long mebibytes) {
        return new MemorySize(mebibytes).toString().toLowerCase(Locale.ROOT) + "b";
    }

    static String kilobytes(long bytes) {
        return bytes / 1024 + "kb";
    }

    /** {@code [[[DD:]HH:]MM:]SS}, where zero means no limit. */
    static TimeLimit walltime(String text) {
        if (!LENGTH.matcher(text).matches()) {
            throw new BadInputException(
                    "'%s' is not a length of time. Write HH:MM:SS, MM:SS or seconds.".formatted(text));
        }
        List<String> parts =
                List.of(text.replaceFirst("\\..*", "").split(":", -1)).reversed();
        long seconds = IntStream.range(0, parts.size())
                .mapToLong(at -> Long.parseLong(parts.get(at)) * SECONDS[at])
                .sum();
        return seconds == 0 ? TimeLimit.UNLIMITED : TimeLimit.exactly(Duration.ofSeconds(seconds));
    }

    /** {@code HH:MM:SS}, with as many hours as there are. */
    static String clock(Duration length) {
        return "%02d:%02d:%02d".formatted(length.toHours(), length.toMinutesPart(), length.toSecondsPart());
    }

    /** {@code [[[[CC]YY]MM]DD]hhmm[.SS]}. What is left out is taken from the next time that the rest comes round. */
    static Instant moment(Shell shell, String text) {
        Matcher form = MOMENT.matcher(text);
        Times times = Times.of(shell);
        LocalDateTime now = times.local(shell.now());
        try {
            if (!form.matches()) {
                throw new DateTimeException(text);
            }
            IntBinaryOperator part =
                    (group, otherwise) -> form.group(group) == null ? otherwise : Integer.parseInt(form.group(group));
            LocalTime time = LocalTime.of(part.applyAsInt(5, 0), part.applyAsInt(6, 0), part.applyAsInt(7, 0));
            var month = YearMonth.of(
                    100 * part.applyAsInt(1, now.getYear() / 100) + part.applyAsInt(2, now.getYear() % 100),
                    part.applyAsInt(3, now.getMonthValue()));
            int day = part.applyAsInt(4, now.getDayOfMonth());
            boolean past =
                    !month.isValidDay(day) || month.atDay(day).atTime(time).isBefore(now);
            if (past && form.group(4) == null) {
                return times.instant(month.atDay(day).plusDays(1).atTime(time));
            }
            if (past && form.group(2) == null) {
                month = month.plusMonths(form.group(3) == null ? 1 : 12);
            }
            return times.instant(month.atDay(day).atTime(time));
        } catch (DateTimeException _) {
            throw new BadInputException(
                    "'%s' is not a time. Write [[[[CC]YY]MM]DD]hhmm[.SS], like 1800 or 12241800.".formatted(text));
        }
    }
}
