package io.muster.commands.sinfo;

import static io.muster.commands.table.Field.fixed;
import static io.muster.commands.table.Field.number;
import static io.muster.commands.table.Field.text;

import io.muster.commands.table.Field;
import io.muster.commands.table.FieldTable;
import io.muster.commands.text.Durations;
import io.muster.commands.text.Gres;
import io.muster.core.api.NodeView;
import io.muster.core.node.NodeLoad;
import io.muster.core.node.NodeSpec;
import io.muster.core.node.NodeStatus;
import io.muster.core.node.Partition;
import io.muster.core.resource.Range;
import io.muster.core.user.Identity;
import io.muster.core.value.HostList;
import io.muster.core.value.TimeLimit;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What sinfo can show, grouped by how each field decides which nodes share a row. */
final class NodeFields {
    static final String DEFAULT = "%9P %.5a %.10l %.6D %.6t %N";
    static final String SUMMARY = "%9P %.5a %.10l %.16F %N";
    static final String LONG = "%9P %.5a %.10l %.10s %.4r %.8h %.10g %.6D %.11T %.11i %N";
    static final String PER_NODE = "%9N %.6D %.9P %6t";
    static final String PER_NODE_LONG = "%9N %.6D %.9P %.11T %4c %.8z %.6m %.8d %.6w %.8f %20E";
    static final String REASONS = "%20E %9u %19H %N";
    static final String REASONS_LONG = "%20E %12U %19H %6t %N";

    private static final String EVERYTHING =
            "%a|%b|%c|%d|%e|%f|%g|%h|%i|%l|%m|%n|%o|%p|%r|%s|%t|%u|%v|%w|%z|%A |%B |%C "
                    + "|%D |%E |%F |%G |%H |%I |%L |%M |%N |%O |%P |%R |%S |%T |%U |%V |%X |%Y |%Z ";
    private static final String NULL = "(null)";
    private static final String UNKNOWN = "Unknown";
    private static final String NO_LIMIT = "infinite";

    private static final Comparator<NodeGroup> BY_FIRST_NODE = Comparator.comparing(
            group -> group.first().map(node -> node.spec().name()).orElse(""), HostList.ORDER);

    /** What {@code #P} sorts by. */
    static final Field<NodeGroup> POSITION = number("", "", NodeGroup::position);

    /** Nodes that differ in one of these are on different rows. */
    static final List<Field<NodeGroup>> DISTINGUISHING = List.of(
            Field.<NodeGroup>text(
                            "P Partition",
                            "PARTITION",
                            group -> group.partition().name()
                                    + (group.partition().byDefault() ? "*" : ""))
                    .orderedBy(Comparator.comparing(group -> group.partition().name())),
            partition("R PartitionName", "PARTITION", Partition::name),
            partition("a Available", "AVAIL", it -> it.state().name().toLowerCase(Locale.ROOT)),
            partition("h OverSubscribe", "OVERSUBSCRIBE", it -> it.exclusive() ? "EXCLUSIVE" : "NO"),
            partition("l Time", "TIMELIMIT", it -> limit(it.maxTime()))
                    .rankedBy(group -> group.partition().maxTime().minutes()),
            partition("L DefaultTime", "DEFAULTTIME", it -> it.defaultTime() == null ? "n/a" : limit(it.defaultTime()))
                    .rankedBy(group -> group.partition().limitFor(null).minutes()),
            partition("s Size", "JOB_SIZE", NodeFields::jobSize)
                    .rankedBy(group -> group.partition().maxNodes() == 0
                            ? Long.MAX_VALUE
                            : group.partition().maxNodes()),
            partition(
                    "g Groups",
                    "GROUPS",
                    it -> it.allowGroups().isEmpty() ? "all" : String.join(",", it.allowGroups())),
            number(
                    "p PriorityTier Priority",
                    "PRIO_TIER",
                    group -> group.partition().tier()),
            text(
                    "M PreemptMode",
                    "PREEMPT_MODE",
                    group -> group.display()
                            .settings()
                            .policy()
                            .preemption()
                            .modeIn(group.partition())
                            .name()),
            state("t StateCompact", "STATE", NodeState::compact),
            state("T StateLong", "STATE", NodeState::full),
            state("StateComplete", "STATECOMPLETE", node -> node.fullState().toLowerCase(Locale.ROOT)),
            node("n NodeHost", "HOSTNAMES", "", it -> it.spec().name()).orderedBy(BY_FIRST_NODE),
            node("o NodeAddr", "NODE_ADDR", "", NodeView::address),
            node(
                    "v Version",
                    "VERSION",
                    "N/A",
                    it -> it.facts() == null ? null : it.facts().version()),
            node("f Features", "AVAIL_FEATURES", NULL, NodeFields::features),
            node("b features_act", "ACTIVE_FEATURES", NULL, NodeFields::features),
            node("G Gres", "GRES", NULL, it -> Gres.configured(it.spec()).orElse(null)),
            node("GresUsed", "GRES_USED", NULL, it -> Gres.used(it.spec(), it.used())),
            node(
                    "i Reservation",
                    "RESERVATION",
                    "",
                    it -> it.reserved().stream().map(NodeView.Reserved::name).collect(Collectors.joining(","))),
            node("AllocMem", "ALLOCMEM", "0", it -> Long.toString(it.used().memory())),
            node("Comment", "COMMENT", NULL, it -> it.status().comment()),
            text(
                    "E Reason",
                    "REASON",
                    group -> group.reason().map(NodeStatus.Reason::text).orElse("none")),
            Field.<NodeGroup>text(
                            "H TimeStamp",
                            "TIMESTAMP",
                            group -> group.reason()
                                    .map(reason -> group.display().times().format(reason.at()))
                                    .orElse(UNKNOWN))
                    .rankedBy(group -> group.reason()
                            .map(reason -> reason.at().getEpochSecond())
                            .orElse(0L)),
            text(
                    "u User",
                    "USER",
                    group -> group.reasonAuthor().map(Identity::name).orElse(UNKNOWN)),
            text(
                    "U UserLong",
                    "USER",
                    group -> group.reasonAuthor()
                            .map(user -> user.name() + "(" + user.id() + ")")
                            .orElse(UNKNOWN)));

    /** These show the range within a row, unless {@code --exact} makes them distinguish too. */
    static final List<Field<NodeGroup>> RANGING = List.of(
            size("c CPUs", "CPUS", NodeSpec::cpus),
            size("m Memory", "MEMORY", spec -> spec.memory().mebibytes()),
            size("d Disk", "TMP_DISK", spec -> spec.tmpDisk().mebibytes()),
            size("w Weight", "WEIGHT", NodeSpec::weight),
            size("X Sockets", "SOCKETS", NodeSpec::sockets),
            size("Y Cores", "CORES", NodeSpec::coresPerSocket),
            size("Z Threads", "THREADS", NodeSpec::threadsPerCore),
            text("z SocketCoreThread", "S:C:T", NodeFields::topology)
                    .rankedBy(group -> group.least(it -> it.spec().cpus())),
            reported("e FreeMem", "FREE_MEM", load -> load.freeMemory().mebibytes(), Long::toString),
            reported(
                    "O CPUsLoad",
                    "CPU_LOAD",
                    load -> Math.round(load.load() * 100),
                    hundredths -> BigDecimal.valueOf(hundredths, 2).toPlainString()));

    private static final List<Field<NodeGroup>> SUMMING = List.of(
            text("N NodeList", "NODELIST", NodeGroup::nodeList).orderedBy(BY_FIRST_NODE),
            number("D Nodes", "NODES", group -> group.nodes().size()),
            census("A NodeAI", "NODES(A/I)", NodeGroup::countNodes, NodeGroup.Census::brief),
            census("F NodeAIOT", "NODES(A/I/O/T)", NodeGroup::countNodes, NodeGroup.Census::full),
            census("C CPUsState", "CPUS(A/I/O/T)", NodeGroup::countCpus, NodeGroup.Census::full));

    private static final List<Field<NodeGroup>> UNUSED = List.of(
            fixed("S AllocNodes", "ALLOCNODES", "all"),
            fixed("V Cluster", "CLUSTER", "N/A"),
            fixed("Extra", "EXTRA", NULL),
            fixed("B MaxCPUsPerNode", "MAX_CPUS_PER_NODE", "UNLIMITED"),
            fixed("Port", "PORT", "0"),
            number(
                    "I PriorityJobFactor",
                    "PRIO_JOB_FACTOR",
                    group -> group.partition().priorityFactor()),
            fixed("r Root", "ROOT", "no"));

    static final FieldTable<NodeGroup> TABLE = new FieldTable<>(
            List.of(DISTINGUISHING, RANGING, SUMMING, UNUSED),
            EVERYTHING,
            List.of(DEFAULT, SUMMARY, LONG, PER_NODE, PER_NODE_LONG, REASONS, REASONS_LONG));

    private NodeFields() {}

    private static Field<NodeGroup> partition(String keys, String heading, Function<Partition, String> value) {
        return text(keys, heading, group -> value.apply(group.partition()));
    }

    private static Field<NodeGroup> node(
            String keys, String heading, String unset, Function<NodeView, @Nullable String> value) {
        return text(keys, heading, group -> group.first().map(value).orElse(unset));
    }

    private static Field<NodeGroup> state(String keys, String heading, Function<NodeView, @Nullable String> word) {
        return node(keys, heading, "n/a", word)
                .orderedBy(Comparator.comparing(
                        group -> group.first().orElse(null), Comparator.nullsFirst(NodeState.ORDER)));
    }

    private static Field<NodeGroup> size(String keys, String heading, ToLongFunction<NodeSpec> size) {
        ToLongFunction<NodeView> ofNode = node -> size.applyAsLong(node.spec());
        return Field.<NodeGroup>text(keys, heading, group -> group.atLeast(ofNode))
                .rankedBy(group -> group.least(ofNode));
    }

    private static Field<NodeGroup> reported(
            String keys, String heading, ToLongFunction<NodeLoad> measure, LongFunction<String> format) {
        return Field.<NodeGroup>text(keys, heading, group -> group.range(measure, format))
                .rankedBy(group -> group.reports(measure).getMax());
    }

    private static Field<NodeGroup> census(
            String keys,
            String heading,
            Function<NodeGroup, NodeGroup.Census> count,
            Function<NodeGroup.Census, String> format) {
        return text(keys, heading, count.andThen(format))
                .rankedBy(group -> count.apply(group).allocated());
    }

    private static String limit(TimeLimit limit) {
        return limit.unlimited() ? NO_LIMIT : Durations.brief(limit);
    }

    private static String jobSize(Partition partition) {
        return partition.maxNodes() == 0 ? "1-" + NO_LIMIT : new Range(1, partition.maxNodes()).toString();
    }

    private static @Nullable String features(NodeView node) {
        return node.spec().features().isEmpty()
                ? null
                : String.join(",", node.spec().features());
    }

    private static String topology(NodeGroup group) {
        return group.atLeast(node -> node.spec().sockets()) + ":"
                + group.atLeast(node -> node.spec().coresPerSocket()) + ":"
                + group.atLeast(node -> node.spec().threadsPerCore());
    }
}
