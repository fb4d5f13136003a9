package io.muster.app.boot;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.muster.app.RealCluster;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** One of {@link TestMachines}. Closing it cuts its power: every process on it dies, and its logs stay readable. */
public final class TestMachine implements AutoCloseable {
    private static final Path POWER_ON = RealCluster.CHECKOUT.resolve("app/src/test/resources/machine/power-on");

    private final String id;
    private final boolean pod;
    private final Path folder = Files.createTempDirectory("muster-machine");
    private final FakeMetadata metadata;
    private final ProcessBuilder builder;
    private volatile Process process;

    /** It is a pod if it has a command. */
    TestMachine(String id, String userData, List<String> command, String image, Map<String, String> environment)
            throws IOException {
        this.id = id;
        pod = !command.isEmpty();
        metadata = new FakeMetadata(id);
        Files.setPosixFilePermissions(
                Files.createDirectory(folder.resolve("var-lib")), PosixFilePermissions.fromString("rwxr-xr-x"));
        Files.writeString(folder.resolve("hosts"), "127.0.0.1 localhost\n");
        Files.writeString(folder.resolve("image"), image);
        Files.setPosixFilePermissions(
                Files.writeString(folder.resolve("user-data"), userData), PosixFilePermissions.fromString("rwx------"));
        var words = new ArrayList<>(List.of("unshare", "--mount", "--propagation=private", "--uts", "--pid"));
        words.addAll(
                List.of("--mount-proc", "--kill-child", POWER_ON.toString(), folder.toString(), pod ? "pod" : "vm"));
        words.addAll(pod ? command : List.of("/run/own/user-data"));
        builder = new ProcessBuilder(words)
                .redirectInput(new File("/dev/null"))
                .redirectOutput(Redirect.appendTo(folder.resolve("console").toFile()))
                .redirectErrorStream(true);
        builder.environment().clear();
        builder.environment().putAll(environment);
        builder.environment()
                .putAll(Map.of(
                        "PATH",
                        "/usr/sbin:/usr/bin:/sbin:/bin",
                        "MUSTER_INSTANCE",
                        id,
                        "AWS_EC2_METADATA_DISABLED",
                        "true",
                        "AWS_ACCESS_KEY_ID",
                        "test",
                        "AWS_SECRET_ACCESS_KEY",
                        "test",
                        "MUSTER_METADATA",
                        metadata.url(),
                        "MUSTER_PORT",
                        Integer.toString(RealCluster.freePorts())));
        process = builder.start();
    }

    public String id() {
        return id;
    }

    /** False once it has shut itself down, or a pod's command has ended. */
    public boolean isRunning() {
        return process.isAlive();
    }

    /** That of a pod's command, once it has ended. */
    public int exitStatus() {
        return process.exitValue();
    }

    /** Waits for a pod's command to end, and gives its status. */
    int awaitExit() {
        return process.onExit().orTimeout(5, TimeUnit.MINUTES).join().exitValue();
    }

    /** Words for {@link RealCluster#on} that run a command here, in the login session of a user. */
    public List<String> loggedInAs(String user) {
        String first =
                String.valueOf(process.children().findFirst().orElseThrow().pid());
        return List.of(
                "nsenter",
                "--target",
                first,
                "--mount",
                "--uts",
                "--pid",
                "su",
                "--login",
                user,
                "-c",
                "exec \"$0\" \"$@\"",
                "--");
    }

    /** Gives a virtual machine a spot notice, and a pod SIGTERM. */
    public void interrupt() {
        if (pod) {
            process.children().forEach(ProcessHandle::destroy);
        } else {
            metadata.giveSpotNotice();
        }
    }

    /** Its boot log, its console and its agent's log. */
    public String log() {
        return read("var-lib/muster/boot/log") + "Console:\n" + read("console") + read("var-lib/muster/log/agent.log");
    }

    /** The calls of {@code mount}, {@code shutdown} and the other stand-ins, one to a line. */
    public String calls() {
        return read("calls");
    }

    /** Cuts its power and starts it again, with the same disk under {@code /var/lib}. */
    public void reboot() throws IOException {
        close();
        process = builder.start();
    }

    /** The kernel kills a PID namespace with its first process, and {@code unshare} ends once all are gone. */
    @Override
    public void close() {
        while (process.isAlive()) {
            process.children().forEach(ProcessHandle::destroyForcibly);
            process.onExit()
                    .completeOnTimeout(process, 100, TimeUnit.MILLISECONDS)
                    .join();
        }
    }

    /** Leaves its logs in the test's output. */
    void discard() {
        close();
        System.out.printf("Machine %s:%n%s", id, log());
        metadata.close();
        succeeds(List.of("rm", "-rf", folder.toString()));
    }

    static boolean succeeds(List<String> command) {
        try {
            return new ProcessBuilder(command)
                            .redirectError(Redirect.DISCARD)
                            .start()
                            .onExit()
                            .join()
                            .exitValue()
                    == 0;
        } catch (IOException _) {
            return false;
        }
    }

    private String read(String name) {
        try {
            Path file = folder.resolve(name);
            return Files.exists(file) ? new String(Files.readAllBytes(file), UTF_8) : "";
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
