package io.muster.core.audit;

import static java.util.stream.Collectors.joining;

import io.muster.core.account.Item;
import io.muster.core.account.ItemSettings;
import io.muster.core.account.Member;
import io.muster.core.account.Revision;
import io.muster.core.api.Difference;
import io.muster.core.api.JobAction;
import io.muster.core.api.JobChange;
import io.muster.core.api.Reply;
import io.muster.core.api.Request;
import io.muster.core.cloud.CloudRequest;
import io.muster.core.gpu.GpuRequest;
import io.muster.core.reservation.ReservationRequest;
import io.muster.core.upkeep.UpkeepRequest;
import io.muster.core.value.HostList;
import io.muster.core.value.TimeLimit;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts requests into words. No secret is ever among them. */
public final class Deeds {
    private static final int MOST_JOBS = 100;

    private Deeds() {}

    /**
     * What a request that was not refused has done; nothing for a plain submission, or if it changed nothing.
     *
     * @param jobs the labels of the jobs that it touched
     */
    public static List<Deed> of(Request request, Reply reply, List<String> jobs) {
        return switch (request) {
            case Request.Submit submit ->
                submit.runAs() == null || jobs.isEmpty()
                        ? List.of()
                        : one(
                                "submit job",
                                listed(jobs),
                                "for " + submit.runAs().user().name());
            case Request.Control control -> jobs.isEmpty() ? List.of() : ofJobs(control.action(), listed(jobs));
            case Request.UpdateNodes update ->
                one(
                        (update.action() == null ? "update" : word(update.action())) + " node",
                        HostList.fold(update.nodes()),
                        new Pairs().and("Reason", update.reason()).and("Comment", update.comment()));
            case Request.UpdatePartition update -> one("update partition", update.name(), settings(update));
            case Request.Invite invite ->
                one(
                        "invite host",
                        invite.login() ? "login host" : "node",
                        new Pairs().and("Partition", invite.partition()));
            case Request.InviteStandby _ -> one("invite host", "standby", "");
            case Request.TakeOver(var index) -> one("change leader", "controller " + index, "");
            case Request.RemoveHosts(var names) -> one("remove host", HostList.fold(names), "");
            case Request.Reconfigure change ->
                change.dryRun() || !(reply instanceof Reply.Reconfigured done)
                        ? List.of()
                        : one(
                                "apply configuration",
                                change.file() == null
                                        ? "cluster.yaml"
                                        : change.file().name(),
                                done.changes().stream().map(Difference::line).collect(joining("; ")));
            case Request.OfReservation(var change) -> ofReservation(change, reply);
            case Request.ReviseAccounts revise ->
                revise.dryRun()
                        ? List.of()
                        : Stream.concat(
                                        revise.revisions().stream().map(Deeds::ofRevision),
                                        revise.cleared().stream()
                                                .map(pool -> new Deed("clear usage", pool.toString(), "")))
                                .toList();
            case Request.OfGpus(var gpus) -> ofGpus(gpus);
            case Request.OfCloud(var cloud) -> ofCloud(cloud);
            case Request.OfUpkeep(var upkeep) -> ofUpkeep(upkeep);
            case Request.LogIn(var user, var out) -> one(out ? "end logins" : "issue login", user, "");
            case Request.IssueToken token ->
                one(
                        "issue token",
                        token.user().name(),
                        new Pairs().and("Lifespan", token.lifespan().toSeconds()));
        };
    }

    private static List<Deed> ofUpkeep(UpkeepRequest request) {
        return switch (request) {
            case UpkeepRequest.RebootNodes reboot ->
                one(
                        reboot.asap() ? "reboot node asap" : "reboot node",
                        HostList.fold(reboot.nodes()),
                        new Pairs().and("Reason", reboot.reason()));
            case UpkeepRequest.CancelReboots(var nodes) -> one("cancel reboot", HostList.fold(nodes), "");
            case UpkeepRequest.Examine _, UpkeepRequest.Measure _ -> List.of();
        };
    }

    private static List<Deed> ofJobs(JobAction action, String jobs) {
        return switch (action) {
            case JobAction.Cancel _ -> one("cancel job", jobs, "");
            case JobAction.Send send -> one("signal job", jobs, send.signal());
            case JobAction.SendToStep(var step, var signal) -> one("signal job", jobs, signal + " to step " + step);
            case JobAction.Relinquish(var exit) -> one("end job", jobs, "ExitCode=" + exit);
            case JobAction.PutOnHold _ -> one("hold job", jobs, "");
            case JobAction.Release _ -> one("release job", jobs, "");
            case JobAction.Requeue(var hold) -> one("requeue job", jobs, hold ? "held" : "");
            case JobAction.Suspend _ -> one("suspend job", jobs, "");
            case JobAction.Forget _ -> one("hide job from qstat", jobs, "");
            case JobAction.Resume _ -> one("resume job", jobs, "");
            case JobAction.Update(var changes) ->
                one("update job", jobs, changes.stream().map(Deeds::setting).collect(joining(" ")));
        };
    }

    /** Every change is a record of one value, so its own text has the key and the value. */
    private static String setting(JobChange change) {
        return switch (change) {
            case JobChange.Limit(var limit) -> "TimeLimit=" + limit;
            case JobChange.Memory(var memory) -> "MemoryPer" + word(memory.per()) + "=" + memory.size();
            case JobChange.Gres(var gres) ->
                new Pairs()
                        .and("GpusPerNode", gres.gpus())
                        .and("Gres", gres.others())
                        .toString();
            default -> change.toString().replaceFirst("(?s)^(\\w+)\\[\\w+=(.*)]$", "$1=$2");
        };
    }

    private static Pairs settings(Request.UpdatePartition update) {
        return new Pairs()
                .and("State", update.state())
                .and("MaxTime", update.maxTime())
                .and("DefaultTime", update.defaultTime())
                .and("MaxNodes", update.maxNodes())
                .and("PriorityTier", update.tier())
                .and("PriorityJobFactor", update.priorityFactor())
                .and("QOS", update.qos())
                .and("AllowQos", update.allowQos())
                .and("DenyQos", update.denyQos())
                .and("AllowAccounts", update.allowAccounts())
                .and("DenyAccounts", update.denyAccounts());
    }

    private static List<Deed> ofReservation(ReservationRequest request, Reply reply) {
        return switch (request) {
            case ReservationRequest.Create create ->
                one(
                        "create reservation",
                        reply instanceof Reply.Reserved(var name) ? name : "",
                        settings(create.terms()));
            case ReservationRequest.Update(var name, var terms, var skip) ->
                one(skip ? "skip reservation" : "update reservation", name, settings(terms));
            case ReservationRequest.Delete(var name) -> one("delete reservation", name, "");
        };
    }

    private static Pairs settings(ReservationRequest.Terms terms) {
        return new Pairs()
                .and("StartTime", terms.start())
                .and("EndTime", terms.end())
                .and("Duration", terms.length())
                .and("Duration+", terms.lengthBy())
                .edits("Nodes", terms.nodes())
                .and("NodeCnt", terms.nodeCount())
                .and("PartitionName", terms.partition())
                .and("Features", terms.features())
                .and("Licenses", terms.licenses())
                .edits("Users", terms.users())
                .edits("Groups", terms.groups())
                .edits("Accounts", terms.accounts())
                .and("Flags+", terms.addedFlags().isEmpty() ? null : terms.addedFlags())
                .and("Flags-", terms.removedFlags().isEmpty() ? null : terms.removedFlags())
                .and("Comment", terms.comment());
    }

    private static Deed ofRevision(Revision revision) {
        Item item = revision.item();
        String kind = item instanceof Member
                ? "user"
                : item.getClass().getSimpleName().toLowerCase(Locale.ROOT);
        if (revision.after() == null) {
            return new Deed("remove " + kind, item.subject(), "");
        }
        Map<String, String> before = revision.before() == null ? Map.of() : ItemSettings.of(revision.before());
        var after = new TreeMap<>(ItemSettings.of(item));
        before.keySet().forEach(key -> after.putIfAbsent(key, ""));
        after.entrySet().removeAll(before.entrySet());
        var pairs = new Pairs();
        after.forEach(pairs::and);
        return new Deed((revision.before() == null ? "add " : "update ") + kind, item.subject(), pairs.toString());
    }

    private static List<Deed> ofGpus(GpuRequest request) {
        String gpus = (request.nodes().isEmpty() ? "all" : HostList.fold(request.nodes()))
                + (request.indexes() == null ? "" : ":" + request.indexes());
        return switch (request.action()) {
            case GpuRequest.Check _ -> one("check gpu", gpus, "");
            case GpuRequest.Release _ -> one("release gpu", gpus, "");
            case GpuRequest.Inject(var fault) -> one("inject gpu", gpus, fault.words());
        };
    }

    private static List<Deed> ofCloud(CloudRequest request) {
        return switch (request) {
            case CloudRequest.Pause(var groups) ->
                one("pause group", groups.isEmpty() ? "all" : String.join(",", groups), "");
            case CloudRequest.Resume(var groups) ->
                one("resume group", groups.isEmpty() ? "all" : String.join(",", groups), "");
            case CloudRequest.Interrupt interrupt -> one("interrupt node", interrupt.node(), "");
            case CloudRequest.BootLog _ -> List.of();
        };
    }

    private static List<Deed> one(String action, String subject, Object detail) {
        return List.of(new Deed(action, subject, detail.toString()));
    }

    /** Each job's own history names who changed it, so a long list need not be whole. */
    private static String listed(List<String> jobs) {
        return jobs.stream().limit(MOST_JOBS).collect(joining(","))
                + (jobs.size() > MOST_JOBS ? " and %d more".formatted(jobs.size() - MOST_JOBS) : "");
    }

    private static String word(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** {@code Key=Value} for each value that is set. */
    private static final class Pairs {
        private final StringJoiner text = new StringJoiner(" ");

        Pairs and(String key, @Nullable Object value) {
            if (value instanceof List<?> list) {
                text.add(key + "=" + list.stream().map(String::valueOf).collect(joining(",")));
            } else if (value != null) {
                text.add(key + "=" + (value instanceof Duration length ? TimeLimit.clock(length) : value));
            }
            return this;
        }

        Pairs edits(String key, List<ReservationRequest.Edit> edits) {
            for (ReservationRequest.Edit edit : edits) {
                String sign = switch (edit.kind()) {
                    case SET -> "";
                    case ADD -> "+";
                    case REMOVE -> "-";
                };
                and(key + sign, edit.names());
            }
            return this;
        }

        @Override
        public String toString() {
            return text.toString();
        }
    }
}
