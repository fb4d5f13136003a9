package io.muster.app;

import io.muster.agent.Agent;
import io.muster.agent.AgentOptions;
import io.muster.agent.Grounds;
import io.muster.agent.Hardware;
import io.muster.agent.Renewal;
import io.muster.agent.SystemDirectory;
import io.muster.agent.cloud.RentedMachine;
import io.muster.agent.login.NodeLogins;
import io.muster.agent.step.TunnelDialler;
import io.muster.app.clusters.Clusters;
import io.muster.app.clusters.RegistryDesk;
import io.muster.commands.Commands;
import io.muster.commands.shell.Command;
import io.muster.commands.socket.CommandServer;
import io.muster.config.AppFiles;
import io.muster.controller.AgentServer;
import io.muster.controller.BootServer;
import io.muster.controller.Controller;
import io.muster.controller.JoinServer;
import io.muster.controller.store.Store;
import io.muster.core.api.Layout;
import io.muster.core.host.Joining;
import io.muster.core.host.Role;
import io.muster.core.node.Endpoint;
import io.muster.core.node.NodeSpec;
import io.muster.core.state.Site;
import io.muster.core.user.Identity;
import io.muster.core.user.UserDirectory;
import io.muster.core.value.Bytes;
import io.muster.portal.Portal;
import io.muster.portal.web.Backend;
import io.muster.protocol.CertificateAuthority;
import io.muster.protocol.Credentials;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.InstantSource;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A daemon from the inside: opens its parts, and closes them in reverse when it is told to stop. */
final class Service {
    private static final Logger LOG = LoggerFactory.getLogger(Service.class);

    private final Home home;
    private final Ports ports;
    private final UserDirectory users = new SystemDirectory();
    private final Deque<AutoCloseable> parts = new ConcurrentLinkedDeque<>();

    private Service(Home home, Ports ports) {
        this.home = home;
        this.ports = ports;
    }

    /** Runs until the process is ended. The working folder must be the home. */
    static void run(Daemon daemon, Home home) throws IOException, InterruptedException {
        var service = new Service(
                home,
                Ports.storedIn(home)
                        .orElseThrow(() ->
                                new LaunchException("There is no cluster in %s. Run muster up.".formatted(home))));
        service.keep(daemon.lock(home).hold());
        Runtime.getRuntime().addShutdownHook(new Thread(service::close, "stop"));
        Optional<Affiliation> joined = Affiliation.storedIn(home);
        var store = new HomeStore(home);
        if (daemon == Daemon.CONTROLLER && store.isShared()) {
            service.keep(new Candidacy(home, service.ports, service::openTerm));
        } else if (daemon == Daemon.CONTROLLER) {
            service.openController(Home.contentOf(home.config()), store.openSqlite(), null);
        } else if (joined.isPresent()) {
            service.openJoinedAgent(joined.get());
        } else {
            service.openLocalAgent();
        }
        service.keep(new LogRotation(daemon.log(home), home));
        LOG.info("The {} of Muster {} has started", daemon.title(), Installation.VERSION);
        new CountDownLatch(1).await();
    }

    private AutoCloseable openTerm(Term term) throws IOException {
        var parts = new Service(home, ports);
        try {
            parts.openController(term.configuration().toArray(), term.tenure().openStore(), term);
            return parts::close;
        } catch (IOException | RuntimeException e) {
            parts.close();
            throw e;
        }
    }

    /** {@code term} is null for a controller that has its store to itself. */
    private void openController(byte[] config, Store store, @Nullable Term term) throws IOException {
        keep(store);
        long uid = Home.ownUserId();
        Identity administrator =
                users.user(Long.toString(uid)).map(UserDirectory.Login::user).orElseGet(() -> Identity.unnamed(uid));
        Layout layout = home.parse(home.config().toString(), config);
        CertificateAuthority authority = home.authority(layout);
        var premises = term == null
                ? new HomePremises(home, ports, authority.pin(), Bytes.of(config))
                : new HomePremises(
                        home, ports, authority.pin(), Bytes.of(config), term, new HomeClouds(home, term, ports, store));
        var standby = new Standby(home);
        Joining joining = standby.own(layout.joining());
        Controller controller = keep(Controller.open(
                new Site(layout, administrator),
                store,
                premises,
                home.firstMachine().name(),
                Installation.VERSION));
        premises.admitUsers(layout);
        keep(HomeLogs.ofController(home, controller));
        InetAddress listen = InetAddress.ofLiteral(joining.listen());
        keep(AgentServer.start(
                controller, users, new InetSocketAddress(listen, ports.forAgents()), authority.controller()));
        keep(JoinServer.start(
                controller, authority, new InetSocketAddress(listen, ports.forJoining()), ports.forAgents()));
        keep(BootServer.start(
                controller,
                authority.controller(),
                new InetSocketAddress(listen, ports.forBooting()),
                new Packing(Installation.current(), HomeClouds.folder(home))));
        var address = new HomeAddress(
                home,
                ports,
                joining,
                () -> standby.own(controller.about().settings().portal()));
        var site = new SiteFile(home.state().resolve("site.json"));
        keep(Portal.start(
                new Backend(
                        controller,
                        controller.logins(),
                        controller.catalog(),
                        users,
                        InstantSource.system(),
                        address,
                        new TunnelDialler(
                                (listen.isAnyLocalAddress() ? InetAddress.getLoopbackAddress() : listen)
                                        .getHostAddress(),
                                authority)::open,
                        () -> AppFiles.shelf(
                                controller.about().settings().portal().apps()),
                        home.shepherd(),
                        controller.auditTrail(),
                        site,
                        new RegistryDesk(Clusters.folderOfThisUser(), site)),
                new InetSocketAddress(
                        InetAddress.ofLiteral(
                                standby.own(layout.settings().portal()).listen()),
                        ports.first()),
                ports.forContent()));
        Command commands = Readiness.answering(() -> Readiness.ofController(controller), Commands.DISPATCH);
        keep(CommandServer.start(term == null ? Home.SOCKET : Home.SPARE_SOCKET, commands, controller, users));
    }

    private void openLocalAgent() throws IOException {
        Layout layout = home.runningLayout();
        InetAddress listen = InetAddress.ofLiteral(layout.joining().listen());
        boolean shared = new HomeStore(home).isShared();
        List<String> own = HomePremises.hosts(layout.joining());
        // A peer takes an empty address for that of the controller through which it joined, which may be a standby.
        String address = shared && own.size() == 1 && !listen.isLoopbackAddress()
                ? own.getFirst().replaceAll("[\\[\\]]", "")
                : "";
        Agent agent = openAgent(
                new InetSocketAddress(
                        listen.isAnyLocalAddress() ? InetAddress.getLoopbackAddress() : listen, ports.forAgents()),
                home.authority(layout).localAgent(),
                new InetSocketAddress(listen, ports.forPeers()),
                new Endpoint(address, ports.forPeers(), Credentials.LOCAL_AGENT_NAME),
                layout.fixedNodes(),
                Grounds.OWN);
        if (shared) {
            keepLocalCertificate();
            serveCommands(agent, home.firstMachine().name(), () -> Readiness.ofController(agent.cluster()));
        }
        agent.attach();
    }

    /** This home's controller renews it only while it leads. */
    @SuppressWarnings("FutureReturnValueIgnored")
    private void keepLocalCertificate() {
        Runnable renew = () -> {
            try {
                home.authority(home.runningLayout()).localAgent();
            } catch (IOException | RuntimeException e) {
                LOG.error("Cannot renew this host's certificate", e);
            }
        };
        keep(Executors.newSingleThreadScheduledExecutor()).scheduleWithFixedDelay(renew, 1, 1, TimeUnit.MINUTES);
    }

    private void serveCommands(Agent agent, String host, Supplier<Readiness> readiness) throws IOException {
        Command commands = Readiness.answering(
                home.hasStore() ? () -> Readiness.ofShared(home, host, agent, readiness) : readiness,
                Commands.DISPATCH);
        keep(CommandServer.start(Home.SOCKET, commands, agent.cluster(), users));
    }

    private void openJoinedAgent(Affiliation joined) throws IOException {
        Credentials own = home.hostCredentials();
        boolean node = joined.role() == Role.NODE;
        Optional<RentedMachine> rented = RentedMachine.of(NodeBoot.folder(home), joined.controller());
        Agent agent = openAgent(
                joined.forAgents(),
                own,
                node ? new InetSocketAddress(joined.listen(), ports.forPeers()) : null,
                new Endpoint(
                        joined.addressNow(), ports.forPeers(), own.hostKey().certificateName()),
                node
                        ? List.of(
                                rented.isPresent()
                                        ? rented.get().node()
                                        : Hardware.detect().withName(joined.name()))
                        : List.of(),
                rented.isPresent() ? rented.get() : Grounds.OWN);
        rented.ifPresent(machine ->
                machine.keepLogins(new NodeLogins(NodeBoot.folder(home), agent::leader, own, machine.isShared())));
        rented.ifPresent(machine -> keep(machine.watch(agent)));
        keep(Renewal.start(own, joined.joinClient(home, agent::leader), agent::dismiss));
        serveCommands(agent, joined.name(), () -> Readiness.ofJoined(agent, joined.name()));
        agent.attach();
    }

    private Agent openAgent(
            InetSocketAddress controller,
            Credentials credentials,
            @Nullable InetSocketAddress listen,
            Endpoint endpoint,
            List<NodeSpec> nodes,
            Grounds grounds)
            throws IOException {
        var options = new AgentOptions(
                controller,
                credentials,
                listen,
                endpoint,
                nodes,
                home.spool(),
                home.shepherd(),
                home.bin(),
                Installation.VERSION,
                home.hasJoined(),
                grounds);
        Agent agent = keep(Agent.open(options, users));
        keep(HomeLogs.ofAgent(home, agent));
        Command commands = shell -> Commands.DISPATCH.run(shell.withSteps(agent.steps()));
        keep(CommandServer.start(Home.AGENT_SOCKET, commands, agent.clusterForSteps(), users));
        return agent;
    }

    private <T extends AutoCloseable> T keep(T part) {
        parts.push(part);
        return part;
    }

    private void close() {
        for (AutoCloseable part : parts) {
            try {
                part.close();
            } catch (Exception e) {
                LOG.warn("Cannot close {}", part.getClass().getSimpleName(), e);
            }
        }
    }
}
