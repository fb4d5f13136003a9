package io.muster.portal.load;

import io.javalin.http.HttpStatus;
import io.muster.core.catalog.Activity;
import io.muster.core.catalog.Activity.Owner;
import io.muster.core.catalog.Activity.Stretch;
import io.muster.core.cost.Period;
import io.muster.portal.web.Csv;
import io.muster.portal.web.Plot;
import io.muster.portal.web.Problem;
import io.muster.portal.web.Role;
import io.muster.portal.web.Routes;
import io.muster.portal.web.Visit;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/** What each account and each user has used in the last so many days in UTC, today included. */
public record UseByAccount(int days, Instant from, Stretch sum, List<Row> accounts, List<Row> users, boolean complete) {
    public static final List<Integer> PERIODS = List.of(1, 7, 30);
    public static final int MOST_SHOWN = 100;
    private static final double HOUR = Duration.ofHours(1).toMillis();

    /** {@code others} are an account's users, or a user's accounts. */
    public record Row(String name, List<String> others, Stretch used) {}

    public static void addTo(Routes routes) {
        routes.get("/usage", Role.VIEWER, UseByAccount::show);
        routes.get("/usage.csv", Role.VIEWER, UseByAccount::export);
        routes.menu("Cluster", "Usage", "chart", "/usage");
    }

    public static String hours(long millis) {
        return Plot.amount(millis / HOUR);
    }

    /** A file cannot say that it has only a part. */
    static Activity wholeActivity(Visit visit) {
        Activity activity = visit.backend().catalog().activity();
        var _ = activity.byOwner(Period.DAY.start(visit.now()));
        if (!activity.complete()) {
            throw new Problem(
                    HttpStatus.SERVICE_UNAVAILABLE,
                    "Older jobs are still being read. Try again when the page no longer says so.");
        }
        return activity;
    }

    private static void show(Visit visit) {
        Activity activity = visit.backend().catalog().activity();
        Instant from = startOf(visit);
        Map<Owner, Stretch> used = activity.byOwner(from);
        visit.render(
                "load/usage",
                new UseByAccount(
                        daysOf(visit),
                        from,
                        used.values().stream().reduce(new Stretch(from, 0, 0, 0, 0, 0, 0), Stretch::plus),
                        rows(used, Owner::account, Owner::user),
                        rows(used, Owner::user, Owner::account),
                        activity.complete()));
    }

    private static void export(Visit visit) throws IOException {
        var used =
                new TreeMap<Owner, Stretch>(Comparator.comparing(Owner::account).thenComparing(Owner::user));
        used.putAll(wholeActivity(visit).byOwner(startOf(visit)));
        var csv = new Csv(
                visit,
                "usage.csv",
                List.of("Account", "User", "Since", "CPUHours", "GPUHours", "JobsStarted", "MeanWaitSeconds"));
        for (var entry : used.entrySet()) {
            Stretch sum = entry.getValue();
            csv.row(List.of(
                    entry.getKey().account(),
                    entry.getKey().user(),
                    sum.start(),
                    Overview.rounded(sum.cpus() / HOUR),
                    Overview.rounded(sum.gpus() / HOUR),
                    sum.started(),
                    sum.meanWait().toSeconds()));
        }
        csv.finish();
    }

    private static int daysOf(Visit visit) {
        return PERIODS.stream()
                .filter(days -> days.toString().equals(visit.query("days")))
                .findFirst()
                .orElse(PERIODS.getLast());
    }

    private static Instant startOf(Visit visit) {
        return Period.DAY.start(visit.now()).minus(Duration.ofDays(daysOf(visit) - 1L));
    }

    private static List<Row> rows(
            Map<Owner, Stretch> used, Function<Owner, String> name, Function<Owner, String> other) {
        return used.keySet().stream().collect(Collectors.groupingBy(name)).entrySet().stream()
                .map(group -> new Row(
                        group.getKey(),
                        group.getValue().stream()
                                .map(other)
                                .filter(each -> !each.isEmpty())
                                .sorted()
                                .toList(),
                        group.getValue().stream()
                                .map(used::get)
                                .reduce(Stretch::plus)
                                .orElseThrow()))
                .sorted(Comparator.<Row>comparingLong(row -> -row.used().cpus()).thenComparing(Row::name))
                .toList();
    }
}
