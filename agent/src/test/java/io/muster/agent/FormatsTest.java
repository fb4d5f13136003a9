package io.muster.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.muster.core.api.Cluster;
import io.muster.core.job.Attempt;
import io.muster.core.job.Exit;
import io.muster.core.job.JobId;
import io.muster.core.job.Report;
import io.muster.protocol.AgentService;
import io.muster.protocol.BootService;
import io.muster.protocol.Cbor;
import io.muster.protocol.ClusterService;
import io.muster.protocol.HostService;
import io.muster.protocol.JoinService;
import io.muster.protocol.Json;
import io.muster.protocol.Notice;
import io.muster.protocol.Order;
import io.muster.protocol.PeerReply;
import io.muster.protocol.PeerRequest;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.dataformat.cbor.CBORMapper;

/**
 * Pins what daemons say to each other and leave in the spool, with a folder in {@code formats} for each {@link
 * Notice#VERSION}. A folder is never edited. ARCHITECTURE.md says how to record the next.
 */
class FormatsTest {
    private static final Path FORMATS =
            Path.of(System.getProperty("muster.checkout"), "agent/src/test/resources/formats");
    private static final String JOURNAL_ENTRY = "io.muster.agent.step.Journal$Entry";

    @TempDir
    Path folder;

    static IntStream versions() {
        return IntStream.rangeClosed(Notice.OLDEST, Notice.VERSION);
    }

    @ParameterizedTest
    @MethodSource("versions")
    void messagesOpenWhole(int version) throws Exception {
        for (Class<?> type : List.of(Order.class, Notice.class)) {
            for (String line :
                    Files.readAllLines(sample(version, type.getSimpleName().toLowerCase(Locale.ROOT) + "s.jsonl"))) {
                assertOpensWhole(line.getBytes(UTF_8), type);
            }
        }
    }

    @ParameterizedTest
    @MethodSource("versions")
    void theSpoolOpensWhole(int version) throws Exception {
        assertOpensWhole(Files.readAllBytes(sample(version, "about")), Cluster.About.class);
        assertOpensWhole(Files.readAllBytes(sample(version, "tenancy")), Room.class);

        ByteBuffer journal = ByteBuffer.wrap(Files.readAllBytes(sample(version, "journal")));
        int entries = 0;
        for (; journal.hasRemaining(); entries++) {
            var body = new byte[journal.getInt()];
            journal.position(journal.position() + Integer.BYTES).get(body);
            Object entry = Cbor.decode(body, Class.forName(JOURNAL_ENTRY));
            assertComplete(entry);
            assertKeeps(
                    CBORMapper.shared().readTree(Cbor.encode(entry)),
                    CBORMapper.shared().readTree(body));
        }
        assertThat(entries).isEqualTo(3);

        AttemptFolder attempt = Spool.create(folder).node("n1").of(new Attempt(new JobId(1), 0));
        Files.copy(
                sample(version, "exit"), Files.createDirectories(attempt.path()).resolve("exit"));
        assertThat(attempt.report().orElseThrow().report())
                .isInstanceOfSatisfying(
                        Report.Exited.class, exited -> assertThat(exited.exit()).isEqualTo(new Exit(3, 0)));
    }

    /** No sample has every name. One that is lost, or changes its type, would lose an older peer's data in silence. */
    @Test
    void noNameOfAnEarlierVersionHasGone() throws Exception {
        Set<String> names = names();
        if (System.getenv("RECORD_FORMAT") != null) {
            Files.write(sample(Notice.VERSION, "names.txt"), names);
        }
        for (int version = Math.max(3, Notice.OLDEST); version <= Notice.VERSION; version++) {
            assertThat(Files.readAllLines(sample(version, "names.txt")))
                    .filteredOn(name -> !names.contains(name))
                    .isEmpty();
        }
    }

    @Test
    void aNewerBuildsSpoolIsRefused() throws IOException {
        Files.writeString(folder.resolve(".format"), Notice.VERSION + 1 + "\n");

        assertThatThrownBy(() -> Spool.create(folder)).hasMessageContaining("newer Muster");
    }

    @Test
    void aControllerServesOlderAgentsAndNoNewerOne() {
        assertThat(Notice.mismatch(4, 3, 3)).isEmpty();
        assertThat(Notice.mismatch(4, 3, 2).orElseThrow()).contains("too old", "muster restart");
        assertThat(Notice.mismatch(4, 3, 5).orElseThrow()).contains("Upgrade the controller first");
    }

    private static void assertOpensWhole(byte[] json, Class<?> type) throws ReflectiveOperationException {
        Object value = Json.decode(json, type);
        assertComplete(value);
        assertKeeps(
                JsonMapper.shared().readTree(Json.encode(value)),
                JsonMapper.shared().readTree(json));
    }

    /** A component that was added since must have a default. */
    private static void assertComplete(Object value) throws ReflectiveOperationException {
        if (value instanceof Collection<?> elements) {
            for (Object element : elements) {
                assertComplete(element);
            }
        } else if (value instanceof Record) {
            for (RecordComponent component : value.getClass().getRecordComponents()) {
                component.getAccessor().setAccessible(true);
                Object part = component.getAccessor().invoke(value);
                assertThat(part != null
                                || component.getAnnotatedType().toString().contains("Nullable"))
                        .as("%s of %s is set", component.getName(), value.getClass())
                        .isTrue();
                assertComplete(part);
            }
        }
    }

    private static void assertKeeps(JsonNode now, JsonNode then) {
        if (then.isObject()) {
            then.properties().forEach(field -> {
                assertThat(now.has(field.getKey()))
                        .as("%s of %s is read", field.getKey(), then)
                        .isTrue();
                assertKeeps(now.get(field.getKey()), field.getValue());
            });
        } else if (then.isArray() && !then.isEmpty() && then.get(0).isObject()) {
            IntStream.range(0, then.size()).forEach(at -> assertKeeps(now.path(at), then.get(at)));
        } else if (then.isArray()) {
            assertThat(now.values()).containsExactlyInAnyOrderElementsOf(then.values());
        } else {
            assertThat(now).isEqualTo(then);
        }
    }

    private static Set<String> names() throws ClassNotFoundException {
        var names = new TreeSet<String>();
        for (Class<?> service : List.of(
                AgentService.class, BootService.class, ClusterService.class, HostService.class, JoinService.class)) {
            Stream.of(service.getFields()).map(Field::getGenericType).forEach(type -> add(type, names));
        }
        for (Type root : List.of(PeerRequest.class, PeerReply.class, Room.class, Class.forName(JOURNAL_ENTRY))) {
            add(root, names);
        }
        return names;
    }

    private static void add(Type type, Set<String> names) {
        if (type instanceof ParameterizedType generic) {
            add(generic.getRawType(), names);
            Stream.of(generic.getActualTypeArguments()).forEach(argument -> add(argument, names));
        } else if (type instanceof Class<?> kind && kind.getName().startsWith("io.muster.") && names.add(brief(kind))) {
            if (kind.isEnum()) {
                Stream.of(kind.getEnumConstants())
                        .forEach(constant -> names.add(brief(kind) + " " + ((Enum<?>) constant).name()));
            } else if (kind.isSealed()) {
                Stream.of(kind.getPermittedSubclasses()).forEach(each -> add(each, names));
            } else if (kind.isRecord()) {
                for (RecordComponent component : kind.getRecordComponents()) {
                    names.add("%s %s %s"
                            .formatted(
                                    brief(kind),
                                    component.getName(),
                                    component.getType().getSimpleName()));
                    add(component.getGenericType(), names);
                }
            }
        }
    }

    private static String brief(Class<?> kind) {
        return kind.getName().replaceFirst("^io\\.muster\\.(core\\.)?", "");
    }

    private static Path sample(int version, String name) {
        return FORMATS.resolve("v" + version).resolve(name);
    }
}
