package io.muster.portal.cloud;

import io.javalin.http.HttpStatus;
import io.muster.commands.muster.CostListing;
import io.muster.commands.muster.CostListing.By;
import io.muster.core.api.Cluster;
import io.muster.core.cloud.CloudView;
import io.muster.core.cloud.Machine;
import io.muster.core.cost.BudgetView;
import io.muster.core.cost.Money;
import io.muster.core.cost.Period;
import io.muster.core.cost.Portion;
import io.muster.portal.web.Csv;
import io.muster.portal.web.Links;
import io.muster.portal.web.Plot;
import io.muster.portal.web.Problem;
import io.muster.portal.web.Role;
import io.muster.portal.web.Routes;
import io.muster.portal.web.Slow;
import io.muster.portal.web.Visit;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What {@code muster cost} says of this month or the last.
 *
 * @param statement null while it is being worked out
 * @param hourly what the machines that exist now cost in an hour, in millionths
 */
public record CostPage(
        boolean lastMonth,
        By by,
        @Nullable Statement statement,
        List<BudgetView> budgets,
        long hourly,
        int machines,
        boolean emulated) {
    public static final List<By> DIVISIONS = List.of(By.GROUP, By.ACCOUNT, By.USER);

    /** A month's bill, divided in each way and by day. */
    public record Statement(Map<By, CostListing> listings, Plot daily) {
        public CostListing by(By division) {
            return Objects.requireNonNull(listings.get(division));
        }
    }

    public static void addTo(Routes routes) {
        var statements = new Slow<List<?>, Statement>();
        routes.get("/cost", Role.VIEWER, visit -> visit.render("cloud/cost", of(visit, statements)));
        routes.get("/cost.csv", Role.VIEWER, visit -> export(visit, of(visit, statements)));
        routes.menu("Cluster", "Cost", "cost", "/cost");
    }

    public String link(String path, boolean last, By division) {
        return Links.to(path, "month", last ? "last" : "", "by", word(division));
    }

    public static String word(By division) {
        return division.name().toLowerCase(Locale.ROOT);
    }

    public static String money(@Nullable BigDecimal amount) {
        return amount == null ? "no price" : String.format(Locale.ROOT, "%,.2f", amount);
    }

    public static String money(long millionths) {
        return money(Money.decimal(millionths));
    }

    public static String nameOf(CostListing.Row row) {
        return Stream.of(row.group(), row.user(), row.account())
                .filter(Objects::nonNull)
                .findFirst()
                .orElse("");
    }

    /** What was paid for and no job had. */
    public static BigDecimal wasted(CostListing listing) {
        return listing.rows().stream()
                .filter(row -> !row.use().equals("jobs"))
                .map(CostListing.Row::cost)
                .filter(Objects::nonNull)
                .reduce(BigDecimal.ZERO, BigDecimal::add);
    }

    private static CostPage of(Visit visit, Slow<List<?>, Statement> statements) {
        boolean last = visit.query("month").equals("last");
        Instant now = visit.now().truncatedTo(ChronoUnit.MILLIS);
        Instant to = last ? Period.MONTH.start(now) : now;
        Instant from = Period.MONTH.start(last ? to.minusMillis(1) : now);
        Cluster cluster = visit.cluster();
        CloudView cloud = cluster.cloud(0);
        return new CostPage(
                last,
                DIVISIONS.stream()
                        .filter(each -> word(each).equals(visit.query("by")))
                        .findFirst()
                        .orElse(By.GROUP),
                statements
                        .get(List.of(from, last), () -> statement(cluster, from, to))
                        .orElse(null),
                cluster.budgets(),
                cloud.machines().stream()
                        .filter(machine -> machine.launchedAt() != null)
                        .mapToLong(machine ->
                                machine.price() == null ? 0 : machine.price().millionths())
                        .sum(),
                cloud.machines().size(),
                cloud.groups().stream().anyMatch(group -> group.provider().equals("local")));
    }

    private static Statement statement(Cluster cluster, Instant from, Instant to) {
        List<Portion> portions = CostListing.portions(cluster, from, to);
        var listings = new EnumMap<By, CostListing>(By.class);
        DIVISIONS.forEach(by -> listings.put(by, CostListing.of(from, to, by, portions, List.of())));
        List<Machine> ledger = cluster.rented(from, to);
        List<Plot.Column> days = Stream.iterate(from, day -> day.isBefore(Period.MONTH.end(from)), Period.DAY::end)
                .map(day -> {
                    Instant end = Collections.min(List.of(to, Period.DAY.end(day)));
                    long cost = ledger.stream()
                            .mapToLong(machine -> machine.costBetween(day, end))
                            .sum();
                    return new Plot.Column(
                            day,
                            LocalDate.ofInstant(day, ZoneOffset.UTC).toString(),
                            Money.decimal(cost).doubleValue());
                })
                .toList();
        return new Statement(
                listings, new Plot("Cost by day", "days in UTC", days, 0, amount -> money(BigDecimal.valueOf(amount))));
    }

    private static void export(Visit visit, CostPage page) throws IOException {
        if (page.statement() == null) {
            throw new Problem(
                    HttpStatus.SERVICE_UNAVAILABLE,
                    "The bill is still being worked out. Try again when the page shows it.");
        }
        CostListing listing = page.statement().by(page.by());
        var csv = new Csv(
                visit, "cost.csv", List.of("From", "To", "By", "Name", "Use", "Hours", "UnpricedHours", "Cost"));
        for (CostListing.Row row : listing.rows()) {
            csv.row(List.of(
                    listing.from(),
                    listing.to(),
                    listing.by(),
                    nameOf(row),
                    row.use(),
                    row.hours(),
                    row.unpricedHours(),
                    row.cost() == null ? "" : row.cost()));
        }
        csv.finish();
    }
}
