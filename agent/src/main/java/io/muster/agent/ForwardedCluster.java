package io.muster.agent;

import static java.util.Objects.requireNonNullElse;

import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientInterceptors;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.StatusException;
import io.grpc.stub.BlockingClientCall;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.MetadataUtils;
import io.muster.core.account.Accounts;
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
import io.muster.core.api.Stay;
import io.muster.core.api.UnavailableException;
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
import io.muster.core.user.Way;
import io.muster.core.value.BadInputException;
import io.muster.protocol.ClusterService;
import java.io.IOException;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * The cluster as an agent sees it: every call goes to the controller. One that a break interrupts is made again only
 * if that can do no harm.
 */
final class ForwardedCluster implements Cluster {
    private static final ClusterService.Nothing NOTHING = new ClusterService.Nothing();

    /** A call may fail a moment before the channel is known to be broken. */
    private static final Duration PAUSE_AFTER_BREAK = Duration.ofMillis(50);

    private static final int MOST_TRIES = 10;
    private static final SecureRandom TICKETS = new SecureRandom();

    private static final ThreadLocal<Identity> USER = new ThreadLocal<>();

    private final ControllerChannel controller;
    private final Supplier<Optional<About>> known;

    /** {@code known} may answer {@link #about} in the controller's place. */
    ForwardedCluster(ControllerChannel controller, Supplier<Optional<About>> known) {
        this.known = known;
        this.controller = controller;
    }

    /**
     * The controller makes one job of a submission with a request id, however often it comes. One with a shared store
     * does likewise for any request with a ticket.
     */
    @Override
    public Reply request(Caller caller, Request request) {
        var asked = new ClusterService.Asked(caller, request);
        if (request instanceof Request.Submit submit && submit.origin().requestId() != 0) {
            return ask(ClusterService.REQUEST, asked).getFirst();
        }
        var replies = new ArrayList<Reply>();
        boolean leased = controller.isLeased();
        call(
                ClusterService.REQUEST,
                leased ? new ClusterService.Asked(caller, request, TICKETS.nextLong()) : asked,
                replies::addAll,
                () -> leased);
        return replies.getFirst();
    }

    @Override
    public Reply estimate(Caller caller, Request.Submit submission) {
        return ask(ClusterService.ESTIMATE, new ClusterService.Proposed(caller, submission))
                .getFirst();
    }

    @Override
    public JobNews news(Caller caller, long cursor, Duration patience) {
        return ask(ClusterService.NEWS, new ClusterService.Listen(caller, cursor, patience))
                .getFirst();
    }

    /** The controller does the counting, and is told with each call whose it is. */
    @Override
    public Stay stay(Identity user, Way way, String command) {
        USER.set(user);
        return USER::remove;
    }

    @Override
    public Census census() {
        return ask(ClusterService.CENSUS, NOTHING).getFirst();
    }

    @Override
    public Optional<List<AuditEntry>> audit(Caller caller, AuditQuery query) {
        return find(ClusterService.AUDIT, new ClusterService.Audit(caller, query))
                .map(ClusterService.AuditPage::entries);
    }

    @Override
    public About about() {
        return known.get().orElseGet(() -> ask(ClusterService.ABOUT, NOTHING).getFirst());
    }

    @Override
    public List<HostView> hosts() {
        return ask(ClusterService.HOSTS, NOTHING);
    }

    @Override
    public Accounts accounts() {
        return Accounts.INITIAL.putAll(ask(ClusterService.ACCOUNTS, NOTHING));
    }

    @Override
    public List<Partition> partitions() {
        return ask(ClusterService.PARTITIONS, NOTHING);
    }

    @Override
    public List<Reservation> reservations() {
        return ask(ClusterService.RESERVATIONS, NOTHING);
    }

    @Override
    public List<LicenseView> licenses() {
        return ask(ClusterService.LICENSES, NOTHING);
    }

    @Override
    public List<SwitchTree.Switch> switches() {
        return ask(ClusterService.SWITCHES, NOTHING);
    }

    @Override
    public List<NodeView> nodes() {
        return ask(ClusterService.NODES, NOTHING);
    }

    @Override
    public List<JobView> jobs(JobFilter filter, boolean forecast) {
        return ask(ClusterService.JOBS, new ClusterService.Jobs(filter, forecast));
    }

    @Override
    public void history(HistoryQuery query, Consumer<List<JobView>> pages) {
        page(ClusterService.HISTORY, query, pages);
    }

    @Override
    public List<String> neighbours() {
        return ask(ClusterService.NEIGHBOURS, NOTHING);
    }

    @Override
    public void historyOf(String neighbour, HistoryQuery query, Consumer<List<JobView>> pages) {
        page(ClusterService.HISTORY_OF, new ClusterService.HistoryOf(neighbour, query), pages);
    }

    @Override
    public List<Step> stepsOf(String neighbour, List<Attempt> attempts) {
        return ask(ClusterService.STEPS_OF, new ClusterService.StepsElsewhere(neighbour, attempts));
    }

    @Override
    public List<ControllerView> controllers() {
        return controller.isLeased() ? ask(ClusterService.CONTROLLERS, NOTHING) : Cluster.super.controllers();
    }

    @Override
    public List<ShareView> shares() {
        return ask(ClusterService.SHARES, new ClusterService.Nothing());
    }

    @Override
    public List<PriorityView> priorities(JobFilter filter) {
        return ask(ClusterService.PRIORITIES, filter);
    }

    @Override
    public Optional<Outlook> outlook(Caller caller, JobRef task) {
        return find(ClusterService.OUTLOOK, new ClusterService.AboutTask(caller, task));
    }

    @Override
    public Weights weights() {
        return ask(ClusterService.WEIGHTS, new ClusterService.Nothing()).getFirst();
    }

    @Override
    public List<UseSoFar> useSoFar(List<Attempt> attempts) {
        return ask(ClusterService.USE_SO_FAR, new ClusterService.StepsOf(attempts, true));
    }

    @Override
    public List<Outage> outages(Instant from, Instant to) {
        return ask(ClusterService.OUTAGES, new ClusterService.Between(from, to));
    }

    @Override
    public List<GpusView> gpus(GpuQuery query) {
        return ask(ClusterService.GPUS, query);
    }

    @Override
    public List<Machine> rented(Instant from, Instant to) {
        return ask(ClusterService.RENTED, new ClusterService.Between(from, to));
    }

    @Override
    public List<BudgetView> budgets() {
        return ask(ClusterService.BUDGETS, new ClusterService.Nothing());
    }

    @Override
    public CloudView cloud(int events) {
        return ask(ClusterService.CLOUD, events).getFirst();
    }

    @Override
    public List<JobEvent.Logged> events(JobId job) {
        return ask(ClusterService.EVENTS, job);
    }

    @Override
    public Optional<Payload> payload(Caller caller, JobId job) {
        return find(ClusterService.PAYLOAD, new ClusterService.AboutJob(caller, job));
    }

    /** An absent controller only uses up the patience, since jobs go on without it. */
    @Override
    public Optional<Exit> awaitEnd(JobId job, Duration patience) {
        try {
            return controller.awaitConnection(patience)
                    ? find(ClusterService.AWAIT_END, new ClusterService.Await(job, patience))
                    : Optional.empty();
        } catch (InterruptedException e) {
            throw stopping(e);
        } catch (UnavailableException e) {
            if (controller.isConnected()) {
                throw e;
            }
            return Optional.empty();
        }
    }

    @Override
    public Optional<JobView> follow(Caller caller, JobId job, Status known, Duration patience) {
        return find(ClusterService.FOLLOW, new ClusterService.Follow(caller, job, known, patience));
    }

    @Override
    public List<Step> steps(List<Attempt> attempts, boolean runningOnly) {
        return ask(ClusterService.STEPS, new ClusterService.StepsOf(attempts, runningOnly));
    }

    @Override
    public Reply enter(Caller caller, JobId job) {
        return ask(ClusterService.ENTER, new ClusterService.AboutJob(caller, job))
                .getFirst();
    }

    /** A call that is made again only if none of its answer has been handed over. */
    private <Q, A> void page(MethodDescriptor<Q, List<A>> method, Q arguments, Consumer<List<A>> pages) {
        var begun = new AtomicBoolean();
        call(method, arguments, pages.andThen(_ -> begun.set(true)), () -> !begun.get());
    }

    private <Q, A> Optional<A> find(MethodDescriptor<Q, List<A>> method, Q arguments) {
        return ask(method, arguments).stream().findFirst();
    }

    /** The whole answer to a call that is safe to repeat. */
    private <Q, A> List<A> ask(MethodDescriptor<Q, List<A>> method, Q arguments) {
        var items = new ArrayList<A>();
        call(method, arguments, items::addAll, () -> {
            items.clear();
            return true;
        });
        return Collections.unmodifiableList(items);
    }

    /**
     * Makes a call, and hands over each page before it asks for the next.
     *
     * @param rewind after a break, undoes what the call has done here, or says that it must not be made again
     */
    private <Q, A> void call(
            MethodDescriptor<Q, List<A>> method, Q arguments, Consumer<List<A>> pages, BooleanSupplier rewind) {
        try {
            for (int tries = 1; controller.awaitConnection(); tries++) {
                try {
                    read(method, arguments, pages);
                    return;
                } catch (StatusException e) {
                    if (!isBreak(e) || tries == MOST_TRIES || !rewind.getAsBoolean()) {
                        // What is said of a later try is no news of the first, which may have been stored.
                        throw tries > 1 && method.equals(ClusterService.REQUEST) ? broken(e) : failure(e);
                    }
                }
                Thread.sleep(PAUSE_AFTER_BREAK);
            }
        } catch (InterruptedException e) {
            throw stopping(e);
        }
        throw new UnavailableException(
                "Unable to contact slurm controller (connect failure)",
                new IOException("nothing answers at " + controller.place()));
    }

    private <Q, A> void read(MethodDescriptor<Q, List<A>> method, Q arguments, Consumer<List<A>> pages)
            throws StatusException, InterruptedException {
        BlockingClientCall<Q, List<A>> call =
                ClientCalls.blockingV2ServerStreamingCall(channel(), method, CallOptions.DEFAULT, arguments);
        boolean whole = false;
        try {
            for (List<A> page = call.read(); page != null; page = call.read()) {
                pages.accept(page);
            }
            whole = true;
        } finally {
            if (!whole) {
                call.cancel("the caller has gone", null);
            }
        }
    }

    private Channel channel() {
        var headers = new Metadata();
        Optional.ofNullable(USER.get()).ifPresent(user -> headers.put(ClusterService.USER, user));
        return ClientInterceptors.intercept(controller.channel(), MetadataUtils.newAttachHeadersInterceptor(headers));
    }

    private static UnavailableException stopping(InterruptedException cause) {
        Thread.currentThread().interrupt();
        return new UnavailableException("The agent is stopping", cause);
    }

    private static boolean isBreak(StatusException failure) {
        return switch (failure.getStatus().getCode()) {
            case UNAVAILABLE, CANCELLED, UNKNOWN -> true;
            default -> false;
        };
    }

    private static UnavailableException broken(StatusException failure) {
        return new UnavailableException(
                "The connection to the controller broke before its answer was complete. Check what was done before you try again.",
                failure);
    }

    private static RuntimeException failure(StatusException failure) {
        if (isBreak(failure)) {
            return broken(failure);
        }
        String words = requireNonNullElse(failure.getStatus().getDescription(), failure.toString());
        return switch (failure.getStatus().getCode()) {
            case INVALID_ARGUMENT -> new BadInputException(words);
            case UNIMPLEMENTED ->
                new UnavailableException("This host and the controller run different versions of Muster.", failure);
            default -> new UnavailableException(words, failure);
        };
    }
}
