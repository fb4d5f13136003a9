package io.muster.portal.api;

import io.muster.core.api.Census;
import io.muster.core.api.Cluster;
import io.muster.core.api.LicenseView;
import io.muster.core.api.NodeView;
import io.muster.core.cloud.CloudView;
import io.muster.core.cloud.Machine;
import io.muster.core.cloud.Power;
import io.muster.core.cloud.Rental;
import io.muster.core.cost.BudgetView;
import io.muster.core.cost.Money;
import io.muster.core.gpu.GpuQuery;
import io.muster.core.job.Status;
import io.muster.core.resource.Resources;
import io.muster.core.value.MemorySize;
import io.muster.portal.web.Visit;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.IOException;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One scrape by Prometheus. It reads counts that the controller keeps, and the nodes, and never walks the jobs. */
final class Metrics {
    private final Cluster cluster;
    private final Map<String, GaugeSnapshot.Builder> gauges = new TreeMap<>();
    private final Map<String, CounterSnapshot.Builder> counters = new TreeMap<>();

    private Metrics(Cluster cluster) {
        this.cluster = cluster;
    }

    static void serve(Visit visit) throws IOException {
        var metrics = new Metrics(visit.cluster());
        metrics.controller();
        metrics.jobs();
        metrics.nodes();
        metrics.cloud();
        MetricSnapshots.Builder all = MetricSnapshots.builder();
        metrics.gauges.values().forEach(gauge -> all.metricSnapshot(gauge.build()));
        metrics.counters.values().forEach(counter -> all.metricSnapshot(counter.build()));
        PrometheusTextFormatWriter writer = PrometheusTextFormatWriter.create();
        writer.write(visit.http().contentType(writer.getContentType()).outputStream(), all.build());
    }

    private void controller() {
        Cluster.About about = cluster.about();
        Runtime jvm = Runtime.getRuntime();
        gauge(
                "start_time_seconds",
                "When the controller started",
                about.startedAt().getEpochSecond(),
                "cluster",
                about.settings().name(),
                "version",
                about.version());
        gauge("store_up", "Whether the last commit succeeded", cluster.storesChanges() ? 1 : 0);
        gauge("heap_bytes", "The controller's memory in use", jvm.totalMemory() - jvm.freeMemory());
        for (LicenseView license : cluster.licenses()) {
            gauge("licenses", "Licences", license.used(), "license", license.name(), "use", "allocated");
            gauge(
                    "licenses",
                    "Licences",
                    Math.max(0, license.total() - license.used()),
                    "license",
                    license.name(),
                    "use",
                    "idle");
        }
    }

    /** Every partition has every series from the start, since a rate misses the first step of one that appears later. */
    private void jobs() {
        Census census = cluster.census();
        var counts = new LinkedHashMap<List<Object>, Census.Count>();
        Stream<Census.Count> zeros = cluster.partitions().stream()
                .flatMap(partition -> Arrays.stream(Status.values())
                        .map(status -> new Census.Count(partition.name(), status, 0, 0, 0)));
        Stream.of(zeros, census.unfinished().stream(), census.ended().stream())
                .flatMap(some -> some)
                .forEach(count -> counts.put(List.of(count.partition(), count.status()), count));
        for (Census.Count count : counts.values()) {
            String[] labels = {"partition", count.partition(), "state", word(count.status())};
            if (Status.UNFINISHED.contains(count.status())) {
                gauge("jobs", "Jobs in the queue, each task of an array counted", count.jobs(), labels);
                gauge("job_cpus", "CPUs that jobs hold or ask for", count.cpus(), labels);
                gauge("job_gpus", "GPUs that jobs hold or ask for", count.gpus(), labels);
            } else {
                counter("jobs_ended", "Attempts that have ended", (double) count.jobs(), labels);
            }
        }
        counter("jobs_submitted", "Jobs submitted", (double) census.submitted());
        counter("jobs_started", "Attempts started", (double) census.started());
        counter(
                "job_wait_seconds",
                "How long those had been eligible, in all",
                census.waited().toMillis() / 1000.0);
    }

    private void nodes() {
        List<NodeView> nodes = cluster.nodes();
        Map<State, Long> states = nodes.stream().collect(Collectors.groupingBy(State::of, Collectors.counting()));
        for (State state : State.values()) {
            gauge("nodes", "Nodes", states.getOrDefault(state, 0L), "state", word(state));
        }
        use("cpus", "CPUs", nodes, Resources::cpus);
        use("memory_bytes", "Memory", nodes, resources -> new MemorySize(resources.memory()).bytes());
        use("gpus", "GPUs", nodes, resources -> resources.gpus().size());
        long quarantined = cluster.gpus(new GpuQuery(List.of(), null, null, 0)).stream()
                .flatMap(node -> node.gpus().stream())
                .filter(gpu -> gpu.known().quarantine() != null)
                .count();
        gauge("gpus_quarantined", "GPUs that are kept from jobs for a fault", quarantined);
    }

    private void use(String name, String help, List<NodeView> nodes, ToLongFunction<Resources> amount) {
        long allocated = 0;
        long idle = 0;
        long all = 0;
        for (NodeView node : nodes) {
            long used = amount.applyAsLong(node.used());
            long capacity = amount.applyAsLong(node.spec().capacity());
            allocated += used;
            idle += State.of(node).inService() ? capacity - used : 0;
            all += capacity;
        }
        gauge(name, help, allocated, "use", "allocated");
        gauge(name, help, idle, "use", "idle");
        gauge(name, help, all - allocated - idle, "use", "unavailable");
    }

    private void cloud() {
        CloudView cloud = cluster.cloud(0);
        for (CloudView.GroupView group : cloud.groups()) {
            for (Machine.Phase phase : EnumSet.complementOf(EnumSet.of(Machine.Phase.GONE))) {
                long count = cloud.machines().stream()
                        .filter(machine -> machine.group().equals(group.name()) && machine.phase() == phase)
                        .count();
                gauge("machines", "Rented machines", count, "group", group.name(), "phase", word(phase));
            }
        }
        for (BudgetView view : cluster.budgets()) {
            String name = view.budget().name();
            gauge("budget_spent", "Spent in the budget's period", Money.decimal(view.spent()), "budget", name);
            gauge(
                    "budget_limit",
                    "The budget for a period",
                    Money.decimal(view.budget().limit()),
                    "budget",
                    name);
        }
    }

    private void gauge(String name, String help, Number value, String... labels) {
        gauges.computeIfAbsent(
                        name,
                        _ -> GaugeSnapshot.builder().name("muster_" + name).help(help))
                .dataPoint(GaugeSnapshot.GaugeDataPointSnapshot.builder()
                        .value(value.doubleValue())
                        .labels(Labels.of(labels))
                        .build());
    }

    private void counter(String name, String help, double value, String... labels) {
        counters.computeIfAbsent(
                        name,
                        _ -> CounterSnapshot.builder().name("muster_" + name).help(help))
                .dataPoint(CounterSnapshot.CounterDataPointSnapshot.builder()
                        .value(value)
                        .labels(Labels.of(labels))
                        .build());
    }

    private static String word(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }

    /** One word for each node, so that the series add up to the cluster. */
    private enum State {
        IDLE,
        MIXED,
        ALLOCATED,
        DRAIN,
        DOWN,
        NOT_RESPONDING,
        POWERING_UP,
        POWERING_DOWN,
        POWERED_DOWN;

        static State of(NodeView node) {
            Rental rental = node.rental();
            if (node.status().out()) {
                return node.status().down() ? DOWN : DRAIN;
            }
            if (rental != null && rental.power().stage() != Power.Stage.UP) {
                return valueOf(rental.power().stage().name());
            }
            return node.silent() ? NOT_RESPONDING : valueOf(node.base().name());
        }

        boolean inService() {
            return compareTo(DRAIN) < 0;
        }
    }
}
