package io.muster.app.recovery;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.muster.app.sim.InMemory;
import io.muster.controller.store.SqlStore;
import io.muster.core.account.Pool;
import io.muster.core.api.UnavailableException;
import io.muster.core.host.Role;
import io.muster.core.job.JobEvent;
import io.muster.core.job.Status;
import io.muster.protocol.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Pins the stored format with the samples in {@code stores}, which are dumps of real stores. A sample is never edited:
 * a change to the format comes with a migration that keeps these tests passing, and with a further sample for what is
 * new. ARCHITECTURE.md says how to record one.
 */
class StoredFormatTest {
    private static final List<String> NEVER_STORED = Stream.of(
                    // Only a job that has not ended is in one of these, and its state tells that, not a stored word.
                    Status.UNFINISHED.stream().map(Vocabulary::nameOf),
                    // These change the job's row through Transaction.applyUnlogged, and are no part of its history.
                    Vocabulary.namesOf(
                            JobEvent.Admitted.class,
                            JobEvent.Clearing.class,
                            JobEvent.Measured.class,
                            JobEvent.Progressed.class),
                    // They count jobs for limits, and Charges keeps no meter for them.
                    Vocabulary.namesOf(Pool.OfAccountInQos.class, Pool.OfUserInQos.class),
                    // The controller's host never joins, and no token has its role.
                    Stream.of(Vocabulary.nameOf(Role.CONTROLLER)))
            .flatMap(names -> names)
            .toList();

    /** Those of every sample, once migrated. */
    private static final List<Document> DOCUMENTS = new ArrayList<>();

    @InMemory
    Path folder;

    @BeforeAll
    static void readSamples(@InMemory Path stores) throws IOException, SQLException {
        String wanted = System.getenv("RECORD_SAMPLE");
        if (wanted != null) {
            Recorder.record(stores.resolve("recorded.db")).saveAs(wanted);
        }
        for (String name : Sample.names()) {
            DOCUMENTS.addAll(Sample.named(name).documents(stores));
        }
    }

    /** Json passes over what it does not know, so without this a renamed component would lose its data in silence. */
    @Test
    void everyStoredValueIsStillRead() {
        for (Document document : DOCUMENTS) {
            assertThat(tree(Json.encode(document.read())))
                    .isEqualTo(tree(document.json().getBytes(UTF_8)));
        }
    }

    @Test
    void samplesHoldEveryComponentCaseAndConstantThatCanBeStored() {
        assertThat(Vocabulary.possible())
                .contains("io.muster.core.job.Report$Exited.outOfMemory", "io.muster.core.reservation.Flag.MAINT");

        assertThat(missingFrom(DOCUMENTS)).containsExactlyInAnyOrderElementsOf(NEVER_STORED);
    }

    /** So the scenes are still good when the next sample is wanted, and show if anything on the list is stored after all. */
    @Test
    void scenesStoreAllThatTheFirstSamplesLack() throws IOException, SQLException {
        var documents = new ArrayList<Document>();
        for (Sample sample : List.of(
                Sample.named("v1"), Sample.named("v1-requeue-hold"), Recorder.record(folder.resolve("muster.db")))) {
            documents.addAll(sample.documents(folder));
        }

        assertThat(missingFrom(documents)).containsExactlyInAnyOrderElementsOf(NEVER_STORED);
    }

    @Test
    void everyColumnOfDocumentsIsListed() throws IOException, SQLException {
        var found = new TreeSet<String>();
        for (String name : Sample.names()) {
            Path file = Sample.named(name).restore(folder.resolve(name));
            SqlStore.sqlite(file).close();
            found.addAll(columnsOfDocuments(file));
        }

        assertThat(Document.COLUMNS)
                .map(column -> column.table() + "." + column.name())
                .hasSameElementsAs(found);
    }

    @Test
    void storeFromANewerBuildIsRefused() throws IOException, SQLException {
        Path file = Sample.named("v1").restore(folder.resolve("muster.db"));
        Sample.execute(file, """
                INSERT INTO flyway_schema_history (installed_rank, version, description, type, script, checksum, installed_by, execution_time, success)
                VALUES (9999, '9999', 'later', 'SQL', 'V9999__later.sql', 1, '', 0, 1)""");

        assertThatThrownBy(() -> SqlStore.sqlite(file))
                .isInstanceOf(UnavailableException.class)
                .hasMessageContaining("newer Muster");
    }

    /** Those that are named so, and any other that holds a JSON object. */
    private static List<String> columnsOfDocuments(Path file) throws SQLException {
        var found = new ArrayList<String>();
        try (Connection connection = Sample.connect(file)) {
            for (String column : Sample.texts(connection, """
                    SELECT t.name || '.' || c.name FROM sqlite_schema t, pragma_table_info(t.name) c
                    WHERE t.type = 'table'""")) {
                String objects = "SELECT 1 FROM %s WHERE %s LIKE '{\"%%'"
                        .formatted(column.substring(0, column.indexOf('.')), column);
                if (column.endsWith(".doc")
                        || !Sample.texts(connection, objects).isEmpty()) {
                    found.add(column);
                }
            }
        }
        return found;
    }

    private static Set<String> missingFrom(List<Document> documents) {
        Set<String> missing = Vocabulary.possible();
        documents.forEach(document -> missing.removeAll(Vocabulary.heldBy(document)));
        return missing;
    }

    private static JsonNode tree(byte[] json) {
        return JsonMapper.shared().readTree(json);
    }
}
