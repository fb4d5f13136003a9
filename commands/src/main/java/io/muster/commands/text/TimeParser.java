package io.muster.commands.text;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.muster.core.value.BadInputException;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads one point in time, given as a day, a time of day, both in either order, or a distance from now. */
final class TimeParser {
    private static final Pattern FROM_NOW = Pattern.compile("now(?: *([+-]) *(\\d{1,9}) *([a-z]*))?");
    private static final Pattern EPOCH = Pattern.compile("uts(\\d{1,11})");
    private static final Pattern ISO_DAY = Pattern.compile("(\\d{4})-(\\d\\d?)-(\\d\\d?)(?!\\d)");
    private static final Pattern US_DAY = Pattern.compile("(\\d\\d?)[/.](\\d\\d?)(?:[/.](\\d{4}|\\d\\d))?(?!\\d)");
    private static final Pattern PACKED_DAY = Pattern.compile("(\\d\\d)(\\d\\d)(\\d\\d)?(?!\\d)");
    private static final Pattern CLOCK =
            Pattern.compile("(\\d\\d?)(?=:| ?[ap]m)(?::(\\d\\d?))?(?::(\\d\\d?))?(?: ?([ap])m)?");
    private static final Pattern NAMED_DAY = Pattern.compile("today|tomorrow");
    private static final Map<String, Integer> HOURS =
            Map.of("midnight", 0, "elevenses", 11, "noon", 12, "fika", 15, "teatime", 16);
    private static final Pattern NAMED_HOUR = Pattern.compile(String.join("|", HOURS.keySet()));
    private static final Pattern SEPARATOR = Pattern.compile("[ -]+|t(?=\\d)");
    private static final List<ChronoUnit> UNITS =
            List.of(ChronoUnit.SECONDS, ChronoUnit.MINUTES, ChronoUnit.HOURS, ChronoUnit.DAYS, ChronoUnit.WEEKS);

    private final String given;
    private final Instant now;
    private final Zone zone;
    private final LocalDate today;
    private final Matcher form;
    private @Nullable LocalDate day;
    private @Nullable LocalTime clock;
    private boolean yearLeftOut;

    TimeParser(String given, Instant now, Zone zone) {
        this.given = given;
        this.now = now.truncatedTo(ChronoUnit.SECONDS);
        this.zone = zone;
        this.today = zone.local(now).toLocalDate();
        this.form = FROM_NOW.matcher(given.strip().toLowerCase(Locale.ROOT));
    }

    /** @param ahead whether a day or year that is left out is the next one to come, rather than the current one */
    Instant parse(boolean ahead) {
        if (form.matches()) {
            return form.group(1) == null ? now : now.plus(distance());
        }
        if (form.usePattern(EPOCH).matches()) {
            return Instant.ofEpochSecond(Long.parseLong(form.group(1)));
        }
        try {
            do {
                readPart();
                form.region(form.end(), form.regionEnd());
            } while (form.regionStart() < form.regionEnd());
        } catch (DateTimeException _) {
            throw invalid();
        }
        if (day == null && clock == null) {
            throw invalid();
        }
        LocalDateTime time = requireNonNullElse(day, today).atTime(requireNonNullElse(clock, LocalTime.MIDNIGHT));
        if (ahead && zone.instant(time).isBefore(now)) {
            time = time.plusDays(day == null ? 1 : 0).plusYears(yearLeftOut ? 1 : 0);
        }
        return zone.instant(time);
    }

    private Duration distance() {
        long count = Long.parseLong(form.group(1) + form.group(2));
        String word = form.group(3);
        return UNITS.stream()
                .filter(unit -> unit.name().toLowerCase(Locale.ROOT).startsWith(word))
                .findFirst()
                .orElseThrow(this::invalid)
                .getDuration()
                .multipliedBy(count);
    }

    private void readPart() {
        if (clock == null && sees(CLOCK)) {
            clock = LocalTime.of(hour(), number(2), number(3));
        } else if (clock == null && sees(NAMED_HOUR)) {
            clock = LocalTime.of(requireNonNull(HOURS.get(form.group())), 0);
        } else if (day == null && sees(NAMED_DAY)) {
            day = form.group().equals("today") ? today : today.plusDays(1);
        } else if (day == null && sees(ISO_DAY)) {
            day = LocalDate.of(number(1), number(2), number(3));
        } else if (day == null && (sees(US_DAY) || sees(PACKED_DAY))) {
            yearLeftOut = form.group(3) == null;
            int year = number(3) < 100 ? 2000 + number(3) : number(3);
            day = LocalDate.of(yearLeftOut ? today.getYear() : year, number(1), number(2));
        } else if (!sees(SEPARATOR)) {
            throw invalid();
        }
    }

    private int hour() {
        String half = form.group(4);
        if (half == null) {
            return number(1);
        }
        if (number(1) > 12) {
            throw invalid();
        }
        return number(1) % 12 + (half.equals("p") ? 12 : 0);
    }

    private boolean sees(Pattern part) {
        return form.usePattern(part).lookingAt();
    }

    private int number(int group) {
        return Integer.parseInt(requireNonNullElse(form.group(group), "0"));
    }

    private BadInputException invalid() {
        return new BadInputException(
                "'%s' is not a time. Write it like 16:00, tomorrow, now+2hours or 2030-01-31T16:00.".formatted(given));
    }
}
