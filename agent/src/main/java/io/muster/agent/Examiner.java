package io.muster.agent;

import io.muster.core.node.NodeSpec;
import io.muster.core.upkeep.Checkup;
import io.muster.core.upkeep.CheckupBuilder;
import io.muster.core.upkeep.Exam;
import io.muster.core.user.UserDirectory;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** Looks at this host for {@code muster doctor}. It changes nothing. */
final class Examiner {
    /** For all lookups together, since a dead file server or directory would hold each for minutes. */
    private static final Duration PATIENCE = Duration.ofSeconds(4);

    private final AgentOptions options;
    private final Confinement confinement;
    private final UserDirectory users;

    Examiner(AgentOptions options, Confinement confinement, UserDirectory users) {
        this.options = options;
        this.confinement = confinement;
        this.users = users;
    }

    /** Only what the nodes have needs confining. */
    Checkup examine(Exam exam, List<NodeSpec> nodes) throws IOException {
        Instant began = Instant.now();
        var logins = ask(exam.users(), this::user);
        var names = ask(exam.names(), Examiner::name);
        var folders = ask(exam.folders(), Examiner::folder);
        var unconfined = new ArrayList<String>();
        if (!nodes.isEmpty() && confinement.parent() == null) {
            unconfined.add("memory");
        }
        if (!nodes.isEmpty() && confinement.cpusets() == null) {
            unconfined.add("CPUs");
        }
        if (confinement.devices() == null
                && nodes.stream()
                        .anyMatch(node -> node.gpus() != null && !node.gpus().simulated())) {
            unconfined.add("GPUs");
        }
        return CheckupBuilder.builder()
                .exam(exam.number())
                .began(began)
                .boot(Machine.boot())
                .version(options.version())
                .renewalDue(options.credentials().renewalDue())
                .certificateEnds(options.credentials().end())
                .unconfined(unconfined)
                .spoolRoom(options.spool().toFile().getUsableSpace())
                .users(answers(logins))
                .names(answers(names))
                .folders(answers(folders))
                .ended(Instant.now())
                .build();
    }

    private Checkup.User user(String name) {
        return users.user(name)
                .map(login ->
                        new Checkup.User(name, login.user().id(), login.group().id()))
                .orElse(new Checkup.User(name, Checkup.User.UNKNOWN, Checkup.User.UNKNOWN));
    }

    private static Checkup.Name name(String name) {
        try {
            List<InetAddress> all = List.of(InetAddress.getAllByName(name));
            return new Checkup.Name(
                    name,
                    all.stream().map(InetAddress::getHostAddress).toList(),
                    all.getFirst().isLoopbackAddress());
        } catch (UnknownHostException _) {
            return new Checkup.Name(name, List.of(), false);
        }
    }

    /** A file server may keep root out of a user's folder, which then is judged by the nearest one that can be seen. */
    private static Checkup.Folder folder(String name) {
        for (Path path = Path.of(name); path != null; path = path.getParent()) {
            try {
                long inode = (Long) Files.getAttribute(path, "unix:ino");
                return new Checkup.Folder(
                        name, Files.isDirectory(path) ? Files.getFileStore(path).type() : null, inode);
            } catch (IOException e) {
                if (!(e instanceof AccessDeniedException)) {
                    break;
                }
            }
        }
        return new Checkup.Folder(name, null, 0);
    }

    private static <T> List<CompletableFuture<Optional<T>>> ask(List<String> subjects, Function<String, T> lookUp) {
        return subjects.stream()
                .map(subject -> CompletableFuture.supplyAsync(
                                () -> Optional.of(lookUp.apply(subject)),
                                task -> Thread.ofPlatform()
                                        .daemon()
                                        .name("exam")
                                        .start(task))
                        .exceptionally(_ -> Optional.empty())
                        .completeOnTimeout(Optional.empty(), PATIENCE.toMillis(), TimeUnit.MILLISECONDS))
                .toList();
    }

    private static <T> List<T> answers(List<CompletableFuture<Optional<T>>> asked) {
        return asked.stream().flatMap(answer -> answer.join().stream()).toList();
    }
}
