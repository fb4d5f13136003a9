package io.muster.commands.sacctmgr;

import io.muster.commands.accounting.AccountingField;
import io.muster.commands.accounting.Columns;
import io.muster.commands.table.Page;
import io.muster.commands.text.Texts;
import io.muster.commands.text.Times;
import io.muster.commands.text.Tres;
import io.muster.core.api.NodeView;
import io.muster.core.node.NodeSpec;
import io.muster.core.node.Outage;
import io.muster.core.value.HostList;
import io.muster.core.value.Keyword;
import io.muster.core.value.TimeLimit;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** {@code sacctmgr show event}: when nodes were out of service, and why. */
final class Events {
    private static final String FORMAT = "Cluster,NodeName,Start,End,State,Reason,User";

    private final Session session;
    private final Clauses clauses;
    private final Times times;
    private final Map<String, NodeSpec> nodes;

    Events(Session session, Clauses clauses) {
        this.session = session;
        this.clauses = clauses;
        times = Times.of(session.shell);
        nodes = session.shell.cluster().nodes().stream()
                .map(NodeView::spec)
                .collect(Collectors.toMap(NodeSpec::name, spec -> spec));
    }

    void run() {
        if (session.json != null) {
            throw session.shell.error("--json is not supported for events", "Use --parsable2.");
        }
        List<String> format =
                clauses.list("F[ormat]").filter(some -> !some.isEmpty()).orElseGet(() -> Texts.list(FORMAT));
        var columns = new Columns<>(format.stream().map(this::field).toList(), session.style, "|");
        List<Outage> events = select();
        var page = new Page(session.shell);
        if (session.header) {
            columns.printHeader(page);
        }
        events.forEach(event -> columns.print(page, event));
        page.send();
    }

    private List<Outage> select() {
        clauses.flag("where");
        clauses.flag("All_C[lusters]");
        boolean allTime = clauses.flag("All_T[ime]");
        Optional<List<String>> states = clauses.list("Stat[es]");
        Optional<Instant> start = clauses.value("S[tart]").map(times::parsePast);
        Optional<Instant> end = clauses.value("En[d]").map(times::parsePast);
        boolean open = !known(clauses.list("Co[ndFlags]"), "Open").isEmpty()
                || (states.isPresent() && start.isEmpty() && !allTime);
        List<String> kinds = known(clauses.list("Ev[ents]"), "N[ode] C[luster]");
        var tests = new ArrayList<Predicate<Outage>>();
        tests.add(event -> !open || event.end().equals(Outage.ONGOING));
        tests.add(_ -> kinds.isEmpty() || kinds.stream().anyMatch(kind -> Keyword.spells(kind, "N[ode]")));
        clauses.list("C[lusters]")
                .ifPresent(names -> tests.add(_ -> names.stream().anyMatch(session::isThisCluster)));
        clauses.value("N[odes] NodeName[s]")
                .map(HostList::expand)
                .map(Set::copyOf)
                .ifPresent(names -> tests.add(event -> names.contains(event.node())));
        List<String> wanted = known(states, "DOWN DRAIN DRAINED DRAINING REBOOT REBOOT_ISSUED");
        tests.add(event -> wanted.isEmpty()
                || wanted.stream()
                        .anyMatch(state -> event.cause()
                                .state()
                                .startsWith(state.toUpperCase(Locale.ROOT).replaceFirst("(_ISSUED|ED|ING)$", ""))));
        clauses.list("R[eason]")
                .ifPresent(texts ->
                        tests.add(event -> texts.stream().anyMatch(event.cause().reason()::contains)));
        clauses.list("U[sers]")
                .ifPresent(users -> tests.add(event -> event.cause().by() != null
                        && (users.contains(event.cause().by().name())
                                || users.contains(
                                        Long.toString(event.cause().by().id())))));
        clauses.value("MinC[PUs]")
                .map(text -> Texts.count(text, 0))
                .ifPresent(least -> tests.add(event -> cpus(event) >= least));
        clauses.value("MaxC[PUs]")
                .map(text -> Texts.count(text, 0))
                .ifPresent(most -> tests.add(event -> cpus(event) <= most));
        clauses.requireNoOtherCondition();
        Instant yesterday = times.startOfDay(session.shell.now().minus(Duration.ofDays(1)));
        return session
                .shell
                .cluster()
                .outages(start.orElse(allTime ? Instant.EPOCH : yesterday), end.orElse(Outage.ONGOING))
                .stream()
                .filter(event -> tests.stream().allMatch(test -> test.test(event)))
                .sorted(Comparator.comparing(Outage::start)
                        .thenComparing(Outage::node)
                        .thenComparing(Outage::end))
                .toList();
    }

    private static List<String> known(Optional<List<String>> given, String keywords) {
        for (String word : given.orElse(List.of())) {
            if (!Keyword.spells(word, keywords)) {
                throw Session.failure(
                        " Unknown value: " + word, "The values are: " + keywords.replaceAll("[\\[\\]]", ""));
            }
        }
        return given.orElse(List.of());
    }

    private AccountingField<Outage> field(String item) {
        String name = item.replaceFirst("%.*", "");
        AccountingField<Outage> field = fields().stream()
                .filter(each -> Keyword.spells(name, each.getKey()))
                .findFirst()
                .orElseThrow(() -> Session.failure("Unknown field '%s'".formatted(name.toLowerCase(Locale.ROOT)), ""))
                .getValue();
        return name.equals(item)
                ? field
                : new AccountingField<>(field.name(), Columns.width(item.substring(name.length() + 1)), field.text());
    }

    private List<Map.Entry<String, AccountingField<Outage>>> fields() {
        return List.of(
                field("ClusterN[odes]", "Cluster Nodes", 20, _ -> null),
                field("Cl[uster]", "Cluster", 10, _ -> session.cluster()),
                field("CPU[Count] CPUs", "CPU Cnt", 7, this::cpus),
                field(
                        "Du[ration]",
                        "Duration",
                        13,
                        event -> TimeLimit.clock(Duration.between(
                                event.start(), Collections.min(List.of(event.end(), session.shell.now()))))),
                field(
                        "En[d] TimeE[nd]",
                        "TimeEnd",
                        19,
                        event -> event.end().equals(Outage.ONGOING) ? "Unknown" : times.format(event.end())),
                field("EventR[aw]", "EventRaw", 8, _ -> 2),
                field("Ev[ent]", "Event", 7, _ -> "Node"),
                field("N[odeName]", "NodeName", -15, Outage::node),
                field(
                        "R[eason]",
                        "Reason",
                        30,
                        event -> Texts.printable(event.cause().reason())),
                field("Star[t] TimeS[tart]", "TimeStart", 19, event -> times.format(event.start())),
                field("Stat[e]", "State", 6, event -> event.cause().state()),
                field(
                        "TR[ES]",
                        "TRES",
                        20,
                        event -> Optional.ofNullable(nodes.get(event.node()))
                                .map(Tres::configuredOn)
                                .orElse(null)),
                field(
                        "U[ser]",
                        "User",
                        10,
                        event -> event.cause().by() == null
                                ? null
                                : "%s(%d)"
                                        .formatted(
                                                event.cause().by().name(),
                                                event.cause().by().id())));
    }

    private static Map.Entry<String, AccountingField<Outage>> field(
            String names, String header, int width, Function<Outage, @Nullable Object> value) {
        return Map.entry(names, AccountingField.of(header, width, value));
    }

    private int cpus(Outage event) {
        NodeSpec node = nodes.get(event.node());
        return node == null ? 0 : node.cpus();
    }
}
