package io.muster.commands.script;

import io.muster.commands.option.OptionTable;
import io.muster.commands.text.Texts;
import io.muster.core.value.BadInputException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * Splits one directive into words: quotes group, a backslash escapes, and {@code #} starts a comment. The dashes,
 * spaces and quotes that a web page or a word processor puts in are read as they were meant.
 */
public final class DirectiveWords {
    private static final String DASHES = "\u2010\u2011\u2012\u2013\u2014\u2015\u2212";
    private static final String OPENING_QUOTES = "\"'\u201C\u2018";
    private static final String CLOSING_QUOTES = "\"'\u201D\u2019";
    private static final char ZERO_WIDTH_SPACE = '\u200B';
    private static final Pattern VARIABLE = Pattern.compile("\\$[({A-Za-z_]|(?:^|=)~/");
    private static final Pattern DASH = Pattern.compile("[" + DASHES + "]");

    private final String text;
    private final OptionTable<?> table;
    private final boolean pbs;
    private final Consumer<String> warn;
    private final List<String> words = new ArrayList<>();
    private int at;

    /** For PBS, a {@code #} within a word is part of it, and so are quotes there that keep a comma in a value. */
    public DirectiveWords(String text, OptionTable<?> table, Consumer<String> warn) {
        this.table = table;
        this.pbs = table.options().getFirst().letterOnly();
        this.text = text;
        this.warn = warn;
    }

    public List<String> split() {
        while (at < text.length() && text.charAt(at) != '#') {
            if (separates(text.charAt(at))) {
                at++;
            } else if (text.substring(at).stripTrailing().equals("\\")) {
                warn.accept("a backslash does not continue a directive. Start the next line with %s."
                        .formatted(pbs ? "#PBS" : "#SBATCH"));
                break;
            } else {
                words.add(word());
            }
        }
        return words;
    }

    private String word() {
        var word = new StringBuilder();
        boolean quoted = OPENING_QUOTES.indexOf(text.charAt(at)) >= 0;
        while (at < text.length() && (pbs || text.charAt(at) != '#') && !separates(text.charAt(at))) {
            char next = text.charAt(at++);
            if (next == '\\' && at < text.length()) {
                word.append(text.charAt(at++));
            } else if (OPENING_QUOTES.indexOf(next) >= 0) {
                int start = word.length();
                quote(next, word);
                if (pbs && start > 0 && word.charAt(start - 1) == '=' && word.indexOf(",", start) >= 0) {
                    word.insert(start, '"').append('"');
                }
            } else {
                word.append(next);
            }
        }
        if (VARIABLE.matcher(word).find()
                && !word.toString().startsWith("--wrap")
                && (words.isEmpty() || !words.getLast().equals("--wrap"))) {
            warn.accept(
                    "'%s' is taken as it stands, because no shell expands a directive. Give the option on the command line instead."
                            .formatted(Texts.printable(word.toString())));
        }
        return quoted ? word.toString() : withHyphens(word.toString());
    }

    private void quote(char opening, StringBuilder word) {
        char closing = CLOSING_QUOTES.charAt(OPENING_QUOTES.indexOf(opening));
        if (closing != opening) {
            warn.accept("curly quotes were read as plain ones. Retype them.");
        }
        while (at < text.length() && text.charAt(at) != closing) {
            if (text.charAt(at) == '\\' && at + 1 < text.length()) {
                at++;
            }
            word.append(text.charAt(at++));
        }
        if (at++ == text.length()) {
            throw new BadInputException(
                    "Unmatched `%c` in the directive. Close the quote, or put a backslash before it."
                            .formatted(opening));
        }
    }

    private boolean separates(char next) {
        boolean pasted = next > 127 && (Character.isSpaceChar(next) || next == ZERO_WIDTH_SPACE);
        if (pasted) {
            warn.accept("a no-break or other special space was read as a plain one. Retype it.");
        }
        return pasted || Character.isWhitespace(next);
    }

    /** One long dash stands for two hyphens before an option's name, and for one before a letter. */
    private String withHyphens(String word) {
        if (word.isEmpty() || (word.charAt(0) != '-' && DASHES.indexOf(word.charAt(0)) < 0)) {
            return word;
        }
        int end = word.contains("=") ? word.indexOf('=') : word.length();
        String head = DASH.matcher(word.substring(0, end)).replaceAll("-");
        if (word.startsWith(head)) {
            return word;
        }
        String name = head.replaceFirst("^-+", "");
        boolean isLong = head.startsWith("--")
                || (name.length() > 1
                        && table.options().stream()
                                .flatMap(option -> option.names().stream())
                                .anyMatch(known -> known.startsWith(name)));
        String meant = (isLong ? "--" : "-") + name;
        warn.accept("a pasted dash was read as the hyphens of %s. Retype it.".formatted(Texts.printable(meant)));
        return meant + word.substring(end);
    }
}
