package io.muster.core.rules;

import static io.muster.core.rules.Refusals.refuse;

import io.muster.core.api.ErrorCode;
import io.muster.core.api.Refusal;
import io.muster.core.node.NodeSpec;
import io.muster.core.node.Partition;
import io.muster.core.node.Traits;
import io.muster.core.resource.Selection;
import io.muster.core.value.MemorySize;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** Says in PBS's words why a selection does not fit a partition even with every node empty. */
final class ChunkMisfit {
    private static final String SIZES = "compare with the nodes' resources: pbsnodes -a";

    private ChunkMisfit() {}

    static Optional<Refusal> of(Selection selection, Partition partition, List<NodeSpec> nodes) {
        String limit = partition.maxNodes() == 0 ? "" : " (at most %d for one job)".formatted(partition.maxNodes());
        return selection.kinds().stream()
                .flatMap(kind -> lack(kind, nodes).stream())
                .findFirst()
                .flatMap(lack -> refuse(
                        ErrorCode.NO_MATCHING_NODE,
                        "No node of queue %s has %s.".formatted(partition.name(), lack),
                        "Ask for less in one chunk, name another queue with -q, or " + SIZES))
                .or(() -> refuse(
                        ErrorCode.NO_MATCHING_NODE,
                        "The %d nodes of queue %s%s cannot hold select=%s with place=%s."
                                .formatted(
                                        nodes.size(), partition.name(), limit, selection.select(), selection.place()),
                        "Ask for fewer chunks, or " + SIZES));
    }

    private static Optional<String> lack(Selection.Kind kind, List<NodeSpec> nodes) {
        var needs = new LinkedHashMap<String, Predicate<NodeSpec>>();
        kind.traits().forEach(trait -> needs.put(trait.toString(), node -> Traits.has(node, trait)));
        needs.put(kind.cpus() + " CPUs", node -> node.cpus() >= kind.cpus());
        needs.put(kind.gpus() + (kind.gpus() == 1 ? " GPU" : " GPUs"), node -> node.gpuCount() >= kind.gpus());
        needs.put(kind.gres().toString(), node -> node.gres().covers(kind.gres()));
        MemorySize memory = kind.memory();
        if (memory != null) {
            needs.put(memory + " of memory", node -> node.memory().mebibytes() >= memory.mebibytes());
        }
        return needs.entrySet().stream()
                .filter(need -> nodes.stream().noneMatch(need.getValue()))
                .map(Map.Entry::getKey)
                .findFirst();
    }
}
