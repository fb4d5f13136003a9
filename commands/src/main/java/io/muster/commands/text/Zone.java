package io.muster.commands.text;

import static java.util.Objects.requireNonNullElse;

import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneOffsetTransitionRule;
import java.time.zone.ZoneRules;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A time zone as the TZ variable names it. POSIX lets TZ spell out rules, for which there is no {@link ZoneId}. */
record Zone(ZoneRules rules, Function<Instant, String> abbreviation) {
    private static final Set<String> KNOWN = ZoneId.getAvailableZoneIds();
    private static final DateTimeFormatter ABBREVIATION = DateTimeFormatter.ofPattern("zzz", Locale.US);
    private static final String NAME = "([A-Za-z]{3,}|<[\\w+-]{3,}>)";
    private static final String OFFSET = "([+-]?\\d\\d?(?::\\d\\d){0,2})";
    private static final Pattern POSIX = Pattern.compile(NAME + OFFSET + "(?:" + NAME + OFFSET + "?(?:,(.+),(.+))?)?");
    private static final Pattern CHANGE = Pattern.compile("M(\\d\\d?)\\.([1-5])\\.([0-6])(?:/" + OFFSET + ")?");
    private static final int LAST_WEEK = 5;

    static Zone of(ZoneId id) {
        return new Zone(id.getRules(), time -> ABBREVIATION.format(time.atZone(id)));
    }

    /** What cannot be read is UTC, as in the C library. */
    static Zone parse(String tz) {
        String name = tz.startsWith(":") ? tz.substring(1) : tz;
        if (name.equals("/etc/localtime")) {
            return of(ZoneId.systemDefault());
        }
        int folder = name.indexOf("zoneinfo/");
        String id = folder < 0 ? name : name.substring(folder + "zoneinfo/".length());
        if (KNOWN.contains(id)) {
            return of(ZoneId.of(id));
        }
        Matcher posix = POSIX.matcher(name);
        try {
            return posix.matches() ? spelledOut(posix) : of(ZoneId.of("UTC"));
        } catch (DateTimeException | IllegalArgumentException _) {
            return of(ZoneId.of("UTC"));
        }
    }

    OffsetDateTime local(Instant time) {
        return time.atOffset(rules.getOffset(time));
    }

    Instant instant(LocalDateTime time) {
        return time.toInstant(rules.getOffset(time));
    }

    private static Zone spelledOut(Matcher posix) {
        String winterName = unquoted(posix.group(1));
        ZoneOffset winter = ZoneOffset.ofTotalSeconds(-seconds(posix.group(2)));
        if (posix.group(3) == null) {
            return new Zone(winter.getRules(), _ -> winterName);
        }
        String summerName = unquoted(posix.group(3));
        ZoneOffset summer = ZoneOffset.ofTotalSeconds(
                posix.group(4) == null ? winter.getTotalSeconds() + 3600 : -seconds(posix.group(4)));
        List<ZoneOffsetTransitionRule> yearly = Stream.of(
                        change(requireNonNullElse(posix.group(5), "M3.2.0"), winter, winter, summer),
                        change(requireNonNullElse(posix.group(6), "M11.1.0"), winter, summer, winter))
                .sorted(Comparator.comparing(ZoneOffsetTransitionRule::getMonth))
                .toList();
        // The JDK applies yearly rules only after a listed transition.
        ZoneOffsetTransition first = yearly.getLast().createTransition(1969);
        ZoneRules rules = ZoneRules.of(winter, first.getOffsetBefore(), List.of(), List.of(first), yearly);
        return new Zone(rules, time -> rules.getOffset(time).equals(winter) ? winterName : summerName);
    }

    private static ZoneOffsetTransitionRule change(
            String text, ZoneOffset standard, ZoneOffset before, ZoneOffset after) {
        Matcher form = CHANGE.matcher(text);
        if (!form.matches()) {
            throw new DateTimeException(text);
        }
        int week = Integer.parseInt(form.group(2));
        return ZoneOffsetTransitionRule.of(
                Month.of(Integer.parseInt(form.group(1))),
                week == LAST_WEEK ? -1 : 7 * week - 6,
                DayOfWeek.SUNDAY.plus(Integer.parseInt(form.group(3))),
                LocalTime.ofSecondOfDay(seconds(requireNonNullElse(form.group(4), "2"))),
                false,
                ZoneOffsetTransitionRule.TimeDefinition.WALL,
                standard,
                before,
                after);
    }

    private static int seconds(String clock) {
        String[] parts = clock.split(":", -1);
        int total = 0;
        for (int i = 0; i < 3; i++) {
            total = 60 * total + (i < parts.length ? Math.abs(Integer.parseInt(parts[i])) : 0);
        }
        return clock.startsWith("-") ? -total : total;
    }

    private static String unquoted(String name) {
        return name.startsWith("<") ? name.substring(1, name.length() - 1) : name;
    }
}
