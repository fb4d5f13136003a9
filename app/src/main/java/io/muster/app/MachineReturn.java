package io.muster.app;

import io.muster.controller.Leadership;
import io.muster.controller.Teardown;
import io.muster.controller.store.Store;
import io.muster.core.state.Site;
import io.muster.core.user.Identity;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** The part of {@code muster down} that gives a cluster's machines back. */
final class MachineReturn {
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    /** A cloud that refuses every call for so long is not waited for. */
    private static final Duration PATIENCE_WITH_FAILURE = Duration.ofMinutes(1);

    private static final Duration SILENCE = Duration.ofSeconds(3);

    private MachineReturn() {}

    /** Returns once every cloud has confirmed that nothing is left. No controller may be running. */
    static void run(Home home) throws IOException, InterruptedException {
        if (!home.hasStore()) {
            return;
        }
        var store = new HomeStore(home);
        if (!store.isShared()) {
            if (Files.isDirectory(HomeClouds.folder(home))) {
                run(home, store.openSqlite(), Leadership.SOLE);
            }
        } else if (Files.isDirectory(HomeClouds.folder(home))
                || !home.runningLayout().groups().isEmpty()) {
            runAsLeader(home, store);
        }
    }

    /** The machines stay for as long as another controller is up. */
    private static void runAsLeader(Home home, HomeStore store) throws IOException, InterruptedException {
        Ports ports = Ports.storedIn(home).orElseThrow();
        String own = new Standby(home).seat(ports).name();
        if (store.server().seats().stream()
                .anyMatch(seen -> seen.up() && !seen.seat().name().equals(own))) {
            return;
        }
        var given = new LinkedBlockingQueue<Term>();
        Candidacy.Opener opener = term -> {
            given.add(term);
            return term::end;
        };
        try (var _ = new Candidacy(home, ports, opener)) {
            Term term = given.poll(PATIENCE_WITH_FAILURE.toSeconds(), TimeUnit.SECONDS);
            if (term == null) {
                throw new LaunchException(
                        "The store's lease was not to be had, so machines may still be running. Run muster down again.");
            }
            run(home, term.tenure().openStore(), term);
        }
    }

    private static void run(Home home, Store store, Leadership leadership) throws IOException, InterruptedException {
        var site = new Site(home.runningLayout(), Identity.unnamed(Home.ownUserId()));
        try (Teardown teardown = Teardown.open(site, store, leadership, new HomeClouds(home))) {
            if (await(teardown, SILENCE)) {
                return;
            }
            System.err.printf(
                    "Waiting for the cloud to confirm that the machines have ended (%d left).%n",
                    teardown.left().size());
            if (await(teardown, PATIENCE_WITH_FAILURE)
                    || (teardown.troubles().isEmpty() && await(teardown, PATIENCE))) {
                return;
            }
            var lines =
                    new ArrayList<>(List.of("The daemons have stopped, but machines may still be running and billed."));
            teardown.left()
                    .forEach(machine -> lines.add("  %s %s %s"
                            .formatted(machine.launch().venue().provider(), machine.instanceId(), machine.nodeName())));
            lines.addAll(teardown.troubles());
            lines.add("Run muster down again, with the cloud's credentials in its environment.");
            throw new LaunchException(String.join("\n", lines));
        }
    }

    private static boolean await(Teardown teardown, Duration patience) throws InterruptedException {
        var deadline = Deadline.after(patience);
        while (!teardown.done()) {
            if (!deadline.pause()) {
                return false;
            }
        }
        return true;
    }
}
