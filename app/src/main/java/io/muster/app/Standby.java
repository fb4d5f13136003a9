package io.muster.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.muster.controller.store.Postgres;
import io.muster.controller.store.Seats;
import io.muster.core.api.Layout;
import io.muster.core.api.PortalSettings;
import io.muster.core.api.UnavailableException;
import io.muster.core.host.Joining;
import io.muster.core.value.Bytes;
import io.muster.protocol.Credentials;
import io.muster.protocol.JoinClient;
import io.muster.protocol.Json;
import io.muster.protocol.StandbyKit;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** What a home needs to be a standby, and how its place differs from that of the first controller. */
record Standby(Home home) {
    /** From a home whose controller leads. */
    StandbyKit kit() {
        try {
            var store = new HomeStore(home);
            return new StandbyKit(
                    Files.readString(authorityKey()),
                    store.address().orElseThrow(),
                    store.password(),
                    Bytes.of(Home.contentOf(home.runningConfig())),
                    home.firstMachine(),
                    new HomeClouds(home).assignedId().orElse(null));
        } catch (IOException e) {
            throw new UnavailableException("The controller cannot read its keys: " + e.getMessage(), e);
        }
    }

    /** Makes a standby of a home that has joined as one. It is safe to repeat, and the note of the store comes last. */
    void equip(Affiliation joined) throws IOException {
        StandbyKit kit;
        try {
            kit = JoinClient.standbyKit(joined.forAgents(), home.hostCredentials());
        } catch (IOException e) {
            throw new LaunchException("Joining broke off: %s. Run the same line again.".formatted(e.getMessage()));
        }
        Postgres server = HomeStore.server(kit.store(), kit.password());
        try {
            var _ = server.owner()
                    .orElseThrow(() -> new UnavailableException(server + " is not the cluster's store from here."));
        } catch (UnavailableException e) {
            throw new LaunchException(
                    "%s\nA standby needs the same database, by the same URL. Once this host can use it, run the same line again."
                            .formatted(e.getMessage()));
        }
        Home.writeDurably(authorityKey(), kit.authorityKey().getBytes(UTF_8), Home.SECRET);
        Home.writeDurably(home.firstMachineFile(), Json.encode(kit.machine()));
        Home.writeDurably(home.config(), kit.configuration().toArray());
        home.keepRunningConfig(kit.configuration().toArray());
        if (kit.cloudId() != null) {
            Home.writeDurably(HomeClouds.idFile(home), kit.cloudId().getBytes(UTF_8));
        }
        new HomeStore(home).note(kit.store(), kit.password());
    }

    /** The configuration's addresses are the first controller's. A standby listens on all of its own, or on loopback likewise. */
    Joining own(Joining declared) {
        return joined().map(host -> {
                    String address = requireNonNullElse(host.address(), host.addressThen());
                    return declared.withListen(listen(declared.listen()))
                            .withAddress(address.isEmpty() ? null : address);
                })
                .orElse(declared);
    }

    PortalSettings own(PortalSettings declared) {
        return home.isStandby() ? declared.withListen(listen(declared.listen())) : declared;
    }

    /** How this home's controller presents itself to the others. */
    Seats.Seat seat(Ports ports) throws IOException {
        Layout layout = home.runningLayout();
        Joining joining = own(layout.joining());
        Optional<String> name = joined().map(Affiliation::name);
        return new Seats.Seat(
                name.orElse(Seats.FIRST),
                name.orElse(home.firstMachine().name()),
                HomePremises.hosts(joining),
                ports.first(),
                HomeAddress.url(own(layout.settings().portal()), joining, ports));
    }

    private Optional<Affiliation> joined() {
        try {
            return Affiliation.storedIn(home);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String listen(String declared) {
        return InetAddress.ofLiteral(declared).isLoopbackAddress() ? declared : "0.0.0.0";
    }

    private Path authorityKey() throws IOException {
        return Credentials.in(home.keys(), "authority").key();
    }
}
