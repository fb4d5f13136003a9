package io.muster.protocol;

import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.MethodDescriptor.MethodType;
import io.muster.core.account.Item;
import io.muster.core.advice.Outlook;
import io.muster.core.api.Census;
import io.muster.core.api.Cluster;
import io.muster.core.api.ControllerView;
import io.muster.core.api.HistoryQuery;
import io.muster.core.api.HostView;
import io.muster.core.api.JobFilter;
import io.muster.core.api.JobNews;
import io.muster.core.api.JobView;
import io.muster.core.api.LicenseView;
import io.muster.core.api.NodeView;
import io.muster.core.api.Reply;
import io.muster.core.api.Request;
import io.muster.core.audit.AuditEntry;
import io.muster.core.audit.AuditQuery;
import io.muster.core.catalog.UseSoFar;
import io.muster.core.cloud.CloudView;
import io.muster.core.cloud.Machine;
import io.muster.core.cost.BudgetView;
import io.muster.core.gpu.GpuQuery;
import io.muster.core.gpu.GpusView;
import io.muster.core.job.Attempt;
import io.muster.core.job.Exit;
import io.muster.core.job.JobEvent;
import io.muster.core.job.JobId;
import io.muster.core.job.JobRef;
import io.muster.core.job.Payload;
import io.muster.core.job.Status;
import io.muster.core.node.Outage;
import io.muster.core.node.Partition;
import io.muster.core.node.SwitchTree;
import io.muster.core.priority.PriorityView;
import io.muster.core.priority.ShareView;
import io.muster.core.priority.Weights;
import io.muster.core.reservation.Reservation;
import io.muster.core.step.Step;
import io.muster.core.user.Caller;
import io.muster.core.user.Identity;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * {@link Cluster} as a gRPC service. Every answer is a stream of pages, so that one rule gives back-pressure to all:
 * a single value is one page of one item, and an absent one is no page.
 */
public final class ClusterService {
    public static final String NAME = "muster.Cluster";

    /** The header that says for whom a call is made. It only picks the line in which the call waits. */
    public static final Metadata.Key<Identity> USER =
            Metadata.Key.of("muster-user-bin", new Metadata.BinaryMarshaller<>() {
                @Override
                public byte[] toBytes(Identity user) {
                    return Json.encode(user);
                }

                @Override
                public Identity parseBytes(byte[] json) {
                    return Json.decode(json, Identity.class);
                }
            });

    public static final MethodDescriptor<Asked, List<Reply>> REQUEST = method("Request", Asked.class, Reply.class);
    public static final MethodDescriptor<Proposed, List<Reply>> ESTIMATE =
            method("Estimate", Proposed.class, Reply.class);
    public static final MethodDescriptor<Nothing, List<Cluster.About>> ABOUT =
            method("About", Nothing.class, Cluster.About.class);
    public static final MethodDescriptor<Nothing, List<Partition>> PARTITIONS =
            method("Partitions", Nothing.class, Partition.class);
    public static final MethodDescriptor<Nothing, List<Item>> ACCOUNTS = method("Accounts", Nothing.class, Item.class);
    public static final MethodDescriptor<Nothing, List<NodeView>> NODES =
            method("Nodes", Nothing.class, NodeView.class);
    public static final MethodDescriptor<Nothing, List<HostView>> HOSTS =
            method("Hosts", Nothing.class, HostView.class);
    public static final MethodDescriptor<Jobs, List<JobView>> JOBS = method("Jobs", Jobs.class, JobView.class);
    public static final MethodDescriptor<HistoryQuery, List<JobView>> HISTORY =
            method("History", HistoryQuery.class, JobView.class);
    public static final MethodDescriptor<JobId, List<JobEvent.Logged>> EVENTS =
            method("Events", JobId.class, JobEvent.Logged.class);
    public static final MethodDescriptor<AboutJob, List<Payload>> PAYLOAD =
            method("Payload", AboutJob.class, Payload.class);
    public static final MethodDescriptor<Await, List<Exit>> AWAIT_END = method("AwaitEnd", Await.class, Exit.class);
    public static final MethodDescriptor<Follow, List<JobView>> FOLLOW = method("Follow", Follow.class, JobView.class);
    public static final MethodDescriptor<StepsOf, List<Step>> STEPS = method("Steps", StepsOf.class, Step.class);
    public static final MethodDescriptor<AboutJob, List<Reply>> ENTER = method("Enter", AboutJob.class, Reply.class);

    public static final MethodDescriptor<GpuQuery, List<GpusView>> GPUS =
            method("Gpus", GpuQuery.class, GpusView.class);

    public static final MethodDescriptor<Integer, List<CloudView>> CLOUD =
            method("Cloud", Integer.class, CloudView.class);

    public static final MethodDescriptor<Nothing, List<Reservation>> RESERVATIONS =
            method("Reservations", Nothing.class, Reservation.class);

    public static final MethodDescriptor<Nothing, List<LicenseView>> LICENSES =
            method("Licenses", Nothing.class, LicenseView.class);

    public static final MethodDescriptor<Nothing, List<SwitchTree.Switch>> SWITCHES =
            method("Switches", Nothing.class, SwitchTree.Switch.class);

    public static final MethodDescriptor<Nothing, List<ShareView>> SHARES =
            method("Shares", Nothing.class, ShareView.class);
    public static final MethodDescriptor<JobFilter, List<PriorityView>> PRIORITIES =
            method("Priorities", JobFilter.class, PriorityView.class);
    public static final MethodDescriptor<Nothing, List<Weights>> WEIGHTS =
            method("Weights", Nothing.class, Weights.class);

    public static final MethodDescriptor<StepsOf, List<UseSoFar>> USE_SO_FAR =
            method("UseSoFar", StepsOf.class, UseSoFar.class);

    public static final MethodDescriptor<Between, List<Outage>> OUTAGES =
            method("Outages", Between.class, Outage.class);

    public static final MethodDescriptor<AboutTask, List<Outlook>> OUTLOOK =
            method("Outlook", AboutTask.class, Outlook.class);
    public static final MethodDescriptor<Between, List<Machine>> RENTED =
            method("Rented", Between.class, Machine.class);

    public static final MethodDescriptor<Nothing, List<BudgetView>> BUDGETS =
            method("Budgets", Nothing.class, BudgetView.class);

    public static final MethodDescriptor<Listen, List<JobNews>> NEWS = method("News", Listen.class, JobNews.class);
    public static final MethodDescriptor<Nothing, List<Census>> CENSUS = method("Census", Nothing.class, Census.class);
    public static final MethodDescriptor<Audit, List<AuditPage>> AUDIT = method("Audit", Audit.class, AuditPage.class);

    public static final MethodDescriptor<Nothing, List<ControllerView>> CONTROLLERS =
            method("Controllers", Nothing.class, ControllerView.class);
    public static final MethodDescriptor<Nothing, List<String>> NEIGHBOURS =
            method("Neighbours", Nothing.class, String.class);
    public static final MethodDescriptor<HistoryOf, List<JobView>> HISTORY_OF =
            method("HistoryOf", HistoryOf.class, JobView.class);
    public static final MethodDescriptor<StepsElsewhere, List<Step>> STEPS_OF =
            method("StepsOf", StepsElsewhere.class, Step.class);

    private ClusterService() {}

    /** The arguments of a method that takes none. */
    public record Nothing() {}

    public record Between(Instant from, Instant to) {}

    /** A request is carried out once for each {@code ticket}, if it has one. */
    public record Asked(
            Caller caller, Request request, @Nullable Long ticket) {
        public Asked(Caller caller, Request request) {
            this(caller, request, null);
        }
    }

    public record HistoryOf(String neighbour, HistoryQuery query) {}

    public record StepsElsewhere(String neighbour, List<Attempt> attempts) {}

    public record Proposed(Caller caller, Request.Submit submission) {}

    public record Jobs(JobFilter filter, boolean forecast) {}

    public record AboutJob(Caller caller, JobId job) {}

    public record AboutTask(Caller caller, JobRef task) {}

    public record Listen(Caller caller, long cursor, Duration patience) {}

    public record Audit(Caller caller, AuditQuery query) {}

    public record AuditPage(List<AuditEntry> entries) {}

    public record Await(JobId job, Duration patience) {}

    public record Follow(Caller caller, JobId job, Status known, Duration patience) {}

    public record StepsOf(List<Attempt> attempts, boolean runningOnly) {}

    private static <Q, A> MethodDescriptor<Q, List<A>> method(String name, Class<Q> arguments, Class<A> item) {
        return Methods.of(MethodType.SERVER_STREAMING, NAME, name, Methods.one(arguments), Methods.many(item));
    }
}
