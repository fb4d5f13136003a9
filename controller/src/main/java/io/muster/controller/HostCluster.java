package io.muster.controller;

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
import io.muster.core.audit.AuditEntry;
import io.muster.core.audit.AuditQuery;
import io.muster.core.catalog.UseSoFar;
import io.muster.core.cloud.CloudView;
import io.muster.core.cloud.Machine;
import io.muster.core.cost.BudgetView;
import io.muster.core.gpu.GpuQuery;
import io.muster.core.gpu.GpusView;
import io.muster.core.host.Host;
import io.muster.core.host.Role;
import io.muster.core.job.Attempt;
import io.muster.core.job.Exit;
import io.muster.core.job.JobEvent;
import io.muster.core.job.JobId;
import io.muster.core.job.JobRef;
import io.muster.core.job.Origin;
import io.muster.core.job.Payload;
import io.muster.core.job.Status;
import io.muster.core.node.Outage;
import io.muster.core.node.Partition;
import io.muster.core.node.SwitchTree;
import io.muster.core.priority.PriorityView;
import io.muster.core.priority.ShareView;
import io.muster.core.priority.Weights;
import io.muster.core.reservation.Reservation;
import io.muster.core.rules.NodeTrust;
import io.muster.core.step.Step;
import io.muster.core.user.Caller;
import io.muster.core.user.Identity;
import io.muster.core.user.UserDirectory;
import io.muster.core.user.Way;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The cluster as a joined host may use it. Queries are open to all; who is calling is believed by the host's role. */
final class HostCluster implements Cluster {
    /** Stands in for a caller that the host cannot vouch for, and owns nothing. */
    private static final Caller NOBODY = new Caller(Identity.unnamed(-1), Identity.unnamed(-1), List.of(), true);

    private final Controller controller;
    private final UserDirectory users;
    private final Host host;

    HostCluster(Controller controller, UserDirectory users, Host host) {
        this.controller = controller;
        this.users = users;
        this.host = host;
    }

    @Override
    public Reply request(Caller claimed, Request request) {
        if (host.role() != Role.NODE) {
            return controller.request(claimed, request);
        }
        NodeTrust trust = trust();
        if (trust.speaksForItself(claimed, request)) {
            return controller.request(Caller.ROOT, request);
        }
        return vouchedFor(claimed)
                .flatMap(caller -> trust.confine(caller, request).map(allowed -> controller.request(caller, allowed)))
                .orElseGet(() -> new Reply.Refused(trust.refusal(claimed)));
    }

    @Override
    public Reply estimate(Caller claimed, Request.Submit submission) {
        return vouchedFor(claimed)
                .map(caller -> controller.estimate(caller, submission))
                .orElseGet(() -> new Reply.Refused(trust().refusal(claimed)));
    }

    @Override
    public Optional<Payload> payload(Caller claimed, JobId job) {
        return vouchedFor(claimed, job).flatMap(caller -> controller.payload(caller, job));
    }

    @Override
    public Optional<JobView> follow(Caller claimed, JobId job, Status known, Duration patience) {
        return controller.follow(vouchedFor(claimed, job).orElse(NOBODY), job, known, patience);
    }

    @Override
    public Reply enter(Caller claimed, JobId job) {
        return vouchedFor(claimed, job)
                .map(caller -> controller.enter(caller, job))
                .orElseGet(() -> new Reply.Refused(trust().refusal(claimed)));
    }

    @Override
    public JobNews news(Caller claimed, long cursor, Duration patience) {
        return controller.news(vouchedFor(claimed).orElse(NOBODY), cursor, patience);
    }

    @Override
    public Stay stay(Identity user, Way way, String command) {
        return controller.turns().enter(user, way, host.role() != Role.NODE, command);
    }

    @Override
    public Census census() {
        return controller.census();
    }

    @Override
    public Optional<List<AuditEntry>> audit(Caller claimed, AuditQuery query) {
        return vouchedFor(claimed).flatMap(caller -> controller.audit(caller, query));
    }

    @Override
    public About about() {
        About about = controller.about();
        return new About(
                about.settings(),
                about.administrator(),
                host.name(),
                about.version(),
                about.startedAt(),
                about.nextJobId());
    }

    @Override
    public Accounts accounts() {
        return controller.accounts();
    }

    @Override
    public List<Partition> partitions() {
        return controller.partitions();
    }

    @Override
    public List<Reservation> reservations() {
        return controller.reservations();
    }

    @Override
    public List<LicenseView> licenses() {
        return controller.licenses();
    }

    @Override
    public List<SwitchTree.Switch> switches() {
        return controller.switches();
    }

    @Override
    public List<NodeView> nodes() {
        return controller.nodes();
    }

    @Override
    public List<HostView> hosts() {
        return controller.hosts();
    }

    @Override
    public List<JobView> jobs(JobFilter filter, boolean forecast) {
        return controller.jobs(filter, forecast);
    }

    @Override
    public void history(HistoryQuery query, Consumer<List<JobView>> pages) {
        controller.history(query, pages);
    }

    @Override
    public List<String> neighbours() {
        return controller.neighbours();
    }

    @Override
    public void historyOf(String neighbour, HistoryQuery query, Consumer<List<JobView>> pages) {
        controller.historyOf(neighbour, query, pages);
    }

    @Override
    public List<Step> stepsOf(String neighbour, List<Attempt> attempts) {
        return controller.stepsOf(neighbour, attempts);
    }

    @Override
    public List<ControllerView> controllers() {
        return controller.controllers();
    }

    @Override
    public List<ShareView> shares() {
        return controller.shares();
    }

    @Override
    public List<PriorityView> priorities(JobFilter filter) {
        return controller.priorities(filter);
    }

    @Override
    public Optional<Outlook> outlook(Caller claimed, JobRef task) {
        return controller.outlook(vouchedFor(claimed).orElse(NOBODY), task);
    }

    @Override
    public Weights weights() {
        return controller.weights();
    }

    @Override
    public List<UseSoFar> useSoFar(List<Attempt> attempts) {
        return controller.useSoFar(attempts);
    }

    @Override
    public List<Outage> outages(Instant from, Instant to) {
        return controller.outages(from, to);
    }

    @Override
    public List<GpusView> gpus(GpuQuery query) {
        return controller.gpus(query);
    }

    @Override
    public List<Machine> rented(Instant from, Instant to) {
        return controller.rented(from, to);
    }

    @Override
    public List<BudgetView> budgets() {
        return controller.budgets();
    }

    @Override
    public CloudView cloud(int events) {
        return controller.cloud(events);
    }

    @Override
    public List<JobEvent.Logged> events(JobId job) {
        return controller.events(job);
    }

    @Override
    public Optional<Exit> awaitEnd(JobId job, Duration patience) {
        return controller.awaitEnd(job, patience);
    }

    @Override
    public List<Step> steps(List<Attempt> attempts, boolean runningOnly) {
        return controller.steps(attempts, runningOnly);
    }

    private NodeTrust trust() {
        return new NodeTrust(controller.state(), host.name());
    }

    private Optional<Caller> vouchedFor(Caller claimed, JobId job) {
        return vouchedFor(claimed).filter(caller -> host.role() != Role.NODE || trust().reaches(caller, job));
    }

    private Optional<Caller> vouchedFor(Caller claimed) {
        return host.role() != Role.NODE
                ? Optional.of(claimed)
                : trust().jobOf(claimed).map(job -> owner(job.origin()));
    }

    /** Only the id is taken from a node. The name and groups come from the job, and from this machine's directory. */
    private Caller owner(Origin origin) {
        Stream<Identity> more = users.user(Long.toString(origin.user().id())).stream()
                .filter(login -> login.user().id() == origin.user().id())
                .flatMap(login -> login.groups().stream());
        List<String> groups = Stream.concat(Stream.of(origin.group()), more)
                .map(Identity::name)
                .distinct()
                .toList();
        return new Caller(origin.user(), origin.group(), groups, true);
    }
}
