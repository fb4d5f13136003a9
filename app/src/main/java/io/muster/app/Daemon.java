package io.muster.app;

import io.muster.agent.gpu.Toolbox;
import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The processes of a cluster, in the order in which they are stopped, as seen from outside. */
enum Daemon {
    /** Its heap may hold a million jobs, so it gets the collector with short pauses. */
    CONTROLLER(
            "controller",
            "-XX:+UseG1GC -Xms128m -XX:MaxRAMPercentage=50",
            "(AWS|AZURE|IDENTITY|MSI)_.*|KUBE.*|MUSTER_CLUSTERS"),
    /** One process for all local nodes. It mostly waits, and should leave the CPUs to the jobs. */
    AGENT("agent", "-XX:+UseSerialGC -Xms32m", "AWS_.*");

    /**
     * Only the quick compiler runs, and early: that halves the time of the first few hundred commands, which the
     * optimising compiler would spend interpreting, profiling and competing with jobs for a core. The file of
     * performance counters is off because writing it can stall the process on a busy disk.
     */
    private static final String SHARED_FLAGS = "-XX:TieredStopAtLevel=1 -XX:CompileThresholdScaling=0.05"
            + " -XX:ReservedCodeCacheSize=128m -XX:-UsePerfData -XX:+ExitOnOutOfMemoryError"
            + " --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow";

    private static final String SYSTEM_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";
    private static final Duration TIME_TO_STOP = Duration.ofSeconds(20);

    private final String title;
    private final String flags;

    /** The names of the variables by which the libraries of the clouds that it may call find credentials and a way out. */
    private final String forClouds;

    Daemon(String title, String flags, String credentials) {
        this.title = title;
        this.flags = flags;
        forClouds = credentials + "|HOME|(?i:https?_proxy|no_proxy)";
    }

    /** Those that run in a home. */
    static List<Daemon> of(Home home) {
        return home.hasJoined() && !home.isStandby() ? List.of(AGENT) : List.of(values());
    }

    String title() {
        return title;
    }

    /** The subcommand of {@link Main} that runs it. */
    String subcommand() {
        return "serve-" + title;
    }

    DaemonLock lock(Home home) {
        return new DaemonLock(home.state().resolve(title + ".lock"));
    }

    Path log(Home home) {
        return home.logs().resolve(title + ".log");
    }

    boolean isRunning(Home home) throws IOException {
        return lock(home).holder().isPresent();
    }

    /** Starts it in a session of its own, without the caller's umask or streams, and with little of its environment. */
    Process start(Home home, Installation installation) throws IOException {
        var command = new ArrayList<>(List.of("setsid", "/bin/sh", "-c", "umask 022; exec \"$@\"", title));
        command.add(Installation.java().toString());
        command.addAll(installation.jvmOptions());
        command.addAll(Arrays.asList((flags + " " + SHARED_FLAGS).split(" ")));
        command.add("-Djava.io.tmpdir=" + emptiedScratch(home));
        command.add("-Dmuster.installation=" + installation.folder());
        command.addAll(List.of("-cp", installation.classPath(), Main.class.getName(), subcommand(), home.toString()));
        var process = new ProcessBuilder(command)
                .directory(home.folder().toFile())
                .redirectInput(new File("/dev/null"))
                .redirectOutput(ProcessBuilder.Redirect.appendTo(log(home).toFile()))
                .redirectErrorStream(true);
        process.environment().keySet().removeIf(name -> !name.matches(forClouds));
        process.environment().putAll(Map.of("PATH", SYSTEM_PATH, "LANG", "C.UTF-8"));
        process.environment().putAll(Toolbox.inherited());
        return process.start();
    }

    /** Asks it to stop, kills it if it does not, and waits. Jobs are left running. */
    void stop(Home home) throws IOException, InterruptedException {
        if (!signalAndWait(home, ProcessHandle::destroy) && !signalAndWait(home, ProcessHandle::destroyForcibly)) {
            throw new LaunchException("The %s (process %d) cannot be killed. A file system that it uses may be stuck."
                    .formatted(title, lock(home).holder().orElse(0)));
        }
    }

    /** Libraries unpack native code here. In /tmp it might not be runnable, and would outlast a killed daemon. */
    private Path emptiedScratch(Home home) throws IOException {
        Path scratch = Files.createDirectories(home.state().resolve(title + ".tmp"));
        try (DirectoryStream<Path> files = Files.newDirectoryStream(scratch, Files::isRegularFile)) {
            for (Path file : files) {
                Files.delete(file);
            }
        }
        return scratch;
    }

    private boolean signalAndWait(Home home, Consumer<ProcessHandle> signal) throws IOException, InterruptedException {
        lock(home).holder().ifPresent(pid -> ProcessHandle.of(pid).ifPresent(signal));
        var deadline = Deadline.after(TIME_TO_STOP);
        while (isRunning(home)) {
            if (!deadline.pause()) {
                return false;
            }
        }
        return true;
    }
}
