package io.muster.config;

import io.muster.core.cloud.Group;
import io.muster.core.cloud.Market;
import io.muster.core.cloud.Price;
import io.muster.core.cost.Budget;
import io.muster.core.cost.Money;
import io.muster.core.cost.Period;
import io.muster.core.cost.Tariff;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.snakeyaml.engine.v2.nodes.MappingNode;

/** Reads a group's {@code prices}, and the cluster's {@code budgets}. */
final class CostReader {
    private static final List<String> BUDGET_KEYS = List.of("name", "limit", "period", "groups", "warnAt");
    private static final long DEAREST = Money.parse("1000000");
    private static final int USUAL_WARNING = 80;

    private CostReader() {}

    /** One price for all, or one for each type, or one for each of a type's markets. */
    static List<Tariff> prices(Value value, List<String> types, List<Market> markets) {
        return types.stream()
                .flatMap(type -> narrowed(value, type, types, Function.identity())
                        .flatMap(ofType -> markets.stream()
                                .flatMap(market -> narrowed(ofType, market, List.of(Market.values()), Market::word)
                                        .map(price -> new Tariff(type, market, price(price))))))
                .toList();
    }

    static List<Budget> budgets(List<Value> entries, List<Group> groups) {
        var budgets = new ArrayList<Budget>();
        for (Value entry : entries) {
            var keys = new Section(entry, BUDGET_KEYS);
            if (groups.isEmpty()) {
                throw entry.error(
                        "Only the machines of elastic groups cost money, and there is none. Add one, or leave the budget out.");
            }
            var budget = new Budget(
                    keys.require("name").name(),
                    keys.require("limit").parsed(Money::parse),
                    keys.find("period").map(CostReader::period).orElse(Period.MONTH),
                    keys.find("groups").map(value -> groups(value, groups)).orElse(List.of()),
                    keys.find("warnAt").map(CostReader::percent).orElse(USUAL_WARNING));
            keys.refuse(
                    "name",
                    budgets.stream().anyMatch(other -> other.name().equals(budget.name())),
                    "There is already a budget called %s. Choose another name.".formatted(budget.name()));
            budgets.add(budget);
        }
        return List.copyOf(budgets);
    }

    /** What a value says of one of several things: all of it, unless it has keys. */
    private static <T> Stream<Value> narrowed(Value value, T one, List<T> all, Function<T, String> key) {
        Optional<Value> found = value.node() instanceof MappingNode
                ? new Section(value, all.stream().map(key).toList()).find(key.apply(one))
                : Optional.of(value);
        return found.stream();
    }

    private static Price price(Value value) {
        long amount = value.parsed(Money::parse);
        if (amount > DEAREST) {
            throw value.error("'%s' is too much. Write what one machine costs for an hour.".formatted(value.text()));
        }
        return new Price(amount);
    }

    private static Period period(Value value) {
        return Arrays.stream(Period.values())
                .filter(period -> period.word().equalsIgnoreCase(value.text()))
                .findFirst()
                .orElseThrow(() -> value.error(
                        "'%s' is not known. Write day, week, month, quarter or year.".formatted(value.text())));
    }

    private static List<String> groups(Value value, List<Group> groups) {
        List<String> known = groups.stream().map(Group::name).toList();
        if (value.words().isEmpty()) {
            throw value.error("The list is empty. Name a group, or leave the key out for the whole cluster.");
        }
        for (String name : value.words()) {
            if (!known.contains(name)) {
                throw value.dangling("There is no elastic group called %s. The groups are: %s."
                        .formatted(name, String.join(", ", known)));
            }
        }
        return value.words();
    }

    /** The sign is required, since a bare number could as well be an amount. */
    private static int percent(Value value) {
        return Integer.parseInt(value.matching("(100|[1-9]\\d?) ?%", "a part of the limit from 1% to 100%, like 80%")
                .replaceAll("\\D", ""));
    }
}
