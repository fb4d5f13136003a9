package io.muster.config.cyclecloud;

import io.muster.config.importing.Place;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * A cluster, a node, an array or a parameter, as it is written. The sections within a node are flattened into its
 * attributes, under keys such as {@code volume boot.Size} and {@code configuration.slurm.hpc}.
 *
 * @param kind in lower case
 * @param members a cluster's nodes, arrays and parameters
 */
record Block(
        String kind, String name, Place place, SortedMap<String, Attribute> attributes, Map<String, Block> members) {
    Block(String kind, String name, Place place) {
        this(kind, name, place, new TreeMap<>(String.CASE_INSENSITIVE_ORDER), new LinkedHashMap<>());
    }

    Optional<Attribute> find(String key) {
        return Optional.ofNullable(attributes.get(key));
    }

    /** A section that is opened again goes on where it left off. */
    Block member(String memberKind, String memberName, Place at) {
        return members.computeIfAbsent(
                (memberKind.replace("nodearray", "node") + " " + memberName).toLowerCase(Locale.ROOT),
                _ -> new Block(memberKind, memberName, at));
    }

    Optional<Block> node(String nodeName) {
        return Optional.ofNullable(members.get("node " + nodeName.toLowerCase(Locale.ROOT)));
    }

    List<Block> all(String... kinds) {
        return members.values().stream()
                .filter(member -> List.of(kinds).contains(member.kind))
                .toList();
    }

    String title() {
        return kind + " " + name;
    }
}
