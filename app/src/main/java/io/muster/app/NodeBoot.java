package io.muster.app;

import io.muster.agent.cloud.BootException;
import io.muster.agent.cloud.HardwareCheck;
import io.muster.agent.cloud.Preparation;
import io.muster.agent.cloud.Rented;
import io.muster.agent.cloud.RentedMachine;
import io.muster.agent.gpu.Toolbox;
import io.muster.agent.login.NodeLogins;
import io.muster.protocol.BootService;
import io.muster.protocol.JoinClient;
import io.muster.protocol.JoinService;
import io.muster.protocol.Notice;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Stream;

/**
 * The part of a machine's boot that follows the fetching of Muster. Only {@code boot.sh} runs it, which logs what it
 * prints and reports its error. It runs again after a reboot, and then joins with the key that it has.
 */
final class NodeBoot {
    static final String SUBCOMMAND = "boot";
    static final int ARGUMENTS = 9;

    private static final Duration PAUSE = Duration.ofSeconds(1);

    private final Home home;
    private final String cloud;
    private final BootService.Claim claim;
    private final String metadata;
    private final List<InetSocketAddress> controllers;
    private final Ports ports;
    private final Duration patience;
    private final Set<String> said = new LinkedHashSet<>();

    private interface Question<T> {
        T ask(JoinClient client, InetSocketAddress controller) throws IOException, JoinClient.RefusedException;
    }

    private record Admission(BootService.Enlisted enlisted, InetSocketAddress controller) {}

    NodeBoot(List<String> arguments) {
        home = new Home(Path.of(arguments.get(0)));
        cloud = arguments.get(1);
        claim = new BootService.Claim(Notice.VERSION, arguments.get(2), arguments.get(3));
        metadata = arguments.get(4);
        int joinPort = Ports.parse(arguments.get(6)).forJoining();
        controllers = Stream.of(arguments.get(5).split(" "))
                .flatMap(host -> Joiner.addresses(host + ":" + joinPort).stream())
                .toList();
        ports = Ports.parse(arguments.get(7));
        patience = Duration.ofSeconds(Long.parseLong(arguments.get(8)));
    }

    /** What the boot script keeps, and shares with the agent. */
    static Path folder(Home home) {
        return home.folder().resolve("boot");
    }

    /** All that may be slow or fail comes before the join, so a replacement is ready by the time that it may join. */
    int run() throws IOException, InterruptedException {
        try {
            home.create();
            BootService.Plan plan = insist((client, _) -> client.plan(claim));
            var rented = new Rented(
                    cloud, claim.instance(), metadata, plan.settings().orphanTimeout(), plan.node());
            new Preparation(plan, rented, folder(home)).run();
            new HardwareCheck(Toolbox.ofThisProcess(false), plan.settings().timeLimit())
                    .verify(plan.node(), plan.fabric());
            Affiliation joined = join(rented);
            // Only a machine that has joined is told the directory's password.
            new NodeLogins(folder(home), joined::forAgents, home.hostCredentials(), rented.isPod())
                    .apply(plan.logins());
        } catch (BootException | JoinClient.RefusedException e) {
            throw new LaunchException(String.valueOf(e.getMessage()));
        }
        Preparation.say(new LocalCluster(home).up(null, ports).summary());
        return 0;
    }

    private Affiliation join(Rented rented) throws IOException, InterruptedException, JoinClient.RefusedException {
        Admission admission = insist(
                (client, controller) -> new Admission(client.enlist(claim, addressTowards(controller)), controller));
        JoinService.Welcome welcome = admission.enlisted().welcome();
        InetSocketAddress controller = admission.controller();
        Preparation.say("Joined as " + welcome.name());
        new RentedMachine(rented, folder(home), controller.getHostString())
                .settle(admission.enlisted().addresses());
        var joined = new Affiliation(
                welcome.cluster(),
                welcome.name(),
                welcome.role(),
                controller.getHostString(),
                controller.getPort(),
                welcome.agentPort(),
                null,
                addressTowards(controller));
        joined.storeIn(home);
        return joined;
    }

    /** Asks for as long as the controller says to wait, and through an absence of it up to the limit. */
    private <T> T insist(Question<T> question) throws IOException, InterruptedException, JoinClient.RefusedException {
        String authority = Files.readString(folder(home).resolve("authority.crt"));
        var deadline = Deadline.after(patience);
        while (true) {
            var obstacles = new StringJoiner("; ");
            for (InetSocketAddress controller : controllers) {
                try {
                    return question.ask(new JoinClient(controller, authority, home.hostCredentials()), controller);
                } catch (JoinClient.NotYetException e) {
                    deadline = Deadline.after(patience);
                    obstacles.add(e.getMessage());
                    break;
                } catch (IOException e) {
                    obstacles.add(
                            "%s:%d: %s".formatted(controller.getHostString(), controller.getPort(), e.getMessage()));
                }
            }
            if (said.add(obstacles.toString())) {
                Preparation.say("Waiting: " + obstacles);
            }
            Thread.sleep(PAUSE);
            if (!deadline.pause()) {
                throw new LaunchException("Cannot reach the controller (%s).".formatted(obstacles));
            }
        }
    }

    private static String addressTowards(InetSocketAddress controller) throws IOException {
        return Affiliation.addressTowards(new InetSocketAddress(controller.getHostString(), controller.getPort()));
    }
}
