package io.muster.core.value;

import java.time.Duration;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How long a job may run, in whole minutes.
 *
 * @param secondsShort by how much it falls short of them, as a PBS walltime or a limit from a replayed trace may
 */
public record TimeLimit(int minutes, int secondsShort) implements Comparable<TimeLimit> {
    public static final TimeLimit UNLIMITED = new TimeLimit(Integer.MAX_VALUE);

    private static final Pattern CLOCK = Pattern.compile("(?:(\\d{1,9})-)?(\\d{1,9})(?::(\\d{1,9}))?(?::(\\d{1,9}))?");
    private static final Pattern WITH_UNITS =
            Pattern.compile("(?=\\d)(?:(\\d{1,9})d)?(?:(\\d{1,9})h)?(?:(\\d{1,9})m(?:in)?)?(?:(\\d{1,9})s)?");
    private static final Pattern FRACTION = Pattern.compile("\\d{1,6}\\.\\d{1,6}");

    public TimeLimit {
        if (minutes < 1) {
            throw new IllegalArgumentException("a time limit is at least a minute: " + minutes);
        }
    }

    public TimeLimit(int minutes) {
        this(minutes, 0);
    }

    /** A limit that keeps its seconds. */
    public static TimeLimit exactly(Duration length) {
        int minutes = atLeast(length).minutes;
        return new TimeLimit(minutes, (int) (minutes * 60L - length.toSeconds()));
    }

    /** Reads Slurm's six forms and {@code 2h30m}, rounding up; zero means no limit. */
    public static TimeLimit parse(String text) {
        String plain = text.strip().toLowerCase(Locale.ROOT);
        if (plain.equals("unlimited") || plain.equals("infinite") || plain.equals("-1")) {
            return UNLIMITED;
        }
        Duration length = parseLength(plain);
        return length.isZero() ? UNLIMITED : atLeast(length);
    }

    /** Reads the same forms as {@link #parse}, exactly: a bare number is minutes, and zero is zero. */
    public static Duration parseLength(String text) {
        Matcher units = WITH_UNITS.matcher(text);
        if (units.matches()) {
            return length(units.group(1), units.group(2), units.group(3), units.group(4));
        }
        Matcher clock = CLOCK.matcher(text);
        if (clock.matches()) {
            return clock.group(1) != null || clock.group(4) != null
                    ? length(clock.group(1), clock.group(2), clock.group(3), clock.group(4))
                    : length(null, null, clock.group(2), clock.group(3));
        }
        if (FRACTION.matcher(text).matches()) {
            double number = Double.parseDouble(text);
            long asMinutes = Math.round(number * 60);
            throw new BadInputException("'%s' could be hours or minutes. Write %s for hours, or %d:%02d for minutes."
                    .formatted(
                            text,
                            clock(Duration.ofSeconds(Math.round(number * 3600))),
                            asMinutes / 60,
                            asMinutes % 60));
        }
        throw new BadInputException(
                "'%s' is not a length of time. Write minutes (90), HH:MM:SS (1:30:00) or DAYS-HOURS (2-12)."
                        .formatted(text));
    }

    /** The shortest limit that covers the length. */
    public static TimeLimit atLeast(Duration length) {
        long minutes = Math.max(1, Math.ceilDiv(length.toSeconds(), 60));
        if (minutes >= Integer.MAX_VALUE) {
            throw new BadInputException("That time limit is thousands of years. For no limit write UNLIMITED.");
        }
        return new TimeLimit((int) minutes);
    }

    /** {@code [DAYS-]HH:MM:SS}, the form of scontrol and sacct. */
    public static String clock(Duration length) {
        var text = new StringBuilder();
        if (length.toDays() > 0) {
            text.append(length.toDays()).append('-');
        }
        return text.append(twoDigits(length.toHoursPart()))
                .append(':')
                .append(twoDigits(length.toMinutesPart()))
                .append(':')
                .append(twoDigits(length.toSecondsPart()))
                .toString();
    }

    public boolean unlimited() {
        return minutes == Integer.MAX_VALUE;
    }

    /** The length to plan by: a job without a limit is expected to take a year, as in Slurm. */
    public Duration length() {
        return unlimited() ? Duration.ofDays(365) : Duration.ofSeconds(minutes * 60L - secondsShort);
    }

    public boolean exceeds(TimeLimit other) {
        return compareTo(other) > 0;
    }

    @Override
    public int compareTo(TimeLimit other) {
        return minutes != other.minutes
                ? Integer.compare(minutes, other.minutes)
                : Integer.compare(other.secondsShort, secondsShort);
    }

    @Override
    public String toString() {
        return unlimited() ? "UNLIMITED" : clock(length());
    }

    private static Duration length(
            @Nullable String days, @Nullable String hours, @Nullable String minutes, @Nullable String seconds) {
        return Duration.ofDays(number(days))
                .plusHours(number(hours))
                .plusMinutes(number(minutes))
                .plusSeconds(number(seconds));
    }

    private static long number(@Nullable String digits) {
        return digits == null ? 0 : Long.parseLong(digits);
    }

    private static String twoDigits(int number) {
        return number < 10 ? "0" + number : Integer.toString(number);
    }
}
