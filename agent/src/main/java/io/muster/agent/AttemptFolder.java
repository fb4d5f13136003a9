package io.muster.agent;

import io.muster.core.job.Attempt;
import io.muster.protocol.Json;
import io.muster.protocol.Notice;
import java.io.EOFException;
import java.io.File;
import java.io.IOException;
import java.net.ConnectException;
import java.nio.channels.SocketChannel;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** An attempt's place in the spool. The shepherd that listens there owns the attempt, and writes its files. */
record AttemptFolder(NodeSpool owner, Attempt attempt, Path path) {
    private static final String SCRIPT = "slurm_script";
    private static final String NODES = "nodes";
    private static final String CONTROL = "control";
    private static final String STEPS = "steps";
    private static final String TENANCY = "tenancy";
    private static final String EXIT = "exit";
    private static final String PRIVATE = "private";

    /** Unique on the machine: the name of the attempt's cgroup, or the mark on its processes where it has none. */
    String label() {
        return owner.spool().label() + "-" + owner.node() + "-" + attempt;
    }

    /** A connection to the attempt's shepherd, unless that is gone. */
    Optional<SocketChannel> connect() throws IOException {
        Path socket = path.resolve(CONTROL);
        try {
            return Files.exists(socket) ? Optional.of(UnixSockets.connect(socket)) : Optional.empty();
        } catch (ConnectException _) {
            return Optional.empty();
        }
    }

    SocketChannel connectSteps() throws IOException {
        return UnixSockets.connect(path.resolve(STEPS));
    }

    /** A PBS job's list of its nodes. */
    Path nodeFile() {
        return path.resolve(NODES).toAbsolutePath();
    }

    /** Where steps keep their files. Users pass through the attempt's own folder to their script. */
    Path privatePart() {
        return path.resolve(PRIVATE);
    }

    /** It may be needed before the shepherd has got so far. */
    void createPrivatePart() throws IOException {
        Spool.passable(path);
        Files.createDirectories(
                privatePart(), PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    }

    /** Empty unless the shepherd lived to write all of it. */
    Optional<Room> room() throws IOException {
        try {
            return Optional.of(Json.decode(Files.readAllBytes(path.resolve(TENANCY)), Room.class));
        } catch (NoSuchFileException | RuntimeException _) {
            return Optional.empty();
        }
    }

    /** Whether its shepherd is of a build from before steps, which kept no tenancy. */
    boolean predatesSteps() {
        return Files.exists(path.resolve(SCRIPT)) && !Files.exists(path.resolve(TENANCY));
    }

    /** The shepherd's last word, likewise. */
    Optional<Notice.Finished> report() throws IOException {
        try (var file = Files.newByteChannel(path.resolve(EXIT))) {
            return ShepherdNews.read(file, this) instanceof ShepherdNews.Finished(var notice)
                    ? Optional.of(notice)
                    : Optional.empty();
        } catch (NoSuchFileException | EOFException _) {
            return Optional.empty();
        }
    }

    void remove() throws IOException {
        // One system call each, which is all that a job without steps needs.
        String folder = path.toString();
        for (String name : List.of(SCRIPT, NODES, CONTROL, STEPS, TENANCY, EXIT)) {
            new File(folder, name).delete();
        }
        try {
            Files.deleteIfExists(path);
        } catch (DirectoryNotEmptyException _) {
            try (Stream<Path> left = Files.walk(path)) {
                for (Path entry : left.toList().reversed()) {
                    Files.deleteIfExists(entry);
                }
            }
        }
    }
}
