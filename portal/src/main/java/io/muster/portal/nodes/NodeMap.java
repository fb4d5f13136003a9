package io.muster.portal.nodes;

import io.muster.core.api.NodeView;
import io.muster.core.gpu.GpuQuery;
import io.muster.core.gpu.GpusView;
import io.muster.core.node.NodeStatus;
import io.muster.core.node.Partition;
import io.muster.core.value.BadInputException;
import io.muster.core.value.HostList;
import io.muster.portal.web.Csv;
import io.muster.portal.web.Links;
import io.muster.portal.web.Visit;
import io.muster.portal.web.Words;
import java.io.IOException;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * A page of the nodes that match.
 *
 * @param counts of those that match but for their state
 * @param reasons of all that match, whatever the page
 */
public record NodeMap(
        Filters filters,
        List<String> partitions,
        Map<NodeCondition, Long> counts,
        long quarantined,
        NodeTotals totals,
        int first,
        List<Cell> cells,
        List<Reason> reasons) {
    public static final int PAGE = 2000;
    public static final int MOST_REASONS = 50;
    private static final int MOST_NAMED = 120;

    /** {@code state} is a {@link NodeCondition}'s word, {@code out} or {@code quarantine}. */
    public record Filters(String text, String state, String partition) {
        public String link(String path, String inState, int first) {
            return Links.to(
                    path, "q", text, "state", inState, "partition", partition, "first", first == 0 ? "" : first);
        }
    }

    /** A node with its GPUs. */
    public record Cell(NodeView node, NodeCondition condition, List<GpusView.Item> gpus) {
        public String name() {
            return node.spec().name();
        }

        public long quarantined() {
            return gpus.stream().filter(gpu -> gpu.known().quarantine() != null).count();
        }

        public String reason() {
            NodeStatus.Reason reason = node.status().reason();
            return reason == null ? "" : reason.text();
        }

        public String summary() {
            return name() + ": " + condition.title() + (reason().isEmpty() ? "" : ", " + reason())
                    + (quarantined() == 0 ? "" : ", " + Words.counted(quarantined(), "GPU") + " in quarantine");
        }
    }

    /** Nodes that are out of service alike. {@code first} stands for them all. */
    public record Reason(String nodes, int count, Cell first) {}

    static void show(Visit visit) {
        Filters filters = filtersOf(visit);
        List<Cell> candidates = candidates(visit, filters);
        List<Cell> found = candidates.stream().filter(inState(filters.state())).toList();
        int first = visit.query("first").matches("\\d{1,9}") ? Integer.parseInt(visit.query("first")) : 0;
        visit.render(
                "nodes/map",
                new NodeMap(
                        filters,
                        visit.cluster().partitions().stream()
                                .map(Partition::name)
                                .toList(),
                        candidates.stream()
                                .collect(Collectors.groupingBy(
                                        Cell::condition,
                                        () -> new EnumMap<>(NodeCondition.class),
                                        Collectors.counting())),
                        candidates.stream().mapToLong(Cell::quarantined).sum(),
                        NodeTotals.of(found.stream().map(Cell::node).toList()),
                        first,
                        found.stream().skip(first).limit(PAGE).toList(),
                        reasons(found)));
    }

    static void export(Visit visit) throws IOException {
        Filters filters = filtersOf(visit);
        List<Cell> found = candidates(visit, filters).stream()
                .filter(inState(filters.state()))
                .toList();
        var csv = new Csv(
                visit,
                "nodes.csv",
                List.of(
                        "Node",
                        "State",
                        "Reason",
                        "Partitions",
                        "CPUs",
                        "CPUsInUse",
                        "MemoryMiB",
                        "MemoryMiBInUse",
                        "GPUs",
                        "GPUsInUse",
                        "GPUsInQuarantine",
                        "Jobs"));
        for (Cell cell : found) {
            NodeView node = cell.node();
            csv.row(List.of(
                    cell.name(),
                    node.fullState(),
                    cell.reason(),
                    String.join(",", node.partitions()),
                    node.spec().cpus(),
                    node.used().cpus(),
                    node.spec().memory().mebibytes(),
                    node.used().memory(),
                    node.spec().gpuCount(),
                    node.used().gpus().size(),
                    cell.quarantined(),
                    node.jobs().size()));
        }
        csv.finish();
    }

    /** Whether the nodes are too many to be shown with their names. */
    public boolean dense() {
        return totals.count() > MOST_NAMED;
    }

    public static String toneOf(GpusView.Item gpu) {
        return gpu.known().quarantine() != null
                ? "bad"
                : gpu.job() != null ? "info" : gpu.task() != null || gpu.known().withheld() ? "warn" : "good";
    }

    public static String stateOf(GpusView.Item gpu) {
        return gpu.known().quarantine() != null
                ? "In quarantine"
                : gpu.job() != null
                        ? "In use"
                        : gpu.task() != null || gpu.known().withheld() ? "Being checked" : "Free";
    }

    private static Filters filtersOf(Visit visit) {
        return new Filters(visit.query("q").strip(), visit.query("state"), visit.query("partition"));
    }

    private static List<Cell> candidates(Visit visit, Filters filters) {
        Map<String, List<GpusView.Item>> gpus = visit.cluster().gpus(new GpuQuery(List.of(), null, null, 0)).stream()
                .collect(Collectors.toMap(GpusView::node, GpusView::gpus));
        String text = filters.text().toLowerCase(Locale.ROOT);
        Set<String> listed = listedIn(filters.text());
        return visit.cluster().nodes().stream()
                .filter(node ->
                        filters.partition().isEmpty() || node.partitions().contains(filters.partition()))
                .map(node -> new Cell(
                        node,
                        NodeCondition.of(node),
                        gpus.getOrDefault(node.spec().name(), List.of())))
                .filter(cell -> text.isEmpty()
                        || listed.contains(cell.name())
                        || (cell.name() + " " + cell.reason() + " "
                                        + String.join(" ", cell.node().spec().features()))
                                .toLowerCase(Locale.ROOT)
                                .contains(text))
                .toList();
    }

    /** What is half typed, or is no host list at all, is only text. */
    private static Set<String> listedIn(String text) {
        try {
            return new HashSet<>(HostList.expand(text));
        } catch (BadInputException _) {
            return Set.of();
        }
    }

    private static Predicate<Cell> inState(String state) {
        return cell -> switch (state) {
            case "" -> true;
            case "out" -> cell.condition().out();
            case "quarantine" -> cell.quarantined() > 0;
            default -> cell.condition().word().equals(state);
        };
    }

    private static List<Reason> reasons(List<Cell> cells) {
        return cells.stream()
                .filter(cell -> cell.condition().out())
                .collect(Collectors.groupingBy(
                        cell -> cell.condition() + " " + cell.reason(), LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(alike -> new Reason(
                        HostList.fold(alike.stream().map(Cell::name).toList()), alike.size(), alike.getFirst()))
                .toList();
    }
}
