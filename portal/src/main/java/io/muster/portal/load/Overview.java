package io.muster.portal.load;

import io.muster.core.api.Census;
import io.muster.core.api.NodeView;
import io.muster.core.catalog.Activity;
import io.muster.core.catalog.Activity.Stretch;
import io.muster.core.cost.Budget;
import io.muster.core.gpu.GpuQuery;
import io.muster.core.job.Status;
import io.muster.core.node.Partition;
import io.muster.portal.nodes.NodeTotals;
import io.muster.portal.web.Csv;
import io.muster.portal.web.Plot;
import io.muster.portal.web.Role;
import io.muster.portal.web.Routes;
import io.muster.portal.web.Visit;
import io.muster.portal.web.Words;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;

/** How busy the cluster is and has been, and what needs a person. */
public record Overview(
        Span span,
        Row whole,
        List<Row> partitions,
        Stretch sum,
        List<Plot> plots,
        List<Concern> concerns,
        boolean complete) {
    /** How far back the plots go. */
    public enum Span {
        HOUR("Hour", Duration.ofMinutes(1), 60),
        DAY("Day", Duration.ofMinutes(20), 72),
        WEEK("Week", Duration.ofHours(2), 84),
        MONTH("30 days", Duration.ofHours(12), 60);

        private final String title;
        private final Duration step;
        private final int steps;

        Span(String title, Duration step, int steps) {
            this.title = title;
            this.step = step;
            this.steps = steps;
        }

        public String title() {
            return title;
        }

        public String word() {
            return name().toLowerCase(Locale.ROOT);
        }

        private List<Stretch> of(Activity activity, Instant now) {
            long last = now.toEpochMilli() / step.toMillis();
            return activity.over(Instant.ofEpochMilli((last - steps + 1) * step.toMillis()), step);
        }
    }

    /** A partition, or the whole cluster. */
    public record Row(String name, String state, NodeTotals nodes, long running, long pending) {}

    /** Something that is wrong, and the page that says more. */
    public record Concern(String text, String link, String tone) {}

    public static void addTo(Routes routes) {
        routes.get("/overview", Role.VIEWER, Overview::show);
        routes.get("/overview.csv", Role.VIEWER, Overview::export);
        routes.menu("Cluster", "Overview", "overview", "/overview");
    }

    private static void show(Visit visit) {
        Span span = spanOf(visit);
        Activity activity = visit.backend().catalog().activity();
        List<Stretch> stretches = span.of(activity, visit.now());
        List<NodeView> nodes = visit.cluster().nodes();
        List<Census.Count> counts = visit.cluster().census().unfinished();
        Row whole = row("", "", nodes, counts);
        var partitions = new ArrayList<Row>();
        for (Partition partition : visit.cluster().partitions()) {
            partitions.add(row(
                    partition.name(),
                    partition.state().name().toLowerCase(Locale.ROOT),
                    nodes.stream()
                            .filter(node -> node.partitions().contains(partition.name()))
                            .toList(),
                    counts.stream()
                            .filter(count -> count.partition().equals(partition.name()))
                            .toList()));
        }
        visit.render(
                "load/overview",
                new Overview(
                        span,
                        whole,
                        partitions,
                        stretches.stream().reduce(Stretch::plus).orElseThrow(),
                        plots(stretches, whole.nodes(), visit.now()),
                        concerns(visit, whole.nodes()),
                        activity.complete()));
    }

    private static void export(Visit visit) throws IOException {
        List<Stretch> stretches = spanOf(visit).of(UseByAccount.wholeActivity(visit), visit.now());
        var csv = new Csv(
                visit,
                "load.csv",
                List.of(
                        "Start",
                        "Seconds",
                        "MeanCPUs",
                        "MeanGPUs",
                        "MeanJobsWaiting",
                        "JobsStarted",
                        "MeanWaitSeconds"));
        for (Stretch each : stretches) {
            csv.row(List.of(
                    each.start(),
                    each.length() / 1000,
                    rounded(mean(each.cpus(), each)),
                    rounded(mean(each.gpus(), each)),
                    rounded(mean(each.queued(), each)),
                    each.started(),
                    each.meanWait().toSeconds()));
        }
        csv.finish();
    }

    static BigDecimal rounded(double value) {
        return BigDecimal.valueOf(value).setScale(3, RoundingMode.HALF_UP);
    }

    /** A cluster with nothing older to show begins with its last hour. */
    private static Span spanOf(Visit visit) {
        return Arrays.stream(Span.values())
                .filter(span -> span.word().equals(visit.query("span")))
                .findFirst()
                .orElseGet(() -> Span.DAY.of(visit.backend().catalog().activity(), visit.now()).stream()
                                .anyMatch(each -> each.cpus() > 0
                                        && each.start().isBefore(visit.now().minus(Duration.ofHours(1))))
                        ? Span.DAY
                        : Span.HOUR);
    }

    private static Row row(String name, String state, List<NodeView> nodes, List<Census.Count> counts) {
        ToLongFunction<Status> jobs = status -> counts.stream()
                .filter(count -> count.status() == status)
                .mapToLong(Census.Count::jobs)
                .sum();
        return new Row(
                name, state, NodeTotals.of(nodes), jobs.applyAsLong(Status.RUNNING), jobs.applyAsLong(Status.PENDING));
    }

    private static List<Plot> plots(List<Stretch> stretches, NodeTotals nodes, Instant now) {
        Function<ToDoubleFunction<Stretch>, List<Plot.Column>> columns = value -> stretches.stream()
                .map(each -> new Plot.Column(
                        each.start(),
                        Words.length(Duration.between(each.start(), now)) + " ago",
                        value.applyAsDouble(each)))
                .toList();
        var plots = new ArrayList<Plot>();
        plots.add(new Plot(
                "CPUs in use",
                "held by jobs",
                columns.apply(each -> mean(each.cpus(), each)),
                nodes.cpus(),
                Plot::amount));
        if (nodes.gpus() > 0) {
            plots.add(new Plot(
                    "GPUs in use",
                    "held by jobs",
                    columns.apply(each -> mean(each.gpus(), each)),
                    nodes.gpus(),
                    Plot::amount));
        } else {
            plots.add(new Plot(
                    "Jobs started",
                    "each task of an array counts",
                    columns.apply(each -> (double) each.started()),
                    0,
                    Plot::amount));
        }
        plots.add(new Plot(
                "Jobs waiting",
                "eligible to start",
                columns.apply(each -> mean(each.queued(), each)),
                0,
                Plot::amount));
        plots.add(new Plot(
                "Waiting time",
                "mean of the jobs that started",
                columns.apply(each -> each.meanWait().toMillis() / 60_000.0),
                0,
                minutes -> Words.length(Duration.ofSeconds(Math.round(minutes * 60)))));
        return plots;
    }

    private static double mean(long sum, Stretch over) {
        return over.length() == 0 ? 0 : (double) sum / over.length();
    }

    private static List<Concern> concerns(Visit visit, NodeTotals nodes) {
        var concerns = new ArrayList<Concern>();
        if (nodes.out() > 0) {
            concerns.add(
                    new Concern(Words.counted(nodes.out(), "node") + " out of service", "/nodes?state=out", "warn"));
        }
        long unfit = NodeTotals.quarantined(visit.cluster().gpus(new GpuQuery(List.of(), null, null, 0)));
        if (unfit > 0) {
            concerns.add(new Concern(Words.counted(unfit, "GPU") + " in quarantine", "/nodes?state=quarantine", "bad"));
        }
        visit.cluster().cloud(0).groups().stream()
                .filter(group -> group.bar() != null)
                .forEach(group ->
                        concerns.add(new Concern("Group " + group.name() + " can get no machine", "/cloud", "bad")));
        visit.cluster().budgets().stream()
                .filter(budget -> budget.stage() != Budget.Stage.OPEN)
                .forEach(budget -> concerns.add(new Concern(
                        "Budget " + budget.budget().name()
                                + (budget.stage() == Budget.Stage.SPENT ? " is spent" : " is running out"),
                        "/cost",
                        "warn")));
        return concerns;
    }
}
