package io.muster.app;

import io.muster.agent.Hardware;
import io.muster.core.api.Layout;
import io.muster.core.login.Logins;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A cluster's home, as a program runs it in place of an administrator. */
public final class ManagedHome {
    private final Home home;

    public ManagedHome(Path folder) {
        home = new Home(folder);
    }

    public Path folder() {
        return home.folder();
    }

    public Path env() {
        return home.env();
    }

    /** What a machine's boot script keeps. */
    public Path bootFolder() {
        return NodeBoot.folder(home);
    }

    public Layout layout() throws IOException {
        return home.runningLayout();
    }

    public boolean isRunning() throws IOException {
        return home.holdsCluster() && new LocalCluster(home).isRunning();
    }

    /** Whether a daemon has gone that nobody stopped. */
    public boolean hasCrashed() throws IOException {
        return Files.exists(home.run().resolve("controller.pid"))
                && !(Daemon.CONTROLLER.isRunning(home) && Daemon.AGENT.isRunning(home));
    }

    /** Has the controller tag its machines with this id, so that they can be found without it. */
    public void assignId(String id) throws IOException {
        home.create();
        Home.writeDurably(HomeClouds.idFile(home), id.getBytes(StandardCharsets.UTF_8));
    }

    /** Does what the controller would at its start, which could only log a failure and has no time to install sssd. */
    public void admitUsers(Logins logins) throws IOException {
        new HeadLogins(home).apply(logins);
    }

    /** Puts a configuration where the cluster's commands can read it. */
    public Path stage(String configuration) throws IOException {
        home.create();
        Path file = home.state().resolve("next.yaml");
        Home.write(file, configuration, Home.READABLE);
        return file;
    }

    /** As {@code muster up}, whose sentence it returns. Port 0 is the stored one, or else any. */
    public String up(@Nullable Path config, int port) throws IOException, InterruptedException {
        return new LocalCluster(home)
                .up(config, port == 0 ? null : new Ports(port))
                .summary();
    }

    public void down() throws IOException, InterruptedException {
        if (home.holdsCluster()) {
            new LocalCluster(home).down();
        }
    }

    /** Runs one of the cluster's commands, which must succeed, and returns what it printed. */
    public String command(String name, String... arguments) throws IOException, InterruptedException {
        var builder = new ProcessBuilder(
                        Stream.concat(Stream.of(home.bin().resolve(name).toString()), Stream.of(arguments))
                                .toList())
                .directory(home.folder().toFile())
                .redirectInput(new File("/dev/null"))
                .redirectErrorStream(true);
        builder.environment().clear();
        builder.environment().put("MUSTER_HOME", home.toString());
        Process process = builder.start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8).strip();
        if (process.waitFor() != 0) {
            throw new LaunchException(output.replaceFirst("^\\w+: error: ", ""));
        }
        return output;
    }

    /** The daemons' logs and the local nodes' GPU checks, by the names that they would have as streams in a cloud. */
    public SortedMap<String, Path> logs() throws IOException {
        var logs = new TreeMap<String, Path>();
        if (home.hasStore()) {
            String host = Hardware.detect().name();
            Daemon.of(home).forEach(daemon -> logs.put(host + "." + daemon.title(), daemon.log(home)));
            for (String node : layout().localNames()) {
                logs.putAll(HomeLogs.ofChecks(node, home.spool().resolve(node).resolve("gpus")));
            }
        }
        logs.values().removeIf(Files::notExists);
        return logs;
    }
}
