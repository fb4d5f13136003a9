package io.muster.commands.text;

import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.IsoFields;
import java.util.Locale;

/** The C library's strftime in the C locale, with the GNU flags that change padding and case. */
final class Strftime {
    private static final String FLAGS = "-_0^EO";

    private Strftime() {}

    static String format(String pattern, Instant time, Zone zone) {
        OffsetDateTime local = zone.local(time);
        var text = new StringBuilder();
        int at = 0;
        while (at < pattern.length()) {
            char next = pattern.charAt(at++);
            if (next != '%' || at == pattern.length()) {
                text.append(next);
                continue;
            }
            char flag =
                    at + 1 < pattern.length() && FLAGS.indexOf(pattern.charAt(at)) >= 0 ? pattern.charAt(at++) : ' ';
            String field = field(pattern.charAt(at++), flag, local, zone);
            text.append(flag == '^' ? field.toUpperCase(Locale.ROOT) : field);
        }
        return text.toString();
    }

    private static String field(char code, char flag, OffsetDateTime time, Zone zone) {
        int weekday = time.getDayOfWeek().getValue();
        int twelveHour = (time.getHour() + 11) % 12 + 1;
        return switch (code) {
            case 'a' -> capitalised(time.getDayOfWeek()).substring(0, 3);
            case 'A' -> capitalised(time.getDayOfWeek());
            case 'b', 'h' -> capitalised(time.getMonth()).substring(0, 3);
            case 'B' -> capitalised(time.getMonth());
            case 'c' -> format("%a %b %e %T %Y", time.toInstant(), zone);
            case 'C' -> padded(time.getYear() / 100, "00", flag);
            case 'd' -> padded(time.getDayOfMonth(), "00", flag);
            case 'D', 'x' -> format("%m/%d/%y", time.toInstant(), zone);
            case 'e' -> padded(time.getDayOfMonth(), "  ", flag);
            case 'F' -> time.toLocalDate().toString();
            case 'g' -> padded(time.get(IsoFields.WEEK_BASED_YEAR) % 100, "00", flag);
            case 'G' -> Integer.toString(time.get(IsoFields.WEEK_BASED_YEAR));
            case 'H' -> padded(time.getHour(), "00", flag);
            case 'I' -> padded(twelveHour, "00", flag);
            case 'j' -> padded(time.getDayOfYear(), "000", flag);
            case 'k' -> padded(time.getHour(), "  ", flag);
            case 'l' -> padded(twelveHour, "  ", flag);
            case 'm' -> padded(time.getMonthValue(), "00", flag);
            case 'M' -> padded(time.getMinute(), "00", flag);
            case 'n' -> "\n";
            case 'p' -> time.getHour() < 12 ? "AM" : "PM";
            case 'P' -> time.getHour() < 12 ? "am" : "pm";
            case 'r' -> format("%I:%M:%S %p", time.toInstant(), zone);
            case 'R' -> format("%H:%M", time.toInstant(), zone);
            case 's' -> Long.toString(time.toEpochSecond());
            case 'S' -> padded(time.getSecond(), "00", flag);
            case 't' -> "\t";
            case 'T', 'X' -> format("%H:%M:%S", time.toInstant(), zone);
            case 'u' -> Integer.toString(weekday);
            case 'U' -> padded((time.getDayOfYear() + 6 - weekday % 7) / 7, "00", flag);
            case 'V' -> padded(time.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR), "00", flag);
            case 'w' -> Integer.toString(weekday % 7);
            case 'W' -> padded((time.getDayOfYear() + 7 - weekday) / 7, "00", flag);
            case 'y' -> padded(time.getYear() % 100, "00", flag);
            case 'Y' -> Integer.toString(time.getYear());
            case 'z' -> DateTimeFormatter.ofPattern("xx", Locale.ROOT).format(time);
            case 'Z' -> zone.abbreviation().apply(time.toInstant());
            case '%' -> "%";
            default -> "%" + code;
        };
    }

    private static String padded(int number, String padding, char flag) {
        String digits = Integer.toString(number);
        int missing = Math.max(0, padding.length() - digits.length());
        return switch (flag) {
            case '-' -> digits;
            case '_' -> " ".repeat(missing) + digits;
            case '0' -> "0".repeat(missing) + digits;
            default -> padding.substring(0, missing) + digits;
        };
    }

    private static String capitalised(Enum<?> name) {
        return name.name().charAt(0) + name.name().substring(1).toLowerCase(Locale.ROOT);
    }
}
