package io.muster.commands.text;

import io.muster.commands.shell.Shell;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;

/** Points in time as one caller reads and writes them, by their TZ and SLURM_TIME_FORMAT. Make one per command. */
public final class Times {
    private static final String STANDARD = "%FT%T";
    private static final String RELATIVE = "relative";

    private final Zone zone;
    private final String pattern;
    private final Instant now;

    Times(Zone zone, String pattern, Instant now) {
        this.zone = zone;
        this.pattern = pattern;
        this.now = now;
    }

    public static Times of(Shell shell) {
        Zone zone = shell.variable("TZ").map(Zone::parse).orElseGet(() -> Zone.of(ZoneId.systemDefault()));
        String pattern = shell.variable("SLURM_TIME_FORMAT").orElse("");
        if (pattern.equals(RELATIVE) || pattern.contains("%")) {
            return new Times(zone, pattern, shell.now());
        }
        if (!pattern.isEmpty() && !pattern.equals("standard")) {
            shell.errorLine(shell.name() + ": error: invalid SLURM_TIME_FORMAT = '" + pattern + "'");
        }
        return new Times(zone, STANDARD, shell.now());
    }

    public String format(Instant time) {
        return Strftime.format(pattern.equals(RELATIVE) ? relativePattern(time) : pattern, time, zone);
    }

    /** By a pattern of strftime's, whatever SLURM_TIME_FORMAT says. */
    public String format(String fixed, Instant time) {
        return Strftime.format(fixed, time, zone);
    }

    public LocalDateTime local(Instant time) {
        return zone.local(time).toLocalDateTime();
    }

    public Instant instant(LocalDateTime time) {
        return zone.instant(time);
    }

    /** Like {@code Fri Dec 25 14:45:46 2026}, whatever SLURM_TIME_FORMAT says. */
    public String dateLine(Instant time) {
        return Strftime.format("%a %b %d %T %Y", time, zone);
    }

    /** Reads a time to wait for: {@code 16:00} means tomorrow once it has passed, and {@code 01/31} next year. */
    public Instant parseFuture(String text) {
        return new TimeParser(text, now, zone).parse(true);
    }

    /** Reads a time to look back to: {@code 16:00} is always today, and {@code 01/31} always this year. */
    public Instant parsePast(String text) {
        return new TimeParser(text, now, zone).parse(false);
    }

    public Instant startOfDay(Instant time) {
        return new TimeParser("today", time, zone).parse(false);
    }

    private String relativePattern(Instant time) {
        LocalDate today = zone.local(now).toLocalDate();
        LocalDate day = zone.local(time).toLocalDate();
        long ahead = ChronoUnit.DAYS.between(today, day);
        if (ahead == 0) {
            return "%T";
        }
        if (Math.abs(ahead) == 1) {
            return ahead < 0 ? "Ystday %R" : "Tomorr %R";
        }
        if (ahead > 0 && ahead < 7) {
            return "%a %R";
        }
        return day.getYear() == today.getYear() ? "%-d %b %R" : "%-d %b %Y";
    }
}
