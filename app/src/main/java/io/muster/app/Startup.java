package io.muster.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.InputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;

/** Starts the daemons that are missing, side by side, and waits until jobs can run. */
final class Startup {
    /** Generous, since the controller may have a million jobs to load. */
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    /** How long a joined host waits for its controller, before it leaves its agent to keep trying. */
    private static final Duration PATIENCE_ALONE = Duration.ofSeconds(10);

    private static final int LOG_LINES_SHOWN = 25;

    private final Home home;
    private final Installation installation;
    private final Map<Daemon, Started> started = new EnumMap<>(Daemon.class);

    Startup(Home home, Installation installation) {
        this.home = home;
        this.installation = installation;
    }

    /** Says whether the controller was reached. If it fails, what it started is stopped again. */
    boolean run() throws IOException, InterruptedException {
        try {
            return awaitNodes();
        } catch (LaunchException | IOException e) {
            for (Map.Entry<Daemon, Started> each : started.entrySet()) {
                each.getValue().process().destroy();
                each.getKey().stop(home);
            }
            throw e;
        }
    }

    private boolean awaitNodes() throws IOException, InterruptedException {
        var deadline = Deadline.after(PATIENCE);
        Deadline alone = null;
        Process probe = null;
        do {
            if (!keepRunning() || (probe != null && probe.isAlive())) {
                continue;
            }
            switch (probe == null ? Readiness.STARTING : Readiness.ofStatus(probe.exitValue())) {
                case READY -> {
                    return true;
                }
                case STARTING -> {}
                case ALONE -> {
                    alone = alone == null ? Deadline.after(PATIENCE_ALONE) : alone;
                    if (!alone.pause()) {
                        return false;
                    }
                }
                case MISMATCHED ->
                    throw new LaunchException(
                            "This host's build does not suit its controller's. Upgrade the controller first, and then run muster restart here on that same build.");
                case REMOVED ->
                    throw new LaunchException(
                            "This host has been removed from its cluster. To join again, get a line from: muster token");
            }
            probe = new ProcessBuilder(home.stub().toString(), Readiness.PROBE)
                    .redirectOutput(Redirect.DISCARD)
                    .redirectError(Redirect.DISCARD)
                    .start();
        } while (deadline.pause());
        throw new LaunchException("The nodes did not all respond within %d minutes. The logs in %s say why."
                .formatted(PATIENCE.toMinutes(), home.logs()));
    }

    /** Asked again and again, because a daemon that has just been killed holds its lock a moment longer. */
    private boolean keepRunning() throws IOException, InterruptedException {
        boolean all = true;
        for (Daemon daemon : Daemon.of(home)) {
            if (daemon == Daemon.AGENT && agentIsLeftBehind()) {
                daemon.stop(home);
            }
            if (daemon.isRunning(home)) {
                continue;
            }
            all = false;
            Started ours = started.get(daemon);
            if (ours == null) {
                start(daemon);
            } else if (!ours.process().isAlive()) {
                throw new LaunchException("The %s did not start. From %s:\n%s"
                        .formatted(daemon.title(), daemon.log(home), logSince(daemon, ours.logOffset())));
            }
        }
        return all;
    }

    /** A controller of this build has been started beside an agent of another, which it might never hear from. */
    private boolean agentIsLeftBehind() throws IOException {
        return started.containsKey(Daemon.CONTROLLER)
                && !started.containsKey(Daemon.AGENT)
                && Daemon.CONTROLLER.isRunning(home)
                && Restart.isDue(home, Daemon.AGENT, installation);
    }

    /** A daemon's C programs are replaced only along with it, so that all are of one build. */
    private void start(Daemon daemon) throws IOException {
        if (daemon == Daemon.of(home).getFirst()) {
            install("muster-stub", home.stub());
        }
        if (daemon == Daemon.AGENT) {
            install("muster-shepherd", home.shepherd());
            install("muster-pmix", home.shepherd().resolveSibling("muster-pmix"));
        }
        Restart.noteStart(home, daemon, installation);
        long logOffset = Files.exists(daemon.log(home)) ? Files.size(daemon.log(home)) : 0;
        started.put(daemon, new Started(daemon.start(home, installation), logOffset));
    }

    private void install(String program, Path target) throws IOException {
        Home.write(target, Files.readAllBytes(installation.program(program)), Home.OPEN);
    }

    /** Without stack frames, which bury the cause. */
    private String logSince(Daemon daemon, long offset) throws IOException {
        try (InputStream log = Files.newInputStream(daemon.log(home))) {
            log.skipNBytes(offset);
            return new String(log.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> !line.startsWith("\t"))
                    .limit(LOG_LINES_SHOWN)
                    .map(line -> "  " + line)
                    .collect(joining("\n"));
        }
    }

    private record Started(Process process, long logOffset) {}
}
