package io.muster.core.schedule;

import io.muster.core.node.NodeSpec;
import io.muster.core.resource.Allocation;
import io.muster.core.resource.Allocation.Share;
import io.muster.core.resource.Constraint;
import io.muster.core.resource.Resources;
import io.muster.core.value.HostList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToIntFunction;

/** Finds nodes for a demand. The same code judges a request at submission, starts it, and plans its future. */
public final class Placer {
    private Placer() {}

    /**
     * Places every chunk, or none.
     *
     * @param nodes in order of preference
     * @param free what may be used of each
     */
    public static Optional<Allocation> place(Demand demand, List<NodeSpec> nodes, Function<NodeSpec, Resources> free) {
        Demand.Together together = demand.together();
        if (together != null) {
            return new Arranger(demand, together, free).place(nodes, together.mostNodes());
        }
        var taken = new LinkedHashMap<String, Share>();
        Function<NodeSpec, Resources> left = node -> {
            Share share = taken.get(node.name());
            return share == null ? free.apply(node) : free.apply(node).minus(share.resources());
        };
        for (Chunk chunk : demand.chunks()) {
            List<Share> shares = place(chunk, nodes, left);
            if (shares.isEmpty()) {
                return Optional.empty();
            }
            shares.forEach(share -> taken.merge(
                    share.node(),
                    share,
                    (one, other) -> new Share(
                            one.node(),
                            one.resources().plus(other.resources()),
                            one.tasks() + other.tasks(),
                            one.threadsPerCore())));
        }
        return Optional.of(new Allocation(List.copyOf(taken.values())));
    }

    /** Each share's tasks are its pieces. Empty if the chunk does not fit. */
    static List<Share> place(Chunk chunk, List<NodeSpec> nodes, Function<NodeSpec, Resources> free) {
        for (Constraint.Alternative alternative : chunk.eligibility().alternatives()) {
            List<Offer> chosen = new NodeChoice(chunk, alternative).choose(nodes, free);
            if (!chosen.isEmpty()) {
                return divide(
                        chunk,
                        chosen.stream()
                                .sorted(Comparator.comparing(
                                        offer -> offer.node().name(), HostList.ORDER))
                                .toList());
            }
        }
        return List.of();
    }

    private static List<Share> divide(Chunk chunk, List<Offer> offers) {
        Size size = chunk.size();
        int[] pieces = deal(
                offers,
                Offer::pieces,
                chunk.spread().each().min(),
                chunk.count(),
                chunk.spread().even());
        int[] gpus =
                deal(offers, Offer::gpus, 1, size.gpusInAll(), chunk.spread().even());
        var shares = new ArrayList<Share>();
        for (int at = 0; at < offers.size(); at++) {
            Offer offer = offers.get(at);
            int devices = size.gpusInAll() > 0 ? gpus[at] : size.gpusFor(pieces[at]);
            shares.add(new Share(
                    offer.node().name(),
                    size.take(offer.node(), offer.free(), pieces[at], devices),
                    pieces[at],
                    offer.node().threadsPerCore()));
        }
        return shares;
    }

    /** Gives each node the least, then the rest of the total up to what each has room for. */
    private static int[] deal(List<Offer> offers, ToIntFunction<Offer> room, int least, int total, boolean even) {
        int[] counts = new int[offers.size()];
        Arrays.fill(counts, least);
        long left = total - (long) least * counts.length;
        while (left > 0) {
            long portion = even ? Math.max(1, left / counts.length) : left;
            for (int at = 0; at < counts.length; at++) {
                int more = (int) Math.min(Math.min(portion, left), room.applyAsInt(offers.get(at)) - counts[at]);
                counts[at] += more;
                left -= more;
            }
        }
        return counts;
    }
}
