package io.muster.config.cyclecloud;

import io.muster.config.importing.Conversion;
import io.muster.core.value.BadInputException;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SequencedSet;
import java.util.Set;
import java.util.TreeMap;

/** Gives each node and array the attributes of {@code defaults}, then of what it extends, then its own. */
final class Inheritance {
    private static final int MOST_NODES = 500;
    private static final int LONGEST_CHAIN = 30;

    private final Conversion conversion;
    private final Block cluster;
    private final Parameters parameters;
    private final Set<String> inherited = new HashSet<>();

    Inheritance(Conversion conversion, Block cluster, Parameters parameters) {
        this.conversion = conversion;
        this.cluster = cluster;
        this.parameters = parameters;
    }

    /** Those that are not abstract, in the file's order. */
    List<Role> roles() {
        List<Block> all = cluster.all("node", "nodearray");
        if (all.size() > MOST_NODES) {
            conversion.error(
                    cluster.place(),
                    cluster.title(),
                    "It has over %d nodes and arrays. Declare fewer.".formatted(MOST_NODES));
            return List.of();
        }
        List<Role> roles =
                all.stream().filter(block -> !isAbstract(block)).map(this::role).toList();
        for (Block block : all) {
            if (!inherited.contains(block.name())) {
                var _ = role(block);
                conversion.notCarried(block.place(), block.title(), "It is abstract, and nothing extends it.");
            }
        }
        return roles;
    }

    Role role(Block block) {
        var attributes = new TreeMap<String, Attribute>(String.CASE_INSENSITIVE_ORDER);
        try {
            cluster.node("defaults").ifPresent(defaults -> apply(defaults, attributes, new LinkedHashSet<>()));
            apply(block, attributes, new LinkedHashSet<>());
        } catch (BadInputException e) {
            conversion.error(
                    block.find("Extends").map(Attribute::place).orElse(block.place()),
                    "Extends",
                    String.valueOf(e.getMessage()));
        }
        attributes.remove("Extends");
        attributes.remove("Abstract");
        return new Role(block, attributes, parameters, conversion);
    }

    private boolean isAbstract(Block block) {
        return block.name().equalsIgnoreCase("defaults") || own(block).flag("Abstract", false);
    }

    private void apply(Block block, Map<String, Attribute> attributes, SequencedSet<String> chain) {
        inherited.add(block.name());
        if (!chain.add(block.name())) {
            throw new BadInputException("%s extends itself: %s. Break the circle."
                    .formatted(block.name(), String.join(" > ", chain) + " > " + block.name()));
        }
        if (chain.size() > LONGEST_CHAIN) {
            throw new BadInputException("The chain is over %d long. Extend fewer.".formatted(LONGEST_CHAIN));
        }
        parameters.spend(200L * (1 + block.attributes().size()));
        own(block).take("Extends").ifPresent(parents -> {
            parameters.spend(parents.value().weight());
            for (String name : parents.words()) {
                cluster.node(name)
                        .ifPresentOrElse(
                                parent -> {
                                    if (!parent.name().equalsIgnoreCase("defaults")) {
                                        apply(parent, attributes, chain);
                                    }
                                },
                                () -> conversion.error(
                                        parents.place(),
                                        "Extends",
                                        "There is no node or array %s in this cluster. Correct the name."
                                                .formatted(name)));
            }
        });
        attributes.putAll(block.attributes());
        chain.removeLast();
    }

    private Role own(Block block) {
        return new Role(block, block.attributes(), parameters, conversion);
    }
}
