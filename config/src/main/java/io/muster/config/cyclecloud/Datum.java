package io.muster.config.cyclecloud;

import static java.util.stream.Collectors.joining;

import io.muster.core.value.BadInputException;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The value of an attribute, a parameter or an expression. */
sealed interface Datum {
    Pattern NUMBER = Pattern.compile("-?(0|[1-9]\\d{0,17})(\\.\\d{1,12})?");

    enum Undefined implements Datum {
        UNDEFINED
    }

    record Text(String value) implements Datum {}

    /** Whole if it has no decimal places; those it has are kept, so that version 20.10 is not 20.1. */
    record Numeric(BigDecimal value) implements Datum {}

    record Truth(boolean value) implements Datum {}

    record Items(List<Datum> values) implements Datum {}

    record Fields(SortedMap<String, Datum> values) implements Datum {}

    /** What an unquoted word stands for. */
    static Datum ofBare(String word) {
        if (word.equalsIgnoreCase("true") || word.equalsIgnoreCase("false")) {
            return new Truth(Boolean.parseBoolean(word));
        }
        if (NUMBER.matcher(word).matches()) {
            return new Numeric(new BigDecimal(word));
        }
        return word.isEmpty() ? Undefined.UNDEFINED : new Text(word);
    }

    static Datum of(long number) {
        return new Numeric(BigDecimal.valueOf(number));
    }

    static Datum of(Map<String, Datum> fields) {
        var values = new TreeMap<String, Datum>(String.CASE_INSENSITIVE_ORDER);
        values.putAll(fields);
        return new Fields(Collections.unmodifiableSortedMap(values));
    }

    default boolean isDefined() {
        return !(this instanceof Undefined);
    }

    default boolean isTrue() {
        return isDefined() && truth();
    }

    default String text() {
        return switch (this) {
            case Undefined _ -> "";
            case Text(var value) -> value;
            case Numeric(var value) -> value.toPlainString();
            case Truth(var value) -> String.valueOf(value);
            case Items(var values) -> values.stream().map(Datum::text).collect(joining(","));
            case Fields(var values) ->
                values.entrySet().stream()
                        .map(field -> field.getKey() + "=" + field.getValue().text())
                        .collect(joining(","));
        };
    }

    /** Templates count a flag as 0 or 1, and parameter files often quote their numbers. */
    default BigDecimal number() {
        if (this instanceof Truth(var value)) {
            return value ? BigDecimal.ONE : BigDecimal.ZERO;
        }
        if (ofBare(text().strip()) instanceof Numeric(var value)) {
            return value;
        }
        throw new BadInputException("'%s' is not a number. Write one in digits.".formatted(text()));
    }

    default boolean truth() {
        return switch (ofBare(text().strip())) {
            case Truth(var value) -> value;
            case Numeric(var value) -> value.signum() != 0;
            default ->
                throw new BadInputException("'%s' is neither true nor false. Write one of those.".formatted(text()));
        };
    }

    /** A single value is a list of one. */
    default List<Datum> items() {
        if (this instanceof Items(var values)) {
            return values.stream().filter(Datum::isDefined).toList();
        }
        return isDefined() ? List.of(this) : List.of();
    }

    default Datum field(String name) {
        return this instanceof Fields(var values)
                ? values.getOrDefault(name, Undefined.UNDEFINED)
                : Undefined.UNDEFINED;
    }

    /** Roughly its length when written out. */
    default long weight() {
        return 1
                + switch (this) {
                    case Items(var values) ->
                        values.stream().mapToLong(Datum::weight).sum();
                    case Fields(var values) ->
                        values.entrySet().stream()
                                .mapToLong(field -> field.getKey().length()
                                        + field.getValue().weight())
                                .sum();
                    case Undefined _, Text _, Numeric _, Truth _ -> text().length();
                };
    }
}
