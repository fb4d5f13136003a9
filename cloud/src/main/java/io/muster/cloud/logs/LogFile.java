package io.muster.cloud.logs;

import io.muster.cloud.head.LogStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A log on this machine, and the files that it has been rotated into: NAME.1 is the latest. */
public final class LogFile {
    private LogFile() {}

    /** Renames it, and keeps so many old files. */
    public static void rotate(Path file, int kept) throws IOException {
        List<Path> files = withPredecessors(file);
        for (int age = files.size() - 1; age >= 0; age--) {
            if (age >= kept) {
                Files.delete(files.get(age));
            } else {
                Files.move(files.get(age), older(file, age + 1), StandardCopyOption.ATOMIC_MOVE);
            }
        }
    }

    /** The newest first. */
    static List<Path> withPredecessors(Path file) {
        return Stream.concat(
                        Stream.of(file),
                        IntStream.iterate(1, age -> age + 1)
                                .mapToObj(age -> older(file, age))
                                .takeWhile(Files::isRegularFile))
                .toList();
    }

    private static Path older(Path file, int age) {
        return file.resolveSibling(file.getFileName() + "." + age);
    }

    /** The events that it would be in CloudWatch. */
    public static List<LogStream.Event> events(Path file) throws IOException {
        var events = new ArrayList<LogStream.Event>();
        byte[] bytes = Files.readAllBytes(file);
        Instant now = Instant.now();
        int taken = 0;
        while (true) {
            Batch batch = Batch.of(
                    Arrays.copyOfRange(bytes, taken, Math.min(bytes.length, taken + Batch.MOST_BYTES)),
                    events.isEmpty() ? Instant.EPOCH : events.getLast().at(),
                    now);
            if (batch.length() == 0) {
                return events;
            }
            batch.lines().forEach(line -> events.add(new LogStream.Event(line.at(), line.text())));
            taken += batch.length();
        }
    }
}
