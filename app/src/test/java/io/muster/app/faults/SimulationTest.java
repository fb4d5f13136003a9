package io.muster.app.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.app.sim.InMemory;
import io.muster.controller.store.SqlStore;
import io.muster.controller.store.Store;
import io.muster.core.value.IndexSet;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The promise of docs/promises.md, under seeded faults. {@code SEEDS=1-10000} runs others; one alone prints its trace. */
class SimulationTest {
    private static final String USUAL_SEEDS = "1-200";

    @InMemory
    static Path folder;

    private static Path emptyStore;

    @BeforeAll
    static void migrateOnce() {
        emptyStore = folder.resolve("empty.db");
        SqlStore.sqlite(emptyStore).close();
    }

    @Test
    void thePromiseHoldsUnderEveryKindOfFault() {
        String asked = System.getenv().getOrDefault("SEEDS", USUAL_SEEDS);
        IndexSet seeds = IndexSet.parse(asked);
        var faults = new ConcurrentHashMap<Fault, Integer>();
        var attempts = new LongAdder();

        List<String> failures = seeds.stream().boxed().toList().parallelStream()
                .flatMap(seed -> {
                    Trial trial = trial(seed, Flaw.NONE);
                    trial.faults().forEach((fault, count) -> faults.merge(fault, count, Integer::sum));
                    attempts.add(trial.attempts());
                    if (seeds.size() == 1) {
                        trial.trace().forEach(System.out::println);
                    }
                    return trial.wrongs().stream().limit(1).map(wrong -> "SEEDS=" + seed + ": " + wrong + "\n");
                })
                .toList();

        System.out.printf(
                "%d seeds ran %s attempts under %d faults: %s%n",
                seeds.size(),
                attempts,
                faults.values().stream().mapToInt(count -> count).sum(),
                new TreeMap<>(faults));
        assertThat(failures).isEmpty();
        if (asked.equals(USUAL_SEEDS)) {
            assertThat(faults).containsOnlyKeys(Fault.values());
            assertThat(attempts.sum()).isGreaterThan(10L * seeds.size());
        }
    }

    @Test
    void theSameSeedGivesTheSameRun() {
        for (long seed = 1; seed <= 5; seed++) {
            assertThat(trial(seed, Flaw.NONE).trace())
                    .hasSizeGreaterThan(100)
                    .isEqualTo(trial(seed, Flaw.NONE).trace())
                    .isNotEqualTo(trial(seed + 1, Flaw.NONE).trace());
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            ANSWER_BEFORE_COMMIT     | whose id was printed, is lost
            LAUNCH_NOT_DEDUPLICATED  | ran twice
            RETRY_NOT_RECOGNISED     | made two jobs
            RESTART_TAKEN_FOR_REBOOT | was ended for no fault of its own
            FREED_TOO_SOON           | is held twice
            OLD_LEADER_OBEYED        | though no commit says so
            ENDINGS_NOT_REPEATED     | never
            """)
    void aPlantedBugIsCaught(Flaw flaw, String symptom) {
        assertThat(LongStream.rangeClosed(1, 300)
                        .filter(seed -> trial(seed, flaw).wrongs().stream().anyMatch(wrong -> wrong.contains(symptom)))
                        .findFirst())
                .isPresent();
    }

    private static Trial trial(long seed, Flaw flaw) {
        try {
            Path file = Files.copy(emptyStore, folder.resolve(seed + ".db"));
            try (Store store = SqlStore.sqlite(file)) {
                return Trial.of(seed, flaw, store);
            } finally {
                Files.delete(file);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
