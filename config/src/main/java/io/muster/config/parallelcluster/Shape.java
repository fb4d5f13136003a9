package io.muster.config.parallelcluster;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * What may stand after a key.
 *
 * @param why what to tell the user if the setting is not carried over; empty to leave that to the group around it
 * @param usual a pattern for the values that ask for what Muster does anyway
 */
record Shape(Form form, boolean required, String why, String usual) {
    static final Shape TEXT = matching("(?s).*\\S.*", "some text");
    static final Shape FLAG = matching("(?i)true|false|yes|no|on|off|[tfyn01]", "true or false");
    static final Shape ANYTHING = of(new Free());

    sealed interface Form {}

    /** {@code wanted} follows "Write" in the complaint. */
    record Scalar(Predicate<String> accepts, String wanted) implements Form {}

    record Group(Map<String, Shape> keys) implements Form {}

    record Items(Shape each) implements Form {}

    /** Keys of the user's own choosing. */
    record Pairs(Shape each) implements Form {}

    record Free() implements Form {}

    static Shape matching(String pattern, String wanted) {
        return of(new Scalar(Pattern.compile(pattern).asMatchPredicate(), wanted));
    }

    static Shape oneOf(String... words) {
        return of(new Scalar(List.of(words)::contains, "one of " + String.join(", ", words)));
    }

    static Shape number(long least, long most) {
        return of(new Scalar(
                text -> text.matches("-?\\d{1,18}") && Long.parseLong(text) >= least && Long.parseLong(text) <= most,
                "a whole number from %d to %d".formatted(least, most)));
    }

    static Shape id(String prefix) {
        return matching(prefix + "-([0-9a-z]{8}|[0-9a-z]{17})", "an id, like %s-0123456789abcdef0".formatted(prefix));
    }

    static Shape group() {
        return of(new Group(Map.of()));
    }

    static Shape listOf(Shape each) {
        return of(new Items(each));
    }

    static Shape pairsOf(Shape each) {
        return of(new Pairs(each));
    }

    private static Shape of(Form form) {
        return new Shape(form, false, "", "");
    }

    /** This group with one more key. */
    Shape with(String key, Shape shape) {
        var keys = new LinkedHashMap<>(((Group) form).keys());
        keys.put(key, shape);
        return new Shape(new Group(keys), required, why, usual);
    }

    Shape needs(String key, Shape shape) {
        return with(key, new Shape(shape.form, true, shape.why, shape.usual));
    }

    Shape because(String reason) {
        return new Shape(form, required, reason, usual);
    }

    Shape usually(String pattern) {
        return new Shape(form, required, why, pattern);
    }
}
