package io.muster.core.state;

import org.pcollections.HashTreePMap;
import org.pcollections.PMap;
import org.pcollections.PSortedSet;
import org.pcollections.TreePSet;

/** An immutable map from a key to a sorted set, which forgets a key when its set empties. */
record SetIndex<K, V extends Comparable<V>>(PMap<K, PSortedSet<V>> sets) {
    static <K, V extends Comparable<V>> SetIndex<K, V> empty() {
        return new SetIndex<>(HashTreePMap.empty());
    }

    PSortedSet<V> get(K key) {
        PSortedSet<V> set = sets.get(key);
        return set == null ? TreePSet.<V>empty() : set;
    }

    SetIndex<K, V> with(K key, V value, boolean present) {
        PSortedSet<V> set = present ? get(key).plus(value) : get(key).minus(value);
        return new SetIndex<>(set.isEmpty() ? sets.minus(key) : sets.plus(key, set));
    }
}
