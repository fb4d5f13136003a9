package io.muster.app;

import io.muster.core.host.Role;
import io.muster.protocol.Credentials;
import io.muster.protocol.JoinClient;
import io.muster.protocol.Json;
import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a joined host keeps of its joining, beside its keys.
 *
 * @param controller its host name or address
 * @param address the one that was given for this host; null to use whichever reaches the controller
 * @param addressThen the one that it had when it joined
 */
record Affiliation(
        String cluster,
        String name,
        Role role,
        String controller,
        int joinPort,
        int agentPort,
        @Nullable String address,
        String addressThen) {

    static Optional<Affiliation> storedIn(Home home) throws IOException {
        return home.hasJoined()
                ? Optional.of(Json.decode(Files.readAllBytes(home.affiliation()), Affiliation.class))
                : Optional.empty();
    }

    /** The address by which this machine reaches another; empty if that is itself. It sends nothing. */
    static String addressTowards(InetSocketAddress other) throws IOException {
        try (var socket = new DatagramSocket()) {
            socket.connect(other);
            InetAddress own = socket.getLocalAddress();
            return own.isLoopbackAddress() ? "" : own.getHostAddress();
        }
    }

    void storeIn(Home home) throws IOException {
        Home.writeDurably(home.affiliation(), Json.encode(this));
    }

    InetSocketAddress forAgents() {
        return InetSocketAddress.createUnresolved(controller, agentPort);
    }

    /** It asks whichever controller serves agents at that address by then. */
    JoinClient joinClient(Home home, Supplier<InetSocketAddress> leader) throws IOException {
        Credentials own = home.hostCredentials();
        Supplier<InetSocketAddress> door = () -> {
            InetSocketAddress agents = leader.get();
            return InetSocketAddress.createUnresolved(agents.getHostString(), agents.getPort() + joinPort - agentPort);
        };
        return new JoinClient(door, Files.readString(own.authority()), own);
    }

    /** Where peers reach this host. The network may be down when its agent starts. */
    String addressNow() {
        try {
            return address != null ? address : addressTowards(new InetSocketAddress(controller, agentPort));
        } catch (IOException _) {
            return addressThen;
        }
    }

    /** One that joined over loopback is as closed as its cluster. */
    InetAddress listen() {
        return addressThen.isEmpty() ? InetAddress.getLoopbackAddress() : new InetSocketAddress(0).getAddress();
    }
}
