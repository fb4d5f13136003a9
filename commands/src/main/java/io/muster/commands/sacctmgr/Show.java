package io.muster.commands.sacctmgr;

import io.muster.commands.accounting.Columns;
import io.muster.commands.json.Envelope;
import io.muster.commands.table.Page;
import io.muster.commands.text.Texts;
import io.muster.core.account.Account;
import io.muster.core.account.Accounts;
import io.muster.core.account.Association;
import io.muster.core.account.Member;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code sacctmgr show}. */
final class Show {
    private static final String OF_ASSOCIATIONS =
            "Cluster,Account,User,Partition,Share,Priority,GrpJobs,GrpTRES,GrpSubmit,"
                    + "GrpWall,GrpTRESMins,MaxJobs,MaxTRES,MaxTRESPerNode,MaxSubmit,MaxWall,MaxTRESMins,QOS,DefaultQOS,GrpTRESRunMins";
    private static final String PER_JOB = "MaxJobs,MaxNodes,MaxCPUs,MaxSubmit,MaxWall,MaxCPUMins,QOS,DefaultQOS";
    private static final String OF_QOS = "Name,Priority,GraceTime,Preempt,PreemptExemptTime,PreemptMode,Flags%40,"
            + "UsageThreshold,UsageFactor,GrpTRES,GrpTRESMins,GrpTRESRunMins,GrpJobs,GrpSubmit,GrpWall,MaxTRES,MaxTRESPerNode,"
            + "MaxTRESMins,MaxWall,MaxTRESPU,MaxJobsPU,MaxSubmitPU,MaxTRESPA,MaxJobsPA,MaxSubmitPA,MinTRES";
    private static final String OF_CLUSTERS =
            "Cluster,ControlHost,ControlPort,RPC,Share,GrpJobs,GrpTRES,GrpSubmit,MaxJobs,MaxTRES,MaxSubmit,MaxWall,QOS,DefaultQOS";

    private final Session session;
    private final Clauses clauses;
    private final Accounts tree;
    private final boolean withAssociations;
    private final boolean withCoordinators;
    private final boolean withoutLimits;
    private final boolean ownLimits;
    private final boolean ownQos;
    private final Map<String, String> coordinated = new HashMap<>();

    Show(Session session, Clauses clauses) {
        this.session = session;
        this.clauses = clauses;
        tree = session.shell.cluster().accounts();
        tree.accounts()
                .keySet()
                .forEach(account -> tree.coordinatorsOf(account)
                        .forEach(user -> coordinated.merge(user, account, (some, more) -> some + "," + more)));
        withAssociations = clauses.flag("WithA[ssociations]") || session.withAssociations;
        withCoordinators = clauses.flag("WithC[oordinators]");
        withoutLimits = clauses.flag("WOL[imits]");
        ownLimits = clauses.flag("WOPL[imits] WOPI[nfo]");
        ownQos = clauses.flag("WithR[awQOSLevel]") || ownLimits;
    }

    void run(Entity entity) {
        if (clauses.flag("WithD[eleted]")) {
            throw session.shell.error("WithDeleted is not supported: what is deleted is not kept", "");
        }
        boolean asTree = clauses.flag("Tree");
        List<String> format =
                clauses.list("Fo[rmat]").filter(some -> !some.isEmpty()).orElseGet(() -> Texts.list(format(entity)));
        var columns = new Columns<>(
                format.stream().map(item -> Fields.of(item, asTree)).toList(), session.style, "|");
        List<Row> rows = rows(entity);
        if (session.json != null) {
            Envelope.print(session.shell, session.json, new RowJson(tree, session.cluster()).of(entity, rows));
            return;
        }
        var page = new Page(session.shell);
        if (session.header) {
            columns.printHeader(page);
        }
        rows.forEach(row -> columns.print(page, row));
        page.send();
    }

    private String format(Entity entity) {
        String coordinators = withCoordinators ? ",Coordinators" : "";
        return switch (entity) {
            case ACCOUNT ->
                "Account,Description,Organization"
                        + ofAssociations(
                                "Cluster,ParentName,User",
                                "Share,Priority,GrpJobs,GrpNodes,GrpCPUs,GrpMem,GrpSubmit,GrpWall,GrpCPUMins")
                        + coordinators;
            case USER ->
                "User,DefaultAccount,AdminLevel" + ofAssociations("Cluster,Account,Partition", "Share,Priority")
                        + coordinators;
            case ASSOCIATION -> withoutLimits ? "Cluster,Account,User,Partition" : OF_ASSOCIATIONS;
            case QOS -> OF_QOS;
            case CLUSTER -> withoutLimits ? "Cluster,ControlHost,ControlPort,RPC" : OF_CLUSTERS;
            case TRES -> "Type,Name%15,ID";
            case PROBLEM -> "Cluster,Account,User,Problem";
            case COORDINATOR -> throw Entity.invalid("list", "To see coordinators: sacctmgr show account withcoord");
        };
    }

    private String ofAssociations(String names, String limits) {
        return !withAssociations ? "" : "," + names + (withoutLimits ? "" : "," + limits + "," + PER_JOB);
    }

    private List<Row> rows(Entity entity) {
        if (entity == Entity.TRES) {
            return Resources.rows(session, tree, clauses);
        }
        var selection = new Selection(session, entity, clauses);
        return switch (entity) {
            case ACCOUNT -> {
                Map<String, List<Association>> placed = placed(selection, Association.Key::account);
                yield selection.accounts(tree).stream()
                        .flatMap(it -> rows(it, null, placed.get(it.name())))
                        .toList();
            }
            case USER -> {
                Map<String, List<Association>> placed = placed(selection, Association.Key::user);
                yield selection.members(tree).stream()
                        .flatMap(it -> rows(null, it, placed.get(it.name())))
                        .toList();
            }
            case ASSOCIATION -> rows(null, null, selection.associations(tree)).toList();
            case QOS ->
                selection.qos(tree).stream()
                        .map(qos -> new Row(tree, null, null, null, qos, Map.of()))
                        .toList();
            case CLUSTER ->
                selection.thisCluster()
                        ? List.of(new Row(tree, null, null, shown(tree.root()), null, Resources.ofCluster(session)))
                        : List.of();
            case PROBLEM -> problems(selection);
            case COORDINATOR, TRES -> throw Entity.invalid("list", "");
        };
    }

    private Map<String, List<Association>> placed(Selection selection, Function<Association.Key, String> by) {
        return withAssociations
                ? selection.associations(tree).stream().collect(Collectors.groupingBy(each -> by.apply(each.key())))
                : Map.of();
    }

    private Stream<Row> rows(
            @Nullable Account account, @Nullable Member member, @Nullable List<Association> associations) {
        String accounts = member == null ? "" : coordinated.getOrDefault(member.name(), "");
        return associations == null
                ? Stream.of(new Row(tree, account, member, null, null, Map.of(Fields.COORDINATED, accounts)))
                : associations.stream()
                        .map(each -> new Row(
                                tree,
                                account,
                                member,
                                shown(each),
                                null,
                                Map.of("Cluster", session.cluster(), Fields.COORDINATED, accounts)));
    }

    private Association shown(Association own) {
        Association shown = ownQos ? own : own.withQos(List.copyOf(tree.qosOf(own)));
        return ownLimits
                ? shown
                : shown.with()
                        .limits(tree.limitsOf(own))
                        .defaultQos(tree.defaultQosOf(own))
                        .priority(tree.priorityOf(own))
                        .build();
    }

    private List<Row> problems(Selection selection) {
        Set<String> filled = tree.children().keySet();
        Stream<Row> accounts = selection.accounts(tree).stream()
                .filter(account -> !filled.contains(account.name()))
                .map(account -> new Row(
                        tree,
                        account,
                        null,
                        null,
                        null,
                        Map.of("Cluster", session.cluster(), "Problem", "Account has no users")));
        Stream<Row> users = selection.members(tree).stream()
                .filter(member -> member.defaultAccount() == null
                        || session.shell.users().user(member.name()).isEmpty())
                .map(member -> new Row(
                        tree,
                        null,
                        member,
                        null,
                        null,
                        Map.of(
                                "Problem",
                                member.defaultAccount() == null
                                        ? "User has no Associations"
                                        : "User does not have a uid")));
        return Stream.concat(accounts, users).toList();
    }
}
