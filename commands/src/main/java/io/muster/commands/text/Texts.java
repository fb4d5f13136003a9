package io.muster.commands.text;

import io.muster.core.value.BadInputException;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;

/** Users' own text, on its way in or out. */
public final class Texts {
    private static final Pattern NUMBER = Pattern.compile("[+-]?\\d{1,10}");

    private Texts() {}

    /** With {@code ?} for each control character, so that one user's text cannot forge lines or drive another's terminal. */
    public static String printable(String text) {
        char[] cleaned = null;
        for (int i = 0; i < text.length(); i++) {
            if (Character.isISOControl(text.charAt(i))) {
                cleaned = cleaned == null ? text.toCharArray() : cleaned;
                cleaned[i] = '?';
            }
        }
        return cleaned == null ? text : new String(cleaned);
    }

    /** The items of a comma list, stripped, without empty ones. */
    public static List<String> list(String text) {
        return Arrays.stream(text.split(","))
                .map(String::strip)
                .filter(item -> !item.isEmpty())
                .toList();
    }

    /** Reads a whole number that is {@code least} or more. */
    public static int count(String text, int least) {
        String digits = text.strip();
        if (!NUMBER.matcher(digits).matches()
                || Long.parseLong(digits) < least
                || Long.parseLong(digits) > Integer.MAX_VALUE) {
            throw new BadInputException(
                    "'%s' is not a whole number from %d to %d.".formatted(text, least, Integer.MAX_VALUE));
        }
        return Integer.parseInt(digits);
    }
}
