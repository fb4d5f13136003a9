package io.muster.commands.sacctmgr;

import static java.util.Objects.requireNonNull;

import io.muster.commands.json.Body;
import io.muster.commands.json.Doc;
import io.muster.commands.json.TresJson;
import io.muster.core.account.Account;
import io.muster.core.account.Accounts;
import io.muster.core.account.Association;
import io.muster.core.account.Limit;
import io.muster.core.account.Limits;
import io.muster.core.account.Member;
import io.muster.core.account.Qos;
import java.time.Duration;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The rows of {@code sacctmgr --json show}. */
final class RowJson {
    private static final Map<Limit, String> OF_ASSOCIATION = new EnumMap<>(Map.ofEntries(
            Map.entry(Limit.GRP_JOBS, "max.jobs.per.count"),
            Map.entry(Limit.GRP_SUBMIT_JOBS, "max.jobs.per.submitted"),
            Map.entry(Limit.MAX_WALL, "max.jobs.per.wall_clock"),
            Map.entry(Limit.MAX_JOBS, "max.jobs.active"),
            Map.entry(Limit.MAX_SUBMIT_JOBS, "max.jobs.total"),
            Map.entry(Limit.GRP_TRES, "max.tres.total"),
            Map.entry(Limit.GRP_TRES_MINS, "max.tres.group.minutes"),
            Map.entry(Limit.GRP_TRES_RUN_MINS, "max.tres.group.active"),
            Map.entry(Limit.MAX_TRES_MINS, "max.tres.minutes.per.job"),
            Map.entry(Limit.MAX_TRES, "max.tres.per.job"),
            Map.entry(Limit.MAX_TRES_PER_NODE, "max.tres.per.node"),
            Map.entry(Limit.GRP_WALL, "max.per.account.wall_clock")));

    private static final Map<Limit, String> OF_QOS = new EnumMap<>(Map.ofEntries(
            Map.entry(Limit.GRP_JOBS, "limits.max.active_jobs.count"),
            Map.entry(Limit.GRP_SUBMIT_JOBS, "limits.max.jobs.count"),
            Map.entry(Limit.MAX_JOBS_PER_ACCOUNT, "limits.max.jobs.active_jobs.per.account"),
            Map.entry(Limit.MAX_JOBS_PER_USER, "limits.max.jobs.active_jobs.per.user"),
            Map.entry(Limit.MAX_SUBMIT_JOBS_PER_ACCOUNT, "limits.max.jobs.per.account"),
            Map.entry(Limit.MAX_SUBMIT_JOBS_PER_USER, "limits.max.jobs.per.user"),
            Map.entry(Limit.GRP_TRES, "limits.max.tres.total"),
            Map.entry(Limit.GRP_TRES_MINS, "limits.max.tres.minutes.total"),
            Map.entry(Limit.GRP_TRES_RUN_MINS, "limits.max.tres.minutes.per.qos"),
            Map.entry(Limit.MAX_TRES_MINS, "limits.max.tres.minutes.per.job"),
            Map.entry(Limit.MAX_TRES_RUN_MINS_PER_ACCOUNT, "limits.max.tres.minutes.per.account"),
            Map.entry(Limit.MAX_TRES_RUN_MINS_PER_USER, "limits.max.tres.minutes.per.user"),
            Map.entry(Limit.MAX_TRES_PER_ACCOUNT, "limits.max.tres.per.account"),
            Map.entry(Limit.MAX_TRES, "limits.max.tres.per.job"),
            Map.entry(Limit.MAX_TRES_PER_NODE, "limits.max.tres.per.node"),
            Map.entry(Limit.MAX_TRES_PER_USER, "limits.max.tres.per.user"),
            Map.entry(Limit.GRP_WALL, "limits.max.wall_clock.per.qos"),
            Map.entry(Limit.MAX_WALL, "limits.max.wall_clock.per.job"),
            Map.entry(Limit.MIN_TRES, "limits.min.tres.per.job")));

    private final Accounts tree;
    private final String cluster;

    RowJson(Accounts tree, String cluster) {
        this.tree = tree;
        this.cluster = cluster;
    }

    Body of(Entity entity, List<Row> rows) {
        return switch (entity) {
            case ACCOUNT -> Body.list("accounts", grouped(rows, row -> requireNonNull(row.account()), this::account));
            case USER -> Body.list("users", grouped(rows, row -> requireNonNull(row.member()), this::user));
            case ASSOCIATION ->
                Body.list("associations", rows.stream().map(row -> association(requireNonNull(row.association()))));
            case QOS -> Body.list("qos", rows.stream().map(row -> qos(requireNonNull(row.qos()))));
            case CLUSTER -> Body.list("clusters", rows.stream().map(this::cluster));
            case TRES -> Body.list("TRES", rows.stream().map(RowJson::tres));
            case PROBLEM, COORDINATOR ->
                throw Session.failure("sacctmgr: error: --json is not supported for this entity", "Use --parsable2.");
        };
    }

    /** A table has a row for each association of an account or a user, where JSON has a list. */
    private <T> Stream<Doc> grouped(List<Row> rows, Function<Row, T> owner, Function<T, Doc> doc) {
        return rows.stream()
                .collect(Collectors.groupingBy(owner, LinkedHashMap::new, Collectors.toList()))
                .entrySet()
                .stream()
                .map(each -> doc.apply(each.getKey())
                        .docs(
                                "associations",
                                each.getValue().stream()
                                        .flatMap(row -> Stream.ofNullable(row.association()))
                                        .map(this::named)));
    }

    private Doc account(Account account) {
        return new Doc()
                .text("name", account.name())
                .text("description", account.description())
                .text("organization", account.organization())
                .docs(
                        "coordinators",
                        tree.coordinatorsOf(account.name()).stream().map(user -> role(user, account, user)))
                .empty("flags");
    }

    private Doc user(Member member) {
        return new Doc()
                .text("name", member.name())
                .flag("administrator_level", member.level().text())
                .text("default.account", member.defaultAccount())
                .docs(
                        "coordinators",
                        tree.accounts().values().stream()
                                .filter(account -> tree.coordinates(member.name(), account.name()))
                                .map(account -> role(account.name(), account, member.name())))
                .blank("default.wckey old_name")
                .empty("flags wckeys");
    }

    private static Doc role(String name, Account account, String user) {
        return new Doc().text("name", name).put("direct", account.coordinators().contains(user));
    }

    private Doc named(Association association) {
        return new Doc()
                .text("account", association.key().account())
                .text("cluster", cluster)
                .text("partition", association.key().partition())
                .text("user", association.key().user())
                .put("id", association.id());
    }

    private Doc association(Association association) {
        Member member = tree.members().get(association.key().user());
        return limits(named(association), association.limits(), OF_ASSOCIATION)
                .text("parent_account", association.parent())
                .put("is_default", member != null && association.key().account().equals(member.defaultAccount()))
                .put(
                        "shares_raw",
                        association.shares() == Association.PARENTS_SHARES ? Integer.MAX_VALUE : association.shares())
                .number("priority", association.priority())
                .words("qos", association.qos())
                .text("default.qos", association.defaultQos())
                .blank("comment")
                .empty("accounting flags");
    }

    private static Doc qos(Qos qos) {
        Duration exempt = qos.preemptExemptTime();
        return limits(new Doc().text("name", qos.name()), qos.limits(), OF_QOS)
                .put("id", qos.id())
                .text("description", qos.description())
                .number("priority", qos.priority())
                .words("flags", qos.flags().stream().map(RowJson::flag).toList())
                .words("preempt.list", qos.preempts())
                .flag("preempt.mode", qos.preemptMode() == Qos.PreemptMode.CLUSTER ? "DISABLED" : qos.preemptMode())
                .number("preempt.exempt_time", exempt == null ? null : exempt.toSeconds())
                .put("limits.grace_time", qos.graceTime().toSeconds())
                .number("usage_factor", qos.usageFactor())
                .unset("usage_threshold");
    }

    private static String flag(Qos.Flag flag) {
        return switch (flag) {
            case DENY_ON_LIMIT -> "DENY_LIMIT";
            case PARTITION_MAX_NODES -> "PARTITION_MAXIMUM_NODE";
            case OVER_PART_QOS -> "OVERRIDE_PARTITION_QOS";
            case REQUIRES_RESERVATION -> "REQUIRED_RESERVATION";
            case PARTITION_TIME_LIMIT, NO_DECAY -> flag.name();
        };
    }

    private Doc cluster(Row row) {
        return new Doc()
                .text("name", cluster)
                .text("controller.host", row.texts().get("ControlHost"))
                .text("nodes", row.texts().get("NodeNames"))
                .put("associations.root", named(tree.root()))
                .zero("controller.port rpc_version")
                .empty("flags");
    }

    private static Doc tres(Row row) {
        return new Doc()
                .text("type", row.texts().get("Type"))
                .text("name", row.texts().get("Name"))
                .put("id", Long.parseLong(requireNonNull(row.texts().get("ID"))))
                .zero("count");
    }

    private static Doc limits(Doc doc, Limits limits, Map<Limit, String> keys) {
        keys.forEach((limit, key) -> {
            List<Limits.Bound> bounds = limits.of(limit);
            if (limit.byResource()) {
                doc.docs(key, bounds.stream().map(bound -> TresJson.of(bound.tres(), bound.amount())));
            } else if (bounds.isEmpty()) {
                doc.infinite(key);
            } else {
                doc.number(key, bounds.getFirst().amount());
            }
        });
        return doc;
    }
}
