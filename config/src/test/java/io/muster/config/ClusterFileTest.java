package io.muster.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.muster.core.api.Layout;
import io.muster.core.api.Scheduling;
import io.muster.core.api.Settings;
import io.muster.core.host.Joining;
import io.muster.core.node.NodeSpec;
import io.muster.core.node.Partition;
import io.muster.core.node.SwitchTree;
import io.muster.core.resource.Counts;
import io.muster.core.value.MemorySize;
import io.muster.core.value.TimeLimit;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ClusterFileTest {
    private static final Path CHECKOUT = Path.of(System.getProperty("muster.checkout"));
    static final Machine MACHINE = new Machine(NodeSpec.of("here", 12, new MemorySize(48_000)));

    @Test
    void anEmptyFileDescribesThisMachine() {
        assertThat(parse("# nothing yet\n"))
                .isEqualTo(new Layout(
                        Settings.DEFAULT,
                        List.of(NodeSpec.of("here", 12, new MemorySize(48_000))),
                        List.of(Partition.of("batch", List.of("here")).withByDefault(true)),
                        Joining.DEFAULT.withPartitionsOfAll(Set.of("batch")),
                        List.of(),
                        List.of(),
                        Counts.NONE,
                        SwitchTree.NONE));
    }

    @Test
    void theConformanceClusterReadsAsDeclared() throws IOException {
        Layout layout = parse(Files.readString(CHECKOUT.resolve("conformance/cluster.yaml")));

        assertThat(layout.nodes())
                .extracting(NodeSpec::name)
                .containsExactly("cpu1", "cpu2", "cpu3", "cpu4", "gpu1", "gpu2");
        assertThat(layout.nodes().getFirst().features()).containsExactly("intel", "ib");
        assertThat(layout.nodes().getLast())
                .isEqualTo(NodeSpec.of("gpu2", 8, new MemorySize(16_000)).withGpus(new NodeSpec.Gpus("t4", 4, true)));
        assertThat(layout.partitions().getFirst().maxTime()).isEqualTo(new TimeLimit(2880));
        assertThat(layout.settings().firstJobId()).isEqualTo(700_001);
        assertThat(layout.settings().killWait()).isEqualTo(Duration.ofSeconds(2));
    }

    @Test
    void theExampleIsValid() throws IOException {
        assertThat(parse(Files.readString(CHECKOUT.resolve("examples/cluster.yaml")))
                        .partitions())
                .extracting(Partition::name)
                .containsExactly("batch", "short", "gpu");
    }

    @Test
    void everyKeyReachesItsField() {
        Layout layout = parse("""
                name: lab
                nodes:
                  - {names: [n10, n9], cpus: 16, sockets: 2, threadsPerCore: 2, memory: 1.5G, tmpDisk: 1T, weight: 7}
                partitions:
                  - name: 007
                    state: drain
                    maxTime: 30:00
                    defaultTime: 5
                    maxNodes: 2
                    tier: 3
                    defaultMemoryPerCpu: 100
                    allowUsers: ann, bo
                    allowGroups: [Domain Users]
                    allowAccounts: ALL
                    denyAccounts: [no]
                jobs: {firstId: 5, defaultMemoryPerCpu: 2G, killWait: 0, maxArraySize: 11, maxJobsPerUser: 12,
                  maxScriptSize: 128M, maxEnvironmentSize: 3M, minJobAge: 1h, maxEndedJobs: 13}
                scheduling: {policy: easy, patience: 6h, backfillDepth: 14, nodeTimeout: 90s}
                """);
        assertThat(layout.nodes().getFirst())
                .isEqualTo(new NodeSpec(
                        "n9",
                        16,
                        2,
                        2,
                        new MemorySize(1536),
                        new MemorySize(1 << 20),
                        null,
                        List.of(),
                        7,
                        Counts.NONE));
        assertThat(layout.partitions())
                .containsExactly(new Partition(
                        "007",
                        List.of("n9", "n10"),
                        true,
                        Partition.State.DRAIN,
                        new TimeLimit(30),
                        new TimeLimit(5),
                        2,
                        3,
                        new MemorySize(100),
                        List.of("ann", "bo"),
                        List.of("Domain Users"),
                        List.of(),
                        List.of("no"),
                        null,
                        List.of(),
                        List.of(),
                        1,
                        null,
                        null,
                        null,
                        false));
        assertThat(layout.settings())
                .isEqualTo(Settings.DEFAULT
                        .with()
                        .name("lab")
                        .firstJobId(5)
                        .defaultMemoryPerCpu(new MemorySize(2048))
                        .killWait(Duration.ZERO)
                        .maxArraySize(11)
                        .maxJobsPerUser(12)
                        .maxScriptSize(new MemorySize(128))
                        .maxEnvironmentSize(new MemorySize(3))
                        .minJobAge(Duration.ofHours(1))
                        .maxEndedJobs(13)
                        .nodeTimeout(Duration.ofSeconds(90))
                        .backfillDepth(14)
                        .scheduling(new Scheduling(false, Duration.ofHours(6)))
                        .build());
    }

    @Test
    void aNodeWithoutASizeHasTheMachines() {
        assertThat(parse("nodes: [{names: a, threadsPerCore: 2}]").nodes())
                .containsExactly(NodeSpec.of("a", 12, new MemorySize(48_000))
                        .withSockets(6)
                        .withThreadsPerCore(2));
    }

    @ParameterizedTest
    @ValueSource(strings = {"ALL", "all", "All"})
    void allIsReadInAnyCase(String all) {
        Layout layout = parse("""
                nodes: [{names: "n[1-2]"}]
                partitions: [{name: p, nodes: %1$s, allowUsers: %1$s, allowGroups: %1$s, allowAccounts: %1$s}]
                """.formatted(all));

        assertThat(layout.partitions())
                .containsExactly(Partition.of("p", List.of("n1", "n2")).withByDefault(true));
    }

    @Test
    void aNodeNamedAllStandsForItself() {
        Layout layout = parse("{nodes: [{names: [all, n1]}], partitions: [{name: p, nodes: all}]}");

        assertThat(layout.partitions().getFirst().nodes()).containsExactly("all");
    }

    @Test
    void accountsAreReadInLowerCaseAsJobsHaveThem() {
        Partition partition = parse("partitions: [{name: p, allowAccounts: Physics, denyAccounts: ART}]")
                .partitions()
                .getFirst();

        assertThat(partition.allowAccounts()).containsExactly("physics");
        assertThat(partition.denyAccounts()).containsExactly("art");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void aFileSavedOnWindowsReadsTheSame(String encoding) throws IOException {
        String clean = Files.readString(CHECKOUT.resolve("examples/cluster.yaml"));
        byte[] saved = ("\uFEFF" + clean.replace("\n", "\r\n")).getBytes(Charset.forName(encoding));

        assertThat(ClusterFile.parse("cluster.yaml", saved, MACHINE)).isEqualTo(parse(clean));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            name: a;partitons: []                               | 2: Unknown key 'partitons'. Did you mean 'partitions'?
            nodes:;- names: a;  Memroy: 1G                      | 3: Unknown key 'Memroy'. Did you mean 'memory'?
            name: a;name: b                                     | 2: 'name' is given twice.
            nodes:;- names: a[1-2];- names: a2                  | 3: names: Node a2 is already declared on line 2.
            nodes:;- cpus: 2                                    | 2: nodes: This entry has no 'names'.
            nodes:;  names: a                                   | 2: nodes: A list belongs here.
            nodes:;- names: ../a                                | 2: names: '../a' is not a valid name.
            nodes:;- names: a[1-20000]                          | 2: names: That makes too many local nodes.
            nodes:;- names: a;  cpus: four                      | 3: cpus: 'four' will not do.
            nodes:;- names: a;  cpus:                           | 3: cpus: The value is missing.
            nodes:;- names: a;  cpus: 6;  sockets: 4            | 2: nodes: 6 CPUs do not divide into 4 sockets
            nodes:;- names: a;  memory: lots                    | 3: memory: 'lots' is not a size.
            nodes:;- names: a;  gpus: 4                         | 3: gpus: Keys belong here
            nodes:;- names: a;  provider: gce                   | 3: provider: 'gce'
            nodes:;- names: a;  bootDelay: 2s                   | 3: bootDelay: Only an elastic group has this
            policy: {enforce: [wckeys]}                         | 1: enforce: 'wckeys' cannot be enforced
            partitions:;- name: p;  nodes: x[1-3]               | 3: nodes: There is no node x[1-3].
            partitions:;- name: p;- name: p                     | 3: name: There is already a partition p.
            partitions:;- {name: p, default: yes};- {name: q, default: true} | 3: default: Partition p is already the default.
            partitions:;- name: p;  defaultTime: 2h;  maxTime: 1h | 3: defaultTime: 02:00:00 is over the partition's maxTime of 01:00:00.
            partitions:;- name: p;  allowUsers: []              | 3: allowUsers: The list is empty.
            partitions:;- name: p;  allowGroups:                | 3: allowGroups: The list is empty.
            jobs:;  killWait: 30                                | 2: killWait: '30' has no unit.
            jobs:;  killWait: soon                              | 2: killWait: 'soon' is not a length of time. Write it like 30s
            jobs:;  maxScriptSize: 1G                           | 2: maxScriptSize: 1G is too large. Write at most 128M.
            scheduling:;  policy: fifo                          | 2: policy: 'fifo' is not known. Write default
            name: a;nodes: [{names: a[1-2]}]                    | 2: This is not valid YAML
            """)
    void aMistakeIsReportedWithItsLine(String lines, String expected) {
        assertThatThrownBy(() -> parse(lines.replace(';', '\n')))
                .isInstanceOf(ConfigException.class)
                .hasMessageStartingWith("cluster.yaml:" + expected);
    }

    private static Layout parse(String text) {
        return ClusterFile.parse("cluster.yaml", text.getBytes(UTF_8), MACHINE);
    }
}
