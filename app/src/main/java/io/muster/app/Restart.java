package io.muster.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.muster.agent.Agent;
import io.muster.controller.store.Backups;
import io.muster.controller.store.Postgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;

/** {@code muster restart}, which is how a home changes to another build: the controller first, and then the agent. */
final class Restart {
    private Restart() {}

    static int run(Home home) throws IOException, InterruptedException {
        if (!home.holdsCluster()) {
            throw new LaunchException("There is no cluster in %s. Start one with: muster up --detach".formatted(home));
        }
        var cluster = new LocalCluster(home);
        check(home);
        OptionalLong agent = Daemon.AGENT.lock(home).holder();
        LocalCluster.Running running = null;
        if (Daemon.of(home).contains(Daemon.CONTROLLER)) {
            Daemon.CONTROLLER.stop(home);
            running = cluster.up(null, null);
        }
        // An agent of another build has been replaced along the way.
        if (running == null || Daemon.AGENT.lock(home).holder().equals(agent)) {
            Daemon.AGENT.stop(home);
            running = cluster.up(null, null);
        }
        System.out.printf("%s It runs Muster %s, and its jobs ran on.%n", running.summary(), Installation.VERSION);
        return 0;
    }

    /** Whether a daemon was started from other files than this installation's are now. */
    static boolean isDue(Home home, Daemon daemon, Installation installation) throws IOException {
        return !Arrays.equals(Home.contentOf(note(home, daemon)), buildOf(installation));
    }

    static void noteStart(Home home, Daemon daemon, Installation installation) throws IOException {
        Home.write(note(home, daemon), buildOf(installation), Home.READABLE);
    }

    static void warnIfDue(Home home) throws IOException {
        for (Daemon daemon : Daemon.of(home)) {
            if (isDue(home, daemon, Installation.current())) {
                System.err.printf(
                        "muster: warning: The %s still runs another build. To change over, with jobs running: muster restart%n",
                        daemon.title());
            }
        }
    }

    /** What would keep this build from starting is found before the other is stopped. */
    private static void check(Home home) throws IOException {
        Optional<Postgres> server = Backup.serverOf(home);
        if (server.isPresent()) {
            Backups.checkNotNewer(server.get());
        } else if (Files.exists(home.store())) {
            Backups.checkNotNewer(home.store(), home.store());
        }
        if (!home.hasJoined()
                && !home.layout()
                        .joining()
                        .listen()
                        .equals(home.runningLayout().joining().listen())) {
            throw new LaunchException("hosts.listen has changed in %s, which takes muster down. Nothing was restarted."
                    .formatted(home.config()));
        }
        Agent.checkSpool(home.spool());
    }

    private static Path note(Home home, Daemon daemon) {
        return home.state().resolve(daemon.title() + ".build");
    }

    /** Versions do not tell two builds of a checkout apart, so the files' sizes and times do. */
    private static byte[] buildOf(Installation installation) throws IOException {
        var lines = new StringBuilder();
        for (String part : List.of("lib", "libexec")) {
            try (Stream<Path> files = Files.list(installation.folder().resolve(part))) {
                for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
                    lines.append("%s %d %s\n".formatted(file, Files.size(file), Files.getLastModifiedTime(file)));
                }
            }
        }
        return lines.toString().getBytes(UTF_8);
    }
}
