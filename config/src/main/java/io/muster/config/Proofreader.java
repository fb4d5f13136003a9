package io.muster.config;

import io.muster.config.ConfigException.Mistake;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;

/**
 * Finds all of a file's mistakes with readers that stop at the first: it notes each, mends the tree or cuts the
 * culprit out of it, and reads again. A complaint that may stem from such a cut is not the author's, and is left out.
 */
final class Proofreader {
    private static final int MOST_READINGS = 200;

    private final Node root;

    /** The groups and lists from which, at any depth, something was cut. */
    private final Set<Node> damaged = Collections.newSetFromMap(new IdentityHashMap<>());

    /** Whether a whole section or entry is gone, so that names may be missing anywhere. */
    private boolean lostEntry;

    private Proofreader(Node root) {
        this.root = root;
    }

    /** Returns what is read from a sound tree, or throws with every mistake, by line. */
    static <T> T read(Node root, Supplier<T> reading) {
        var reader = new Proofreader(root);
        var mistakes = new ArrayList<Mistake>();
        for (int round = 0; round < MOST_READINGS; round++) {
            try {
                T result = reading.get();
                if (mistakes.isEmpty()) {
                    return result;
                }
                break;
            } catch (ConfigException e) {
                List<Node> way =
                        e.culprit().map(culprit -> wayTo(culprit, root)).orElse(List.of());
                if (!reader.stemsFromCut(e, way)) {
                    mistakes.addAll(e.mistakes());
                }
                if (way.size() < 2) {
                    break;
                }
                reader.mend(way, e.meant());
            }
        }
        throw new ConfigException(mistakes.stream()
                .distinct()
                .sorted(Comparator.comparingInt(Mistake::line))
                .toList());
    }

    private boolean stemsFromCut(ConfigException complaint, List<Node> way) {
        if (way.isEmpty()) {
            return !damaged.isEmpty();
        }
        return damaged.contains(way.getLast())
                || switch (complaint.basis()) {
                    case VALUE -> false;
                    case ENTRY -> lostEntry || damaged.contains(entryOn(way));
                    case NAMES -> lostEntry;
                };
    }

    /** The section of the file that a way leads into, or its entry if that is a list. */
    private Node entryOn(List<Node> way) {
        if (way.size() < 2) {
            return root;
        }
        return way.get(way.size() > 2 && way.get(1) instanceof SequenceNode ? 2 : 1);
    }

    /** Gives a misspelt key the name that was meant, and cuts out anything else. */
    private void mend(List<Node> way, String meant) {
        Node culprit = way.getLast();
        Node parent = way.get(way.size() - 2);
        if (parent instanceof MappingNode group) {
            List<NodeTuple> entries = group.getValue();
            NodeTuple entry = entries.stream()
                    .filter(each -> each.getKeyNode().equals(culprit)
                            || each.getValueNode().equals(culprit))
                    .findFirst()
                    .orElseThrow();
            if (!meant.isEmpty()) {
                var key = new ScalarNode(
                        Tag.STR, true, meant, ScalarStyle.PLAIN, culprit.getStartMark(), culprit.getEndMark());
                entries.set(entries.indexOf(entry), new NodeTuple(key, entry.getValueNode()));
                return;
            }
            entries.remove(entry);
        } else {
            ((SequenceNode) parent).getValue().remove(culprit);
        }
        damaged.addAll(way.subList(0, way.size() - 1));
        lostEntry |= culprit.equals(entryOn(way)) && !(culprit instanceof ScalarNode);
    }

    /** The nodes from one down to another, both included; none if it is not there. */
    private static List<Node> wayTo(Node culprit, Node from) {
        if (from.equals(culprit)) {
            return List.of(from);
        }
        Stream<Node> children = switch (from) {
            case MappingNode group ->
                group.getValue().stream().flatMap(entry -> Stream.of(entry.getKeyNode(), entry.getValueNode()));
            case SequenceNode list -> list.getValue().stream();
            default -> Stream.empty();
        };
        return children.map(child -> wayTo(culprit, child))
                .filter(way -> !way.isEmpty())
                .findFirst()
                .map(way -> Stream.concat(Stream.of(from), way.stream()).toList())
                .orElse(List.of());
    }
}
