package io.muster.commands.muster;

import io.muster.core.api.Cluster;
import io.muster.core.api.HistoryQuery;
import io.muster.core.api.JobFilter;
import io.muster.core.cloud.Choice;
import io.muster.core.cloud.Machine;
import io.muster.core.cost.Bill;
import io.muster.core.cost.Budget;
import io.muster.core.cost.BudgetView;
import io.muster.core.cost.Money;
import io.muster.core.cost.Portion;
import io.muster.core.cost.Portion.Use;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What {@code muster cost} reports; also the form of its JSON.
 *
 * @param unpriced the kinds of machine that had no price
 */
public record CostListing(
        Instant from,
        Instant to,
        String by,
        List<Row> rows,
        Row total,
        List<String> unpriced,
        List<BudgetRow> budgets) {
    private static final int HOUR_DECIMALS = 6;

    /** What the rows are of. */
    public enum By {
        GROUP,
        ACCOUNT,
        USER,
        JOB
    }

    /**
     * Some of the machines' time. Of the four names it has those that its listing is by, where they apply.
     *
     * @param unpricedHours those of {@code hours} that {@code cost} leaves out
     * @param cost null if none of the time had a price
     */
    public record Row(
            @Nullable String group,
            @Nullable String job,
            @Nullable String user,
            @Nullable String account,
            String use,
            BigDecimal hours,
            BigDecimal unpricedHours,
            @Nullable BigDecimal cost) {}

    /** {@code cause} says why it stops launches, if it does. */
    public record BudgetRow(
            String name,
            List<String> groups,
            String period,
            Instant since,
            Instant until,
            BigDecimal limit,
            BigDecimal spent,
            boolean unpriced,
            String state,
            @Nullable String cause) {}

    private record Key(
            @Nullable String group,
            long id,
            @Nullable String job,
            @Nullable String user,
            @Nullable String account,
            Use use) {
        private static final Comparator<String> NAMES = Comparator.nullsLast(Comparator.naturalOrder());
        static final Comparator<Key> ORDER = Comparator.comparing(Key::group, NAMES)
                .thenComparing(Key::use)
                .thenComparingLong(Key::id)
                .thenComparing(Key::user, NAMES)
                .thenComparing(Key::account, NAMES);

        static Key of(By by, Portion portion) {
            Portion.Occupant job = portion.job();
            if (by == By.GROUP && portion.use() != Use.STRAY) {
                return new Key(portion.machine().group(), 0, null, null, null, portion.use());
            }
            if (job == null) {
                return new Key(null, 0, null, null, null, portion.use());
            }
            return new Key(
                    null,
                    by == By.JOB ? job.id().number() : 0,
                    by == By.JOB ? job.label() : null,
                    by == By.ACCOUNT ? null : job.user(),
                    by == By.USER ? null : job.account(),
                    Use.JOBS);
        }
    }

    /** It reads every job of the period, unless no machine was rented. */
    public static List<Portion> portions(Cluster cluster, Instant from, Instant to) {
        List<Machine> ledger = cluster.rented(from, to);
        var bill = new Bill(ledger, from, to);
        if (!ledger.isEmpty()) {
            cluster.history(
                    new HistoryQuery(JobFilter.ALL, from, to, true),
                    page -> page.forEach(view -> bill.add(view.job())));
        }
        return bill.portions();
    }

    public static CostListing of(Instant from, Instant to, By by, List<Portion> portions, List<BudgetView> budgets) {
        Map<Key, List<Portion>> grouped = portions.stream()
                .collect(Collectors.groupingBy(
                        portion -> Key.of(by, portion), () -> new TreeMap<>(Key.ORDER), Collectors.toList()));
        return new CostListing(
                from,
                to,
                word(by),
                grouped.entrySet().stream()
                        .map(each -> row(each.getKey(), word(each.getKey().use), each.getValue()))
                        .toList(),
                row(new Key(null, 0, null, null, null, Use.JOBS), "total", portions),
                unpriced(portions).stream()
                        .map(CostListing::kind)
                        .distinct()
                        .sorted()
                        .toList(),
                budgets.stream().map(CostListing::row).toList());
    }

    private static Row row(Key key, String use, List<Portion> portions) {
        List<Portion> unpriced = unpriced(portions);
        return new Row(
                key.group,
                key.job,
                key.user,
                key.account,
                use,
                hours(portions),
                hours(unpriced),
                !unpriced.isEmpty() && unpriced.size() == portions.size()
                        ? null
                        : Money.decimal(
                                portions.stream().mapToLong(Portion::amount).sum()));
    }

    private static BudgetRow row(BudgetView view) {
        Budget budget = view.budget();
        return new BudgetRow(
                budget.name(),
                budget.groups(),
                budget.period().word(),
                view.since(),
                view.until(),
                Money.decimal(budget.limit()),
                Money.decimal(view.spent()),
                view.unpriced(),
                word(view.stage()),
                view.stage() == Budget.Stage.SPENT ? view.embargo() : null);
    }

    private static List<Portion> unpriced(List<Portion> portions) {
        return portions.stream()
                .filter(portion -> portion.machine().price() == null)
                .toList();
    }

    private static String kind(Portion portion) {
        Choice choice = portion.machine().launch().choice();
        return "%s %s %s"
                .formatted(
                        choice.type(),
                        choice.market().word(),
                        portion.use() == Use.STRAY
                                ? "as a stray"
                                : "in group " + portion.machine().group());
    }

    /** Any time at all shows as some. */
    private static BigDecimal hours(List<Portion> portions) {
        BigDecimal hours = BigDecimal.valueOf(
                        portions.stream().mapToDouble(Portion::hours).sum())
                .setScale(HOUR_DECIMALS, RoundingMode.HALF_UP);
        return portions.isEmpty() ? hours : hours.max(hours.ulp());
    }

    private static String word(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }
}
