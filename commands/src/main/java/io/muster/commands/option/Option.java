package io.muster.commands.option;

import static java.util.Objects.requireNonNullElse;

import io.muster.core.value.BadInputException;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One row of a command's option table.
 *
 * @param <T> the mutable object in which the command collects its options
 * @param names the long name first, then its aliases; the letter, for an option that has nothing else
 * @param letter the short form, or 0
 * @param value the value's name in the help; empty for a flag
 * @param variables environment variables that stand for the option
 * @param text what it does or, if it is ignored or refused, why
 * @param action given the empty string for a flag or an omitted value; throws {@link BadInputException} on a bad one
 */
public record Option<T>(
        List<String> names,
        char letter,
        Arity arity,
        String value,
        List<String> variables,
        Support support,
        String text,
        BiConsumer<T, String> action) {

    private static final Pattern SYNOPSIS = Pattern.compile("(?:-(\\w), )?--([\\w|-]+)(?:=(\\S+)|\\[=(\\S+)])?");
    private static final Pattern LETTER_ONLY = Pattern.compile("-(\\w)(?: (\\S+))?");

    public enum Arity {
        FLAG,
        VALUE,
        /** Taken only when attached, as in {@code --nice=5}. */
        OPTIONAL_VALUE
    }

    public enum Support {
        HONOURED,
        IGNORED,
        REFUSED
    }

    /** The synopsis is written like {@code -t, --time=TIME}, {@code --nice[=N]}, {@code --user|users=LIST} or {@code -N NAME}. */
    public static <T> Option<T> of(String synopsis, String text, BiConsumer<T, String> action) {
        return parse(synopsis, Support.HONOURED, text, action);
    }

    /** An option that is safe to pass over. */
    public static <T> Option<T> ignored(String synopsis, String why) {
        return parse(synopsis, Support.IGNORED, why, (_, _) -> {});
    }

    /** An option that Muster cannot honour, and that would mislead if it were passed over. */
    public static <T> Option<T> refused(String synopsis, String why) {
        return parse(synopsis, Support.REFUSED, why, (_, _) -> {});
    }

    /** The same option, also set by these environment variables. */
    public Option<T> from(String... environment) {
        return new Option<>(names, letter, arity, value, List.of(environment), support, text, action);
    }

    /** The same option for a command that collects it in a part of its own options. */
    public <W> Option<W> within(Function<W, T> part) {
        return new Option<>(
                names,
                letter,
                arity,
                value,
                variables,
                support,
                text,
                (whole, given) -> action.accept(part.apply(whole), given));
    }

    public String name() {
        return names.getFirst();
    }

    /** As all of PBS's are. */
    public boolean letterOnly() {
        return name().equals(String.valueOf(letter));
    }

    /** As the help shows it. */
    public String synopsis() {
        if (letterOnly()) {
            return ("-" + letter + " " + value).strip();
        }
        String suffix = switch (arity) {
            case FLAG -> "";
            case VALUE -> "=" + value;
            case OPTIONAL_VALUE -> "[=" + value + "]";
        };
        return (letter == 0 ? "" : "-" + letter + ", ") + "--" + name() + suffix;
    }

    private static <T> Option<T> parse(String synopsis, Support support, String text, BiConsumer<T, String> action) {
        Matcher alone = LETTER_ONLY.matcher(synopsis);
        if (alone.matches()) {
            return new Option<>(
                    List.of(alone.group(1)),
                    alone.group(1).charAt(0),
                    alone.group(2) == null ? Arity.FLAG : Arity.VALUE,
                    requireNonNullElse(alone.group(2), ""),
                    List.of(),
                    support,
                    text,
                    action);
        }
        Matcher form = SYNOPSIS.matcher(synopsis);
        if (!form.matches()) {
            throw new IllegalArgumentException("bad synopsis: " + synopsis);
        }
        Arity arity = form.group(3) != null ? Arity.VALUE : form.group(4) != null ? Arity.OPTIONAL_VALUE : Arity.FLAG;
        String value = requireNonNullElse(form.group(3), requireNonNullElse(form.group(4), ""));
        char letter = form.group(1) == null ? 0 : form.group(1).charAt(0);
        return new Option<>(
                List.of(form.group(2).split("\\|")), letter, arity, value, List.of(), support, text, action);
    }
}
