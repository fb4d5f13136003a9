package io.muster.app.clusters;

import io.muster.app.clusters.Mailbox.Report;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps a head's report current, on a thread of its own, so that a long hook does not look like a dead head. */
final class Reporter implements Runnable {
    private static final Duration PAUSE = Duration.ofMillis(300);
    private static final Duration LONGEST_SILENCE = Duration.ofSeconds(25);
    private static final int BYTES_SENT = 16_384;

    private final Mailbox mailbox;
    private final Steward steward;
    private final Path log;
    private volatile @Nullable Standing standing;

    /** What it has printed for the order lies between these offsets of the log. */
    private record Standing(
            String order, boolean finished, @Nullable String failure, long from, long until) {}

    Reporter(Mailbox mailbox, Steward steward, Path log) {
        this.mailbox = mailbox;
        this.steward = steward;
        this.log = log;
    }

    void begun(String order) throws IOException {
        standing = new Standing(order, false, null, Files.size(log), Long.MAX_VALUE);
    }

    void finished(String order, @Nullable String failure) throws IOException {
        Standing begun = standing;
        long size = Files.size(log);
        standing = new Standing(order, true, failure, begun == null ? size : begun.from(), size);
    }

    @Override
    public void run() {
        Object told = "";
        Instant due = Instant.EPOCH;
        try {
            while (true) {
                Thread.sleep(PAUSE);
                Standing now = standing;
                try {
                    if (now == null) {
                        continue;
                    }
                    List<String> lines = lines(now);
                    if (!List.of(now, lines).equals(told) || Instant.now().isAfter(due)) {
                        mailbox.send(new Report(
                                now.order(),
                                now.finished(),
                                now.failure(),
                                lines,
                                steward.home().isRunning() && !steward.home().hasCrashed(),
                                paused(now),
                                Instant.now()));
                        told = List.of(now, lines);
                        due = Instant.now().plus(LONGEST_SILENCE);
                    }
                } catch (IOException | RuntimeException _) {
                    // The reading of orders meets the same trouble with the depot, and logs it.
                    Thread.sleep(Duration.ofSeconds(2));
                }
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    private List<String> paused(Standing now) throws InterruptedException {
        try {
            return now.finished() ? steward.pausedGroups() : List.of();
        } catch (IOException | RuntimeException _) {
            // A controller that does not answer must not keep the head silent too.
            return List.of();
        }
    }

    /** Whole lines only. */
    private List<String> lines(Standing now) throws IOException {
        long until = Math.min(now.until(), Files.size(log));
        long from = Math.min(until, Math.max(now.from(), until - BYTES_SENT));
        try (InputStream in = Files.newInputStream(log)) {
            in.skipNBytes(from);
            var text = new String(in.readNBytes((int) (until - from)), StandardCharsets.UTF_8);
            return text.substring(0, text.lastIndexOf('\n') + 1)
                    .lines()
                    .skip(from > now.from() ? 1 : 0)
                    .filter(line -> !line.isBlank())
                    .toList();
        }
    }
}
