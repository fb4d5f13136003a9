package io.muster.core.resource;

import io.muster.core.value.BadInputException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A count between two bounds, both included. */
public record Range(int min, int max) {
    private static final Pattern FORM = Pattern.compile("(\\d{1,7})(?:-(\\d{1,7}))?");

    /** Reads {@code 2} or {@code 2-4}. */
    public static Range parse(String text) {
        Matcher form = FORM.matcher(text.strip());
        if (!form.matches()) {
            throw new BadInputException("'%s' is not a count. Write it like 2, or 2-4 for a range.".formatted(text));
        }
        int min = Integer.parseInt(form.group(1));
        int max = form.group(2) == null ? min : Integer.parseInt(form.group(2));
        if (max < min) {
            throw new BadInputException("The range '%s' runs backwards. Put the lower number first.".formatted(text));
        }
        return new Range(min, max);
    }

    public boolean contains(int count) {
        return min <= count && count <= max;
    }

    @Override
    public String toString() {
        return min == max ? Integer.toString(min) : min + "-" + max;
    }
}
