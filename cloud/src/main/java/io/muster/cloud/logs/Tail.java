package io.muster.cloud.logs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.zip.CRC32;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;

/**
 * How much of a file has been delivered to one stream. The file itself is the queue, so nothing is lost however long the
 * service is away. The mark is stored after each delivery: a crash between the two repeats that batch.
 */
final class Tail {
    private static final int HEAD = 256;

    private final Path file;
    private final Path marks;
    private final Path stored;
    private Mark mark;

    /** {@code head} is the checksum of the first bytes, which tells the file from a successor of the same name. */
    record Mark(long offset, long head) {
        static final Mark START = new Mark(0, 0);
    }

    Tail(Path file, Path marks, String destination) {
        this.file = file;
        this.marks = marks;
        stored = marks.resolve(UUID.nameUUIDFromBytes((file + "\n" + destination).getBytes(UTF_8)) + ".json");
        mark = read(stored);
    }

    /** Delivers what the file holds now. What is written meanwhile waits, so a busy file does not keep out others. */
    void deliver(Consumer<List<Batch.Line>> carrier, Instant oldest, Instant now) throws IOException {
        if (!Files.isRegularFile(file)) {
            return;
        }
        var unsent = new ArrayList<FileChannel>();
        try {
            long offset = open(unsent);
            for (FileChannel channel : unsent.reversed()) {
                deliver(channel, offset, carrier, oldest, now);
                offset = 0;
            }
        } catch (NoSuchFileException _) {
            // It is being rotated at this moment. The next round finds it.
        } finally {
            for (FileChannel channel : unsent) {
                channel.close();
            }
        }
    }

    /** Opens the file and its predecessors back to the one that has the mark, and returns where to go on in that. */
    private long open(List<FileChannel> unsent) throws IOException {
        for (Path each : LogFile.withPredecessors(file)) {
            FileChannel channel = FileChannel.open(each);
            unsent.add(channel);
            if (mark.offset() > 0 && channel.size() >= mark.offset() && headOf(channel, mark.offset()) == mark.head()) {
                return mark.offset();
            }
        }
        return 0;
    }

    private void deliver(
            FileChannel channel, long from, Consumer<List<Batch.Line>> carrier, Instant oldest, Instant now)
            throws IOException {
        long size = channel.size();
        for (long offset = from; offset < size; offset = mark.offset()) {
            Batch batch =
                    Batch.of(bytesOf(channel, offset, (int) Math.min(size - offset, Batch.MOST_BYTES)), oldest, now);
            if (batch.length() == 0) {
                return;
            }
            var next = new Mark(offset + batch.length(), headOf(channel, offset + batch.length()));
            if (!batch.lines().isEmpty()) {
                carrier.accept(batch.lines());
            }
            store(next);
        }
    }

    private void store(Mark next) throws IOException {
        mark = next;
        Path draft = Files.createDirectories(marks).resolve("draft");
        Files.write(draft, JsonMapper.shared().writeValueAsBytes(next));
        Files.move(draft, stored, StandardCopyOption.ATOMIC_MOVE);
    }

    /** Without a mark that can be read, the file is sent from its start. */
    private static Mark read(Path stored) {
        try {
            return JsonMapper.shared().readValue(Files.readAllBytes(stored), Mark.class);
        } catch (IOException | JacksonException _) {
            return Mark.START;
        }
    }

    private static long headOf(FileChannel channel, long delivered) throws IOException {
        var sum = new CRC32();
        sum.update(bytesOf(channel, 0, (int) Math.min(HEAD, delivered)));
        return sum.getValue();
    }

    private static byte[] bytesOf(FileChannel channel, long position, int most) throws IOException {
        ByteBuffer buffer = ByteBuffer.allocate(most);
        channel.read(buffer, position);
        return Arrays.copyOf(buffer.array(), buffer.position());
    }
}
