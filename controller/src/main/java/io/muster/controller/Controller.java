package io.muster.controller;

import io.muster.controller.announce.Courier;
import io.muster.controller.store.SqlStore;
import io.muster.controller.store.Store;
import io.muster.core.account.Accounts;
import io.muster.core.advice.Outlook;
import io.muster.core.api.Census;
import io.muster.core.api.Cluster;
import io.muster.core.api.ControllerView;
import io.muster.core.api.HistoryQuery;
import io.muster.core.api.HostView;
import io.muster.core.api.JobAction;
import io.muster.core.api.JobFilter;
import io.muster.core.api.JobNews;
import io.muster.core.api.JobView;
import io.muster.core.api.Layout;
import io.muster.core.api.LicenseView;
import io.muster.core.api.NodeView;
import io.muster.core.api.PortalLogins;
import io.muster.core.api.Reply;
import io.muster.core.api.Request;
import io.muster.core.api.Stay;
import io.muster.core.audit.AuditEntry;
import io.muster.core.audit.AuditQuery;
import io.muster.core.audit.AuditTrail;
import io.muster.core.catalog.JobCatalog;
import io.muster.core.catalog.UseSoFar;
import io.muster.core.cloud.CloudView;
import io.muster.core.cloud.Machine;
import io.muster.core.cost.BudgetView;
import io.muster.core.gpu.GpuQuery;
import io.muster.core.gpu.GpusView;
import io.muster.core.job.Announcement;
import io.muster.core.job.Attempt;
import io.muster.core.job.Exit;
import io.muster.core.job.Job;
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
import io.muster.core.rules.Admission;
import io.muster.core.rules.Audit;
import io.muster.core.rules.Change;
import io.muster.core.rules.GpuControl;
import io.muster.core.rules.GpuReports;
import io.muster.core.rules.GroupControl;
import io.muster.core.rules.JobControl;
import io.muster.core.rules.Membership;
import io.muster.core.rules.NodeControl;
import io.muster.core.rules.PowerControl;
import io.muster.core.rules.ReservationControl;
import io.muster.core.rules.Starts;
import io.muster.core.rules.StepRecords;
import io.muster.core.rules.Transaction;
import io.muster.core.schedule.Plan;
import io.muster.core.schedule.Scheduler;
import io.muster.core.state.ClusterState;
import io.muster.core.state.JobTable;
import io.muster.core.state.Progress;
import io.muster.core.state.Site;
import io.muster.core.step.Step;
import io.muster.core.user.Bearer;
import io.muster.core.user.Caller;
import io.muster.core.user.Identity;
import io.muster.core.user.Way;
import io.muster.core.view.CloudViews;
import io.muster.core.view.GpuViews;
import io.muster.core.view.JobViews;
import io.muster.core.view.LicenseViews;
import io.muster.core.view.NodeViews;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** The cluster itself. Requests go through the writer; queries read its last committed state, or the store. */
public final class Controller implements Cluster, AutoCloseable {
    private final Store store;
    private final Engine engine;
    private final String host;
    private final String version;
    private final Instant startedAt;
    private final JobWatch watch = new JobWatch();
    private final Executor dispatchLane;
    private final Dispatcher dispatcher;
    private final SchedulingLoop scheduling;
    private final Writer writer;
    private final AgentSessions agents;
    private final HostSessions hosts;
    private final Administration administration;
    private final CloudLoop cloud;
    private final Seals seals;
    private final UseLog use;
    private final Catalog catalog;
    private final StoredLogins logins;
    private final Holders holders;
    private final Deadlines deadlines;
    private final Tokens tokens;
    private final JobFeed feed;
    private final JobCensus census;
    private final Chronicle chronicle;
    private final List<Courier> couriers;
    private final Leadership leadership;
    private final Neighbours neighbours;
    private final Receipts receipts;
    private final Past past;
    private final Turns turns;
    private final Sweeper sweeper;
    private final Surgery surgery;

    private Controller(Site site, Store store, Engine engine, Premises premises, String host, String version) {
        this.store = store;
        this.engine = engine;
        this.host = host;
        this.version = version;
        startedAt = engine.clock().instant();
        ClusterState state = Administration.load(site, store, startedAt);
        dispatchLane = engine.lane("dispatcher");
        seals = new Seals(store);
        tokens = new Tokens(store);
        feed = new JobFeed(engine.clock());
        chronicle = new Chronicle(state.jobs(), store.listings(), engine.clock(), engine.errands("chronicle"));
        census = new JobCensus(state, chronicle);
        holders = new Holders(state, engine.clock());
        dispatcher = new Dispatcher(state, store, seals, this::admitted);
        writer = new Writer(state, store, engine.clock(), engine.lane(FencedEngine.WRITER), this::committed);
        leadership = premises.leadership();
        neighbours = new Neighbours(store, engine.clock());
        receipts = new Receipts(store);
        scheduling = new SchedulingLoop(
                writer::state,
                starts -> writer.record(tx -> Starts.apply(tx, starts)),
                engine.clock(),
                writer.gauges().timing(engine.lane("scheduler")));
        couriers = Stream.of(Announcement.Channel.values())
                .map(channel -> new Courier(
                        channel,
                        store,
                        () -> writer.state().settings(),
                        writer::record,
                        engine.clock(),
                        engine.errands(channel.name())))
                .toList();
        use = new UseLog(writer, store.listings(), engine.clock());
        catalog = new Catalog(
                writer::state,
                store.listings(),
                use,
                chronicle,
                engine.clock(),
                jobs -> views(writer.state(), scheduling.plan(), jobs));
        agents = new AgentSessions(writer, use, task -> dispatchLane.execute(() -> task.accept(dispatcher)));
        hosts = new HostSessions(this, writer, premises);
        cloud = new CloudLoop(writer, store, seals, engine, premises::clouds);
        deadlines = new Deadlines(writer, holders, engine);
        logins = new StoredLogins(store, writer, engine.clock(), premises);
        administration = new Administration(writer, engine.clock(), premises);
        past = new Past(store, writer);
        turns = Turns.ofThisMachine(writer.gauges());
        sweeper = new Sweeper(writer, store, engine.clock(), engine.errands("sweeper"));
        surgery = new Surgery(writer, hosts, turns, this::census, engine.clock());
    }

    /** Starts a controller on real threads, with its store in an SQLite file. */
    public static Controller open(
            Layout layout, Path database, Identity administrator, Premises premises, String host, String version) {
        return open(new Site(layout, administrator), SqlStore.sqlite(database), premises, host, version);
    }

    /** Starts a controller on real threads, which work only while it leads. */
    public static Controller open(Site site, Store store, Premises premises, String host, String version) {
        return start(site, store, new FencedEngine(new ThreadEngine(), premises.leadership()), premises, host, version);
    }

    /** Starts a controller, which closes the store and the engine when it is closed. */
    public static Controller start(
            Site site, Store store, Engine engine, Premises premises, String host, String version) {
        var controller = new Controller(site, store, engine, premises, host, version);
        var _ = controller.writer.record(NodeControl::failJobsOnRemovedNodes);
        var _ = controller.writer.record(GroupControl::forgetTroubles);
        engine.repeat(controller::tick);
        return controller;
    }

    public AgentSessions agents() {
        return agents;
    }

    public MachineDoor machines() {
        return new MachineDoor(writer, seals, engine.clock());
    }

    public JobCatalog catalog() {
        return catalog;
    }

    public AuditTrail auditTrail() {
        return (caller, deed) -> writer.await(caller.user(), tx -> Audit.note(tx, caller, deed));
    }

    public PortalLogins logins() {
        return logins;
    }

    public HostSessions hostSessions() {
        return hosts;
    }

    Turns turns() {
        return turns;
    }

    @Override
    public Stay stay(Identity user, Way way, String command) {
        return turns.enter(user, way, true, command);
    }

    Receipts receipts() {
        return receipts;
    }

    ClusterState state() {
        return writer.state();
    }

    /** Whatever is slow in a request is done here, on the caller's thread, and only the rest by the writer. */
    @Override
    public Reply request(Caller caller, Request request) {
        turns.rest();
        return switch (request) {
            case Request.Submit submit -> writer.await(caller, request, admission(caller, submit));
            case Request.Control control -> {
                JobTable recalled = control.action() instanceof JobAction.Forget
                        ? JobTable.of(past.jobs(control.jobs().jobs()))
                        : past.recall(Past.conditionsOf(control.action()));
                yield writer.await(caller, request, tx -> JobControl.apply(tx, caller, control, recalled));
            }
            case Request.OfCloud(var asked) ->
                writer.await(caller, request, tx -> PowerControl.apply(tx, caller, asked, store::bootLog));
            case Request.OfGpus(var gpus) -> writer.await(caller, request, tx -> GpuControl.apply(tx, caller, gpus));
            case Request.OfReservation(var change) ->
                writer.await(
                        caller, request, tx -> ReservationControl.apply(tx, caller, change, ZoneId.systemDefault()));
            case Request.UpdateNodes nodes ->
                writer.await(caller, request, tx -> NodeControl.update(tx, caller, nodes));
            case Request.UpdatePartition partition ->
                writer.await(caller, request, tx -> NodeControl.update(tx, caller, partition));
            case Request.RemoveHosts removal ->
                writer.await(
                        caller,
                        request,
                        tx -> Membership.remove(tx, caller, removal)
                                .<Reply>map(Reply.Refused::new)
                                .orElse(Reply.Done.OK));
            case Request.IssueToken token ->
                audited(
                        caller,
                        request,
                        tokens.issue(
                                writer.state(), caller, token, engine.clock().instant()));
            case Request.ReviseAccounts revise -> administration.revise(caller, revise);
            case Request.LogIn logIn -> audited(caller, request, logins.answer(caller, logIn));
            case Request.OfUpkeep upkeep -> surgery.answer(caller, upkeep, host);
            case Request.Invite invite -> administration.invite(caller, invite);
            case Request.InviteStandby invite -> administration.invite(caller, invite);
            case Request.TakeOver takeOver -> administration.takeOver(caller, takeOver);
            case Request.Reconfigure reconfigure -> administration.reconfigure(caller, reconfigure);
        };
    }

    @Override
    public Reply estimate(Caller caller, Request.Submit submission) {
        turns.take();
        return Estimates.of(writer.state(), engine.clock().instant(), caller, admission(caller, submission));
    }

    @Override
    public Optional<JobView> follow(Caller caller, JobId id, Status known, Duration patience) {
        turns.rest();
        Job held = writer.state().jobs().find(id);
        if (held != null
                && (held.origin().user().id() == caller.user().id()
                        || writer.state().site().administeredBy(caller))) {
            holders.heardOf(id, patience);
        }
        var _ = watch.await(id, patience, () -> {
            Job job = writer.state().jobs().find(id);
            return job == null || job.statusForHolder() != known ? Optional.of(id) : Optional.empty();
        });
        ClusterState state = writer.state();
        Job job = state.jobs().find(id);
        return views(state, scheduling.plan(), job != null ? List.of(job) : past.jobs(List.of(JobRef.of(id)))).stream()
                .findFirst();
    }

    @Override
    public List<Step> steps(List<Attempt> attempts, boolean runningOnly) {
        return attempts.isEmpty() ? List.of() : store.steps(attempts, runningOnly);
    }

    @Override
    public Reply enter(Caller caller, JobId job) {
        ClusterState state = writer.state();
        return StepRecords.refuseEntry(state, caller, job)
                .<Reply>map(Reply.Refused::new)
                .orElseGet(() ->
                        new Reply.Entry(seals.credentialOf(state, state.jobs().get(job))));
    }

    @Override
    public JobNews news(Caller caller, long cursor, Duration patience) {
        turns.rest();
        return feed.after(
                cursor,
                patience,
                job -> job.origin().user().id() == caller.user().id()
                        || writer.state().operatedBy(caller)
                        || writer.state().coordinates(caller, job));
    }

    @Override
    public boolean storesChanges() {
        return !writer.failing() && leadership.holds();
    }

    @Override
    public Census census() {
        return census.current();
    }

    @Override
    public Optional<List<AuditEntry>> audit(Caller caller, AuditQuery query) {
        return writer.state().administeredBy(caller) ? Optional.of(store.audit(query)) : Optional.empty();
    }

    @Override
    public Optional<Bearer> bearerOf(String token) {
        return tokens.bearerOf(token, engine.clock().instant());
    }

    @Override
    public About about() {
        ClusterState state = writer.state();
        return new About(state.settings(), state.site().administrator(), host, version, startedAt, state.nextId());
    }

    @Override
    public Accounts accounts() {
        return writer.state().accounts();
    }

    @Override
    public List<Partition> partitions() {
        return writer.state().partitions();
    }

    @Override
    public List<Reservation> reservations() {
        return writer.state().reservations().all();
    }

    @Override
    public List<LicenseView> licenses() {
        return LicenseViews.of(writer.state(), engine.clock().instant());
    }

    @Override
    public List<SwitchTree.Switch> switches() {
        return writer.state().site().layout().switches().switches();
    }

    @Override
    public List<NodeView> nodes() {
        turns.take();
        return NodeViews.of(writer.state(), agents.loads());
    }

    @Override
    public List<HostView> hosts() {
        return hosts.views(host);
    }

    @Override
    public List<JobView> jobs(JobFilter filter, boolean forecast) {
        if (forecast || filter.jobs().isEmpty()) {
            turns.take();
        }
        ClusterState state = writer.state();
        List<Job> jobs = state.jobs().select(filter);
        boolean fresh = forecast
                && jobs.stream().anyMatch(job -> job.pending() && job.gate().open());
        return views(
                state,
                fresh
                        ? Scheduler.forecast(state, engine.clock().instant(), Estimates.FORECAST_DEPTH)
                        : scheduling.plan(),
                jobs);
    }

    @Override
    public void history(HistoryQuery query, Consumer<List<JobView>> pages) {
        turns.take();
        store.history(query, page -> {
            pages.accept(views(writer.state(), scheduling.plan(), page));
            turns.take();
        });
    }

    @Override
    public List<String> neighbours() {
        return store.neighbours();
    }

    @Override
    public void historyOf(String neighbour, HistoryQuery query, Consumer<List<JobView>> pages) {
        turns.take();
        neighbours.history(neighbour, query, pages.andThen(_ -> turns.take()));
    }

    @Override
    public List<Step> stepsOf(String neighbour, List<Attempt> attempts) {
        return neighbours.steps(neighbour, attempts);
    }

    @Override
    public List<ControllerView> controllers() {
        return leadership.epoch() == 0 ? Cluster.super.controllers() : leadership.controllers();
    }

    @Override
    public List<ShareView> shares() {
        turns.take();
        return ShareView.of(writer.state(), engine.clock().instant());
    }

    @Override
    public List<PriorityView> priorities(JobFilter filter) {
        turns.take();
        return PriorityView.of(writer.state(), engine.clock().instant(), filter);
    }

    @Override
    public Optional<Outlook> outlook(Caller caller, JobRef task) {
        turns.take();
        return Outlook.of(writer.state(), engine.clock().instant(), caller, task);
    }

    @Override
    public Weights weights() {
        return Weights.inForce(writer.state());
    }

    @Override
    public List<UseSoFar> useSoFar(List<Attempt> attempts) {
        return attempts.stream()
                .map(attempt -> UseSoFar.of(attempt, catalog.use(attempt)))
                .toList();
    }

    @Override
    public List<Outage> outages(Instant from, Instant to) {
        turns.take();
        return store.outages(from, to);
    }

    @Override
    public List<GpusView> gpus(GpuQuery query) {
        return new GpuViews(writer.state(), query, uuid -> store.gpuEvents(uuid, query.history())).all();
    }

    @Override
    public List<Machine> rented(Instant from, Instant to) {
        turns.take();
        return store.machines(from, to);
    }

    @Override
    public List<BudgetView> budgets() {
        return BudgetView.of(writer.state(), engine.clock().instant());
    }

    @Override
    public CloudView cloud(int events) {
        return CloudViews.of(writer.state(), events > 0 ? store.cloudEvents(events) : List.of(), cloud.troubles());
    }

    @Override
    public List<JobEvent.Logged> events(JobId job) {
        return store.events(job);
    }

    @Override
    public Optional<Payload> payload(Caller caller, JobId id) {
        ClusterState state = writer.state();
        return Optional.ofNullable(state.jobs().find(id))
                .or(() -> past.jobs(List.of(JobRef.of(id))).stream().findFirst())
                .filter(job -> job.origin().user().id() == caller.user().id()
                        || state.site().administeredBy(caller))
                .map(job -> store.payload(job.payload()));
    }

    @Override
    public Optional<Exit> awaitEnd(JobId job, Duration patience) {
        turns.rest();
        JobRef ref = JobRef.of(job);
        return watch.await(
                job,
                patience,
                () -> Optional.ofNullable(writer.state().jobs().progress(ref))
                        .or(() -> Optional.ofNullable(
                                JobTable.of(past.jobs(List.of(ref))).progress(ref)))
                        .filter(Progress::ended)
                        .map(Progress::exit));
    }

    @Override
    public void close() {
        leadership.end();
        engine.close();
        cloud.close();
        neighbours.close();
        store.close();
    }

    /** Holds back a credential until the audit log has a line for it. */
    private Reply audited(Caller caller, Request request, Reply reply) {
        return writer.await(caller, request, _ -> reply);
    }

    private Function<Transaction, Reply> admission(Caller caller, Request.Submit submit) {
        Payload.Key key = SqlStore.keyOf(submit.payload());
        JobTable recalled = past.recall(submit.gate().dependency().conditions());
        return tx -> Admission.submit(tx, caller, submit, key, recalled);
    }

    private List<JobView> views(ClusterState state, Plan plan, List<Job> jobs) {
        return jobs.isEmpty()
                ? List.of()
                : jobs.stream()
                        .map(new JobViews(state, plan, engine.clock().instant())::of)
                        .toList();
    }

    private void committed(ClusterState state, List<Change> changes) {
        dispatchLane.execute(() -> dispatcher.committed(state, changes));
        hosts.committed(state);
        scheduling.poke();
        cloud.committed(changes);
        watch.committed(changes);
        census.committed(state, changes);
        feed.committed(changes);
        holders.committed(changes);
        sweeper.committed(changes);
        GpuLog.committed(state, changes);
        AlertLog.committed(changes);
        couriers.forEach(courier -> courier.committed(changes));
    }

    private void admitted(Attempt attempt) {
        var _ = writer.record(tx -> GpuReports.admitted(tx, attempt));
    }

    private void tick() {
        writer.retry();
        deadlines.tick();
        use.tick();
        hosts.tick();
        sweeper.tick();
        cloud.poke();
        scheduling.poke();
        couriers.forEach(Courier::tick);
    }
}
