package io.muster.config;

import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/**
 * One row of a table of keys.
 *
 * @param <T> the builder that the key sets something in
 */
record Key<T>(String name, BiConsumer<T, Value> action) {
    /** The names of the rows, after those of keys that are read apart. */
    static <T> List<String> names(List<Key<T>> keys, String... apart) {
        return Stream.concat(Stream.of(apart), keys.stream().map(Key::name)).toList();
    }
}
