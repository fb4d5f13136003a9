package io.muster.config.cyclecloud;

import static io.muster.config.cyclecloud.Datum.Undefined.UNDEFINED;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.muster.config.importing.Place;
import io.muster.core.value.BadInputException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One {@code Key = value} of a template, not yet evaluated.
 *
 * @param key as it is spelt, with the prefix of its configuration section
 */
record Attribute(String key, Form form, String source, Place place) {
    private static final Pattern NAME = Pattern.compile("\\$([A-Za-z_]\\w*+)|\\$\\{([A-Za-z_]\\w*+)}");
    private static final Pattern QUOTED =
            Pattern.compile("(?:\"((?:[^\"\\\\]++|\\\\.)*+)\"|'([^']*+)'|`([^`]*+)`)\\s*+(?=[,#]|$)");

    /** How the value is written. */
    enum Form {
        /** Words or quoted texts, with commas between them and perhaps a comment after. */
        PLAIN,
        /** Between triple quotes. */
        BLOCK,
        /** After {@code :=}. */
        EXPRESSION
    }

    /** A piece of text: fixed, or the value of an expression. */
    private record Piece(Datum value, boolean spliced) {}

    Datum evaluate(Expression.Scope scope) {
        return switch (form) {
            case EXPRESSION -> ExpressionParser.whole(source).evaluate(scope);
            case BLOCK -> text(pieces(source, scope));
            case PLAIN -> {
                List<Datum> items = items(scope);
                yield items.size() == 1
                        ? items.getFirst()
                        : new Datum.Items(items.stream()
                                .flatMap(item -> item.items().stream())
                                .toList());
            }
        };
    }

    /** For a label or a description, in which commas and dollars mean nothing. */
    String prose() {
        Matcher quoted = QUOTED.matcher(source);
        return quoted.matches() ? unquoted(quoted) : source.strip();
    }

    /** The values of the parameters that go into this one's text. One that is all of it goes into nothing. */
    List<Datum> splices(Expression.Scope scope) {
        var seen = new ArrayList<Datum>();
        Datum whole = evaluate(new Expression.Scope() {
            @Override
            public boolean knows(String name) {
                return scope.knows(name);
            }

            @Override
            public Datum valueOf(String name) {
                seen.add(scope.valueOf(name));
                return seen.getLast();
            }

            @Override
            public void spend(long work) {
                scope.spend(work);
            }
        });
        return seen.stream().filter(value -> !value.text().equals(whole.text())).toList();
    }

    private List<Datum> items(Expression.Scope scope) {
        var items = new ArrayList<Datum>();
        int at = 0;
        do {
            while (at < source.length() && Character.isWhitespace(source.charAt(at))) {
                at++;
            }
            Matcher quoted = QUOTED.matcher(source).region(at, source.length());
            if (quoted.lookingAt()) {
                items.add(text(pieces(unquoted(quoted), scope)));
                at = quoted.end();
            } else if (source.startsWith("\"", at) && source.indexOf('"', at + 1) < 0) {
                throw new BadInputException("The quote is not closed. Add a \" at the end of the value.");
            } else {
                int end = endOfWord(at);
                List<Piece> pieces = pieces(source.substring(at, end).strip(), scope);
                items.add(
                        pieces.size() == 1 && pieces.getFirst().spliced()
                                ? pieces.getFirst().value()
                                : Datum.ofBare(text(pieces).text()));
                at = end;
            }
        } while (source.startsWith(",", at++));
        return items;
    }

    private int endOfWord(int from) {
        int at = from;
        while (at < source.length() && source.charAt(at) != ',' && source.charAt(at) != '#') {
            at = source.startsWith("${", at)
                    ? ExpressionParser.embedded(source, at).end()
                    : at + 1;
        }
        return at;
    }

    private static String unquoted(Matcher quoted) {
        return quoted.group(1) != null
                ? quoted.group(1).replace("\\\"", "\"")
                : requireNonNullElse(quoted.group(2), quoted.group(3));
    }

    /** Within longer text, what names no parameter stays as it is: it is usually a shell's variable. */
    private List<Piece> pieces(String text, Expression.Scope scope) {
        var pieces = new ArrayList<Piece>();
        Matcher name = NAME.matcher(text);
        int done = 0;
        for (int at = text.indexOf('$'); at >= 0; at = text.indexOf('$', Math.max(at + 1, done))) {
            ExpressionParser.Embedded found = null;
            if (name.region(at, text.length()).lookingAt()) {
                String named = requireNonNullElse(name.group(1), name.group(2));
                if (scope.knows(named) || name.group().equals(text)) {
                    found = new ExpressionParser.Embedded(within -> within.valueOf(named), name.end());
                }
            } else if (text.startsWith("${", at) && (form != Form.BLOCK || isForUs(text, at, scope))) {
                found = ExpressionParser.embedded(text, at);
            }
            if (found != null) {
                if (at > done) {
                    pieces.add(new Piece(new Datum.Text(text.substring(done, at)), false));
                }
                pieces.add(new Piece(found.expression().evaluate(scope), true));
                done = found.end();
            }
        }
        if (done < text.length()) {
            pieces.add(new Piece(new Datum.Text(text.substring(done)), false));
        }
        return pieces;
    }

    /** In a script, {@code ${x:-y}} is the shell's, unless it begins with a parameter or a call. */
    private static boolean isForUs(String text, int at, Expression.Scope scope) {
        Matcher first =
                Pattern.compile("\\$\\{\\s*+(\\w++)(\\(?)").matcher(text).region(at, text.length());
        return first.lookingAt() && (!first.group(2).isEmpty() || scope.knows(first.group(1)));
    }

    private static Datum text(List<Piece> pieces) {
        return pieces.stream().allMatch(piece -> piece.value().isDefined())
                ? new Datum.Text(
                        pieces.stream().map(piece -> piece.value().text()).collect(joining()))
                : UNDEFINED;
    }
}
