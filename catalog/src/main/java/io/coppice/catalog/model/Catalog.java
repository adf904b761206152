package io.coppice.catalog.model;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Every definition in the cluster at one moment. It never changes, and is safe to share.
public final class Catalog {
    /// Catalogs with uncommitted changes count downwards, so that no two share a version.
    private static final AtomicLong PRIVATE_VERSIONS = new AtomicLong();

    private record Name(long container, String text) {}

    /// A foreign key, and the table that has it.
    public record Reference(Table child, Constraint.ForeignKey key) {}

    private final long version;
    private final Map<Long, Entry> entries = new LinkedHashMap<>();
    private final Map<String, Database> databases = new HashMap<>();
    private final Map<String, Role> roles = new HashMap<>();
    private final Map<Name, Schema> schemas = new HashMap<>();
    private final Map<Name, Relation> relationsByName = new HashMap<>();
    private final Map<Long, Relation> relationsByOid = new HashMap<>();
    private final Map<Name, UserType> types = new HashMap<>();
    private final Map<Long, List<Reference>> references = new HashMap<>();
    private final List<String> clashes = new ArrayList<>();

    public Catalog(long version, Collection<? extends Entry> all) {
        this.version = version;
        all.stream()
                .sorted(Comparator.comparingLong(Entry::oid))
                .forEach(entry -> entries.put(entry.oid(), entry));
        all.forEach(this::register);
    }

    private void register(Entry entry) {
        switch (entry) {
            case Database database ->
                    noteClash(databases.put(database.name(), database), database.name());
            case Schema schema ->
                    noteClash(
                            schemas.put(new Name(schema.database(), schema.name()), schema),
                            schema.name());
            case Table table -> {
                register(table.schema(), table);
                table.indexes().forEach(index -> register(table.schema(), index));
                table.constraints(Constraint.ForeignKey.class)
                        .forEach(
                                key ->
                                        references
                                                .computeIfAbsent(
                                                        key.parent(), _ -> new ArrayList<>())
                                                .add(new Reference(table, key)));
            }
            case View view -> register(view.schema(), view);
            case Sequence sequence -> register(sequence.schema(), sequence);
            case UserType type ->
                    noteClash(
                            types.put(new Name(type.schema(), type.type().name()), type),
                            type.type().name());
            case Role role -> noteClash(roles.put(role.name(), role), role.name());
            case Comments _, Access _, ServingGroups _ -> {}
        }
    }

    private void register(long schema, Relation relation) {
        noteClash(
                relationsByName.put(new Name(schema, relation.name()), relation), relation.name());
        relationsByOid.put(relation.oid(), relation);
    }

    private void noteClash(@Nullable Object earlier, String name) {
        if (earlier != null) {
            clashes.add(name);
        }
    }

    /// The number of commits that have changed it, or a negative number of its own if it holds
    /// uncommitted changes. Equal versions mean equal catalogs, so plans may be cached by it.
    public long version() {
        return version;
    }

    /// This catalog with uncommitted changes: the new entry for each oid, or none to drop it.
    public Catalog with(Map<Long, Optional<Entry>> changes) {
        return with(changes, PRIVATE_VERSIONS.decrementAndGet());
    }

    public Catalog with(Map<Long, Optional<Entry>> changes, long newVersion) {
        Map<Long, Entry> changed = new HashMap<>(entries);
        changes.forEach((oid, entry) -> changed.compute(oid, (_, _) -> entry.orElse(null)));
        return new Catalog(newVersion, changed.values());
    }

    /// The names that two objects claim. A committed catalog has none.
    public List<String> clashes() {
        return clashes;
    }

    /// All entries of a kind, by oid.
    public <E extends Entry> List<E> all(Class<E> kind) {
        return entries.values().stream().filter(kind::isInstance).map(kind::cast).toList();
    }

    public Optional<Entry> find(long oid) {
        return Optional.ofNullable(entries.get(oid));
    }

    /// The replica groups that may hold shards.
    public List<Integer> servingGroups() {
        return entries.get(ServingGroups.OID) instanceof ServingGroups groups
                ? groups.ids()
                : List.of();
    }

    public Optional<Database> findDatabase(String name) {
        return Optional.ofNullable(databases.get(name));
    }

    public Optional<Role> findRole(String name) {
        return Optional.ofNullable(roles.get(name));
    }

    public Optional<Role> findRole(long oid) {
        return entries.get(oid) instanceof Role role ? Optional.of(role) : Optional.empty();
    }

    public Role role(long oid) {
        return findRole(oid).orElseThrow();
    }

    /// The owner and the grants of an object. Those of an index are its table's.
    public Access access(long object) {
        long subject = relationsByOid.get(object) instanceof Index index ? index.table() : object;
        return entries.get(Access.oidFor(subject)) instanceof Access access
                ? access
                : new Access(subject, Role.BOOTSTRAP, null);
    }

    /// An object as messages name it: `table orders`.
    public String describe(long oid) {
        Relation relation = relationsByOid.get(oid);
        return relation != null
                ? relation.noun() + " " + relation.name()
                : switch (entries.get(oid)) {
                    case Database database -> "database " + database.name();
                    case Schema schema -> "schema " + schema.name();
                    case UserType type -> "type " + type.type().name();
                    case null, default -> "object " + oid;
                };
    }

    public Optional<Schema> findSchema(long database, String name) {
        return Optional.ofNullable(schemas.get(new Name(database, name)));
    }

    public List<Schema> schemas(long database) {
        return all(Schema.class).stream().filter(schema -> schema.database() == database).toList();
    }

    public Optional<UserType> findType(long schema, String name) {
        return Optional.ofNullable(types.get(new Name(schema, name)));
    }

    public Optional<Relation> findRelation(long oid) {
        return Optional.ofNullable(relationsByOid.get(oid));
    }

    public Optional<Relation> findRelation(long schema, String name) {
        return Optional.ofNullable(relationsByName.get(new Name(schema, name)));
    }

    /// The relation of this name in the first schema of `searchPath` that has one.
    public Optional<Relation> findRelation(long database, List<String> searchPath, String name) {
        return searchPath.stream()
                .flatMap(
                        schema ->
                                findSchema(database, schema)
                                        .flatMap(found -> findRelation(found.oid(), name))
                                        .stream())
                .findFirst();
    }

    /// The tables, indexes, views and sequences of a schema, by oid.
    public List<Relation> relations(long schema) {
        return relationsByName.entrySet().stream()
                .filter(named -> named.getKey().container() == schema)
                .map(Map.Entry::getValue)
                .sorted(Comparator.comparingLong(Relation::oid))
                .toList();
    }

    /// The tables, views, sequences and types of a schema.
    public List<Entry> entriesIn(long schema) {
        return entries.values().stream()
                .filter(
                        entry ->
                                entry instanceof Relation relation
                                        ? schemaOf(relation).oid() == schema
                                        : entry instanceof UserType type && type.schema() == schema)
                .toList();
    }

    /// The foreign keys that refer to a table.
    public List<Reference> referencesTo(long table) {
        return references.getOrDefault(table, List.of());
    }

    public Schema schema(long oid) {
        return (Schema) find(oid).orElseThrow();
    }

    public Table table(long oid) {
        return (Table) find(oid).orElseThrow();
    }

    public Schema schemaOf(Relation relation) {
        return schema(
                switch (relation) {
                    case Table table -> table.schema();
                    case View view -> view.schema();
                    case Sequence sequence -> sequence.schema();
                    case Index index -> table(index.table()).schema();
                    default ->
                            throw new IllegalArgumentException(relation.name() + " is not stored");
                });
    }

    /// A table followed by its partitions, at every depth.
    public List<Table> withPartitions(Table table) {
        return Stream.concat(
                        Stream.of(table),
                        table.partitionIds().stream()
                                .flatMap(oid -> withPartitions(table(oid)).stream()))
                .toList();
    }

    /// The comment on an object, or with a column id other than `Comments.ITSELF`, on that column.
    public Optional<String> comment(long oid, int columnId) {
        return entries.get(-oid) instanceof Comments comments
                ? Optional.ofNullable(comments.texts().get(columnId))
                : Optional.empty();
    }

    /// The catalog to bind a view's text against. It holds only the relations that the view uses,
    /// under the names and with the columns that they had when it was made, so that renaming or
    /// adding things since has not changed its meaning. Take nested views and partitions from this
    /// catalog, not from the one returned.
    public Catalog asSeenBy(View view) {
        List<Entry> seen = new ArrayList<>(all(Database.class));
        seen.addAll(all(Schema.class));
        seen.addAll(all(UserType.class));
        for (View.Use use : view.uses()) {
            seen.add(
                    switch (find(use.relation()).orElseThrow()) {
                        case Table table -> asSeenBy(use, table);
                        case View inner -> inner.moved(use.schema(), use.name());
                        case Entry other -> other;
                    });
        }
        return new Catalog(version, seen);
    }

    private static Table asSeenBy(View.Use use, Table table) {
        TableDraft draft = new TableDraft(table);
        draft.schema = use.schema();
        draft.name = use.name();
        draft.columns.removeIf(column -> !use.columnNames().containsKey(column.id()));
        draft.columns.replaceAll(
                column -> column.withName(requireNonNull(use.columnNames().get(column.id()))));
        draft.indexes.removeIf(
                index -> !use.columnNames().keySet().containsAll(index.columnsRead()));
        draft.constraints.removeIf(
                constraint ->
                        !(constraint instanceof Constraint.Key key)
                                || draft.indexes.stream()
                                        .noneMatch(index -> index.oid() == key.index()));
        return draft.build(table.oid(), table.version());
    }
}
