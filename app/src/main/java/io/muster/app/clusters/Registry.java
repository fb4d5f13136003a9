package io.muster.app.clusters;

import io.muster.app.Folders;
import io.muster.commands.text.Texts;
import io.muster.protocol.Json;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;

/** A folder with a folder for each cluster. Reading needs no lock, since a record is replaced in one step. */
final class Registry {
    private static final String NAME = "[A-Za-z][A-Za-z0-9-]{0,59}";
    private static final String PRIVATE = "private";

    private static final Duration PAUSE = Duration.ofMillis(50);

    /** A file lock belongs to the whole process, and closing any channel to its file would drop it. */
    private static final Set<Path> HELD = new HashSet<>();

    private final Path folder;

    /** The right to change one cluster, which ends with its process. */
    record Turn(Path file, FileChannel channel) implements AutoCloseable {
        @Override
        public void close() throws IOException {
            synchronized (HELD) {
                HELD.remove(file);
                channel.close();
            }
        }
    }

    private record Versioned(int version) {}

    Registry(Path folder) {
        this.folder = folder.toAbsolutePath().normalize();
    }

    Path folder() {
        return folder;
    }

    Path folderOf(String name) {
        if (!name.matches(NAME)) {
            throw ClusterException.refused(
                    "'%s' cannot name a cluster. Use up to 60 letters, digits and hyphens, and begin with a letter."
                            .formatted(Texts.printable(name)));
        }
        return folder.resolve(name);
    }

    List<String> names() throws IOException {
        if (!Files.isDirectory(folder)) {
            return List.of();
        }
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.map(entry -> entry.getFileName().toString())
                    .filter(name -> name.matches(NAME) && Files.exists(recordOf(name)))
                    .sorted()
                    .toList();
        }
    }

    Optional<ClusterRecord> find(String name) throws IOException {
        Path file = recordOf(name);
        try {
            byte[] content = Files.readAllBytes(file);
            int version = Json.decode(content, Versioned.class).version();
            if (version != ClusterRecord.VERSION) {
                throw ClusterException.refused(
                        "%s has format %d, and this Muster reads %d. Use the version of Muster that wrote it."
                                .formatted(file, version, ClusterRecord.VERSION));
            }
            return Optional.of(Json.decode(content, ClusterRecord.class));
        } catch (NoSuchFileException _) {
            return Optional.empty();
        } catch (JacksonException e) {
            throw ClusterException.refused(
                    "%s is damaged (%s). Restore it from a backup.".formatted(file, e.getOriginalMessage()));
        }
    }

    ClusterRecord require(String name) throws IOException {
        return find(name)
                .orElseThrow(() -> new ClusterException(
                        ClusterException.Kind.NOT_FOUND,
                        "There is no cluster %s in %s. See: muster cluster list".formatted(name, folder)));
    }

    void store(ClusterRecord cluster) throws IOException {
        Folders.createOpen(folderOf(cluster.name()));
        Folders.writePrivately(recordOf(cluster.name()), Json.encode(cluster));
    }

    /** Files that a terminate kept stay, and so does the folder that has them. */
    void forget(String name) throws IOException {
        Files.deleteIfExists(logOf(name));
        Files.deleteIfExists(yieldOf(name));
        Folders.remove(folderOf(name).resolve(PRIVATE));
        Files.delete(recordOf(name));
        try {
            Files.delete(folderOf(name));
        } catch (DirectoryNotEmptyException _) {
            // The terminate has named them.
        }
    }

    Path createPrivateFolder(String name) throws IOException {
        return createClosed(folderOf(name).resolve(PRIVATE));
    }

    /** What a process that works in the background prints. */
    Path logOf(String name) {
        return folderOf(name).resolve("background.log");
    }

    /** While this exists, a terminate is waiting for the operation in progress to give up. */
    Path yieldOf(String name) {
        return folderOf(name).resolve("terminate-waits");
    }

    /** Nothing if another keeps it for that long. */
    Optional<Turn> takeTurn(String name, Duration patience) throws IOException, InterruptedException {
        Instant end = Instant.now().plus(patience);
        Optional<Turn> turn = tryTurn(name);
        while (turn.isEmpty() && Instant.now().isBefore(end)) {
            Thread.sleep(PAUSE);
            turn = tryTurn(name);
        }
        return turn;
    }

    boolean isBusy(String name) throws IOException {
        Optional<Turn> turn = tryTurn(name);
        if (turn.isPresent()) {
            turn.get().close();
        }
        return turn.isEmpty();
    }

    /** Locks outlast their clusters, or two processes could each hold a file of that name. */
    private Optional<Turn> tryTurn(String name) throws IOException {
        Path locks = createClosed(folder.resolve(".locks"));
        Path file = locks.toRealPath().resolve(folderOf(name).getFileName());
        synchronized (HELD) {
            if (HELD.contains(file)) {
                return Optional.empty();
            }
            FileChannel channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            if (channel.tryLock() == null) {
                channel.close();
                return Optional.empty();
            }
            HELD.add(file);
            return Optional.of(new Turn(file, channel));
        }
    }

    private static Path createClosed(Path closed) throws IOException {
        Folders.createOpen(Objects.requireNonNull(closed.getParent()));
        return Files.createDirectories(
                closed, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    }

    private Path recordOf(String name) {
        return folderOf(name).resolve("cluster.json");
    }
}
