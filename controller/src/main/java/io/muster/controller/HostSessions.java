package io.muster.controller;

import static java.util.Objects.requireNonNull;

import io.muster.core.api.Cluster;
import io.muster.core.api.HostView;
import io.muster.core.api.Refusal;
import io.muster.core.cloud.Machine;
import io.muster.core.host.Applicant;
import io.muster.core.host.Host;
import io.muster.core.host.Role;
import io.muster.core.login.Directory;
import io.muster.core.node.NodeSpec;
import io.muster.core.rules.Membership;
import io.muster.core.rules.NodeControl;
import io.muster.core.state.ClusterState;
import io.muster.core.state.Site;
import io.muster.core.upkeep.Checkup;
import io.muster.core.upkeep.Doctor;
import io.muster.core.upkeep.Exam;
import io.muster.core.user.UserDirectory;
import io.muster.core.value.BadInputException;
import io.muster.protocol.Credentials;
import io.muster.protocol.HostKey;
import io.muster.protocol.HostService;
import io.muster.protocol.JoinToken;
import io.muster.protocol.StandbyKit;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the controller makes of its hosts, whatever carries their words. A host is known by its certificate's name. */
public final class HostSessions {
    private static final Logger LOG = LoggerFactory.getLogger(HostSessions.class);

    private final Controller controller;
    private final Writer writer;
    private final Premises premises;
    private final Set<Follower> followers = ConcurrentHashMap.newKeySet();
    private final List<Runnable> watchers = new CopyOnWriteArrayList<>();
    private final Map<Sitting, CompletableFuture<Checkup>> sittings = new ConcurrentHashMap<>();
    private List<String> controllers = List.of();
    private Site site;
    private Map<String, Long> machineKeys = Map.of();

    HostSessions(Controller controller, Writer writer, Premises premises) {
        this.premises = premises;
        this.controller = controller;
        this.writer = writer;
        site = writer.state().site();
    }

    /** The host that the applicant now is. Throws {@link BadInputException} with the refusal's words. */
    public Host join(String secret, Applicant applicant) {
        Optional<Refusal> refusal = writer.await(null, tx -> Membership.join(tx, JoinToken.hashOf(secret), applicant));
        if (refusal.isPresent()) {
            throw new BadInputException(refusal.get().advice());
        }
        Host host = withKey(applicant.key()).orElseThrow();
        LOG.info("Host {} has joined as {}", host.name(), host.role());
        return host;
    }

    /** The cluster as the holder of a certificate may use it; nothing for a stranger, or a host that was removed. */
    public Optional<Cluster> clusterFor(String holder, UserDirectory users) {
        return isLocal(holder)
                ? Optional.of(controller)
                : joined(holder).map(host -> new HostCluster(controller, users, host));
    }

    Optional<Host> withKey(String key) {
        ClusterState state = writer.state();
        return state.site()
                .roster()
                .withKey(key)
                .or(() -> state.cloud().withKey(key).map(Machine::asHost));
    }

    boolean knows(String holder) {
        return isLocal(holder) || joined(holder).isPresent();
    }

    /** Whether a node is the holder's to serve. */
    boolean serves(String holder, String node) {
        ClusterState state = writer.state();
        return isLocal(holder)
                ? state.nodes().containsKey(node) && (isHere(state, node) || wasHere(state, node))
                : joined(holder)
                        .filter(host -> host.role() == Role.NODE && host.name().equals(node))
                        .isPresent();
    }

    /** Counts a host as connected until the result is closed. It hears of its duties once its news is recorded. */
    Follower follow(String holder, HostService.Presence presence, Cluster cluster, Consumer<HostService.Duties> agent) {
        var follower = new Follower(holder, cluster, agent);
        var _ = writer.record(tx -> HostKey.fingerprintIn(holder)
                        .ifPresent(key -> Membership.started(tx, key, presence.address(), presence.hardware())))
                .thenRun(follower::begin);
        return follower;
    }

    void leave(String holder) {
        writer.await(null, tx -> {
            joined(holder).ifPresent(host -> NodeControl.stopped(tx, host.name()));
            if (isLocal(holder)) {
                tx.state().site().declared().fixedNodes().forEach(node -> NodeControl.stopped(tx, node.name()));
            }
            return true;
        });
    }

    /** Only the machines that Muster has made are told. It is empty if there is no directory. */
    String directoryPassword(String holder) {
        ClusterState state = writer.state();
        if (HostKey.fingerprintIn(holder).flatMap(state.cloud()::withKey).isEmpty()) {
            throw new BadInputException("Only a rented machine is told the directory's password.");
        }
        Directory directory = state.settings().logins().directory();
        return directory == null ? "" : premises.passwordOf(directory);
    }

    long epoch() {
        return premises.leadership().epoch();
    }

    StandbyKit kit(String holder) {
        if (joined(holder).filter(host -> host.role() == Role.STANDBY).isEmpty()) {
            throw new BadInputException("Only a standby is given the cluster's keys.");
        }
        return premises.leadership().kit();
    }

    /** Tells every host of a standby that has come or gone. Called by the ticker alone. */
    void tick() {
        List<String> now = premises.leadership().addresses();
        if (!now.equals(controllers)) {
            controllers = now;
            followers.forEach(Follower::update);
        }
    }

    /** Runs a task, which must not block, after each change of the site and before anyone is told that it is made. */
    void watch(Runnable task) {
        watchers.add(task);
    }

    /** The controller's host first, under the given name. */
    List<HostView> views(String own) {
        Set<String> connected =
                followers.stream().map(follower -> follower.holder).collect(Collectors.toSet());
        Set<String> keys = connected.stream()
                .flatMap(holder -> HostKey.fingerprintIn(holder).stream())
                .collect(Collectors.toSet());
        var views = new ArrayList<HostView>();
        views.add(new HostView(own, Role.CONTROLLER, connected.contains(Credentials.LOCAL_AGENT_NAME), null, null));
        for (Host host : writer.state().site().roster().inOrder()) {
            String address = host.address().isEmpty() ? null : host.address();
            views.add(new HostView(host.name(), host.role(), keys.contains(host.key()), address, host.joinedAt()));
        }
        return views;
    }

    /** Sends an exam to these hosts, and waits for those that are connected. */
    List<Doctor.Patient> examine(Exam exam, List<HostView> hosts, InstantSource clock, Duration patience) {
        var byName = new HashMap<String, Follower>();
        followers.forEach(
                follower -> byName.put(joined(follower.holder).map(Host::name).orElse(follower.holder), follower));
        var patients = new ArrayList<CompletableFuture<Doctor.Patient>>();
        for (HostView host : hosts) {
            Follower follower = byName.get(patients.isEmpty() ? Credentials.LOCAL_AGENT_NAME : host.name());
            var absent = new Doctor.Patient(host.name(), host.role(), follower != null, null, clock.instant());
            patients.add(
                    follower == null
                            ? CompletableFuture.completedFuture(absent)
                            : follower.examine(exam)
                                    .thenApply(checkup -> new Doctor.Patient(
                                            host.name(), host.role(), true, checkup, clock.instant()))
                                    .completeOnTimeout(absent, patience.toMillis(), TimeUnit.MILLISECONDS));
        }
        List<Doctor.Patient> all =
                patients.stream().map(CompletableFuture::join).toList();
        sittings.keySet().removeIf(sitting -> sitting.exam == exam.number());
        return all;
    }

    void examined(String holder, Checkup checkup) {
        Optional.ofNullable(sittings.get(new Sitting(holder, checkup.exam())))
                .ifPresent(awaited -> awaited.complete(checkup));
    }

    /** Called by the writer alone. */
    @SuppressWarnings("ReferenceEquality") // The map is immutable: the same object means no change, at no cost.
    void committed(ClusterState state) {
        if (!state.site().equals(site) || state.cloud().byKey() != machineKeys) {
            machineKeys = state.cloud().byKey();
            site = state.site();
            watchers.forEach(Runnable::run);
            followers.forEach(Follower::update);
        }
    }

    private Optional<Host> joined(String holder) {
        return HostKey.fingerprintIn(holder).flatMap(this::withKey);
    }

    /** Whether a node of the cluster is the local agent's. */
    private static boolean isHere(ClusterState state, String node) {
        return requireNonNull(state.nodes().get(node)).power() == null
                ? state.site().roster().named(node).isEmpty()
                : state.cloud().emulates(node);
    }

    /** The local agent lets go of an emulated machine when its duties say so, and need not be cut off first. */
    private static boolean wasHere(ClusterState state, String node) {
        return state.cloud().machinesOf(node).stream().anyMatch(machine -> machine.emulated() && !machine.live());
    }

    private static boolean isLocal(String holder) {
        return holder.equals(Credentials.LOCAL_AGENT_NAME);
    }

    private record Sitting(String holder, long exam) {}

    /** One connected agent, and what it was last told. */
    final class Follower {
        private final String holder;
        private final Cluster cluster;
        private final Consumer<HostService.Duties> agent;
        private HostService.@Nullable Duties told;
        private boolean closed;

        private Follower(String holder, Cluster cluster, Consumer<HostService.Duties> agent) {
            this.holder = holder;
            this.cluster = cluster;
            this.agent = agent;
        }

        synchronized void close() {
            closed = true;
            followers.remove(this);
        }

        private synchronized CompletableFuture<Checkup> examine(Exam exam) {
            var answer = new CompletableFuture<Checkup>();
            sittings.put(new Sitting(holder, exam.number()), answer);
            if (told != null) {
                agent.accept(new HostService.Duties(told.about(), told.nodes(), exam, told.controllers()));
            }
            return answer;
        }

        private synchronized void begin() {
            if (!closed) {
                followers.add(this);
                update();
            }
        }

        private synchronized void update() {
            ClusterState state = writer.state();
            List<NodeSpec> nodes = isLocal(holder)
                    ? state.site().layout().nodes().stream()
                            .filter(node -> isHere(state, node.name()))
                            .toList()
                    : joined(holder).map(Host::hardware).stream().toList();
            Cluster.About about = cluster.about();
            List<String> addresses = premises.leadership().addresses();
            if (told == null
                    || !addresses.equals(told.controllers())
                    || !told.nodes().equals(nodes)
                    || !told.about().settings().equals(about.settings())) {
                told = new HostService.Duties(about, nodes, null, addresses);
                agent.accept(told);
            }
        }
    }
}
