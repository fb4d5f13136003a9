package io.muster.core.schedule;

import io.muster.core.node.NodeSpec;
import io.muster.core.resource.Constraint;
import io.muster.core.resource.Range;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * So many equal pieces, each within one node, and the rule for placing them. A Slurm task is one piece.
 *
 * @param count 0 for {@code spread.minEach()} on every node that the job gets
 */
public record Chunk(int count, Size size, Spread spread, Eligibility eligibility) {
    /**
     * How pieces lie on nodes.
     *
     * @param each pieces per node
     * @param widest take as many nodes as there are, where otherwise as few as will do
     * @param even deal pieces in turn, where otherwise the first nodes are filled first
     */
    public record Spread(
            Range nodes, Range each, int mostPerSocket, boolean widest, boolean even, boolean contiguous) {}

    /** Which nodes may be used, and which must be. */
    public record Eligibility(
            Predicate<NodeSpec> test, List<Constraint.Alternative> alternatives, Set<String> required) {}
}
