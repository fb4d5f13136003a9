package io.muster.portal.web;

import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** Numbers as the pages show them. */
public final class Words {
    private static final List<String> UNITS = List.of("B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB");

    private Words() {}

    public static String number(long number) {
        return Math.abs(number) < 1000 ? Long.toString(number) : String.format(Locale.ROOT, "%,d", number);
    }

    /** {@code 1 CPU} or {@code 4 CPUs}. */
    public static String counted(long count, String noun) {
        return number(count) + " " + noun + (count == 1 ? "" : "s");
    }

    public static String bytes(long bytes) {
        int unit = (Long.SIZE - 1 - Long.numberOfLeadingZeros(Math.max(1, bytes))) / 10;
        return String.format(Locale.ROOT, "%.1f", bytes / (double) (1L << (10 * unit)))
                        .replace(".0", "") + " " + UNITS.get(unit);
    }

    /** In its two largest units: {@code 45s}, {@code 3m 20s}, {@code 2h} or {@code 1d 4h}. */
    public static String length(Duration length) {
        if (length.toDays() > 0) {
            return length.toDays() + "d" + rest(length.toHoursPart(), "h");
        }
        if (length.toHours() > 0) {
            return length.toHours() + "h" + rest(length.toMinutesPart(), "m");
        }
        return length.toMinutes() > 0
                ? length.toMinutes() + "m" + rest(length.toSecondsPart(), "s")
                : Math.max(0, length.toSeconds()) + "s";
    }

    private static String rest(int amount, String unit) {
        return amount == 0 ? "" : " " + amount + unit;
    }
}
