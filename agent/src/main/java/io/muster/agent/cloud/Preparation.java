package io.muster.agent.cloud;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.muster.agent.login.MachineLogins;
import io.muster.core.cloud.Mount;
import io.muster.core.value.BadInputException;
import io.muster.core.value.TimeLimit;
import io.muster.protocol.BootService;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Runs a site's hooks, mounts its storage and makes its users. What they print goes straight to the boot log. */
public final class Preparation {
    private static final int LOOKED_BACK = 4096;

    private final BootService.Plan plan;
    private final Path folder;
    private final Path log;
    private final Map<String, String> environment;

    /** The folder is the boot script's. */
    public Preparation(BootService.Plan plan, Rented rented, Path folder) {
        this.plan = plan;
        this.folder = folder;
        log = folder.resolve("log");
        environment = Map.of(
                "MUSTER_CLUSTER", plan.cluster(),
                "MUSTER_GROUP", plan.group(),
                "MUSTER_INSTANCE", rented.instance());
    }

    /** Adds a line to the boot log. */
    public static void say(String line) {
        System.out.println(LocalTime.now(ZoneOffset.UTC).format(DateTimeFormatter.ofPattern("HH:mm:ss ")) + line);
    }

    public void run() throws IOException, InterruptedException, BootException {
        hooks("beforeMounts", plan.settings().beforeMounts());
        for (Mount mount : plan.settings().mounts()) {
            mount(mount);
        }
        declareUsers(false);
        hooks("onStart", plan.settings().onStart());
    }

    /** After the mounts, since the homes may be on one, and before the hooks that may name a user. */
    public void declareUsers(boolean head) throws IOException, BootException {
        try {
            MachineLogins.takeCharge(folder, head).declare(plan.logins());
        } catch (BadInputException e) {
            throw new BootException(String.valueOf(e.getMessage()));
        }
    }

    /** {@code key} names them in a complaint. */
    public void hooks(String key, List<String> scripts) throws IOException, InterruptedException, BootException {
        for (int number = 1; number <= scripts.size(); number++) {
            String text = scripts.get(number - 1);
            Path file = folder.resolve(key + "-" + number);
            Files.writeString(file, (text.startsWith("#!") ? "" : "#!/bin/bash -e\n") + text + "\n");
            Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
            require("Hook %d of boot.%s".formatted(number, key), List.of(file.toString()));
        }
    }

    public void mount(Mount mount) throws IOException, InterruptedException, BootException {
        // A partition or a subvolume of the image's own, as some have on /home, is mounted over.
        String served = "findmnt -nro FSTYPE,SOURCE --mountpoint \"$0\" | tail -n 1 | grep -qvE '^btrfs | /dev/[^[]*$'";
        if (attempt(List.of("sh", "-c", served, mount.path())).isEmpty()) {
            say(mount.path() + " is mounted already");
            return;
        }
        var command = MountCommand.of(mount);
        if (!isInstalled(command.helper())) {
            install(command);
        }
        Files.createDirectories(Path.of(mount.path()));
        require("Mounting %s on %s".formatted(mount.source(), mount.path()), command.words());
    }

    /** Stock images often lack even the NFS client. */
    private void install(MountCommand mount) throws IOException, InterruptedException, BootException {
        Optional<String> script = mount.installer(isInstalled("apt-get"));
        if (script.isEmpty()) {
            throw new BootException(
                    "This image has no %s. Install it in boot.beforeMounts, or use an image that has it."
                            .formatted(mount.helper()));
        }
        require("Installing %s, which this image lacks,".formatted(mount.helper()), List.of("sh", "-c", script.get()));
    }

    private boolean isInstalled(String program) throws IOException, InterruptedException {
        return attempt(List.of("sh", "-c", "command -v \"$0\" >/dev/null", program))
                .isEmpty();
    }

    /** Runs a command that must succeed within the time limit. */
    public void require(String what, List<String> command) throws IOException, InterruptedException, BootException {
        say(what.replaceFirst(",$", ""));
        long start = Files.size(log);
        Optional<String> failure = attempt(command);
        if (failure.isPresent()) {
            String words = lastLineSince(start).map(line -> ": " + line).orElse(".");
            // The error must start a line, whether or not the command ended its own.
            System.out.println();
            throw new BootException(what + " " + failure.get() + words);
        }
    }

    /** Says how a command failed, if it did. What it leaves running in the background stays. */
    private Optional<String> attempt(List<String> command) throws InterruptedException {
        var builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectInput(new File("/dev/null"))
                .redirectOutput(Redirect.appendTo(log.toFile()))
                .redirectErrorStream(true);
        builder.environment().putAll(environment);
        builder.environment().putIfAbsent("HOME", System.getProperty("user.home"));
        Process process;
        try {
            process = builder.start();
        } catch (IOException e) {
            return Optional.of("could not start (%s)".formatted(e.getMessage()));
        }
        Duration limit = plan.settings().timeLimit();
        if (!process.waitFor(limit)) {
            List<ProcessHandle> descendants = process.descendants().toList();
            process.destroyForcibly();
            descendants.forEach(ProcessHandle::destroyForcibly);
            return Optional.of("ran past boot.timeLimit, " + TimeLimit.clock(limit));
        }
        return process.exitValue() == 0 ? Optional.empty() : Optional.of("failed with status " + process.exitValue());
    }

    private Optional<String> lastLineSince(long start) throws IOException {
        try (InputStream in = Files.newInputStream(log)) {
            in.skipNBytes(Math.max(start, Files.size(log) - LOOKED_BACK));
            return new String(in.readNBytes(LOOKED_BACK), UTF_8)
                    .lines()
                    .filter(line -> !line.isBlank())
                    .reduce((_, later) -> later);
        }
    }
}
