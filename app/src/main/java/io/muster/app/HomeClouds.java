package io.muster.app;

import io.muster.cloud.Providers;
import io.muster.cloud.local.LocalProvider;
import io.muster.controller.store.Store;
import io.muster.core.cloud.Boot;
import io.muster.core.cloud.Clouds;
import io.muster.core.cloud.Group;
import io.muster.core.cloud.Machine;
import io.muster.core.cloud.Owner;
import io.muster.core.cloud.Provider;
import io.muster.core.cloud.Venue;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The clouds of the cluster in a home. */
final class HomeClouds implements Clouds {
    private static final Duration CLOCKS_DIFFER = Duration.ofDays(1);

    private final Home home;
    private final Supplier<List<String>> otherHosts;
    private final List<String> emulated;

    HomeClouds(Home home) {
        this(home, List::of, List.of());
    }

    /** Of a controller that shares its store, and so inherits the machines that another has emulated. */
    HomeClouds(Home home, Term term, Ports ports, Store store) {
        this(
                home,
                () -> term.hostsOn(ports),
                store.machines(Instant.now(), Instant.now().plus(CLOCKS_DIFFER)).stream()
                        .filter(machine -> machine.emulated() && machine.live() && machine.instance() != null)
                        .map(Machine::instanceId)
                        .toList());
    }

    private HomeClouds(Home home, Supplier<List<String>> otherHosts, List<String> emulated) {
        this.home = home;
        this.otherHosts = otherHosts;
        this.emulated = emulated;
    }

    /** It is there once the cluster has used a cloud, whatever its configuration says by now. */
    static Path folder(Home home) {
        return home.state().resolve("cloud");
    }

    static Path idFile(Home home) {
        return home.state().resolve("cluster-id");
    }

    @Override
    public Optional<String> assignedId() {
        try {
            return Files.exists(idFile(home)) ? Optional.of(Files.readString(idFile(home))) : Optional.empty();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public Provider open(Venue venue, Owner owner) {
        try {
            Provider provider = Providers.open(venue, owner, Files.createDirectories(folder(home)));
            if (provider instanceof LocalProvider local) {
                local.adopt(emulated);
            }
            return provider;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public Boot boot(Group group, String pass) {
        if (group.emulated()) {
            return Boot.NONE;
        }
        try {
            return new BootScript(
                            Stream.concat(
                                            HomePremises.hosts(new Standby(home)
                                                            .own(home.runningLayout()
                                                                    .joining()))
                                                    .stream(),
                                            otherHosts.get().stream())
                                    .distinct()
                                    .toList(),
                            Ports.storedIn(home).orElseThrow(),
                            Files.readString(home.hostCredentials().authority()))
                    .of(group, pass);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
