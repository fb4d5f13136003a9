package io.muster.app.clusters;

import io.muster.app.ThisMuster;
import io.muster.cloud.Providers;
import io.muster.cloud.head.Infrastructure;
import io.muster.cloud.head.Infrastructures;
import io.muster.cloud.head.Notebook;
import io.muster.controller.BootServer;
import io.muster.core.cloud.Owner;
import io.muster.core.cloud.Provider;
import io.muster.core.cloud.Venue;
import io.muster.core.head.Design;
import java.io.IOException;
import java.nio.file.Path;

/** All that a rented cluster's steps reach beyond the registry, so that tests can stand in for it. */
interface Outside {
    Outside REAL = new Outside() {
        @Override
        public Infrastructure cloud(Design design, Notebook notebook) {
            return Infrastructures.open(design, notebook);
        }

        @Override
        public Provider nodes(Venue venue, Owner owner, Path folder) {
            return Providers.open(venue, owner, folder);
        }

        @Override
        public BootServer.Bundle pack(Path folder) throws IOException, InterruptedException {
            return ThisMuster.pack(folder);
        }
    };

    Infrastructure cloud(Design design, Notebook notebook);

    Provider nodes(Venue venue, Owner owner, Path folder);

    BootServer.Bundle pack(Path folder) throws IOException, InterruptedException;
}
