package io.muster.app.clusters;

import io.muster.agent.cloud.BootException;
import io.muster.agent.cloud.Preparation;
import io.muster.app.Folders;
import io.muster.app.ManagedHome;
import io.muster.app.clusters.Mailbox.Order;
import io.muster.app.clusters.Mailbox.Wish;
import io.muster.cloud.head.Infrastructures;
import io.muster.protocol.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What runs on a head beside its daemons. It carries out the depot's order, and brings the cluster back after a reboot
 * or a crash, for which it needs no depot. Only {@code head.sh} runs it, which logs what it prints.
 */
public final class HeadNode {
    public static final String SUBCOMMAND = "serve-head";
    public static final int ARGUMENTS = 6;

    private static final Duration PAUSE = Duration.ofSeconds(1);
    private static final Duration PAUSE_AFTER_FAILED_REVIVAL = Duration.ofMinutes(1);

    /** New permissions take a while to apply. After that the boot script has a way to say what is wrong. */
    private static final Duration PATIENCE_WITH_DEPOT = Duration.ofMinutes(10);

    private final ManagedHome home;
    private final Steward steward;
    private final Mailbox mailbox;
    private final String instance;
    private final String metadata;
    private final int port;
    private final Path memoryFile;
    private Memory memory = new Memory("", null, null);
    private Instant nextRevival = Instant.EPOCH;
    private String lastTrouble = "";

    /**
     * What outlasts a reboot.
     *
     * @param answered the id of the last order, and {@code failure} how that ended
     * @param inForce the last that succeeded, unless the cluster has been brought down since
     */
    private record Memory(
            String answered,
            @Nullable String failure,
            @Nullable Order inForce) {}

    private interface Work {
        void run() throws IOException, InterruptedException, BootException;
    }

    public HeadNode(List<String> arguments) {
        home = new ManagedHome(Path.of(arguments.get(0)));
        steward = new Steward(home);
        mailbox = new Mailbox(Infrastructures.depot(arguments.get(1), arguments.get(2)));
        instance = arguments.get(3);
        metadata = arguments.get(4);
        port = Integer.parseInt(arguments.get(5));
        memoryFile = home.bootFolder().resolve("head.json");
    }

    /** It returns only if it has never had an order. */
    public int run() throws IOException, InterruptedException {
        if (Files.exists(memoryFile)) {
            memory = Json.decode(Files.readAllBytes(memoryFile), Memory.class);
        }
        var reporter = new Reporter(mailbox, steward, home.bootFolder().resolve("log"));
        if (!memory.answered().isEmpty()) {
            reporter.finished(memory.answered(), memory.failure());
        }
        Thread.ofPlatform().name("reporter").daemon().start(reporter);
        Instant end = Instant.now().plus(PATIENCE_WITH_DEPOT);
        while (!memory.answered().isEmpty() || Instant.now().isBefore(end)) {
            var _ = attempt(() -> obey(reporter));
            var _ = attempt(this::supervise);
            Thread.sleep(PAUSE);
        }
        return 1;
    }

    private void obey(Reporter reporter) throws IOException, InterruptedException {
        Order order = mailbox.order().orElse(null);
        if (order == null || order.id().equals(memory.answered())) {
            return;
        }
        reporter.begun(order.id());
        String failure = attempt(() -> carryOut(order));
        Order inForce = failure == null ? order : memory.inForce();
        memory = new Memory(order.id(), failure, order.wish() == Wish.DOWN ? null : inForce);
        reporter.finished(order.id(), failure);
        Folders.writePrivately(memoryFile, Json.encode(memory));
    }

    private void carryOut(Order order) throws IOException, InterruptedException, BootException {
        if (order.version() != Mailbox.VERSION) {
            throw ClusterException.refused(
                    "This head has another version of Muster. Manage it with the one that started it.");
        }
        if (order.wish() == Wish.DOWN) {
            home.down();
            return;
        }
        var system = new HeadSystem(home, order, instance, metadata);
        if (order.wish() == Wish.START || order.wish() == Wish.UPDATE || !home.isRunning()) {
            system.prepare();
        }
        if (!home.isRunning()) {
            system.admitUsers();
        }
        home.assignId(order.owner());
        // What an administrator has applied on the head stays until the cluster's own file changes.
        Order inForce = memory.inForce();
        boolean same = order.wish() == Wish.START
                && inForce != null
                && inForce.configuration().equals(order.configuration());
        Preparation.say(same ? home.up(null, 0) : steward.run(order.configuration(), port == 0 ? system.port() : port));
        switch (order.wish()) {
            case START -> system.offerCommands();
            case UPDATE -> system.updated();
            case START_FLEET -> steward.resumeGroups();
            case STOP_FLEET -> steward.endNodes();
            case DOWN -> {}
        }
    }

    /** The daemons never start without the storage. */
    private void supervise() throws IOException, InterruptedException, BootException {
        Order inForce = memory.inForce();
        if (inForce != null && home.hasCrashed() && Instant.now().isAfter(nextRevival)) {
            nextRevival = Instant.now().plus(PAUSE_AFTER_FAILED_REVIVAL);
            new HeadSystem(home, inForce, instance, metadata).prepare();
            Preparation.say(home.up(null, 0));
            nextRevival = Instant.EPOCH;
        }
    }

    /** Returns why it failed, if it did. The same trouble is logged once, however long it lasts. */
    private @Nullable String attempt(Work work) throws InterruptedException {
        try {
            work.run();
            return null;
        } catch (IOException | BootException | RuntimeException e) {
            String trouble = ClusterException.describe(e);
            if (!trouble.equals(lastTrouble)) {
                lastTrouble = trouble;
                Preparation.say(trouble);
            }
            return trouble;
        }
    }
}
