package io.muster.app.clusters;

import io.muster.app.Folders;
import io.muster.app.ManagedHome;
import io.muster.cloud.head.Finding;
import io.muster.cloud.head.LogStream;
import io.muster.cloud.head.Member;
import io.muster.cloud.logs.LogFile;
import io.muster.commands.text.Texts;
import io.muster.core.head.Design;
import io.muster.core.head.Draft;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** A cluster whose head is this machine. A folder of its own stands in for the user's home there. */
final class LocalHosting implements Hosting {
    private static final Duration PAUSE = Duration.ofMillis(200);
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    private final Ledger ledger;
    private final Draft file;
    private final Design design;
    private final List<String> omissions;
    private final ManagedHome home;
    private final Steward steward;
    private final Path work;

    /** If it is emulated, the file is what that makes of the design. */
    LocalHosting(Ledger ledger, Draft file, Design design, List<String> omissions) {
        this.ledger = ledger;
        this.file = file;
        this.design = design;
        this.omissions = omissions;
        home = homeIn(ledger.openFolder());
        steward = new Steward(home);
        // An emulation's is removed whatever is in it, so it is never one that has been kept.
        work = ledger.openFolder().resolve(ledger.cluster().emulated() ? "trial" : "work");
    }

    static ManagedHome homeIn(Path folder) {
        return new ManagedHome(folder.resolve("home"));
    }

    @Override
    public List<Finding> check() {
        var findings = new ArrayList<Finding>();
        omissions.forEach(omission -> findings.add(new Finding(Finding.Level.INFO, "EmulationValidator", omission)));
        if (file.has("users") || file.has("directory")) {
            findings.add(new Finding(
                    Finding.Level.WARNING,
                    "UsersValidator",
                    "Muster makes no users on this machine. Add them yourself."));
        }
        return findings;
    }

    @Override
    public List<Phase> start() {
        return List.of(
                Phase.of("Make the working folder", this::furnish),
                Phase.of("Start the controller", () -> run(ledger.cluster().fleetStopped())));
    }

    @Override
    public List<Phase> update() {
        return List.of(Phase.of("Apply the configuration", () -> {
            run(ledger.cluster().fleetStopped());
            furnish();
        }));
    }

    @Override
    public List<Phase> fleet(boolean stopped) {
        if (!stopped) {
            return List.of(Phase.of("Open the partitions", () -> {
                run(false);
                steward.resumeGroups();
            }));
        }
        return List.of(Phase.of("Close the partitions", () -> run(true)), Phase.of("End the nodes", () -> {
            steward.endNodes();
            Instant end = Instant.now().plus(PATIENCE);
            while (!steward.nodes().isEmpty()) {
                if (Instant.now().isAfter(end)) {
                    throw ClusterException.failed("Some machines have not ended. See: muster cloud");
                }
                Thread.sleep(PAUSE);
            }
        }));
    }

    @Override
    public List<Phase> stop() {
        return List.of(Phase.of("End the jobs, the nodes and the controller", home::down));
    }

    @Override
    public List<Phase> terminate() {
        return List.of(stop().getFirst(), Phase.of("Remove the cluster's files", () -> {
            Folders.remove(home.folder());
            if (ledger.cluster().emulated() || !hasUsersFiles()) {
                Folders.remove(work);
            } else {
                ledger.kept("The files in " + work);
            }
        }));
    }

    @Override
    public List<Member> members() throws IOException, InterruptedException {
        var head = new Member(
                "local-" + ledger.cluster().id(),
                "",
                design.head().types().stream().findFirst().orElse("local"),
                home.isRunning() ? Member.State.RUNNING : Member.State.STOPPED,
                "127.0.0.1",
                "",
                ledger.cluster().created());
        return Stream.concat(Stream.of(head), steward.nodes().stream()).toList();
    }

    @Override
    public List<String> pausedGroups() throws IOException, InterruptedException {
        return steward.pausedGroups();
    }

    @Override
    public Optional<String> trouble() throws IOException {
        return home.isRunning() && !home.hasCrashed() ? Optional.empty() : Optional.of("Its daemons are not running.");
    }

    /** As ssh does, it hands a command's words to the shell as one line. */
    @Override
    public List<String> connect(String user, List<String> arguments) throws IOException {
        if (!home.isRunning()) {
            throw ClusterException.refused("The controller is not running. Start it with: muster cluster start "
                    + ledger.cluster().name());
        }
        if (!user.isEmpty() && !user.equals(System.getProperty("user.name"))) {
            throw ClusterException.refused(
                    "The cluster is on this machine, where you stay who you are. Leave the user out, or as %s run: . %s"
                            .formatted(user, home.env()));
        }
        var words = new ArrayDeque<>(arguments);
        while (!words.isEmpty() && words.peek().startsWith("-")) {
            // Options for ssh mean nothing here. These are the ones that take a value.
            if (words.remove().matches("-[a-zA-Z]*[BbcDEeFIiJLlmOoPpRSWw]")) {
                words.poll();
            }
        }
        var command = new ArrayList<>(List.of(
                "/bin/sh", "-c", ". \"$1\" && cd \"$2\" && shift 2 && exec \"${SHELL:-/bin/bash}\" \"$@\"", "sh"));
        command.addAll(List.of(home.env().toString(), work.toString()));
        if (!words.isEmpty()) {
            command.addAll(List.of("-c", String.join(" ", words)));
        }
        return command;
    }

    @Override
    public List<LogStream> logStreams() throws IOException {
        var streams = new ArrayList<LogStream>();
        for (Map.Entry<String, Path> log : home.logs().entrySet()) {
            List<LogStream.Event> events = LogFile.events(log.getValue());
            if (!events.isEmpty()) {
                streams.add(new LogStream(
                        log.getKey(), events.getFirst().at(), events.getLast().at()));
            }
        }
        return streams;
    }

    @Override
    public List<LogStream.Event> logEvents(String stream, Instant from, Instant until) throws IOException {
        Path log = home.logs().get(stream);
        if (log == null) {
            throw new ClusterException(
                    ClusterException.Kind.NOT_FOUND,
                    "There is no log stream %s. See: muster cluster logs %s"
                            .formatted(Texts.printable(stream), ledger.cluster().name()));
        }
        return LogFile.events(log).stream()
                .filter(event -> !event.at().isBefore(from) && event.at().isBefore(until))
                .toList();
    }

    @Override
    public void close() {}

    private void run(boolean fleetStopped) throws IOException, InterruptedException {
        home.assignId(ledger.owner().id());
        ledger.say(steward.run(
                Steward.text(file, fleetStopped),
                file.has("head") ? design.head().port() : 0));
    }

    private void furnish() throws IOException {
        Folders.createOpen(work);
        for (Map.Entry<String, String> given : homeFiles().entrySet()) {
            Path target = work.resolve(given.getKey());
            if (Files.notExists(target)) {
                Folders.createOpen(Objects.requireNonNull(target.getParent()));
                Files.setPosixFilePermissions(
                        Files.writeString(target, given.getValue()),
                        PosixFilePermissions.fromString(given.getValue().startsWith("#!") ? "rwxr-xr-x" : "rw-r--r--"));
            }
        }
    }

    private boolean hasUsersFiles() throws IOException {
        if (Files.notExists(work)) {
            return false;
        }
        try (Stream<Path> files = Files.walk(work)) {
            for (Path found : files.filter(path -> !Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS))
                    .toList()) {
                String given = homeFiles().get(work.relativize(found).toString());
                if (given == null
                        || !Arrays.equals(Files.readAllBytes(found), given.getBytes(StandardCharsets.UTF_8))) {
                    return true;
                }
            }
        }
        return false;
    }

    private Map<String, String> homeFiles() {
        return design.layout().settings().logins().homeFiles();
    }
}
