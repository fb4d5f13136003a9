package io.muster.app;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.OptionalLong;

/**
 * Says whether a daemon runs, and its process id. The kernel drops a lock when its holder dies, so unlike a pid file
 * it is never stale.
 *
 * <p>A daemon locks one byte to keep out a second, writes its id, and then locks another to say so. Onlookers try only
 * the latter, so they neither get in a starting daemon's way nor read its predecessor's id.
 */
record DaemonLock(Path file) {
    private static final long CLAIM = 0;
    private static final long ALIVE = 1;

    /** Takes the lock for this process, until the result is closed. */
    AutoCloseable hold() throws IOException {
        FileChannel channel = FileChannel.open(file, CREATE, READ, WRITE);
        if (channel.tryLock(CLAIM, 1, false) == null) {
            channel.close();
            throw new LaunchException(
                    "Another process already holds %s. A home has one controller and one agent; for a second controller: muster token --standby"
                            .formatted(file));
        }
        channel.write(
                ByteBuffer.allocate(Long.BYTES)
                        .putLong(0, ProcessHandle.current().pid()),
                0);
        channel.lock(ALIVE, 1, false);
        return channel;
    }

    /** The holder's id. Not for the holder to call: closing the file would drop its lock. */
    OptionalLong holder() throws IOException {
        if (!Files.exists(file)) {
            return OptionalLong.empty();
        }
        try (FileChannel channel = FileChannel.open(file, READ)) {
            if (channel.tryLock(ALIVE, 1, true) != null) {
                return OptionalLong.empty();
            }
            var pid = ByteBuffer.allocate(Long.BYTES);
            channel.read(pid, 0);
            return OptionalLong.of(pid.getLong(0));
        }
    }
}
