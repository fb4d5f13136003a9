package io.muster.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.muster.agent.KnownControllers;
import io.muster.core.api.Layout;
import io.muster.core.cloud.Group;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/** The subcommands that work without a running cluster. Each returns its exit status. */
final class Launcher {
    private static final Duration WATCH_PAUSE = Duration.ofMillis(250);

    private Launcher() {}

    static int up(LaunchOptions options) throws IOException, InterruptedException {
        var cluster = new LocalCluster(options.home);
        var watching = new AtomicBoolean(!options.detach);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> downIf(watching, cluster)));
        try {
            System.out.println(summary(options.home, cluster.up(options.config, options.ports)));
            printLink(options.home);
            Restart.warnIfDue(options.home);
            warnIfClosed(options.home);
            warnOfClouds(options.home);
            if (!options.detach) {
                System.out.println("Ctrl-C ends its jobs and stops it.");
                while (cluster.isRunning()) {
                    Thread.sleep(WATCH_PAUSE);
                }
            }
        } finally {
            watching.set(false);
        }
        return 0;
    }

    static int join(LaunchOptions options) throws IOException, InterruptedException {
        LocalCluster.Running running = new LocalCluster(options.home).join(options);
        if (!running.whole()) {
            throw new LaunchException(running.summary());
        }
        System.out.println(summary(options.home, running));
        warnIfClosed(options.home);
        return 0;
    }

    static int down(LaunchOptions options) throws IOException, InterruptedException {
        if (options.home.holdsCluster()) {
            new LocalCluster(options.home).down();
            boolean part = options.home.hasJoined()
                    || !KnownControllers.in(options.home.spool()).addresses().isEmpty();
            System.out.printf("The %s in %s is down. Its data is kept.%n", part ? "host" : "cluster", options.home);
        } else {
            System.out.printf("There is no cluster in %s.%n", options.home);
        }
        return 0;
    }

    /** Stdout is the job's, so a cluster that had to be started is announced on stderr. */
    static int run(List<String> words) throws IOException, InterruptedException {
        Home home = Home.byDefault();
        if (!home.belongsToAnother()) {
            var cluster = new LocalCluster(home);
            boolean wasRunning = cluster.isRunning();
            LocalCluster.Running running = cluster.up(null, null);
            if (!wasRunning) {
                System.err.println(summary(home, running) + "\nStop it with: muster down");
            }
        }
        return forward(words);
    }

    /** Has the running cluster answer, through the stub. */
    static int forward(List<String> words) throws IOException, InterruptedException {
        Home home = Home.byDefault();
        if (!Files.isExecutable(home.stub())) {
            throw new LaunchException(
                    "'%s' needs a cluster, and there is none in %s. Start one with: muster up --detach (see: muster help)"
                            .formatted(words.getFirst(), home));
        }
        return ThisMuster.attend(
                Stream.concat(Stream.of(home.stub().toString()), words.stream()).toList());
    }

    private static String summary(Home home, LocalCluster.Running running) {
        return "%s For its commands, run: . %s".formatted(running.summary(), UserFiles.quote(home.env()));
    }

    private static void printLink(Home home) throws IOException, InterruptedException {
        if (!home.hasJoined()) {
            Process login = new ProcessBuilder(home.stub().toString(), "login")
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            String link = new String(login.getInputStream().readAllBytes(), UTF_8).strip();
            if (login.waitFor() == 0) {
                System.out.println("Its portal, by a link that logs you in once: " + link);
            }
        }
    }

    /** A personal cluster has no other users. */
    private static void warnIfClosed(Home home) throws IOException {
        if (Home.ownUserId() == 0) {
            home.closedToOthers()
                    .ifPresent(folder -> System.err.printf(
                            "muster: warning: Other users cannot reach this cluster, because they may not enter %s."
                                    + " Run chmod o+x on it, or use another --home.%n",
                            folder));
        }
    }

    private static void warnOfClouds(Home home) throws IOException, InterruptedException {
        if (!Files.isDirectory(HomeClouds.folder(home))) {
            return;
        }
        Layout layout = home.runningLayout();
        if (InetAddress.ofLiteral(layout.joining().listen()).isLoopbackAddress()
                && !layout.groups().stream().allMatch(Group::emulated)) {
            System.err.println(
                    "muster: warning: A cloud's machines cannot reach this cluster, because it listens only on loopback."
                            + " Add 'hosts: {listen: all}' to cluster.yaml, then run muster down and muster up --config FILE.");
        }
        new ProcessBuilder(home.stub().toString(), Readiness.GROUPS_PROBE)
                .inheritIO()
                .start()
                .waitFor();
    }

    private static void downIf(AtomicBoolean watching, LocalCluster cluster) {
        if (watching.get()) {
            Main.reporting(() -> {
                cluster.down();
                System.out.println("The cluster is down. Its data is kept.");
                return 0;
            });
        }
    }
}
