package io.muster.config.importing;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A group of keys of the {@code cluster.yaml} being written. Keys keep their order, and remember the place that they
 * came from, so that a complaint about the result points into the user's own file.
 */
public final class Tree {
    private final Place place;
    private final Map<String, Object> values = new LinkedHashMap<>();
    private final Map<String, Place> places = new LinkedHashMap<>();

    public Tree(Place place) {
        this.place = place;
    }

    /** Sets a key to text, a number, a flag, a tree, or a list or map of these. */
    public void put(String key, Object value, Place from) {
        values.put(key, value);
        places.put(key, from);
    }

    /** For a value that comes from the same place as this group. */
    public void put(String key, Object value) {
        put(key, value, place);
    }

    /** The group under a key, made if need be. One that stays empty is not written. */
    public Tree section(String key) {
        return (Tree) values.computeIfAbsent(key, _ -> new Tree(place));
    }

    /** Appends to the list under a key. */
    public void add(String key, Object item, Place from) {
        var items = new ArrayList<Object>((Collection<?>) values.getOrDefault(key, List.of()));
        items.add(item);
        put(key, items, places.getOrDefault(key, from));
    }

    /** Appends a new group to the list under a key. */
    public Tree entry(String key, Place from) {
        var entry = new Tree(from);
        add(key, entry, from);
        return entry;
    }

    public Optional<Object> get(String key) {
        return Optional.ofNullable(values.get(key));
    }

    public void remove(String key) {
        values.remove(key);
    }

    /** A deep copy as plain maps and lists. */
    public Map<String, Object> toMap() {
        var map = new LinkedHashMap<String, Object>();
        values.forEach((key, value) -> {
            Object plain = plain(value);
            if (!(value instanceof Tree && plain.equals(Map.of()))) {
                map.put(key, plain);
            }
        });
        return map;
    }

    /** Where the value came from that these keys and list indices lead to. */
    Place origin(List<Object> path) {
        if (path.isEmpty()) {
            return place;
        }
        Object value = values.get(path.getFirst());
        List<Object> rest = path.subList(1, path.size());
        if (value instanceof List<?> items && !rest.isEmpty() && rest.getFirst() instanceof Integer index) {
            value = items.get(index);
            rest = rest.subList(1, rest.size());
        }
        return value instanceof Tree tree ? tree.origin(rest) : places.getOrDefault(path.getFirst(), place);
    }

    private static Object plain(Object value) {
        return switch (value) {
            case Tree tree -> tree.toMap();
            case Collection<?> items -> items.stream().map(Tree::plain).toList();
            case Map<?, ?> pairs -> {
                var copy = new LinkedHashMap<String, Object>();
                pairs.forEach((key, each) -> copy.put(key.toString(), plain(each)));
                yield copy;
            }
            case Boolean _, Integer _, Long _ -> value;
            default -> value.toString();
        };
    }
}
