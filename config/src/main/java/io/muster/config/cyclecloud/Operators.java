package io.muster.config.cyclecloud;

import static io.muster.config.cyclecloud.Datum.Undefined.UNDEFINED;

import io.muster.core.value.BadInputException;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** The operators of expressions. Most give undefined if either side is; {@code is} and {@code isnt} never do. */
final class Operators {
    private static final int DECIMAL_PLACES = 12;

    private Operators() {}

    static Expression binary(String operator, Expression left, Expression right) {
        return switch (operator) {
            case "||" -> settledBy(true, left, right);
            case "&&" -> settledBy(false, left, right);
            case "is", "===", "=?=" ->
                scope -> new Datum.Truth(left.evaluate(scope).equals(right.evaluate(scope)));
            case "isnt", "!==", "=!=" -> not(binary("is", left, right));
            default ->
                scope -> {
                    Datum one = left.evaluate(scope);
                    Datum other = right.evaluate(scope);
                    return one.isDefined() && other.isDefined() ? apply(operator, one, other, scope) : UNDEFINED;
                };
        };
    }

    static Expression not(Expression operand) {
        return scope -> {
            Datum value = operand.evaluate(scope);
            return value.isDefined() ? new Datum.Truth(!value.truth()) : value;
        };
    }

    /** An item of a list, counted from 0, or a field of a record. */
    static Expression select(Expression whole, Expression index) {
        return scope -> {
            Datum from = whole.evaluate(scope);
            Datum key = index.evaluate(scope);
            if (from instanceof Datum.Fields || !(key instanceof Datum.Numeric(var number))) {
                return from.field(key.text());
            }
            long at = number.longValue();
            return at >= 0 && at < from.items().size() ? from.items().get((int) at) : UNDEFINED;
        };
    }

    private static Expression settledBy(boolean decisive, Expression left, Expression right) {
        return scope -> {
            Datum one = left.evaluate(scope);
            if (one.isDefined() && one.truth() == decisive) {
                return new Datum.Truth(decisive);
            }
            Datum other = right.evaluate(scope);
            if (other.isDefined() && other.truth() == decisive) {
                return new Datum.Truth(decisive);
            }
            return one.isDefined() && other.isDefined() ? new Datum.Truth(!decisive) : UNDEFINED;
        };
    }

    private static Datum apply(String operator, Datum one, Datum other, Expression.Scope scope) {
        return switch (operator) {
            case "in" -> {
                scope.spend(one.weight() * other.items().size());
                yield new Datum.Truth(other.items().stream().anyMatch(item -> compare(one, item) == 0));
            }
            case "==" -> new Datum.Truth(compare(one, other) == 0);
            case "!=" -> new Datum.Truth(compare(one, other) != 0);
            case "<" -> new Datum.Truth(compare(one, other) < 0);
            case "<=" -> new Datum.Truth(compare(one, other) <= 0);
            case ">" -> new Datum.Truth(compare(one, other) > 0);
            case ">=" -> new Datum.Truth(compare(one, other) >= 0);
            default ->
                operator.equals("+") && one instanceof Datum.Text && other instanceof Datum.Text
                        ? new Datum.Text(one.text() + other.text())
                        : calculate(operator, one.number(), other.number());
        };
    }

    /** Numbers by their value, and all else as text in any case. */
    static int compare(Datum one, Datum other) {
        return Datum.ofBare(one.text()) instanceof Datum.Numeric(var first)
                        && Datum.ofBare(other.text()) instanceof Datum.Numeric(var second)
                ? first.compareTo(second)
                : one.text().compareToIgnoreCase(other.text());
    }

    private static Datum calculate(String operator, BigDecimal one, BigDecimal other) {
        if (other.signum() == 0 && (operator.equals("/") || operator.equals("%"))) {
            throw new BadInputException("The expression divides by zero. Check the parameters that it uses.");
        }
        boolean whole = one.scale() == 0 && other.scale() == 0;
        BigDecimal exact = switch (operator) {
            case "+" -> one.add(other);
            case "-" -> one.subtract(other);
            case "*" -> one.multiply(other);
            case "/" -> one.divide(other, DECIMAL_PLACES, RoundingMode.DOWN);
            default -> one.remainder(other);
        };
        BigDecimal kept = exact.setScale(whole ? 0 : DECIMAL_PLACES, RoundingMode.DOWN);
        Datum result = Datum.ofBare(kept.toPlainString().replaceFirst("(\\.\\d+?)0+$", "$1"));
        if (!(result instanceof Datum.Numeric)) {
            throw new BadInputException("The expression's result is too large. Keep it to 18 digits.");
        }
        return result;
    }
}
