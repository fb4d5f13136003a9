package io.muster.cloud.logs;

import io.muster.cloud.head.LogStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Reads a log on this machine as the events that it would be in CloudWatch. */
public final class LogFile {
    private LogFile() {}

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
