package io.muster.agent;

import io.muster.protocol.Notice;
import io.muster.protocol.Order;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs the site's reboot program for one node, once for each time that it is ordered. */
final class Rebooter {
    private static final Logger LOG = LoggerFactory.getLogger(Rebooter.class);

    private final NodeSpool spool;
    private final AgentOptions options;
    private final Supplier<InetSocketAddress> leader;
    private final Consumer<Notice> controller;
    private @Nullable Instant begun;
    private Notice.@Nullable Rebooted outcome;

    Rebooter(NodeSpool spool, AgentOptions options, Supplier<InetSocketAddress> leader, Consumer<Notice> controller) {
        this.leader = leader;
        this.spool = spool;
        this.options = options;
        this.controller = controller;
    }

    /** Does not block. The order is repeated after every hello, and so is its outcome then. */
    synchronized void obey(Order.Reboot order) {
        if (!order.issuedAt().equals(begun)) {
            begun = order.issuedAt();
            outcome = null;
            Thread.ofPlatform().daemon().name("reboot").start(() -> carryOut(order));
        } else if (outcome != null) {
            controller.accept(outcome);
        }
    }

    private void carryOut(Order.Reboot order) {
        String fault;
        try {
            fault = run(order);
        } catch (IOException e) {
            fault = String.valueOf(e.getMessage());
        } catch (InterruptedException _) {
            return;
        }
        if (fault != null || !order.how().awaitBoot()) {
            var ended = new Notice.Rebooted(order.issuedAt(), fault);
            synchronized (this) {
                outcome = ended;
            }
            controller.accept(ended);
        }
    }

    /** The fault, or null. An agent that the program has restarted finds its mark, and does not run it again. */
    private @Nullable String run(Order.Reboot order) throws IOException, InterruptedException {
        if (options.grounds().isShared()) {
            return "the machine is shared with others";
        }
        if (!order.how().controllerHost() && isBesideController()) {
            return "it is the controller's own machine, and reboot.controllerHost is not set";
        }
        Path mark = spool.folder().resolve("reboot");
        if (Files.exists(mark) && Files.readString(mark).equals(order.issuedAt().toString())) {
            return null;
        }
        Files.writeString(mark, order.issuedAt().toString());
        LOG.warn("Rebooting {} with {}", spool.node(), order.how().program());
        var builder = new ProcessBuilder(order.how().program())
                .directory(new File("/"))
                .inheritIO();
        builder.environment().keySet().retainAll(Set.of("PATH", "LANG"));
        builder.environment().put("SLURMD_NODENAME", spool.node());
        int status = builder.start().waitFor();
        // The shutdown that it began may end it by a signal.
        return status == 0 || (status > 128 && order.how().awaitBoot())
                ? null
                : "%s exited with status %d".formatted(order.how().program(), status);
    }

    private boolean isBesideController() throws IOException {
        return !options.joined() || isHere(options.controller()) || isHere(leader.get());
    }

    private static boolean isHere(InetSocketAddress place) throws IOException {
        InetAddress address = InetAddress.getByName(place.getHostString());
        return address.isLoopbackAddress() || NetworkInterface.getByInetAddress(address) != null;
    }
}
