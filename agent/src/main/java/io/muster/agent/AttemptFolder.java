package io.muster.agent;

import io.muster.core.job.Attempt;
import io.muster.core.job.Report;
import java.io.File;
import java.io.IOException;
import java.net.ConnectException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;

/** An attempt's place in the spool. The shepherd that makes the folder owns the attempt, and writes its files. */
record AttemptFolder(NodeSpool owner, Attempt attempt, Path path) {
    private static final String SCRIPT = "slurm_script";
    private static final String CONTROL = "control";
    private static final String EXIT = "exit";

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

    /** The shepherd's last word, if it lived to write all of it. */
    Optional<Report> report() throws IOException {
        try {
            return ExitRecord.decode(ByteBuffer.wrap(Files.readAllBytes(path.resolve(EXIT))));
        } catch (NoSuchFileException _) {
            return Optional.empty();
        }
    }

    void remove() throws IOException {
        // One system call each. A file that will not go shows when the folder does not.
        String folder = path.toString();
        new File(folder, SCRIPT).delete();
        new File(folder, CONTROL).delete();
        new File(folder, EXIT).delete();
        Files.deleteIfExists(path);
    }
}
