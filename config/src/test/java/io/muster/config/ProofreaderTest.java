package io.muster.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.muster.config.ConfigException.Mistake;
import io.muster.core.api.Layout;
import io.muster.core.node.NodeSpec;
import io.muster.core.value.MemorySize;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ProofreaderTest {
    private static final Machine MACHINE = new Machine(NodeSpec.of("here", 2, new MemorySize(4096)));

    @Test
    void everyMistakeIsReportedInOneGoByLine() {
        assertThat(mistakes("""
                jobs: {killWait: 30}
                nodes:
                  - names: cpu[1-4]
                    cpu: many
                    memory: lots
                partitions:
                  - name: batch
                    nodes: gpu1
                    maxTime: soon
                    maxTime: 10
                colour: blue
                """))
                .extracting(mistake -> mistake.line() + " " + mistake.problem().replaceFirst("\\. .*", ""))
                .satisfiesExactly(
                        each -> assertThat(each).isEqualTo("1 killWait: '30' has no unit"),
                        each -> assertThat(each).isEqualTo("4 Unknown key 'cpu'"),
                        each -> assertThat(each).isEqualTo("4 cpus: 'many' will not do"),
                        each -> assertThat(each).startsWith("5 memory:"),
                        each -> assertThat(each).isEqualTo("8 nodes: There is no node gpu1"),
                        each -> assertThat(each).startsWith("9 maxTime:"),
                        each -> assertThat(each).isEqualTo("10 'maxTime' is given twice"),
                        each -> assertThat(each).isEqualTo("11 Unknown key 'colour'"));
    }

    @Test
    void whatOnlyFollowsFromAMistakeIsNotReported() {
        assertThat(mistakes("""
                nodes:
                  - names: "a[1-"
                  - names: b[1-4]
                    provider: ec3
                    types: [c5.large]
                    ec2: {region: eu-west-1}
                partitions:
                  - {name: batch, nodes: a1}
                """)).extracting(Mistake::line).containsExactly(2, 4);
    }

    @Test
    void anchorsAndMergeKeysGiveWhatTheyStandFor() {
        assertThat(
                        parse(
                                "\uFEFFnodes:\r\n- &big {names: a, cpus: 8, memory: 1G} # größer\r\n- <<: *big\r\n  names:\u00A0 b"))
                .isEqualTo(parse("nodes: [{names: a, cpus: 8, memory: 1G}, {names: b, cpus: 8, memory: 1G}]"));
    }

    @Test
    void filesWithoutEndAreRefused() {
        String bomb = IntStream.range(1, 40)
                .mapToObj(level -> "k%d: &k%d [*k%3$d, *k%3$d]\n".formatted(level, level, level - 1))
                .collect(Collectors.joining("", "k0: &k0 x\n", ""));
        assertThat(mistakes(bomb).getFirst().problem()).contains("aliases written out");
        assertThat(mistakes("nodes: " + "[".repeat(100_000)).getFirst().problem())
                .contains("levels deep");
        assertThat(mistakes("nodes: &all [*all]").getFirst().problem()).contains("has no end");
        assertThat(mistakes("#".repeat(4 << 20)).getFirst().problem()).contains("over 3 MiB");
    }

    private static List<Mistake> mistakes(String text) {
        return catchThrowableOfType(ConfigException.class, () -> parse(text)).mistakes();
    }

    private static Layout parse(String text) {
        return ClusterFile.parse("c.yaml", text.getBytes(StandardCharsets.UTF_8), MACHINE);
    }
}
