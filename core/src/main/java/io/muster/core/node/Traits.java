package io.muster.core.node;

import io.muster.core.resource.Selection;
import java.util.List;
import java.util.Set;

/**
 * A node's resources that no job uses up, as PBS names them. A plain feature is a boolean one, and a feature written
 * {@code name=value} is a string.
 */
public final class Traits {
    public static final String TRUE = "True";
    public static final String FALSE = "False";

    private static final Set<String> OF_GPU = Set.of("gpu_model", "gpu_type", "gputype");
    private static final Set<String> OF_NAME = Set.of("host", "vnode");

    private Traits() {}

    /** Whether every cluster knows the name, though no node may have a value for it. */
    public static boolean builtIn(String name) {
        return OF_GPU.contains(name) || OF_NAME.contains(name) || name.equals("arch");
    }

    /** The node's values of a string resource. */
    public static List<String> values(NodeSpec node, String name) {
        List<String> declared = node.features().stream()
                .filter(feature -> feature.startsWith(name + "="))
                .map(feature -> feature.substring(name.length() + 1))
                .toList();
        if (!declared.isEmpty()) {
            return declared;
        }
        if (OF_GPU.contains(name) && node.gpus() != null) {
            return List.of(node.gpus().type());
        }
        return OF_NAME.contains(name) ? List.of(node.name()) : name.equals("arch") ? List.of("linux") : List.of();
    }

    /** Where a node does not declare the resource, a plain feature stands for its value: {@code cpu_type=amd}. */
    public static boolean has(NodeSpec node, Selection.Trait trait) {
        List<String> values = values(node, trait.name());
        if (!values.isEmpty()) {
            return values.stream().anyMatch(trait.value()::equalsIgnoreCase);
        }
        return switch (trait.value()) {
            case TRUE -> node.features().contains(trait.name());
            case FALSE -> !node.features().contains(trait.name());
            default -> node.features().contains(trait.value());
        };
    }
}
