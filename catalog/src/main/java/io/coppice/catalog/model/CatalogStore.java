package io.coppice.catalog.model;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.pcollections.TreePMap;

/// A catalog's entries, and the keys that each can be found by. Versions share their structure, so a
/// change costs what it changes.
final class CatalogStore {
    static final CatalogStore EMPTY =
            new CatalogStore(TreePMap.empty(), PersistentMultimap.empty());

    sealed interface Key {}

    /// Only one entry may have it, in a committed catalog.
    ///
    /// @param space the kind of object: those of one kind compete for names
    /// @param container the database or schema, or [#CLUSTER]
    record Named(Class<?> space, long container, String name) implements Key {
        static final long CLUSTER = 0;
    }

    record OfKind(Class<?> kind) implements Key {}

    record Needing(long oid) implements Key {}

    record Overloads(long schema, String name) implements Key {}

    record Symbol(long schema, String name) implements Key {}

    record HoldingIndex(long oid) implements Key {}

    record DefiningType(long oid) implements Key {}

    record Colocated(long colocation) implements Key {}

    record WithRowSecurity() implements Key {}

    private final TreePMap<Long, Entry> entries;
    private final PersistentMultimap<Key> oids;

    private CatalogStore(TreePMap<Long, Entry> entries, PersistentMultimap<Key> oids) {
        this.entries = entries;
        this.oids = oids;
    }

    /// @param after null to drop the entry
    CatalogStore with(long oid, @Nullable Entry after) {
        return new CatalogStore(
                after == null ? entries.minus(oid) : entries.plus(oid, after),
                oids.moved(oid, keysOf(get(oid)), keysOf(after)));
    }

    @Nullable Entry get(long oid) {
        return entries.get(oid);
    }

    /// By oid.
    Collection<Entry> all() {
        return entries.values();
    }

    /// By oid.
    Stream<Entry> all(Key key) {
        return oids.get(key).stream().map(oid -> requireNonNull(get(oid)));
    }

    @Nullable Entry first(Key key) {
        NavigableSet<Long> found = oids.get(key);
        return found.isEmpty() ? null : get(found.first());
    }

    int count(Key key) {
        return oids.get(key).size();
    }

    private static Set<Key> keysOf(@Nullable Entry entry) {
        if (entry == null) {
            return Set.of();
        }
        Set<Key> keys = new HashSet<>(namesOf(entry));
        keys.add(new OfKind(entry.getClass()));
        Needs.of(entry).forEach(oid -> keys.add(new Needing(oid)));
        if (entry instanceof NamedType type && type.arrayOid() != 0) {
            keys.add(new DefiningType(type.typeOid()));
            keys.add(new DefiningType(type.arrayOid()));
        }
        if (entry instanceof Routine routine) {
            keys.add(new Overloads(routine.schema(), routine.name()));
        }
        if (entry instanceof Operator operator) {
            keys.add(new Symbol(operator.schema(), operator.name()));
        }
        if (entry instanceof Table table) {
            table.indexes().forEach(index -> keys.add(new HoldingIndex(index.oid())));
            if (table.rowSecurity().enabled()) {
                keys.add(new WithRowSecurity());
            }
            if (table.distribution() instanceof Distribution.Hashed hashed) {
                keys.add(new Colocated(hashed.colocation()));
            }
        }
        return keys;
    }

    static List<Named> namesOf(Entry entry) {
        return switch (entry) {
            case Database database ->
                    List.of(new Named(Database.class, Named.CLUSTER, database.name()));
            case Role role -> List.of(new Named(Role.class, Named.CLUSTER, role.name()));
            case Schema schema ->
                    List.of(new Named(Schema.class, schema.database(), schema.name()));
            case Extension extension ->
                    List.of(new Named(Extension.class, extension.database(), extension.name()));
            case BaseType type ->
                    List.of(new Named(NamedType.class, type.schema(), type.kind().displayName()));
            case UserType type ->
                    List.of(new Named(NamedType.class, type.schema(), type.type().name()));
            case Domain domain ->
                    List.of(new Named(NamedType.class, domain.schema(), domain.name()));
            case CompositeRelation type -> namesIn(type.schema(), type);
            case Table table -> namesIn(table.schema(), table);
            case View view -> namesIn(view.schema(), view);
            case Sequence sequence -> namesIn(sequence.schema(), sequence);
            case Routine routine ->
                    List.of(
                            new Named(
                                    Routine.class,
                                    routine.schema(),
                                    routine.name() + routine.inputOids()));
            case Operator operator ->
                    List.of(new Named(Operator.class, operator.schema(), operator.key()));
            case Cast cast ->
                    List.of(
                            new Named(
                                    Cast.class,
                                    cast.database(),
                                    Cast.key(cast.source(), cast.target())));
            case Comments _, Access _, ServingGroups _ -> List.of();
        };
    }

    private static List<Named> namesIn(long schema, Entry entry) {
        return relationsOf(entry)
                .map(relation -> new Named(Relation.class, schema, relation.name()))
                .toList();
    }

    /// A table holds its indexes.
    static Stream<Relation> relationsOf(@Nullable Entry entry) {
        return switch (entry) {
            case Table table -> Stream.concat(Stream.of(table), table.indexes().stream());
            case Relation relation -> Stream.of(relation);
            case null, default -> Stream.empty();
        };
    }
}
