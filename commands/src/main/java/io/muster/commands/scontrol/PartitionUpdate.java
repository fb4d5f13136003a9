package io.muster.commands.scontrol;

import io.muster.commands.text.Texts;
import io.muster.core.account.Names;
import io.muster.core.api.Request;
import io.muster.core.node.Partition;
import io.muster.core.value.BadInputException;
import io.muster.core.value.Keyword;
import io.muster.core.value.TimeLimit;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code scontrol update PartitionName=...}. */
final class PartitionUpdate {
    private static final Pattern NO_LIMIT = Pattern.compile("(?i)unlimited|infinite|-1");

    private static final List<Term<PartitionUpdate, String>> KEYS = List.of(
            Term.of("Par[titionName]", (update, name) -> update.name = name),
            Term.of("St[ate]", (update, text) -> update.state = state(text)),
            Term.of("MaxT[ime]", (update, text) -> update.maxTime = TimeLimit.parse(text)),
            Term.of("DefaultT[ime]", (update, text) -> update.defaultTime = TimeLimit.parse(text)),
            Term.of(
                    "MaxN[odes]",
                    (update, text) -> update.maxNodes = NO_LIMIT.matcher(text).matches() ? 0 : Texts.count(text, 1)),
            Term.of("PriorityT[ier]", (update, text) -> update.tier = priority(text)),
            Term.of("PriorityJ[obFactor]", (update, text) -> update.priorityFactor = priority(text)),
            Term.of("Priority", (update, text) -> {
                update.tier = priority(text);
                update.priorityFactor = update.tier;
            }),
            Term.of("QOS", (update, text) -> update.qos = text.isEmpty() ? "" : Names.lower(text)),
            Term.of("AllowQ[os]", (update, text) -> update.allowQos = allowed(text)),
            Term.of("DenyQ[os]", (update, text) -> update.denyQos = names(text)),
            Term.of("AllowA[ccounts]", (update, text) -> update.allowAccounts = allowed(text)),
            Term.of("DenyA[ccounts]", (update, text) -> update.denyAccounts = names(text)),
            Term.refused(
                    "No[des] Nodes+ Nodes- Default DefMemPerC[PU] AllowG[roups] PreemptMode GraceTime TRESBillingWeights OverSubscribe Shared",
                    "change it in cluster.yaml"),
            Term.refused(
                    "AllocNodes Alternate CpuBind DefMemPerNode DisableRootJobs ExclusiveUser"
                            + " Hidden JobDefaults LLN MaxCPUsPerNode MaxCPUsPerSocket MaxMemPerCPU MaxMemPerNode MinNodes"
                            + " OverTimeLimit PowerDownOnIdle ReqResv RootOnly",
                    "partitions have no such setting"));

    private String name = "";
    private Partition.@Nullable State state;
    private @Nullable TimeLimit maxTime;
    private @Nullable TimeLimit defaultTime;
    private @Nullable Integer maxNodes;
    private @Nullable Integer tier;
    private @Nullable Integer priorityFactor;
    private @Nullable String qos;
    private @Nullable List<String> allowQos;
    private @Nullable List<String> denyQos;
    private @Nullable List<String> allowAccounts;
    private @Nullable List<String> denyAccounts;

    private PartitionUpdate() {}

    static void run(Session session, List<Update.Setting> settings) {
        var update = new PartitionUpdate();
        Update.read(settings, KEYS, update);
        update.send(session);
    }

    private void send(Session session) {
        if (Stream.of(
                        state,
                        maxTime,
                        defaultTime,
                        maxNodes,
                        tier,
                        priorityFactor,
                        qos,
                        allowQos,
                        denyQos,
                        allowAccounts,
                        denyAccounts)
                .allMatch(Objects::isNull)) {
            throw Update.noChanges();
        }
        session.request(new Request.UpdatePartition(
                name,
                state,
                maxTime,
                defaultTime,
                maxNodes,
                tier,
                priorityFactor,
                qos,
                allowQos,
                denyQos,
                allowAccounts,
                denyAccounts));
    }

    private static int priority(String text) {
        int priority = Texts.count(text, 0);
        if (priority > Partition.HIGHEST_PRIORITY) {
            throw new BadInputException("Write a whole number from 0 to %d.".formatted(Partition.HIGHEST_PRIORITY));
        }
        return priority;
    }

    private static List<String> allowed(String text) {
        return text.equalsIgnoreCase("ALL") ? List.of() : names(text);
    }

    private static List<String> names(String text) {
        return Texts.list(text).stream().map(Names::lower).distinct().toList();
    }

    private static Partition.State state(String text) {
        return Arrays.stream(Partition.State.values())
                .filter(state -> new Keyword(state.name(), 2).matches(text))
                .findFirst()
                .orElseThrow(() -> Session.abort(
                        "scontrol: error: Invalid input: State=" + text,
                        "The states are UP, DOWN, DRAIN and INACTIVE."));
    }
}
