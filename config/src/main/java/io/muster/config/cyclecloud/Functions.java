package io.muster.config.cyclecloud;

import static io.muster.config.cyclecloud.Datum.Undefined.UNDEFINED;
import static java.util.stream.Collectors.joining;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import io.muster.core.value.BadInputException;
import java.math.RoundingMode;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.StringTokenizer;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The functions of expressions. */
final class Functions {
    private static final int ANY = Integer.MAX_VALUE;
    private static final Pattern REPETITION = Pattern.compile("\\{(?:\\d*,)?(\\d{1,9}),?\\}");

    /** Arguments are handed over unevaluated, so that the branch not taken cannot fail. */
    private record Row(String name, int least, int most, Function<List<Expression>, Expression> body) {}

    private static final List<Row> ALL = List.of(
            new Row(
                    "ifThenElse",
                    3,
                    3,
                    given -> scope -> given.get(given.getFirst().evaluate(scope).isTrue() ? 1 : 2)
                            .evaluate(scope)),
            new Row("ifUndefined", 2, 2, given -> scope -> {
                Datum first = given.getFirst().evaluate(scope);
                return first.isDefined() ? first : given.getLast().evaluate(scope);
            }),
            new Row(
                    "isUndefined",
                    1,
                    1,
                    given -> scope ->
                            new Datum.Truth(!given.getFirst().evaluate(scope).isDefined())),
            new Row("member", 2, 2, given -> Operators.binary("in", given.getFirst(), given.getLast())),
            strict(
                    "strcat",
                    1,
                    ANY,
                    (given, _) -> new Datum.Text(given.stream().map(Datum::text).collect(joining()))),
            strict("strjoin", 2, ANY, Functions::join),
            strict("join", 2, ANY, Functions::join),
            strict("split", 1, 2, (given, _) -> split(given)),
            strict("substr", 2, 3, (given, _) -> substring(given)),
            strict("size", 1, 1, (given, _) -> size(given.getFirst())),
            strict(
                    "startsWith",
                    2,
                    2,
                    (given, _) -> new Datum.Truth(
                            given.getLast().text().startsWith(given.getFirst().text()))),
            strict(
                    "regexp",
                    2,
                    3,
                    (given, scope) -> new Datum.Truth(matcher(given, 2, scope).find())),
            strict("regexps", 3, 4, Functions::replace),
            strict(
                    "min",
                    1,
                    ANY,
                    (given, _) -> flat(given).min(Operators::compare).orElse(UNDEFINED)),
            strict(
                    "max",
                    1,
                    ANY,
                    (given, _) -> flat(given).max(Operators::compare).orElse(UNDEFINED)),
            ofText("string", text -> text),
            ofText("trim", String::strip),
            ofText("toLower", text -> text.toLowerCase(Locale.ROOT)),
            ofText("toUpper", text -> text.toUpperCase(Locale.ROOT)),
            rounding("int", RoundingMode.DOWN),
            rounding("floor", RoundingMode.FLOOR),
            rounding("ceiling", RoundingMode.CEILING),
            rounding("round", RoundingMode.HALF_UP));

    private Functions() {}

    /** An unknown function is a mistake only if its value is needed. */
    static Expression call(String name, List<Expression> arguments) {
        for (Row row : ALL) {
            if (row.name().equalsIgnoreCase(name)) {
                if (arguments.size() < row.least() || arguments.size() > row.most()) {
                    throw new BadInputException("%s cannot take %d arguments. Give it %d."
                            .formatted(
                                    row.name(),
                                    arguments.size(),
                                    Math.clamp(arguments.size(), row.least(), row.most())));
                }
                return row.body().apply(arguments);
            }
        }
        return _ -> {
            throw new BadInputException("Muster knows no function %s. Write the value out, or use one of %s."
                    .formatted(name, ALL.stream().map(Row::name).collect(joining(", "))));
        };
    }

    /** A function that is undefined if any argument is. */
    private static Row strict(String name, int least, int most, BiFunction<List<Datum>, Expression.Scope, Datum> body) {
        return new Row(name, least, most, arguments -> scope -> {
            List<Datum> given =
                    arguments.stream().map(argument -> argument.evaluate(scope)).toList();
            scope.spend(new Datum.Items(given).weight());
            return given.stream().allMatch(Datum::isDefined) ? body.apply(given, scope) : UNDEFINED;
        });
    }

    private static Row ofText(String name, UnaryOperator<String> change) {
        return strict(
                name,
                1,
                1,
                (given, _) -> new Datum.Text(change.apply(given.getFirst().text())));
    }

    private static Row rounding(String name, RoundingMode mode) {
        return strict(
                name,
                1,
                1,
                (given, _) -> new Datum.Numeric(given.getFirst().number().setScale(0, mode)));
    }

    private static Stream<Datum> flat(List<Datum> given) {
        return given.stream().flatMap(each -> each.items().stream());
    }

    private static Datum join(List<Datum> given, Expression.Scope scope) {
        List<String> parts =
                flat(given.subList(1, given.size())).map(Datum::text).toList();
        scope.spend(given.getFirst().weight() * parts.size());
        return new Datum.Text(String.join(given.getFirst().text(), parts));
    }

    private static Datum split(List<Datum> given) {
        String separators = given.size() > 1 ? given.getLast().text() : ", \t";
        return new Datum.Items(
                Collections.list(new StringTokenizer(given.getFirst().text(), separators)).stream()
                        .<Datum>map(word -> new Datum.Text(word.toString()))
                        .toList());
    }

    private static Datum size(Datum value) {
        return Datum.of(
                switch (value) {
                    case Datum.Items(var items) -> items.size();
                    case Datum.Fields(var fields) -> fields.size();
                    default -> value.text().length();
                });
    }

    /** A negative offset or length counts from the end. */
    private static Datum substring(List<Datum> given) {
        String text = given.getFirst().text();
        long offset = given.get(1).number().longValue();
        long length = given.size() > 2 ? given.get(2).number().longValue() : text.length();
        int from = Math.clamp(offset < 0 ? text.length() + offset : offset, 0, text.length());
        return new Datum.Text(
                text.substring(from, Math.clamp((length < 0 ? text.length() : from) + length, from, text.length())));
    }

    private static Datum replace(List<Datum> given, Expression.Scope scope) {
        // Each match may scan the rest of the text again, and add the whole replacement.
        scope.spend(
                given.get(1).weight() * (given.get(1).weight() + given.get(2).weight()));
        try {
            return new Datum.Text(
                    matcher(given, 3, scope).replaceAll(given.get(2).text().replaceAll("\\\\(\\d)", "\\$$1")));
        } catch (IndexOutOfBoundsException | IllegalArgumentException _) {
            throw new BadInputException(
                    "The replacement '%s' names a group that the pattern lacks. Count its brackets from 1."
                            .formatted(given.get(2).text()));
        }
    }

    /** RE2 never backtracks, so its work is bounded by the sizes of the unrolled pattern and of the text. */
    private static Matcher matcher(List<Datum> given, int options, Expression.Scope scope) {
        String pattern = given.getFirst().text();
        double unrolled = pattern.length();
        for (Matcher repetition = REPETITION.matcher(pattern); repetition.find(); ) {
            unrolled *= Math.max(1, Integer.parseInt(repetition.group(1)));
        }
        if (pattern.length() > 500 || unrolled > 500_000) {
            throw new BadInputException(
                    "The regular expression is too large. Write a shorter one, with fewer counted repetitions.");
        }
        scope.spend((long) unrolled + pattern.length() * given.get(1).weight());
        boolean anyCase = given.size() > options && given.get(options).text().matches("(?i).*i.*");
        try {
            return Pattern.compile(pattern, anyCase ? Pattern.CASE_INSENSITIVE : 0)
                    .matcher(given.get(1).text());
        } catch (PatternSyntaxException e) {
            throw new BadInputException(
                    "'%s' cannot be used as a regular expression: %s. Correct it, and do without look-arounds and back-references."
                            .formatted(pattern, e.getDescription()));
        }
    }
}
