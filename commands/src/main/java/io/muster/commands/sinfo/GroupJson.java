package io.muster.commands.sinfo;

import io.muster.commands.json.Body;
import io.muster.commands.json.Doc;
import io.muster.commands.json.NodeJson;
import io.muster.commands.json.PartitionJson;
import io.muster.commands.json.Version;
import io.muster.commands.shell.Shell;
import io.muster.commands.text.Gres;
import io.muster.core.api.NodeView;
import io.muster.core.node.NodeSpec;
import io.muster.core.node.NodeStatus;
import io.muster.core.node.Partition;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.function.ToLongFunction;

/** The rows of {@code sinfo --json}. */
final class GroupJson {
    /** The columns in which the nodes of one row agree: all that the JSON has one value for. */
    static final String ALIKE = "Partition,StateComplete,Features,Gres,GresUsed,Reservation,AllocMem,Comment,Reason,"
            + "TimeStamp,User,CPUs,Memory,Disk,Weight,SocketCoreThread";

    private GroupJson() {}

    static Body of(Shell shell, Version version, List<NodeGroup> rows) {
        var partitions = new PartitionJson(shell, version);
        var made = new HashMap<Partition, Doc>();
        return Body.list(
                "sinfo",
                rows.stream()
                        .map(row -> row(row).put(
                                        "partition", made.computeIfAbsent(row.partition(), partitions::partition))));
    }

    private static Doc row(NodeGroup group) {
        Optional<NodeView> first = group.first();
        String features =
                first.map(node -> String.join(",", node.spec().features())).orElse("");
        LongSummaryStatistics free = group.reports(load -> load.freeMemory().mebibytes());
        Doc doc = new Doc()
                .words("node.state", first.map(NodeJson::states).orElse(List.of()))
                .words(
                        "nodes.nodes",
                        group.nodes().stream().map(node -> node.spec().name()).toList())
                .words(
                        "nodes.hostnames",
                        group.nodes().stream().map(NodeJson::host).toList())
                .words(
                        "nodes.addresses",
                        group.nodes().stream().map(NodeView::address).toList())
                .put("memory.allocated", first.map(node -> node.used().memory()).orElse(0L))
                .number("memory.free.minimum", free.getCount() == 0 ? null : free.getMin())
                .number("memory.free.maximum", free.getCount() == 0 ? null : free.getMax())
                .text("features.total", features)
                .text("features.active", features)
                .text(
                        "gres.total",
                        first.flatMap(node -> Gres.configured(node.spec())).orElse(""))
                .text(
                        "gres.used",
                        first.map(node -> Gres.used(node.spec(), node.used())).orElse(""))
                .text("comment", first.map(node -> node.status().comment()).orElse(""))
                .text(
                        "reason.description",
                        group.reason().map(NodeStatus.Reason::text).orElse(""))
                .put(
                        "reason.time",
                        Doc.seconds(group.reason().map(NodeStatus.Reason::at).orElse(null)))
                .text("reason_set_by_user", first.map(NodeJson::reasonAuthor).orElse(""))
                .joined("reservation", first.map(NodeJson::reservations).orElse(List.of()))
                .blank("cluster extra resource_spec.cpus")
                .zero("port resource_spec.memory")
                .infinite("cpus.per_node.max");
        census(doc, "nodes", group.countNodes());
        census(doc, "cpus", group.countCpus());
        range(doc, "cpus.load", group.reports(NodeJson::load));
        range(doc, "cpus", sizes(group, NodeSpec::cpus));
        range(doc, "sockets", sizes(group, NodeSpec::sockets));
        range(doc, "cores", sizes(group, NodeSpec::coresPerSocket));
        range(doc, "threads", sizes(group, NodeSpec::threadsPerCore));
        range(doc, "disk", sizes(group, spec -> spec.tmpDisk().mebibytes()));
        range(doc, "memory", sizes(group, spec -> spec.memory().mebibytes()));
        range(doc, "weight", sizes(group, NodeSpec::weight));
        return doc;
    }

    private static LongSummaryStatistics sizes(NodeGroup group, ToLongFunction<NodeSpec> size) {
        return group.nodes().stream().map(NodeView::spec).mapToLong(size).summaryStatistics();
    }

    private static void range(Doc doc, String key, LongSummaryStatistics values) {
        doc.put(key + ".minimum", values.getCount() == 0 ? 0 : values.getMin())
                .put(key + ".maximum", values.getCount() == 0 ? 0 : values.getMax());
    }

    private static void census(Doc doc, String key, NodeGroup.Census count) {
        doc.put(key + ".allocated", count.allocated())
                .put(key + ".idle", count.idle())
                .put(key + ".other", count.total() - count.allocated() - count.idle())
                .put(key + ".total", count.total());
    }
}
