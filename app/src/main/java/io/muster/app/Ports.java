package io.muster.app;

import io.muster.core.value.BadInputException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.util.Optional;
import java.util.stream.IntStream;

/** A home's block of ports. The first is kept for the portal. */
record Ports(int first) {
    static final int COUNT = 20;
    private static final int HIGHEST = 65_535 - (COUNT - 1);

    /** Blocks are picked below the range from which Linux gives out ports of its own choosing. */
    private static final int FIRST_PICKED = 20_000;

    private static final int BLOCKS = 600;

    static Ports parse(String text) {
        int first = text.matches("\\d{1,5}") ? Integer.parseInt(text) : 0;
        if (first < 1 || first > HIGHEST) {
            throw new BadInputException(
                    "'%s' is not a port. Give a number up to %d: it and the %d after it are the cluster's."
                            .formatted(text, HIGHEST, COUNT - 1));
        }
        return new Ports(first);
    }

    static Optional<Ports> storedIn(Home home) throws IOException {
        return Files.exists(home.portFile())
                ? Optional.of(parse(Files.readString(home.portFile()).strip()))
                : Optional.empty();
    }

    /** The search starts at a block that follows from the home, so clusters seldom pick one that a stopped one keeps. */
    static Ports pickFor(Home home) {
        for (int tried = 0; tried < BLOCKS; tried++) {
            int first = FIRST_PICKED + COUNT * Math.floorMod(home.toString().hashCode() + (long) tried, BLOCKS);
            if (new Ports(first).areFree()) {
                return new Ports(first);
            }
        }
        throw new LaunchException("No block of %d free ports was found. Name one with --port.".formatted(COUNT));
    }

    boolean areFree() {
        return IntStream.range(first, first + COUNT)
                .allMatch(port ->
                        obstacleTo(InetAddress.getLoopbackAddress(), port).isEmpty());
    }

    /** The block of a controller that serves agents at that port. */
    static Ports ofAgentPort(int port) {
        return new Ports(port - 1);
    }

    int forAgents() {
        return first + 1;
    }

    int forJoining() {
        return first + 2;
    }

    int forPeers() {
        return first + 3;
    }

    /** The boot server takes the next one too. */
    int forBooting() {
        return first + 4;
    }

    int forContent() {
        return first + 6;
    }

    static void checkFree(InetAddress address, int port) {
        Optional<String> obstacle = obstacleTo(address, port);
        if (obstacle.isPresent()) {
            throw new LaunchException(
                    obstacleTo(address, 0).isPresent()
                            ? "This machine has no address %s. Correct hosts.listen or portal.listen in cluster.yaml."
                                    .formatted(address.getHostAddress())
                            : "Cannot listen on port %d: %s. Choose another block with --port."
                                    .formatted(port, obstacle.get()));
        }
    }

    private static Optional<String> obstacleTo(InetAddress address, int port) {
        try (var socket = new ServerSocket()) {
            socket.bind(new InetSocketAddress(address, port));
            return Optional.empty();
        } catch (IOException e) {
            return Optional.of(String.valueOf(e.getMessage()));
        }
    }
}
