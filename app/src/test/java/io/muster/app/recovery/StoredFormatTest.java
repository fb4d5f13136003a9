package io.muster.app.recovery;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.muster.app.sim.SimulatedCluster;
import io.muster.controller.store.SqlStore;
import io.muster.core.api.UnavailableException;
import io.muster.core.job.Job;
import io.muster.core.job.JobEvent;
import io.muster.core.job.Status;
import io.muster.core.node.NodeStatus;
import io.muster.core.node.Partition;
import io.muster.protocol.Json;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Pins the stored format with {@code stores/v1.sql}, a dump of a real store. A sample is never edited: a change to
 * the format comes with a migration that keeps these tests passing, and with a further sample for what is new.
 */
class StoredFormatTest {
    private static final List<String> SAMPLES = List.of("v1", "v1-requeue-hold");

    private static final Map<String, Class<?>> DOCUMENTS = Map.of(
            "SELECT doc FROM job", Job.class,
            "SELECT doc FROM job_event", JobEvent.Logged.class,
            "SELECT doc FROM node_status", NodeStatus.class,
            "SELECT doc FROM partition_change UNION SELECT declared FROM partition_change", Partition.class);

    /** Only a job that has not ended is in one of these, and that is told by its state and not by a stored word. */
    private static final List<String> NEVER_STORED =
            Status.UNFINISHED.stream().map(StoredFormatTest::nameOf).toList();

    @TempDir
    Path folder;

    @Test
    void clusterStartsOnTheFirstSampleWithEverythingInPlace() throws IOException, SQLException {
        restore("v1", folder.resolve("muster.db"));

        try (var cluster = SimulatedCluster.standard(folder)) {
            cluster.pass(Duration.ofMinutes(10));

            assertThat(cluster.run("sacct -a -n -X -P -D -j 1,2,5,6,7,8,9,10,11,12 -o JobID,User,State,ExitCode")
                            .lines())
                    .containsExactly(
                            "1|alice|OUT_OF_MEMORY|0:125",
                            "2_1|root|COMPLETED|0:0",
                            "2_3|root|FAILED|0:53",
                            "2_[5,7,9%2]|root|PENDING|0:0",
                            "5|root|NODE_FAIL|0:0",
                            "6|root|REQUEUED|0:0",
                            "6|root|TIMEOUT|0:0",
                            "7|root|DEADLINE|1:0",
                            "8|root|RUNNING|0:0",
                            "9|root|SUSPENDED|0:0",
                            "10|root|CANCELLED by 0|0:0",
                            "11|root|PENDING|0:0",
                            "12|root|PENDING|0:0");
            assertThat(cluster.out("sinfo -h -R -o '%N %E'")).contains("cpu4 fan");
            assertThat(cluster.out("sinfo -h -p debug -o %l")).isEqualTo("10:00");
            assertThat(cluster.out("scontrol write batch_script 1 -")).contains("echo hello");
        }
    }

    /** Json passes over what it does not know, so without this a renamed component would lose its data in silence. */
    @Test
    void everyStoredValueIsStillRead() throws IOException, SQLException {
        for (Stored stored : documents()) {
            assertThat(tree(Json.encode(stored.read())))
                    .isEqualTo(tree(stored.json().getBytes(UTF_8)));
        }
    }

    @Test
    void samplesHoldEveryComponentCaseAndConstantThatCanBeStored()
            throws IOException, SQLException, ReflectiveOperationException {
        var missing = new TreeSet<String>();
        DOCUMENTS.values().forEach(type -> addPossible(type, missing));
        assertThat(missing).contains("io.muster.core.job.Report$Exited.outOfMemory");

        for (Stored stored : documents()) {
            removeHeld(stored.read(), missing);
        }

        assertThat(missing).containsExactlyInAnyOrderElementsOf(NEVER_STORED);
    }

    @Test
    void storeFromANewerBuildIsRefused() throws IOException, SQLException {
        Path file = restore("v1", folder.resolve("muster.db"));
        execute(file, """
                INSERT INTO flyway_schema_history (installed_rank, version, description, type, script, checksum, installed_by, execution_time, success)
                VALUES (9999, '9999', 'later', 'SQL', 'V9999__later.sql', 1, '', 0, 1)""");

        assertThatThrownBy(() -> SqlStore.sqlite(file))
                .isInstanceOf(UnavailableException.class)
                .hasMessageContaining("newer Muster");
    }

    /** Every document of every sample, once migrated. */
    private List<Stored> documents() throws IOException, SQLException {
        var documents = new ArrayList<Stored>();
        for (String sample : SAMPLES) {
            Path file = restore(sample, folder.resolve(sample));
            SqlStore.sqlite(file).close();
            try (Connection connection = connect(file);
                    Statement statement = connection.createStatement()) {
                for (Map.Entry<String, Class<?>> kind : DOCUMENTS.entrySet()) {
                    ResultSet rows = statement.executeQuery(kind.getKey());
                    while (rows.next()) {
                        documents.add(new Stored(rows.getString(1), kind.getValue()));
                    }
                }
            }
        }
        return documents;
    }

    private static void addPossible(Type type, Set<String> names) {
        if (type instanceof ParameterizedType list) {
            addPossible(list.getActualTypeArguments()[0], names);
        } else if (type instanceof Class<?> kind && kind.isEnum()) {
            Stream.of(kind.getEnumConstants()).forEach(constant -> names.add(nameOf((Enum<?>) constant)));
        } else if (type instanceof Class<?> kind && kind.isSealed()) {
            Stream.of(kind.getPermittedSubclasses()).forEach(each -> addPossible(each, names));
        } else if (type instanceof Class<?> kind && kind.isRecord() && names.add(kind.getName())) {
            for (RecordComponent component : kind.getRecordComponents()) {
                names.add(kind.getName() + "." + component.getName());
                addPossible(component.getGenericType(), names);
            }
        }
    }

    private static void removeHeld(Object value, Set<String> names) throws ReflectiveOperationException {
        if (value instanceof List<?> list) {
            for (Object element : list) {
                removeHeld(element, names);
            }
        } else if (value instanceof Enum<?> constant) {
            names.remove(nameOf(constant));
        } else if (value instanceof Record) {
            names.remove(value.getClass().getName());
            for (RecordComponent component : value.getClass().getRecordComponents()) {
                Object part = component.getAccessor().invoke(value);
                if (part != null && !Set.of(false, 0, 0L, List.of()).contains(part)) {
                    names.remove(value.getClass().getName() + "." + component.getName());
                    removeHeld(part, names);
                }
            }
        }
    }

    private static String nameOf(Enum<?> constant) {
        return constant.getDeclaringClass().getName() + "." + constant.name();
    }

    private static JsonNode tree(byte[] json) {
        return JsonMapper.shared().readTree(json);
    }

    private static Path restore(String sample, Path file) throws IOException, SQLException {
        execute(file, resource(sample + ".sql"));
        return file;
    }

    private static String resource(String name) throws IOException {
        try (InputStream content = StoredFormatTest.class.getResourceAsStream("/stores/" + name)) {
            return new String(content.readAllBytes(), UTF_8);
        }
    }

    private static void execute(Path file, String sql) throws SQLException {
        try (Connection connection = connect(file);
                Statement statement = connection.createStatement()) {
            statement.executeUpdate(sql);
        }
    }

    private static Connection connect(Path file) throws SQLException {
        return DriverManager.getConnection("jdbc:sqlite:" + file.toUri());
    }

    private record Stored(String json, Class<?> type) {
        Object read() {
            return Json.decode(json.getBytes(UTF_8), type);
        }
    }
}
