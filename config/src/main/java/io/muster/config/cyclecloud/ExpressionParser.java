package io.muster.config.cyclecloud;

import static io.muster.config.cyclecloud.Datum.Undefined.UNDEFINED;

import io.muster.core.value.BadInputException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the ClassAd expressions of templates, by recursive descent. */
final class ExpressionParser {
    private static final int DEEPEST = 100;
    private static final Pattern NAME = Pattern.compile("\\$?([A-Za-z_]\\w*+)");
    private static final Pattern NUMBER = Pattern.compile("\\d{1,18}+(\\.\\d{1,12}+)?(?!\\w)");

    /** From the loosest binding to the tightest; within a row, no operator comes after one that begins it. */
    private static final List<List<String>> LEVELS = List.of(
            List.of("||"),
            List.of("&&"),
            List.of("===", "!==", "=?=", "=!=", "==", "!=", "isnt", "is", "in"),
            List.of("<=", ">=", "<", ">"),
            List.of("+", "-"),
            List.of("*", "/", "%"));

    private final String source;
    private int at;
    private int depth;

    /** An expression, and the index after its last character. */
    record Embedded(Expression expression, int end) {}

    private ExpressionParser(String source, int from) {
        this.source = source;
        at = from;
    }

    /** All of the text, but for a comment after it. */
    static Expression whole(String source) {
        var parser = new ExpressionParser(source, 0);
        Expression expression = parser.conditional();
        if (!parser.accept("#") && parser.at < source.length()) {
            throw parser.expected("an operator");
        }
        return expression;
    }

    /** The expression between the braces of a {@code ${...}} that begins at {@code from}. */
    static Embedded embedded(String source, int from) {
        var parser = new ExpressionParser(source, from + 2);
        Expression expression = parser.conditional();
        parser.require("}");
        return new Embedded(expression, parser.at);
    }

    private Expression conditional() {
        int outer = deeper();
        Expression result = binary(0);
        if (accept("?")) {
            Expression first = result;
            if (accept(":")) {
                result = Functions.call("ifUndefined", List.of(first, conditional()));
            } else {
                Expression then = conditional();
                require(":");
                result = Functions.call("ifThenElse", List.of(first, then, conditional()));
            }
        }
        depth = outer;
        return result;
    }

    private Expression binary(int level) {
        if (level == LEVELS.size()) {
            return unary();
        }
        int outer = depth;
        Expression result = binary(level + 1);
        for (String operator = operator(level); !operator.isEmpty(); operator = operator(level)) {
            var _ = deeper();
            result = Operators.binary(operator, result, binary(level + 1));
        }
        depth = outer;
        return result;
    }

    private String operator(int level) {
        return LEVELS.get(level).stream().filter(this::accept).findFirst().orElse("");
    }

    private Expression unary() {
        int outer = deeper();
        Expression result;
        if (accept("!")) {
            result = Operators.not(unary());
        } else if (accept("-")) {
            result = Operators.binary("-", _ -> Datum.of(0), unary());
        } else {
            result = selections(primary());
        }
        depth = outer;
        return result;
    }

    private Expression selections(Expression whole) {
        if (accept("[")) {
            var _ = deeper();
            Expression index = conditional();
            require("]");
            return selections(Operators.select(whole, index));
        }
        if (accept(".")) {
            var _ = deeper();
            var field = new Datum.Text(name());
            return selections(Operators.select(whole, _ -> field));
        }
        return whole;
    }

    private Expression primary() {
        if (accept("(")) {
            return closedBy(")");
        }
        if (accept("${")) {
            return closedBy("}");
        }
        if (accept("{")) {
            List<Expression> items = listUpTo("}");
            return scope -> new Datum.Items(
                    items.stream().map(item -> item.evaluate(scope)).toList());
        }
        if (accept("[")) {
            return fields();
        }
        for (String quote : List.of("\"", "'", "`")) {
            if (accept(quote)) {
                var text = new Datum.Text(textUpTo(quote.charAt(0)));
                return _ -> text;
            }
        }
        Matcher number = NUMBER.matcher(source).region(at, source.length());
        if (number.lookingAt()) {
            at = number.end();
            var value = new Datum.Numeric(new BigDecimal(number.group()));
            return _ -> value;
        }
        String name = name();
        if (accept("(")) {
            return Functions.call(name, listUpTo(")"));
        }
        return switch (name.toLowerCase(Locale.ROOT)) {
            case "true", "false" -> _ -> Datum.ofBare(name);
            case "undefined" -> _ -> UNDEFINED;
            default -> scope -> scope.valueOf(name);
        };
    }

    private Expression closedBy(String end) {
        Expression inner = conditional();
        require(end);
        return inner;
    }

    private List<Expression> listUpTo(String end) {
        var items = new ArrayList<Expression>();
        while (!accept(end)) {
            items.add(conditional());
            if (!accept(",")) {
                require(end);
                break;
            }
        }
        return items;
    }

    private Expression fields() {
        Map<String, Expression> fields = new LinkedHashMap<>();
        while (!accept("]")) {
            String name = accept("'") ? textUpTo('\'') : accept("\"") ? textUpTo('"') : name();
            require("=");
            fields.put(name, conditional());
            if (!accept(";") && !accept(",")) {
                require("]");
                break;
            }
        }
        return scope -> {
            var values = new LinkedHashMap<String, Datum>();
            fields.forEach((name, field) -> values.put(name, field.evaluate(scope)));
            return Datum.of(values);
        };
    }

    /** An escape that means nothing here keeps its backslash, as a regular expression needs. */
    private String textUpTo(char quote) {
        var text = new StringBuilder();
        while (at < source.length() && source.charAt(at) != quote) {
            int escape = source.charAt(at) == '\\' && at + 1 < source.length()
                    ? "\\\"'nt".indexOf(source.charAt(at + 1))
                    : -1;
            text.append(escape < 0 ? source.charAt(at) : "\\\"'\n\t".charAt(escape));
            at += escape < 0 ? 1 : 2;
        }
        require(String.valueOf(quote));
        return text.toString();
    }

    private String name() {
        skipSpace();
        Matcher name = NAME.matcher(source).region(at, source.length());
        if (!name.lookingAt()) {
            throw expected("a value or a name");
        }
        at = name.end();
        return name.group(1);
    }

    private boolean accept(String token) {
        skipSpace();
        int end = at + token.length();
        boolean beginsAName = Character.isLetter(token.charAt(0))
                && end < source.length()
                && Character.isJavaIdentifierPart(source.charAt(end));
        if (beginsAName || !source.regionMatches(true, at, token, 0, token.length())) {
            return false;
        }
        at = end;
        return true;
    }

    private void require(String token) {
        if (!accept(token)) {
            throw expected("'" + token + "'");
        }
    }

    private void skipSpace() {
        while (at < source.length() && Character.isWhitespace(source.charAt(at))) {
            at++;
        }
    }

    private int deeper() {
        if (depth >= DEEPEST) {
            throw new BadInputException("The expression is nested too deeply. Write a simpler one.");
        }
        return depth++;
    }

    private BadInputException expected(String what) {
        String place = at == source.length()
                ? "at its end"
                : "before '%s'".formatted(source.substring(at, Math.min(source.length(), at + 20)));
        return new BadInputException(
                "The expression needs %s %s. Check its brackets and quotes.".formatted(what, place));
    }
}
