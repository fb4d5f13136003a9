package io.muster.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A cluster of real processes in a temporary folder, driven through {@code ./muster} and a shell as a user drives it.
 * Closing it stops the cluster and removes the folder. Tests that use one are tagged {@link #TAG}.
 */
public final class RealCluster implements AutoCloseable {
    public static final String TAG = "end-to-end";
    public static final Path CHECKOUT = Path.of(System.getProperty("muster.checkout"));

    /** Two small nodes, and little patience with jobs that ignore SIGTERM. */
    public static final String TWO_NODES = """
            nodes:
              - {names: "n[1-2]", cpus: 2, memory: 2G}
            jobs: {killWait: 2s}
            """;

    /** A command may have to build Muster first. */
    private static final Duration COMMAND_PATIENCE = Duration.ofMinutes(10);

    private static final Duration AWAIT_PATIENCE = Duration.ofMinutes(1);

    private static final List<ServerSocket> HELD_PORTS = new ArrayList<>();

    private static final AtomicBoolean BUILT = new AtomicBoolean();

    private final Path root;
    private final Path home;

    /** The words before every command, which put it on another machine. */
    private final List<String> machine;

    private RealCluster(Path root, Path home, List<String> machine) {
        this.machine = machine;
        this.root = root;
        this.home = home;
    }

    /** How a command ended, and what it wrote. */
    public record Result(int status, String out, String err) {
        /** Its stdout, stripped. Fails the test if the command failed. */
        public String succeeded() {
            assertThat(status).as("exit status of %s", this).isZero();
            return out.strip();
        }
    }

    /** A running cluster, given the text of its {@code cluster.yaml}. */
    public static RealCluster start(String config) {
        RealCluster cluster = unstarted("home");
        try {
            cluster.up("--config", cluster.write("cluster.yaml", config).toString())
                    .succeeded();
        } catch (AssertionError e) {
            cluster.close();
            throw e;
        }
        return cluster;
    }

    /** A place for a cluster, at a path below a new temporary folder. */
    public static RealCluster unstarted(String home) {
        return unchecked(() -> {
            Path root = Files.createTempDirectory("muster-test").toRealPath();
            Files.setPosixFilePermissions(root, PosixFilePermissions.fromString("rwxr-xr-x"));
            Files.setPosixFilePermissions(
                    Files.createDirectory(root.resolve("work")), PosixFilePermissions.fromString("rwxrwxrwx"));
            return new RealCluster(root, root.resolve(home), List.of());
        });
    }

    /** Skips the test without root; in CI, where nothing may be skipped, fails it. */
    public static void requireRoot() {
        boolean root = unchecked(Home::ownUserId) == 0;
        String message = "This test acts as other users, which takes root. To run it: sudo ./check";
        assertThat(root || !"true".equals(System.getenv("CI"))).as(message).isTrue();
        assumeTrue(root, message);
    }

    /** The first of a free block. Its last port, which no daemon uses, is held, so that no other process picks it meanwhile. */
    public static synchronized int freePorts() {
        while (true) {
            int first = Ports.pickFor(new Home(Path.of(UUID.randomUUID().toString())))
                    .first();
            try {
                HELD_PORTS.add(new ServerSocket(first + Ports.COUNT - 1, 1, InetAddress.getLoopbackAddress()));
                return first;
            } catch (IOException _) {
                // Another process was quicker.
            }
        }
    }

    /** Words for {@link #on} that put these variables in place of the user's own that match, and of any proxy. */
    public static List<String> withVariables(String replaced, Map<String, String> variables) {
        var words = new ArrayList<>(List.of("env"));
        System.getenv().keySet().stream()
                .filter(name -> name.matches(replaced + "|(?i).*_proxy"))
                .forEach(name -> words.add("--unset=" + name));
        variables.forEach((name, value) -> words.add(name + "=" + value));
        return words;
    }

    /** The same place, with every command run through words like {@code nsenter ...}. */
    public RealCluster on(List<String> words) {
        return new RealCluster(root, home, words);
    }

    /** Runs the line that {@code muster token} printed, with this place as the home. */
    public Result paste(String line) {
        return runOutside(line.replaceFirst("^muster ", "\"\\$MUSTER\" "));
    }

    public Path home() {
        return home;
    }

    /** Where commands run. Every user may write there. */
    public Path work() {
        return root.resolve("work");
    }

    /** Writes a file in {@link #work}. */
    public Path write(String name, String content) {
        return unchecked(() -> Files.writeString(work().resolve(name), content));
    }

    /** {@code ./muster up --detach} with these further arguments. */
    public Result up(String... arguments) {
        return muster(
                Stream.concat(Stream.of("up", "--detach"), Stream.of(arguments)).toArray(String[]::new));
    }

    /**
     * Runs {@code ./muster} with {@code MUSTER_HOME} set to this cluster. Once that has built Muster, it is left out for
     * what it starts, since looking for changes costs as much as a short command.
     */
    public Result muster(String... arguments) {
        Stream<Path> program = BUILT.get()
                ? Stream.of(CHECKOUT.resolve("target/run/libexec/launch"), Installation.java())
                : Stream.of(CHECKOUT.resolve("muster"));
        Result result = execute(
                Stream.concat(program.map(Path::toString), Stream.of(arguments)).toList());
        BUILT.compareAndSet(false, result.status() == 0);
        return result;
    }

    /** Runs a bash script without the cluster's commands; {@code $MUSTER} is the checkout's {@code ./muster}. */
    public Result runOutside(String script) {
        return execute(List.of("bash", "-c", script));
    }

    /** Runs a bash script with the cluster's {@code env} sourced. */
    public Result run(String script) {
        return execute(inCluster(script));
    }

    /** The same as another user, such as daemon, bin or nobody, which every Debian has. Takes root. */
    public Result runAs(String user, String script) {
        requireRoot();
        String group = runOutside("id -g " + user).succeeded();
        var command = new ArrayList<>(List.of("setpriv", "--reuid=" + user, "--regid=" + group, "--init-groups"));
        command.addAll(List.of("env", "USER=" + user, "LOGNAME=" + user));
        command.addAll(inCluster(script));
        return execute(command);
    }

    /** The stripped stdout of a script that must succeed. */
    public String output(String script) {
        return run(script).succeeded();
    }

    /** Runs a script again and again until it succeeds. */
    public void await(String script) {
        awaitResult(script, "succeed", result -> result.status() == 0);
    }

    /** Runs a script again and again until its stripped stdout is the expected. */
    public void awaitOutput(String script, String expected) {
        awaitResult(
                script,
                "print '" + expected + "'",
                result -> result.status() == 0 && result.out().strip().equals(expected));
    }

    public long controllerPid() {
        return pid("controller");
    }

    public long agentPid(String node) {
        return pid("agent-" + node);
    }

    /** {@code kill -9}, and waits until the process is gone. */
    public void kill(long pid) {
        ProcessHandle.of(pid).orElseThrow().destroyForcibly();
        awaitGone(pid);
    }

    /** Waits until a process has ended, whether or not anyone has reaped it. */
    public void awaitGone(long pid) {
        await("! grep -qs '^State:.[^ZX]' /proc/%d/task/*/status".formatted(pid));
    }

    @Override
    public void close() {
        muster("down").succeeded();
        unchecked(() -> new ProcessBuilder("rm", "-rf", root.toString()).start().waitFor());
    }

    private long pid(String name) {
        return Long.parseLong(unchecked(() -> Files.readString(home.resolve("run/" + name + ".pid")))
                .strip());
    }

    private void awaitResult(String script, String goal, Predicate<Result> reached) {
        var deadline = Deadline.after(AWAIT_PATIENCE);
        Result last = run(script);
        while (!reached.test(last)) {
            assertThat(unchecked(deadline::pause))
                    .as("waiting for `%s` to %s; last: %s", script, goal, last)
                    .isTrue();
            last = run(script);
        }
    }

    /** Stops if there is no env, or a Slurm installed on this machine would answer in Muster's place. */
    private static List<String> inCluster(String script) {
        return List.of("bash", "-c", ". \"$MUSTER_HOME/env\" || exit\n" + script);
    }

    /** Output goes to files, which a process left in the background cannot hold open against us. */
    private Result execute(List<String> command) {
        return unchecked(() -> {
            Path out = Files.createTempFile(root, "out", null);
            Path err = Files.createTempFile(root, "err", null);
            var builder = new ProcessBuilder(
                            Stream.concat(machine.stream(), command.stream()).toList())
                    .directory(work().toFile())
                    .redirectInput(new File("/dev/null"))
                    .redirectOutput(out.toFile())
                    .redirectError(err.toFile());
            builder.environment().keySet().removeIf(name -> name.matches("(SLURM|SBATCH|SQUEUE|SINFO|SACCT)_.*"));
            builder.environment()
                    .put("MUSTER_CLUSTERS", root.resolve("clusters").toString());
            builder.environment().put("MUSTER_HOME", home.toString());
            builder.environment().put("MUSTER", CHECKOUT.resolve("muster").toString());
            Process process = builder.start();
            if (!process.waitFor(COMMAND_PATIENCE)) {
                process.destroyForcibly();
                throw new AssertionError(command + " did not end");
            }
            return new Result(process.exitValue(), text(out), text(err));
        });
    }

    private static String text(Path file) throws IOException {
        return new String(Files.readAllBytes(file), UTF_8);
    }

    private static <T> T unchecked(Callable<T> action) {
        try {
            return action.call();
        } catch (Exception e) {
            throw new AssertionError(e);
        }
    }
}
