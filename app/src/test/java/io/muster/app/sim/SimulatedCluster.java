package io.muster.app.sim;

import io.muster.controller.Controller;
import io.muster.controller.store.Listings;
import io.muster.controller.store.Outgoing;
import io.muster.controller.store.SqlStore;
import io.muster.controller.store.Store;
import io.muster.core.account.Item;
import io.muster.core.api.HistoryQuery;
import io.muster.core.api.Layout;
import io.muster.core.api.PortalLogins;
import io.muster.core.api.Scheduling;
import io.muster.core.api.Settings;
import io.muster.core.api.UnavailableException;
import io.muster.core.audit.AuditEntry;
import io.muster.core.audit.AuditQuery;
import io.muster.core.cloud.CloudEvent;
import io.muster.core.cloud.Machine;
import io.muster.core.gpu.GpuEvent;
import io.muster.core.job.Announcement;
import io.muster.core.job.Attempt;
import io.muster.core.job.Exit;
import io.muster.core.job.Job;
import io.muster.core.job.JobEvent;
import io.muster.core.job.JobId;
import io.muster.core.job.Payload;
import io.muster.core.job.Report;
import io.muster.core.job.Usage;
import io.muster.core.node.NodeSpec;
import io.muster.core.node.Outage;
import io.muster.core.node.Partition;
import io.muster.core.rules.Change;
import io.muster.core.state.ClusterState;
import io.muster.core.state.Site;
import io.muster.core.step.Step;
import io.muster.core.upkeep.Expired;
import io.muster.core.user.Identity;
import io.muster.core.value.Bytes;
import io.muster.core.value.HostList;
import io.muster.core.value.MemorySize;
import io.muster.core.value.TimeLimit;
import io.muster.protocol.Order;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * The real commands, controller and SQLite store on simulated time, with pretended nodes. Everything that a command
 * sets off has happened by the time it returns. Methods without a person act as root.
 */
public final class SimulatedCluster implements AutoCloseable {
    public static final Instant START = Instant.parse("2030-01-15T12:00:00Z");

    private final SimulatedEngine engine = new SimulatedEngine();
    private final Map<String, PretendNode> nodes = new LinkedHashMap<>();
    private final Map<String, Bytes> files = new HashMap<>();
    private final PretendPremises premises = new PretendPremises();
    private final Supplier<Store> stores;
    private Layout layout;
    private Controller controller;
    private boolean diskFull;

    /** A cluster whose store is in the given folder, and whose nodes have all connected. */
    public SimulatedCluster(Path folder, Layout layout) {
        this(() -> SqlStore.sqlite(folder.resolve("muster.db")), layout);
    }

    /** Each controller in turn gets its store from {@code stores}. */
    public SimulatedCluster(Supplier<Store> stores, Layout layout) {
        this.stores = stores;
        this.layout = layout;
        start();
    }

    /** The cluster of conformance/cluster.yaml, but with ids from 1. */
    public static SimulatedCluster standard(Path folder) {
        return new SimulatedCluster(folder, standardLayout());
    }

    public static SimulatedCluster standard(Path folder, UnaryOperator<Settings> change) {
        Layout layout = standardLayout();
        return new SimulatedCluster(
                folder, new Layout(change.apply(layout.settings()), layout.nodes(), layout.partitions()));
    }

    public static Layout standardLayout() {
        Function<String, NodeSpec> cpu = name -> NodeSpec.of(name, 4, new MemorySize(8000));
        Function<String, NodeSpec> gpu =
                name -> NodeSpec.of(name, 8, new MemorySize(16000)).withGpus(new NodeSpec.Gpus("t4", 4, true));
        return new Layout(
                Settings.DEFAULT
                        .with()
                        .name("local")
                        .defaultMemoryPerCpu(new MemorySize(1000))
                        .killWait(Duration.ofSeconds(2))
                        .maxArraySize(100_001)
                        .scheduling(Scheduling.EASY)
                        .build(),
                List.of(
                        cpu.apply("cpu1").withFeatures(List.of("intel", "ib")),
                        cpu.apply("cpu2").withFeatures(List.of("intel", "ib")),
                        cpu.apply("cpu3").withFeatures(List.of("amd")),
                        cpu.apply("cpu4").withFeatures(List.of("amd")),
                        gpu.apply("gpu1"),
                        gpu.apply("gpu2")),
                List.of(
                        Partition.of("batch", HostList.expand("cpu[1-4]"))
                                .withByDefault(true)
                                .withMaxTime(TimeLimit.parse("2-0"))
                                .withDefaultTime(new TimeLimit(60)),
                        Partition.of("debug", HostList.expand("cpu[1-2]")).withMaxTime(new TimeLimit(30)),
                        Partition.of("gpu", HostList.expand("gpu[1-2]"))));
    }

    /** root, alice or bob. */
    public Person as(String name) {
        return new Person(this, name, List.of("TZ=UTC"), false, Bytes.EMPTY, 0);
    }

    public Person.Result run(String line) {
        return as("root").run(line);
    }

    public String out(String line) {
        return as("root").out(line);
    }

    public String submit(String options) {
        return as("root").submit(options);
    }

    /** A job's squeue fields, like {@code show(id, "%T %r")}, in any state. */
    public String show(String job, String format) {
        return out("squeue -h -t all -j " + job + " -o '" + format + "'");
    }

    /** Lets the script of a running job, like 12 or 12_3, exit. */
    public void exit(String job, int status) {
        finish(job, new Report.Exited(new Exit(status, 0), Usage.NONE, false, false, now()));
    }

    /** Lets a running job's node report on it. */
    public void finish(String job, Report report) {
        for (PretendNode node : nodes.values()) {
            for (Order.Launch launch : node.running()) {
                if (launch.job().label().equals(job) && launch.job().hasFirstNode(node.name())) {
                    node.finish(launch.job().attempt(), report);
                    return;
                }
            }
        }
        throw new AssertionError("no node is running job " + job);
    }

    /** The scripts that the nodes are running. */
    public List<Order.Launch> launches() {
        return nodes.values().stream()
                .flatMap(node ->
                        node.running().stream().filter(launch -> launch.job().hasScriptOn(node.name())))
                .toList();
    }

    /** Moves the clock on in one step, and lets what is due happen. */
    public void pass(Duration time) {
        engine.now = engine.now.plus(time);
        engine.tick();
    }

    public Instant now() {
        return engine.now;
    }

    public PretendNode node(String name) {
        return nodes.get(name);
    }

    public void connect(String node) {
        nodes.computeIfAbsent(node, name -> new PretendNode(name, engine)).connect(controller.agents());
    }

    /** The files that commands can read and have written. */
    public Map<String, Bytes> files() {
        return files;
    }

    public SimulatedEngine engine() {
        return engine;
    }

    public PretendPremises premises() {
        return premises;
    }

    public Controller controller() {
        return controller;
    }

    /** While set, every commit fails. */
    public void setDiskFull(boolean full) {
        diskFull = full;
    }

    /** Ends the controller; its nodes run on. */
    public void stop() {
        nodes.values().forEach(PretendNode::dropSession);
        controller.close();
    }

    /** Starts a controller on the same store. */
    public void start() {
        var store = new FailingStore(stores.get(), () -> diskFull);
        controller = Controller.start(new Site(layout, Identity.ROOT), store, engine, premises, "head", "test");
        for (NodeSpec spec : layout.fixedNodes()) {
            nodes.computeIfAbsent(spec.name(), name -> new PretendNode(name, engine))
                    .connect(controller.agents());
        }
    }

    public void restart() {
        restartWith(layout);
    }

    public void restartWith(Layout changed) {
        stop();
        layout = changed;
        start();
    }

    @Override
    public void close() {
        stop();
    }

    private record FailingStore(Store store, BooleanSupplier full) implements Store {
        @Override
        public List<String> neighbours() {
            return store.neighbours();
        }

        @Override
        public Optional<Store> neighbour(String cluster) {
            return store.neighbour(cluster);
        }

        @Override
        public ClusterState load(Site site, Instant now) {
            return store.load(site, now);
        }

        @Override
        public List<Item> declaredAccounts() {
            return store.declaredAccounts();
        }

        @Override
        public void commit(Site site, List<Change> changes) {
            if (full.getAsBoolean()) {
                throw new UnavailableException("The disk is full", new IOException());
            }
            store.commit(site, changes);
        }

        @Override
        public Payload payload(Payload.Key key) {
            return store.payload(key);
        }

        @Override
        public void history(HistoryQuery query, Consumer<List<Job>> pages) {
            store.history(query, pages);
        }

        @Override
        public List<Step> steps(List<Attempt> attempts, boolean runningOnly) {
            return store.steps(attempts, runningOnly);
        }

        @Override
        public List<Outage> outages(Instant from, Instant to) {
            return store.outages(from, to);
        }

        @Override
        public List<GpuEvent> gpuEvents(String uuid, int most) {
            return store.gpuEvents(uuid, most);
        }

        @Override
        public List<CloudEvent> cloudEvents(int most) {
            return store.cloudEvents(most);
        }

        @Override
        public List<Machine> machines(Instant from, Instant to) {
            return store.machines(from, to);
        }

        @Override
        public String bootLog(String node) {
            return store.bootLog(node);
        }

        @Override
        public Optional<Outgoing> nextAnnouncement(Announcement.Channel channel) {
            return store.nextAnnouncement(channel);
        }

        @Override
        public List<PortalLogins.Session> sessions() {
            return store.sessions();
        }

        @Override
        public List<AuditEntry> audit(AuditQuery query) {
            return store.audit(query);
        }

        @Override
        public List<List<Object>> expired(Expired.Table table, Settings settings, Instant now, int most) {
            return store.expired(table, settings, now, most);
        }

        @Override
        public Listings listings() {
            return store.listings();
        }

        @Override
        public Bytes secret(String name) {
            return store.secret(name);
        }

        @Override
        public List<JobEvent.Logged> events(JobId job) {
            return store.events(job);
        }

        @Override
        public void close() {
            store.close();
        }
    }
}
