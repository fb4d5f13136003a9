package io.muster.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.muster.core.job.Exit;
import io.muster.core.job.Report;
import io.muster.core.job.Usage;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** Reads a shepherd's last word, which is laid out in {@code native/shepherd/record.h}. */
final class ExitRecord {
    static final int LARGEST = 4096;

    private static final int VERSION = 1;
    private static final int HEADER = 13 * Long.BYTES;
    private static final int EXITED = 0;
    private static final int NOT_STARTED = 1;

    private ExitRecord() {}

    /** Empty if the record was cut short. */
    static Optional<Report> decode(ByteBuffer record) {
        record.order(ByteOrder.nativeOrder());
        if (record.remaining() < HEADER) {
            return Optional.empty();
        }
        long version = record.getLong();
        if (version != VERSION) {
            return Optional.of(new Report.Lost("the job's exit record has the unknown version " + version));
        }
        long outcome = record.getLong();
        Instant at = Instant.ofEpochMilli(record.getLong());
        var exit = new Exit((int) record.getLong(), (int) record.getLong());
        boolean stopped = record.getLong() != 0;
        boolean outOfMemory = record.getLong() != 0;
        var usage = new Usage(
                Duration.ofMillis(record.getLong()),
                Duration.ofMillis(record.getLong()),
                record.getLong(),
                record.getLong(),
                record.getLong());
        long causeLength = record.getLong();
        if (causeLength != record.remaining()) {
            return Optional.empty();
        }
        if (outcome == EXITED) {
            return Optional.of(new Report.Exited(exit, usage, stopped, outOfMemory, at));
        }
        String cause = UTF_8.decode(record).toString();
        return Optional.of(outcome == NOT_STARTED ? new Report.NotStarted(cause, at) : new Report.Lost(cause));
    }
}
