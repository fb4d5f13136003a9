package io.muster.core.schedule;

import static java.util.Objects.requireNonNull;

import io.muster.core.node.NodeSpec;
import io.muster.core.node.Traits;
import io.muster.core.resource.Allocation;
import io.muster.core.resource.Allocation.Share;
import io.muster.core.resource.Resources;
import io.muster.core.resource.Selection;
import io.muster.core.value.HostList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Places the kinds of chunk of a {@link Selection} together, by its {@code place}. */
final class Arranger {
    private final List<Chunk> chunks;
    private final Selection selection;
    private final boolean wholeNodes;
    private final Function<NodeSpec, Resources> free;

    Arranger(Demand demand, Demand.Together together, Function<NodeSpec, Resources> free) {
        this.chunks = demand.chunks();
        this.selection = together.selection();
        this.wholeNodes = together.wholeNodes();
        this.free = node -> {
            Resources left = free.apply(node);
            return wholeNodes && left.cpus() < node.cpus() ? Resources.NONE : left;
        };
    }

    Optional<Allocation> place(List<NodeSpec> nodes, int mostNodes) {
        return candidates(nodes)
                .flatMap(some -> placeOn(some).stream())
                .filter(found -> mostNodes == 0 || found.shares().size() <= mostNodes)
                .findFirst();
    }

    /** The sets of nodes within one of which the whole job must lie. */
    private Stream<List<NodeSpec>> candidates(List<NodeSpec> nodes) {
        String group = selection.group();
        if (selection.arrangement() == Selection.Arrangement.PACK) {
            return nodes.stream().map(List::of);
        }
        if (group == null) {
            return Stream.of(nodes);
        }
        var byValue = new LinkedHashMap<String, List<NodeSpec>>();
        for (NodeSpec node : nodes) {
            Traits.values(node, group)
                    .forEach(value -> byValue.computeIfAbsent(value, _ -> new ArrayList<>())
                            .add(node));
        }
        return byValue.values().stream();
    }

    private Optional<Allocation> placeOn(List<NodeSpec> nodes) {
        var taken = new HashMap<String, Resources>();
        var counts = new LinkedHashMap<String, int[]>();
        Function<NodeSpec, Resources> left = node -> {
            Resources own = taken.get(node.name());
            if (own == null) {
                return free.apply(node);
            }
            return selection.arrangement() == Selection.Arrangement.SCATTER
                    ? Resources.NONE
                    : free.apply(node).minus(own);
        };
        for (int kind : choosiestFirst(nodes)) {
            List<Share> shares = Placer.place(chunks.get(kind), usedFirst(nodes, taken.keySet()), left);
            if (shares.isEmpty()) {
                return Optional.empty();
            }
            for (Share share : shares) {
                taken.merge(share.node(), share.resources(), Resources::plus);
                counts.computeIfAbsent(share.node(), _ -> new int[chunks.size()])[kind] = share.tasks();
            }
        }
        // The script runs where the first chunk lies.
        return Optional.of(new Allocation(nodes.stream()
                .filter(node -> taken.containsKey(node.name()))
                .limit(taken.size())
                .map(node ->
                        share(node, requireNonNull(taken.get(node.name())), requireNonNull(counts.get(node.name()))))
                .sorted(Comparator.comparing((Share share) -> share.chunks().getFirst() == 0)
                        .thenComparing(Share::node, HostList.ORDER))
                .toList()));
    }

    /** A kind that few nodes suit goes first, or one that would fit anywhere might take its place. */
    private List<Integer> choosiestFirst(List<NodeSpec> nodes) {
        if (chunks.size() == 1) {
            return List.of(0);
        }
        List<Long> suited = chunks.stream()
                .map(chunk -> nodes.stream()
                        .filter(node -> chunk.eligibility().test().test(node)
                                && Offer.of(chunk, node, free.apply(node)) != null)
                        .count())
                .toList();
        return IntStream.range(0, chunks.size())
                .boxed()
                .sorted(Comparator.<Integer, Long>comparing(suited::get)
                        .thenComparingInt(kind -> -chunks.get(kind).size().cpusEach()))
                .toList();
    }

    private static List<NodeSpec> usedFirst(List<NodeSpec> nodes, Set<String> used) {
        return used.isEmpty()
                ? nodes
                : nodes.stream()
                        .sorted(Comparator.comparing(node -> !used.contains(node.name())))
                        .toList();
    }

    private Share share(NodeSpec node, Resources asked, int[] counts) {
        int ranks = IntStream.range(0, counts.length)
                .map(kind -> counts[kind] * selection.kinds().get(kind).ranks())
                .sum();
        Resources all = free.apply(node);
        Resources held = wholeNodes
                ? new Resources(
                        all.cpus(),
                        selection.namesAllMemory() ? asked.memory() : all.memory(),
                        all.gpus(),
                        asked.gres())
                : asked;
        return new Share(
                node.name(),
                held,
                ranks,
                node.threadsPerCore(),
                Arrays.stream(counts).boxed().toList());
    }
}
