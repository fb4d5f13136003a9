package io.muster.core.schedule;

import io.muster.core.node.NodeSpec;
import io.muster.core.resource.Constraint;
import io.muster.core.resource.Range;
import io.muster.core.resource.Resources;
import io.muster.core.value.HostList;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Picks the nodes for one chunk: those it must have, then those with the most room for it, earlier ones first. */
final class NodeChoice {
    private final Chunk chunk;
    private final Constraint.Alternative alternative;
    private final Range allowed;
    private final Map<String, Offer> chosen = new LinkedHashMap<>();
    private long pieces;
    private long gpus;

    NodeChoice(Chunk chunk, Constraint.Alternative alternative) {
        this.chunk = chunk;
        this.alternative = alternative;
        this.allowed = chunk.spread().nodes();
    }

    /** Empty if the chunk does not fit. */
    List<Offer> choose(List<NodeSpec> nodes, Function<NodeSpec, Resources> free) {
        if (allowed.min() > allowed.max()) {
            return List.of();
        }
        boolean found = chunk.spread().contiguous() ? chooseInARow(nodes, free) : chooseAnywhere(offers(nodes, free));
        return found ? List.copyOf(chosen.values()) : List.of();
    }

    private List<Offer> offers(List<NodeSpec> nodes, Function<NodeSpec, Resources> free) {
        boolean anyWillDo =
                chunk.eligibility().required().isEmpty() && alternative.quotas().isEmpty();
        int width = chunk.spread().widest() ? allowed.max() : allowed.min();
        int ideal = 0;
        var offers = new ArrayList<Offer>();
        for (NodeSpec node : nodes) {
            Offer offer = offer(node, free);
            if (offer == null) {
                continue;
            }
            offers.add(offer);
            // No later node can be better than enough that each have room for all they could be given.
            if (anyWillDo
                    && offer.pieces() >= useful(chunk.count(), width)
                    && offer.gpus() >= useful(chunk.size().gpusInAll(), width)
                    && ++ideal == width) {
                break;
            }
        }
        return offers;
    }

    private boolean chooseAnywhere(List<Offer> offers) {
        int width = chunk.spread().widest() ? Math.clamp(offers.size(), allowed.min(), allowed.max()) : allowed.min();
        int usefulGpus = useful(chunk.size().gpusInAll(), width);
        int usefulPieces = useful(chunk.count(), width);
        offers.sort(Comparator.<Offer>comparingInt(offer -> -Math.min(offer.gpus(), usefulGpus))
                .thenComparingInt(offer -> -Math.min(offer.pieces(), usefulPieces)));
        for (Offer offer : offers) {
            if (chunk.eligibility().required().contains(offer.node().name())) {
                add(offer);
            }
        }
        for (Constraint.Quota quota : alternative.quotas()) {
            offers.stream()
                    .filter(offer -> !chosen.containsKey(offer.node().name())
                            && quota.test().test(offer.node().features()))
                    .limit(Math.max(0, quota.nodes() - passing(quota)))
                    .forEach(this::add);
        }
        for (Offer offer : offers) {
            if (chosen.size() >= width && roomy()) {
                break;
            }
            add(offer);
        }
        return complete();
    }

    private boolean chooseInARow(List<NodeSpec> nodes, Function<NodeSpec, Resources> free) {
        List<NodeSpec> row = nodes.stream()
                .sorted(Comparator.comparing(NodeSpec::name, HostList.ORDER))
                .toList();
        int start = 0;
        while (start < row.size()) {
            chosen.clear();
            pieces = 0;
            gpus = 0;
            for (NodeSpec node : row.subList(start, row.size())) {
                Offer offer = offer(node, free);
                if (offer == null || chosen.size() == allowed.max()) {
                    break;
                }
                add(offer);
                if (complete()) {
                    return true;
                }
            }
            // No part of a row will do where the whole of it would not.
            start += chosen.size() < allowed.max() ? chosen.size() + 1 : 1;
        }
        return false;
    }

    private @Nullable Offer offer(NodeSpec node, Function<NodeSpec, Resources> free) {
        boolean eligible =
                chunk.eligibility().test().test(node) && alternative.everyNode().test(node.features());
        return eligible ? Offer.of(chunk, node, free.apply(node)) : null;
    }

    private void add(Offer offer) {
        if (chosen.putIfAbsent(offer.node().name(), offer) == null) {
            pieces += offer.pieces();
            gpus += offer.gpus();
        }
    }

    private boolean roomy() {
        return pieces >= chunk.count() && gpus >= chunk.size().gpusInAll();
    }

    private boolean complete() {
        return roomy()
                && allowed.contains(chosen.size())
                && chosen.keySet().containsAll(chunk.eligibility().required())
                && alternative.quotas().stream().allMatch(quota -> passing(quota) >= quota.nodes());
    }

    private long passing(Constraint.Quota quota) {
        return chosen.values().stream()
                .filter(offer -> quota.test().test(offer.node().features()))
                .count();
    }

    /** The most of a total that one of so many nodes can be given, when each of the others gets at least one. */
    private static int useful(int total, int nodes) {
        return Math.max(0, total - (nodes - 1));
    }
}
