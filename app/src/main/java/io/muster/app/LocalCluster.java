package io.muster.app;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNullElse;

import io.muster.agent.Agent;
import io.muster.agent.KnownControllers;
import io.muster.config.ClusterFile;
import io.muster.controller.store.Charter;
import io.muster.core.api.Layout;
import io.muster.core.host.Role;
import io.muster.core.value.Bytes;
import io.muster.protocol.CertificateAuthority;
import io.muster.protocol.Credentials;
import io.muster.protocol.JoinClient;
import io.muster.protocol.JoinToken;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Starts and stops what runs in one home: a cluster, or a host that has joined one. A file lock makes processes take turns; since such a lock belongs to the
 * whole process, the methods are synchronized as well.
 */
final class LocalCluster {
    /** How long a standby is given to begin leading, once this home's controller has stopped. */
    private static final Duration HANDOVER = Duration.ofSeconds(5);

    private final Home home;

    /**
     * What has been started, as a sentence.
     *
     * @param whole false for a joined host that has yet to reach its controller
     */
    record Running(String summary, boolean whole) {}

    LocalCluster(Home home) throws IOException {
        if (home.belongsToAnother()) {
            throw new LaunchException(
                    "The cluster in %s belongs to %s. Start and stop it as that user, or name another folder with --home."
                            .formatted(home, Files.getOwner(home.state()).getName()));
        }
        if (home.toString().contains(":")) {
            throw new LaunchException(
                    "%s has a colon, and so cannot be on PATH. Name another folder with --home.".formatted(home));
        }
        this.home = home;
    }

    /**
     * Starts whatever is not running, and returns once jobs can run. Everything is checked before anything is stored.
     *
     * @param config null to keep the stored one
     * @param ports null to keep the stored ones, or else to pick some
     */
    synchronized Running up(@Nullable Path config, @Nullable Ports ports) throws IOException, InterruptedException {
        if (home.hasJoined()) {
            if (config != null) {
                throw new LaunchException(
                        "%s has joined a cluster, whose controller keeps the configuration. Change that with: muster apply"
                                .formatted(home));
            }
            try (var _ = takeTurn()) {
                return upJoined(ports);
            }
        }
        byte[] content = config == null ? Home.contentOf(home.config()) : read(config);
        Layout layout = Home.layoutOf(requireNonNullElse(config, home.config()).toString(), content);
        HomeAddress.check(layout.settings().portal());
        checkNotHalfJoined();
        home.create();
        try (var _ = takeTurn()) {
            Ports chosen = choose(ports);
            checkUnchanged(layout);
            InetAddress listen = InetAddress.ofLiteral(layout.joining().listen());
            if (!Daemon.CONTROLLER.isRunning(home)) {
                Ports.checkFree(listen, chosen.forAgents());
                Ports.checkFree(listen, chosen.forJoining());
                Ports.checkFree(InetAddress.ofLiteral(layout.settings().portal().listen()), chosen.first());
                Ports.checkFree(InetAddress.ofLiteral(layout.settings().portal().listen()), chosen.forContent());
            }
            // Done here, under the lock, so that no two processes make keys.
            CertificateAuthority authority = home.authority(layout);
            new HomeStore(home)
                    .prepare(
                            ClusterFile.store(content),
                            new Charter(layout.settings().name(), Bytes.of(content)),
                            !Arrays.equals(content, Home.contentOf(home.runningConfig())),
                            authority.pin());
            if (config != null) {
                Home.write(home.config(), content, Home.READABLE);
            }
            home.keepRunningConfig(content);
            authority.controller();
            authority.localAgent();
            var _ = start(chosen, layout.localNames());
        }
        int nodes = layout.nodes().size();
        return new Running(
                "Cluster %s is up, with %d %s."
                        .formatted(layout.settings().name(), nodes, nodes == 1 ? "node" : "nodes"),
                true);
    }

    /** Joins a cluster, or finishes doing so, and returns once this host takes jobs. */
    synchronized Running join(LaunchOptions options) throws IOException, InterruptedException {
        List<InetSocketAddress> addresses = Joiner.addresses(options.operands.getFirst());
        JoinToken token = JoinToken.parse(options.token());
        if (home.hasStore() && !home.hasJoined()) {
            throw new LaunchException(
                    "%s holds a cluster of its own. Name a new folder for this host with --home.".formatted(home));
        }
        home.create();
        try (var _ = takeTurn()) {
            new Joiner(home).join(addresses, token, options.name, options.address);
            Affiliation joined = Affiliation.storedIn(home).orElseThrow();
            if (joined.role() != Role.STANDBY) {
                return upJoined(options.ports);
            }
            new Standby(home).equip(joined);
            // A cloud's new machines look for every controller at the same ports.
            Ports leaders = Ports.ofAgentPort(joined.agentPort());
            boolean same = options.ports == null && Ports.storedIn(home).isEmpty() && leaders.areFree();
            return upJoined(same ? leaders : options.ports);
        }
    }

    /** The controller goes first, so that it starts nothing in place of the jobs that are being ended. */
    synchronized void down() throws IOException, InterruptedException {
        try (var _ = takeTurn()) {
            for (Daemon daemon : Daemon.values()) {
                daemon.stop(home);
            }
            Agent.stopJobs(home.spool());
            Files.deleteIfExists(home.folder().resolve(Home.SOCKET));
            Files.deleteIfExists(home.folder().resolve(Home.AGENT_SOCKET));
            Files.deleteIfExists(home.folder().resolve(Home.SPARE_SOCKET));
            PidFiles.remove(home);
            Optional<Affiliation> joined = Affiliation.storedIn(home);
            if (joined.isPresent() && joined.get().role() == Role.NODE) {
                leave(joined.get().forAgents(), home.hostCredentials());
            } else if (joined.isEmpty()
                    && !KnownControllers.in(home.spool()).addresses().isEmpty()) {
                // A standby may lead by now, and must know that the local nodes' jobs are over.
                List<InetSocketAddress> places =
                        KnownControllers.in(home.spool()).places();
                leave(places.getLast(), home.authority(home.runningLayout()).localAgent());
            }
            MachineReturn.run(home);
        }
    }

    /** Whether any of it runs. */
    synchronized boolean isRunning() throws IOException {
        return Daemon.CONTROLLER.isRunning(home) || Daemon.AGENT.isRunning(home);
    }

    private Running upJoined(@Nullable Ports ports) throws IOException, InterruptedException {
        Affiliation joined = Affiliation.storedIn(home).orElseThrow();
        boolean node = joined.role() == Role.NODE;
        Ports chosen = choose(ports);
        if (node && !isRunning()) {
            Ports.checkFree(joined.listen(), chosen.forPeers());
        }
        if (home.isStandby()) {
            new HomeStore(home).refreshPassword();
        }
        String host = "%s %s of cluster %s"
                .formatted(
                        node ? "Node" : home.isStandby() ? "Standby" : "Login host", joined.name(), joined.cluster());
        return start(chosen, node ? List.of(joined.name()) : List.of())
                ? new Running(host + " is up.", true)
                : new Running(
                        "%s has started, but cannot reach its controller at %s:%d. It keeps trying; see %s."
                                .formatted(host, joined.controller(), joined.agentPort(), Daemon.AGENT.log(home)),
                        false);
    }

    private boolean start(Ports ports, List<String> nodes) throws IOException, InterruptedException {
        Home.write(home.portFile(), ports.first() + "\n", Home.READABLE);
        var installation = Installation.current();
        UserFiles.write(home, installation);
        Path trouble = new HomeStore(home).troubleFile();
        if (!Daemon.CONTROLLER.isRunning(home)) {
            Files.deleteIfExists(trouble);
        }
        boolean reached = new Startup(home, installation).run();
        PidFiles.write(home, Daemon.CONTROLLER.lock(home).holder(), nodes);
        if (!reached && Files.exists(trouble)) {
            throw new LaunchException(
                    "%s\nNothing has been started afresh, and running jobs go on. The controller keeps trying; muster down stops it."
                            .formatted(Files.readString(trouble)));
        }
        return reached;
    }

    /** A controller that does not hear of it gives the node up after the node timeout. */
    private void leave(InetSocketAddress first, Credentials own) throws InterruptedException {
        List<InetSocketAddress> others = KnownControllers.in(home.spool()).places();
        var deadline = Deadline.after(others.isEmpty() ? Duration.ZERO : HANDOVER);
        String obstacle = "";
        do {
            for (InetSocketAddress controller :
                    Stream.concat(Stream.of(first), others.stream()).toList()) {
                try {
                    JoinClient.leave(controller, own);
                    return;
                } catch (IOException e) {
                    obstacle = String.valueOf(e.getMessage());
                }
            }
        } while (deadline.pause());
        System.err.println("muster: warning: The controller was not told: " + obstacle);
    }

    private Ports choose(@Nullable Ports given) throws IOException {
        Optional<Ports> stored = Ports.storedIn(home);
        Ports chosen = given != null ? given : stored.orElseGet(() -> Ports.pickFor(home));
        if (isRunning() && !chosen.equals(stored.orElse(chosen))) {
            throw refusal("port", "first run: muster down --home " + UserFiles.quote(home));
        }
        return chosen;
    }

    /** An agent without a controller follows whatever the next one starts with, except for where to listen. */
    private void checkUnchanged(Layout layout) throws IOException {
        if (!isRunning()) {
            return;
        }
        Layout running = home.runningLayout();
        if (!layout.joining().listen().equals(running.joining().listen())) {
            throw refusal("hosts.listen", "first run: muster down --home " + UserFiles.quote(home));
        }
        if (!layout.equals(running) && Daemon.CONTROLLER.isRunning(home)) {
            throw refusal("configuration", "run muster apply FILE, or muster down first.");
        }
    }

    private void checkNotHalfJoined() {
        if (Files.exists(home.keys().resolve("host.crt"))) {
            throw new LaunchException(
                    "%s has begun to join a cluster. Run muster join again, or name another folder with --home."
                            .formatted(home));
        }
    }

    FileChannel takeTurn() throws IOException {
        FileChannel channel = FileChannel.open(home.state().resolve("launcher.lock"), CREATE, WRITE);
        channel.lock();
        return channel;
    }

    private static byte[] read(Path config) throws IOException {
        if (Files.isDirectory(config)) {
            throw new LaunchException("%s is a folder. Give --config a cluster.yaml file.".formatted(config));
        }
        try {
            return Files.readAllBytes(config);
        } catch (NoSuchFileException _) {
            throw new LaunchException("There is no file %s. Check the path given to --config.".formatted(config));
        }
    }

    private LaunchException refusal(String what, String fix) {
        return new LaunchException(
                "The cluster in %s is running with another %s, and was left as it is. To change it, %s"
                        .formatted(home, what, fix));
    }
}
