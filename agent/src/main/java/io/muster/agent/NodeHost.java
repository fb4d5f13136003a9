package io.muster.agent;

import io.muster.agent.gpu.NodeGpus;
import io.muster.agent.gpu.Toolbox;
import io.muster.core.catalog.UseReading;
import io.muster.core.node.Endpoint;
import io.muster.core.node.NodeSpec;
import io.muster.core.user.UserDirectory;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** This machine as a place for jobs, shared by all the nodes on it. A login host has none. */
final class NodeHost implements AutoCloseable {
    private record Served(NodeAgent agent, ShepherdLauncher launcher, NodeCheck check, NodeGpus gpus) {
        void close() {
            check.close();
            gpus.close();
        }
    }

    private final ExecutorService workers = Executors.newCachedThreadPool(
            Thread.ofPlatform().name("attempt-", 0).daemon().factory());
    private final Map<String, Served> nodes = new HashMap<>();
    private final Instant started = Instant.now();
    private final Path commands;
    private final String version;
    private final Spool spool;
    private final Toolbox toolbox;
    private final ShepherdLauncher.Shared shared;

    NodeHost(
            Path shepherd,
            Path commands,
            String version,
            Spool spool,
            Toolbox toolbox,
            Confinement confinement,
            UserDirectory users)
            throws IOException {
        this.toolbox = toolbox;
        this.commands = commands;
        this.version = version;
        this.spool = spool;
        spool.remember(confinement);
        shared = new ShepherdLauncher.Shared(
                confinement,
                new CpuPool(Topology.ofMachine()),
                new Forker(shepherd, spool.forkerSocket()),
                new LaunchDescriber(commands, users),
                workers);
        workers.execute(this::sampleUse);
    }

    NodeHost(AgentOptions options, Spool spool, Confinement confinement, UserDirectory users) throws IOException {
        this(
                options.shepherd(),
                options.commands(),
                options.version(),
                spool,
                Toolbox.ofThisProcess(options.joined() && !options.grounds().isShared()),
                confinement,
                users);
        if (options.grounds().isShared()) {
            // Its neighbours would choose the same CPUs, so they count as a node that has them all.
            shared.cpus().declare("", shared.cpus().topology().size());
        }
    }

    /**
     * Serves one more node, and takes over the attempts that an earlier agent left on it. Whether CPUs are bound depends
     * on all the machine's nodes, so they are best served before any connects.
     */
    synchronized NodeAgent serve(NodeSpec spec, Endpoint endpoint, NodeSteps steps) throws IOException {
        NodeSpool folder = spool.node(spec.name());
        String id = folder.id();
        var gpus = new NodeGpus(spec, folder.gpus(), toolbox);
        var launcher = new ShepherdLauncher(spec, folder, shared, gpus);
        var check = new NodeCheck(folder, commands);
        var node = new NodeAgent(
                () -> Machine.facts(
                        id, version, shared.confinement(), shared.cpus().binds(), started, endpoint),
                launcher,
                steps,
                check,
                gpus,
                workers);
        shared.cpus().declare(spec.name(), spec.cpus());
        node.recover(folder.attempts());
        nodes.put(spec.name(), new Served(node, launcher, check, gpus));
        return node;
    }

    synchronized Map<Path, List<String>> healthLogFolders() {
        var folders = new HashMap<Path, List<String>>();
        nodes.forEach((name, node) -> node.gpus()
                .logFolder()
                .ifPresent(folder ->
                        folders.computeIfAbsent(folder, _ -> new ArrayList<>()).add(name)));
        return folders;
    }

    synchronized boolean isIdle() {
        return nodes.values().stream().allMatch(node -> node.agent().isIdle());
    }

    /** Jobs that are running keep what they hold. */
    synchronized void resize(NodeSpec spec) {
        Served node = nodes.get(spec.name());
        if (node != null) {
            node.launcher().resize(spec);
            shared.cpus().declare(spec.name(), spec.cpus());
        }
    }

    /** Stops serving a node, and kills whatever is left on it. */
    synchronized void retire(String name) {
        Served node = nodes.remove(name);
        if (node != null) {
            node.close();
            node.agent().releaseAll();
            node.gpus().forget();
            shared.cpus().declare(name, 0);
        }
    }

    private void sampleUse() {
        try {
            while (true) {
                Thread.sleep(UseSampler.SHORTEST);
                for (Served node : served()) {
                    List<UseReading> readings = node.launcher().readUse();
                    if (!readings.isEmpty()) {
                        node.agent().heartbeat(Machine.load(), readings);
                    }
                }
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    private synchronized List<Served> served() {
        return List.copyOf(nodes.values());
    }

    @Override
    public synchronized void close() {
        nodes.values().forEach(Served::close);
        workers.shutdownNow();
        shared.forker().close();
    }
}
