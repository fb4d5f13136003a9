package io.muster.cloud.logs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each batch is held to the service's limits, which moto does not check. */
class TailTest {
    private static final Instant NOW = Instant.parse("2026-06-13T08:00:00Z");
    private static final Instant OLDEST = NOW.minus(Duration.ofDays(13));

    private final List<Batch.Line> sent = new ArrayList<>();

    @TempDir
    private Path folder;

    @Test
    void aRestartNeitherLosesNorRepeatsALine() throws IOException {
        append("one\r\n\n  two\nthr");
        assertThat(deliver()).containsExactly("one", "  two");
        assertThat(deliver()).isEmpty();

        append("ee\n");
        assertThat(deliver()).containsExactly("three");
    }

    @Test
    void linesThatDidNotArriveAreSentAgain() throws IOException {
        append("one\n");
        Tail tail = tail("group");

        assertThatThrownBy(() -> tail.deliver(_ -> Integer.parseInt("refused"), OLDEST, NOW))
                .isInstanceOf(NumberFormatException.class);
        assertThat(deliver(tail)).containsExactly("one");
    }

    @Test
    void aFileThatWasEmptiedOrReplacedIsReadFromItsStart() throws IOException {
        assertThat(deliver()).as("before there is a file").isEmpty();
        append("the first\n");
        deliver();
        Files.writeString(log(), "short\n");
        assertThat(deliver()).containsExactly("short");
        Files.writeString(log(), "longer than before\n");
        assertThat(deliver()).containsExactly("longer than before");
    }

    @Test
    void rotationsBetweenDeliveriesNeitherLoseNorRepeatALine() throws IOException {
        append("one\n");
        deliver();
        for (String line : List.of("two\n", "three\n")) {
            append(line);
            LogFile.rotate(log(), 2);
        }
        append("");
        assertThat(deliver()).containsExactly("two", "three");
        append("four\n");
        LogFile.rotate(log(), 2);
        append("five\n");

        assertThat(deliver()).containsExactly("four", "five");
        assertThat(LogFile.withPredecessors(log())).hasSize(3);
    }

    @Test
    void anotherDestinationGetsTheWholeFile() throws IOException {
        append("one\n");
        deliver();

        assertThat(deliver(tail("other"))).containsExactly("one");
    }

    @Test
    void manyLinesAndLongOnesAllArrive() throws IOException {
        var lines = new ArrayList<>(
                IntStream.range(0, 25_000).mapToObj(Integer::toString).toList());
        IntStream.range(0, 12_000).forEach(each -> lines.add(each + "é".repeat(50)));
        append(String.join("\n", lines) + "\n");
        assertThat(deliver()).isEqualTo(lines);

        String endless = "€".repeat(1_000_000);
        append(endless + "\n");
        assertThat(String.join("", deliver())).isEqualTo(endless);
    }

    @Test
    void bytesThatAreNotTextHoldNothingUp() throws IOException {
        byte[] noise = new byte[700_000];
        Arrays.fill(noise, (byte) 0x80);
        Files.write(log(), noise);
        append("\nafter\n");

        assertThat(deliver()).endsWith("after");
    }

    @Test
    void aLineKeepsItsOwnTimeWhereTheServiceAllows() throws IOException {
        Instant check = NOW.minusSeconds(600);
        String local =
                DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss,SSS").format(check.atZone(ZoneId.systemDefault()));
        append("""
                WARNING: before any time
                2026-01-01T00:00:00.000Z too old
                2026-06-10T10:00:00.250+02:00 ERROR a daemon's
                \tat its.stack(Trace)
                2026-06-10T07:00:00.000Z the clock went back
                2026-13-45T07:00:00.000Z no time at all
                %s - [gpu_health_check.sh] - INFO
                {"datetime":"2026-06-13T07:55:00.000+00:00","version":0}
                2027-01-01T00:00:00.000Z ahead
                """.formatted(local));
        deliver();

        Instant error = Instant.parse("2026-06-10T08:00:00.250Z");
        assertThat(sent.stream().map(Batch.Line::at))
                .containsExactly(OLDEST, OLDEST, error, error, error, error, check, NOW.minusSeconds(300), NOW);
    }

    /** With a new {@link Tail} each time, as after a restart. */
    private List<String> deliver() throws IOException {
        return deliver(tail("group"));
    }

    private List<String> deliver(Tail tail) throws IOException {
        sent.clear();
        tail.deliver(this::accept, OLDEST, NOW);
        return sent.stream().map(Batch.Line::text).toList();
    }

    private void accept(List<Batch.Line> lines) {
        assertThat(lines)
                .hasSizeBetween(1, 10_000)
                .noneMatch(line -> line.text().isEmpty());
        assertThat(lines.stream()
                        .mapToInt(line -> line.text().getBytes(UTF_8).length + 26)
                        .sum())
                .isLessThanOrEqualTo(1_048_576);
        assertThat(lines.stream().map(Batch.Line::at).toList()).isSorted();
        assertThat(Duration.between(lines.getFirst().at(), lines.getLast().at()))
                .isLessThan(Duration.ofHours(24));
        sent.addAll(lines);
    }

    private Tail tail(String destination) {
        return new Tail(log(), folder.resolve("marks"), destination);
    }

    private void append(String text) throws IOException {
        Files.writeString(log(), text, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }

    private Path log() {
        return folder.resolve("log");
    }
}
