package io.muster.app;

import io.muster.cloud.Providers;
import io.muster.core.cloud.Boot;
import io.muster.core.cloud.Clouds;
import io.muster.core.cloud.Group;
import io.muster.core.cloud.Owner;
import io.muster.core.cloud.Provider;
import io.muster.core.cloud.Venue;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** The clouds of the cluster in a home. */
final class HomeClouds implements Clouds {
    private final Home home;

    HomeClouds(Home home) {
        this.home = home;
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
            return Providers.open(venue, owner, Files.createDirectories(folder(home)));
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
                            HomePremises.hosts(home.runningLayout().joining()),
                            Ports.storedIn(home).orElseThrow(),
                            Files.readString(home.hostCredentials().authority()))
                    .of(group, pass);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
