package io.muster.core.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.core.node.NodeSpec;
import io.muster.core.resource.Allocation;
import io.muster.core.resource.Range;
import io.muster.core.resource.ResourceRequest;
import io.muster.core.resource.Totals;
import io.muster.core.value.MemorySize;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class PlacerTest {
    private static List<NodeSpec> nodes(List<Integer> cpus) {
        return IntStream.range(0, cpus.size())
                .mapToObj(at -> NodeSpec.of("n" + at, cpus.get(at), new MemorySize(1000)))
                .toList();
    }

    /** A booking can be kept only if the placer finds every placement that exists. */
    @Property(seed = "4", tries = 500)
    void tasksArePlacedWheneverTheyCanBe(
            @ForAll @Size(min = 1, max = 6) List<@IntRange(min = 1, max = 8) Integer> cpus,
            @ForAll @IntRange(min = 1, max = 4) int width,
            @ForAll @IntRange(max = 12) int extraTasks,
            @ForAll @IntRange(min = 1, max = 3) int cpusEach) {
        int tasks = width + extraTasks;
        ResourceRequest request = ResourceRequest.DEFAULT
                .with()
                .nodes(new Range(width, width))
                .tasks(tasks)
                .cpusPerTask(cpusEach)
                .build();
        List<Integer> room = cpus.stream()
                .map(count -> count / cpusEach)
                .filter(count -> count > 0)
                .sorted(Comparator.reverseOrder())
                .limit(width)
                .toList();

        Optional<Allocation> placed = Placer.place(Demand.of(request, 0), nodes(cpus), NodeSpec::capacity);

        assertThat(placed.isPresent())
                .isEqualTo(room.size() == width
                        && room.stream().mapToInt(Integer::intValue).sum() >= tasks);
        placed.ifPresent(allocation -> {
            assertThat(allocation.totals())
                    .extracting(Totals::nodes, Totals::tasks, Totals::cpus)
                    .containsExactly(width, tasks, tasks * cpusEach);
            assertThat(allocation.shares())
                    .allMatch(share -> share.resources().cpus()
                            <= cpus.get(Integer.parseInt(share.node().substring(1))));
        });
    }

    @Test
    void chunksShareNodesAndArePlacedAllOrNone() {
        Chunk three = Demand.of(ResourceRequest.DEFAULT.withCpusPerTask(3), 0)
                .chunks()
                .getFirst();
        Chunk one = Demand.of(ResourceRequest.DEFAULT, 0).chunks().getFirst();
        List<NodeSpec> nodes = nodes(List.of(4, 4));

        assertThat(Placer.place(new Demand(List.of(three, one, three)), nodes, NodeSpec::capacity)
                        .orElseThrow()
                        .shares())
                .extracting(share -> share.resources().cpus())
                .containsExactly(4, 3);
        assertThat(Placer.place(new Demand(List.of(three, three, three)), nodes, NodeSpec::capacity))
                .isEmpty();
    }
}
