package io.muster.core.head;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A group of keys in a {@code cluster.yaml} that is being rewritten. Values are maps, lists and text. */
public record Draft(Map<String, Object> keys) {
    public static Draft empty() {
        return new Draft(new LinkedHashMap<>());
    }

    public boolean has(String key) {
        return keys.containsKey(key);
    }

    /** The group under a key, which is added if it is missing. */
    public Draft child(String key) {
        return of(keys.computeIfAbsent(key, _ -> new LinkedHashMap<String, Object>()));
    }

    /** The groups in the list under a key. */
    public List<Draft> items(String key) {
        return list(key).stream().map(Draft::of).toList();
    }

    public Optional<String> text(String key) {
        return Optional.ofNullable(keys.get(key)).map(value -> value.toString().strip());
    }

    /** A list of words, however it is written. */
    public List<String> words(String key) {
        return list(key).stream()
                .flatMap(item -> Stream.of(item.toString().split(",")))
                .map(String::strip)
                .filter(word -> !word.isEmpty())
                .toList();
    }

    /** A copy of the list under a key. A single value is a list of one. */
    public List<Object> list(String key) {
        return switch (keys.get(key)) {
            case null -> new ArrayList<>();
            case List<?> items -> new ArrayList<>(items);
            case Object one -> new ArrayList<>(List.of(one));
        };
    }

    public void set(String key, Object value) {
        keys.put(key, value);
    }

    public void remove(String... names) {
        keys.keySet().removeAll(List.of(names));
    }

    @SuppressWarnings("unchecked")
    private static Draft of(Object group) {
        return new Draft((Map<String, Object>) group);
    }
}
