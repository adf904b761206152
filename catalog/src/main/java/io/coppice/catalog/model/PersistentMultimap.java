package io.coppice.catalog.model;

import java.util.NavigableSet;
import java.util.Set;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;
import org.pcollections.TreePSet;

/// Sets of oids by key. A change makes a new map, which shares all else with the old one.
record PersistentMultimap<K>(PMap<K, TreePSet<Long>> sets) {
    static <K> PersistentMultimap<K> empty() {
        return new PersistentMultimap<>(HashTreePMap.empty());
    }

    NavigableSet<Long> get(K key) {
        return setOf(key);
    }

    /// This map with `oid` under the keys of `after`, in place of those of `before`.
    PersistentMultimap<K> moved(long oid, Set<K> before, Set<K> after) {
        PersistentMultimap<K> changed = this;
        for (K key : before) {
            if (!after.contains(key)) {
                changed = changed.with(key, setOf(key).minus(oid));
            }
        }
        for (K key : after) {
            if (!before.contains(key)) {
                changed = changed.with(key, setOf(key).plus(oid));
            }
        }
        return changed;
    }

    private TreePSet<Long> setOf(K key) {
        TreePSet<Long> found = sets.get(key);
        return found != null ? found : TreePSet.empty();
    }

    private PersistentMultimap<K> with(K key, TreePSet<Long> oids) {
        return new PersistentMultimap<>(oids.isEmpty() ? sets.minus(key) : sets.plus(key, oids));
    }
}
