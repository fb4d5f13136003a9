package io.muster.agent;

import static java.util.Objects.requireNonNull;

import io.grpc.CallOptions;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.ClientCalls;
import io.muster.agent.cloud.Vigil;
import io.muster.agent.step.StepService;
import io.muster.core.api.Cluster;
import io.muster.core.api.Settings;
import io.muster.core.api.Steps;
import io.muster.core.cloud.Interruption;
import io.muster.core.node.NodeLoad;
import io.muster.core.node.NodeSpec;
import io.muster.core.upkeep.Exam;
import io.muster.core.user.UserDirectory;
import io.muster.protocol.HostService;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Serves this machine's nodes, which the controller assigns. Closing it, like killing it, leaves their jobs running for
 * the next one to find.
 */
public final class Agent implements AutoCloseable, Vigil.Ward {
    private static final Logger LOG = LoggerFactory.getLogger(Agent.class);
    private static final Duration HEARTBEAT = Duration.ofSeconds(10);

    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().name("agent-timer").daemon().factory());

    /** Used only by the timer's thread, once the agent is open. */
    private final Map<String, Served> nodes = new LinkedHashMap<>();

    private final AgentOptions options;
    private final NodeHost host;
    private final LastWord lastWord;
    private final ControllerChannel controller;
    private final StepService steps;
    private final Spool spool;
    private final Examiner examiner;
    private volatile boolean removed;
    private volatile @Nullable String mismatch;

    private record Served(NodeAgent node, ControllerLink link) {}

    @SuppressWarnings("FutureReturnValueIgnored")
    private Agent(AgentOptions options, Spool spool, Confinement confinement, UserDirectory users) throws IOException {
        this.options = options;
        host = new NodeHost(options, spool, confinement, users);
        lastWord = new LastWord(spool);
        this.spool = spool;
        examiner = new Examiner(options, confinement, users);
        controller = new ControllerChannel(
                options.controller(),
                options.credentials(),
                timer,
                KnownControllers.in(spool.folder()),
                known -> known.keepIn(spool.folder()));
        steps = StepService.start(
                options.listen(),
                options.endpoint().host(),
                options.controller().getHostString(),
                options.credentials(),
                clusterForSteps());
        for (NodeSpec spec : options.nodes()) {
            serve(spec);
        }
        timer.scheduleWithFixedDelay(
                this::heartbeat, HEARTBEAT.toMillis(), HEARTBEAT.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** Finds the attempts that an earlier agent left. The nodes get no orders until {@link #attach}. */
    public static Agent open(AgentOptions options, UserDirectory users) throws IOException {
        Spool spool = Spool.create(options.spool());
        // The first lookup links the C library, which the first job should not wait for.
        Thread.ofPlatform().daemon().start(() -> users.user(System.getProperty("user.name")));
        return new Agent(options, spool, Confinement.detect(spool.label()), users);
    }

    /** Serves the nodes of the options, without asking the controller whether they are the right ones. */
    static Agent start(AgentOptions options, Spool spool, Confinement confinement, UserDirectory users)
            throws IOException {
        var agent = new Agent(options, spool, confinement, users);
        agent.timer.execute(() -> agent.assign(options.nodes()));
        return agent;
    }

    /**
     * Stops every attempt in the spool and removes the cluster's cgroups, while no agent runs. The attempts' last
     * words stay in the spool, for the next agent to report.
     */
    public static void stopJobs(Path spool) throws IOException {
        if (Files.isDirectory(spool)) {
            Shutdown.stopAll(Spool.create(spool));
        }
    }

    /** Throws if a newer build has served the spool, which can so be known before its agent is stopped. */
    public static void checkSpool(Path spool) throws IOException {
        var _ = Spool.create(spool);
    }

    /** What the controller last told the agent of a spool, for another process. */
    public static Optional<Settings> lastSettings(Path spool) {
        return new LastWord(new Spool(spool)).get().map(Cluster.About::settings);
    }

    /** The cluster, for this host's commands. */
    public Cluster cluster() {
        return new ForwardedCluster(controller, Optional::empty);
    }

    /** The same, but {@link Cluster#about} is answered here, so that a step never waits for the controller. */
    public Cluster clusterForSteps() {
        return new ForwardedCluster(controller, lastWord::get);
    }

    /** Where the leader serves agents, or last did. */
    public InetSocketAddress leader() {
        return controller.leader();
    }

    /** As the controller last told them. */
    public Optional<Settings> settings() {
        return lastWord.get().map(Cluster.About::settings);
    }

    /** Where GPU health checks are logged, and by which nodes. */
    public Map<Path, List<String>> healthLogFolders() {
        return host.healthLogFolders();
    }

    /** Why the controller will not take this build's nodes. */
    public Optional<String> mismatch() {
        return Optional.ofNullable(mismatch);
    }

    public Steps steps() {
        return steps;
    }

    /**
     * Presents this host to the controller, and its nodes once the controller knows their hardware. Their jobs run
     * commands, so those must be served by now.
     */
    public void attach() {
        var presence = new HostService.Presence(
                options.endpoint().host(), options.nodes().stream().findFirst().orElse(null));
        Consumer<HostService.Duties> assigned = duties -> {
            removed = false;
            mismatch = duties.mismatch().orElse(null);
            Optional.ofNullable(duties.exam())
                    .ifPresent(exam -> Thread.ofPlatform().daemon().start(() -> sit(exam, duties.nodes())));
            lastWord.set(duties.about());
            controller.learn(Objects.requireNonNullElse(duties.controllers(), List.of()));
            assign(duties.nodes());
        };
        new HostLink(controller, presence, assigned, this::dismiss).dial();
    }

    /** This host has been removed. Its jobs may have been requeued, so they are killed. */
    public void dismiss() {
        removed = true;
        controller.after(Duration.ZERO, () -> assign(List.of()));
    }

    @Override
    public boolean isConnected() {
        return controller.isConnected();
    }

    @Override
    public boolean isIdle() {
        return host.isIdle();
    }

    @Override
    public void interrupt(Interruption notice) {
        controller.after(
                Duration.ZERO,
                () -> nodes.values().forEach(served -> served.node().interrupt(notice)));
    }

    @Override
    public boolean isRemoved() {
        return removed;
    }

    @Override
    public void close() {
        controller.close();
        steps.close();
        timer.shutdownNow();
        host.close();
    }

    private void assign(List<NodeSpec> specs) {
        var gone = new HashSet<>(nodes.keySet());
        specs.forEach(spec -> gone.remove(spec.name()));
        for (String name : gone) {
            LOG.info("Node {} has left the cluster", name);
            requireNonNull(nodes.remove(name)).link().close();
            host.retire(name);
        }
        for (NodeSpec spec : specs) {
            try {
                serve(spec);
            } catch (IOException | RuntimeException e) {
                LOG.error("Cannot serve node {}", spec.name(), e);
            }
        }
        nodes.values().forEach(served -> served.link().open());
    }

    private void serve(NodeSpec declared) throws IOException {
        NodeSpec spec = options.grounds().fit(declared);
        if (nodes.containsKey(spec.name())) {
            host.resize(spec);
        } else {
            NodeAgent node = host.serve(spec, options.endpoint(), steps.forNode(spec.name()));
            nodes.put(
                    spec.name(),
                    new Served(
                            node,
                            new ControllerLink(
                                    spec.name(),
                                    controller,
                                    node,
                                    options.grounds(),
                                    new Rebooter(spool.node(spec.name()), options, Agent.this::leader, node::report))));
        }
    }

    private void sit(Exam exam, List<NodeSpec> own) {
        try {
            var _ = ClientCalls.blockingServerStreamingCall(
                            controller.channel(), HostService.CHECKUP, CallOptions.DEFAULT, examiner.examine(exam, own))
                    .hasNext();
        } catch (IOException | StatusRuntimeException e) {
            LOG.warn("Cannot answer muster doctor: {}", e.toString());
        }
    }

    private void heartbeat() {
        NodeLoad load = Machine.load();
        nodes.values().forEach(served -> served.node().heartbeat(load, List.of()));
    }
}
