package io.muster.config.slurm;

import io.muster.config.importing.Place;
import io.muster.core.value.BadInputException;
import io.muster.core.value.TimeLimit;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** One {@code Key=value} of Slurm's. Its readers throw {@link BadInputException}. */
public record Setting(String key, String value, Place place) {
    private static final int MOST_WORDS = 2000;

    boolean isCalled(String name) {
        return key.equalsIgnoreCase(name);
    }

    /** Whether the value matches, in any case. */
    boolean is(String pattern) {
        return lower().matches(pattern);
    }

    String lower() {
        return value.toLowerCase(Locale.ROOT);
    }

    boolean isUnlimited() {
        return is("unlimited|infinite|-1");
    }

    /** Slurm lets a K stand for 1024. */
    long number() {
        if (!is("\\d{1,15}k?")) {
            throw wrong("a whole number, in digits and with no unit");
        }
        return Long.parseLong(lower().replace("k", "")) << (lower().endsWith("k") ? 10 : 0);
    }

    boolean flag() {
        if (!is("yes|no|true|false|up|down|1|0")) {
            throw wrong("YES or NO");
        }
        return is("yes|true|up|1");
    }

    /** In the forms of a time limit, where a bare number is minutes. */
    Duration length() {
        return isUnlimited() ? Duration.ZERO : TimeLimit.parseLength(lower());
    }

    /** The value in lower case, which must be one of these. */
    String oneOf(String... choices) {
        if (Arrays.stream(choices).noneMatch(value::equalsIgnoreCase)) {
            throw wrong("one of " + String.join(", ", choices));
        }
        return lower();
    }

    List<String> words() {
        if (value.chars().filter(each -> each == ',').count() >= MOST_WORDS) {
            throw new BadInputException("The list has over %d items. Write a shorter one.".formatted(MOST_WORDS));
        }
        return Arrays.stream(value.split(","))
                .map(String::strip)
                .filter(word -> !word.isEmpty())
                .distinct()
                .toList();
    }

    /** The items of a list like {@code a=1,b}, as settings of their own. */
    List<Setting> parts() {
        return words().stream()
                .map(word -> word.split("=", 2))
                .map(part -> new Setting(part[0], part.length > 1 ? part[1] : "", place))
                .toList();
    }

    BadInputException wrong(String wanted) {
        return new BadInputException("'%s' will not do. Write %s.".formatted(value, wanted));
    }
}
