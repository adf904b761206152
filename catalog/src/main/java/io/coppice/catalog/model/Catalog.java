package io.coppice.catalog.model;

import io.coppice.catalog.model.CatalogStore.Named;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/// Every definition in the cluster at one moment. It never changes, and is safe to share.
public final class Catalog {
    /// Catalogs with uncommitted changes count downwards, so that no two share a version.
    private static final AtomicLong PRIVATE_VERSIONS = new AtomicLong();

    /// A foreign key, and the table that has it.
    public record Reference(Table child, Constraint.ForeignKey key) {}

    private final long version;
    private final CatalogStore entries;
    private final boolean hasRowSecurity;
    private final boolean hasOperators;
    private final boolean hasCasts;

    /// Every UPDATE and DELETE asks.
    private final Map<Long, List<Reference>> referencesByTable = new ConcurrentHashMap<>();

    /// The plan of every write to a partitioned table asks.
    private final Map<Long, List<Table>> detachingByTable = new ConcurrentHashMap<>();

    public Catalog(long version, Collection<? extends Entry> all) {
        this(version, storeOf(all));
    }

    private Catalog(long version, CatalogStore entries) {
        this.version = version;
        this.entries = entries;
        hasRowSecurity = entries.count(new CatalogStore.WithRowSecurity()) > 0;
        hasOperators = entries.count(new CatalogStore.OfKind(Operator.class)) > 0;
        hasCasts = entries.count(new CatalogStore.OfKind(Cast.class)) > 0;
    }

    private static CatalogStore storeOf(Collection<? extends Entry> all) {
        CatalogStore store = CatalogStore.EMPTY;
        for (Entry entry : all) {
            store = store.with(entry.oid(), entry);
        }
        return store;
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
        CatalogStore changed = entries;
        for (Map.Entry<Long, Optional<Entry>> change : changes.entrySet()) {
            changed = changed.with(change.getKey(), change.getValue().orElse(null));
        }
        return new Catalog(newVersion, changed);
    }

    /// A name of one of its entries that another has too. A committed catalog has none.
    public Optional<String> clashOf(Entry entry) {
        return CatalogStore.namesOf(entry).stream()
                .filter(name -> entries.count(name) > 1)
                .map(Named::name)
                .findFirst();
    }

    /// All entries of a kind, by oid.
    public <E extends Entry> List<E> all(Class<E> kind) {
        return kind.isRecord()
                ? entries.all(new CatalogStore.OfKind(kind)).map(kind::cast).toList()
                : Lists.only(List.copyOf(entries.all()), kind);
    }

    /// The entries whose [Needs] include an oid, by their own.
    public List<Entry> dependentsOf(long oid) {
        return entries.all(new CatalogStore.Needing(oid)).toList();
    }

    /// All but the key tables, by oid.
    public List<Table> userTables() {
        return Lists.filter(all(Table.class), table -> !table.holdsKeys());
    }

    /// Whether any table has row security enabled.
    public boolean hasRowSecurity() {
        return hasRowSecurity;
    }

    public DependencyGraph dependencies() {
        return new DependencyGraph(this);
    }

    /// The tables of a colocation, by oid.
    public Stream<Table> colocated(long colocation) {
        return entries.all(new CatalogStore.Colocated(colocation)).map(Table.class::cast);
    }

    private <E> Optional<E> findNamed(Class<E> kind, long container, String name) {
        return Optional.ofNullable(entries.first(new Named(kind, container, name))).map(kind::cast);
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
        return findNamed(Database.class, Named.CLUSTER, name);
    }

    public Optional<Role> findRole(String name) {
        return findNamed(Role.class, Named.CLUSTER, name);
    }

    public Optional<Role> findRole(long oid) {
        return entries.get(oid) instanceof Role role ? Optional.of(role) : Optional.empty();
    }

    public Role role(long oid) {
        return findRole(oid).orElseThrow();
    }

    /// The owner and the grants of an object. Those of an index are its table's.
    public Access access(long object) {
        long subject =
                entries.first(new CatalogStore.HoldingIndex(object)) instanceof Table table
                        ? table.oid()
                        : object;
        return entries.get(Access.oidFor(subject)) instanceof Access access
                ? access
                : new Access(subject, Role.BOOTSTRAP, null);
    }

    /// An object as messages name it: `table orders`.
    public String describe(long oid) {
        Relation relation = findRelation(oid).orElse(null);
        return relation != null && !(relation instanceof CompositeRelation)
                ? relation.noun() + " " + relation.name()
                : switch (entries.get(oid)) {
                    case Database database -> "database " + database.name();
                    case Routine routine -> routine.noun() + " " + routine.name();
                    case Operator operator -> "operator " + operator.name();
                    case Schema schema -> "schema " + schema.name();
                    case Extension extension -> "extension " + extension.name();
                    case NamedType type -> "type " + type.sqlType().internalName();
                    case null, default -> "object " + oid;
                };
    }

    public Optional<Schema> findSchema(long database, String name) {
        return findNamed(Schema.class, database, name);
    }

    public Optional<Extension> findExtension(long database, String name) {
        return findNamed(Extension.class, database, name);
    }

    /// The functions of one name in a schema.
    public List<Routine> routines(long schema, String name) {
        return entries.all(new CatalogStore.Overloads(schema, name))
                .map(Routine.class::cast)
                .toList();
    }

    /// Whether users have made any, in any database.
    public boolean hasOperators() {
        return hasOperators;
    }

    public boolean hasCasts() {
        return hasCasts;
    }

    /// The operators of one name in a schema.
    public List<Operator> operators(long schema, String name) {
        return entries.all(new CatalogStore.Symbol(schema, name))
                .map(Operator.class::cast)
                .toList();
    }

    public List<Cast> casts(long database) {
        return Lists.only(dependentsOf(database), Cast.class);
    }

    /// By the oids of its types.
    public Optional<Cast> findCast(long database, long source, long target) {
        return findNamed(Cast.class, database, Cast.key(source, target));
    }

    public List<Schema> schemas(long database) {
        return Lists.only(dependentsOf(database), Schema.class);
    }

    /// An enum, a domain, or the relation whose rows have the type of this name.
    public Optional<NamedType> findType(long schema, String name) {
        return findNamed(NamedType.class, schema, name)
                .or(
                        () ->
                                findRelation(schema, name)
                                        .filter(Catalog::hasRowType)
                                        .map(NamedType.class::cast));
    }

    private static boolean hasRowType(Relation relation) {
        return relation instanceof TypedRelation typed && typed.rowType() != null;
    }

    /// The entry that defines the type of this oid, or its elements' type.
    public Optional<NamedType> findType(long oid) {
        return Optional.ofNullable((NamedType) entries.first(new CatalogStore.DefiningType(oid)));
    }

    public Optional<Relation> findRelation(long oid) {
        if (entries.get(oid) instanceof Relation relation) {
            return Optional.of(relation);
        }
        return entries.first(new CatalogStore.HoldingIndex(oid)) instanceof Table table
                ? Optional.of(table.index(oid))
                : Optional.empty();
    }

    public Optional<Relation> findRelation(long schema, String name) {
        Entry holder = entries.first(new Named(Relation.class, schema, name));
        if (holder instanceof Relation relation && relation.name().equals(name)) {
            return Optional.of(relation);
        }
        return CatalogStore.relationsOf(holder)
                .filter(index -> index.name().equals(name))
                .findFirst();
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
        return entriesIn(schema).stream()
                .flatMap(CatalogStore::relationsOf)
                .sorted(Comparator.comparingLong(Relation::oid))
                .toList();
    }

    /// The tables, views, sequences and types of a schema.
    public List<Entry> entriesIn(long schema) {
        return Lists.filter(dependentsOf(schema), entry -> !(entry instanceof Access));
    }

    /// The foreign keys that refer to a table.
    public List<Reference> referencesTo(long table) {
        return referencesByTable.computeIfAbsent(table, this::findReferencesTo);
    }

    private List<Reference> findReferencesTo(long table) {
        List<Reference> references = new ArrayList<>();
        for (Table child :
                Lists.only(
                        Lists.concat(find(table).stream().toList(), dependentsOf(table)),
                        Table.class)) {
            for (Constraint.ForeignKey key : child.constraints(Constraint.ForeignKey.class)) {
                if (key.parent() == table) {
                    references.add(new Reference(child, key));
                }
            }
        }
        return List.copyOf(references);
    }

    /// The foreign keys that may refer to a table's rows: its own, and those of the tables above it.
    public List<Reference> referencesToRowsOf(Table table) {
        List<Reference> own = referencesTo(table.oid());
        return table.parent() == null
                ? own
                : Lists.concat(own, referencesToRowsOf(table(table.parent())));
    }

    /// The foreign key as it was declared, of which a partition has a copy.
    public Reference declared(Reference reference) {
        Table parent =
                reference.child().parent() == null ? null : table(reference.child().parent());
        return parent != null
                        && parent.originalOf(reference.child(), reference.key()).orElse(null)
                                instanceof Constraint.ForeignKey key
                ? declared(new Reference(parent, key))
                : reference;
    }

    /// The constraint of a partition's parent that one of its own stands for.
    public Optional<Constraint> originalOf(Table table, Constraint constraint) {
        return Optional.ofNullable(table.parent())
                .flatMap(parent -> table(parent).originalOf(table, constraint));
    }

    /// A constraint and those that stand for it in partitions, by the oids of their tables, parents first.
    public Map<Long, Constraint> withCopies(Table table, Constraint constraint) {
        Map<Long, Constraint> all = new LinkedHashMap<>(Map.of(table.oid(), constraint));
        for (Table partition : Lists.map(table.partitionIds(), this::table)) {
            partition.copyOf(constraint).ifPresent(copy -> all.putAll(withCopies(partition, copy)));
        }
        return all;
    }

    /// The column whose NOT NULL has this name, unless another constraint has it too.
    public Optional<Column> findNotNull(Table table, String name) {
        if (table.findConstraint(name).isPresent()) {
            return Optional.empty();
        }
        return table.columns().stream()
                .filter(column -> column.notNull() && notNullName(table, column).equals(name))
                .findFirst();
    }

    /// The name under which a column's NOT NULL is listed. A partition's is that of its parent.
    public String notNullName(Table table, Column column) {
        if (column.notNullName() != null) {
            return column.notNullName();
        }
        Table parent = table.parent() == null ? null : table(table.parent());
        Column above = parent == null ? null : parent.findColumn(column.name()).orElseThrow();
        return parent != null && above != null && above.notNull()
                ? notNullName(parent, above)
                : table.usualNotNullName(column);
    }

    /// An error with the name of its table's schema, in place of the oid that [Table#blame] gave it, and so for the
    /// functions of a key that it shows.
    public SqlError withSchemaName(SqlError error) {
        SqlError.Report report = error.report();
        Map<SqlError.Field, String> fields = new HashMap<>(report.fields());
        String oid = fields.remove(SqlError.Field.SCHEMA_OID);
        if (oid == null) {
            return error;
        }
        if (entries.get(Long.parseLong(oid)) instanceof Schema schema) {
            fields.put(SqlError.Field.SCHEMA, schema.name());
        }
        fields.computeIfPresent(SqlError.Field.DETAIL, (_, detail) -> Routine.named(detail, this));
        return new SqlError.Report(report.state(), report.message(), fields).toError();
    }

    public Schema schema(long oid) {
        return (Schema) find(oid).orElseThrow();
    }

    public Table table(long oid) {
        return (Table) find(oid).orElseThrow();
    }

    public KeyTable keyTable(GlobalKey key) {
        return new KeyTable(table(key.keyTable()));
    }

    /// The topmost table above a partition, or else the table itself.
    public Table rootOf(Table table) {
        return table.parent() == null ? table : rootOf(table(table.parent()));
    }

    public Schema schemaOf(Relation relation) {
        return schema(
                switch (relation) {
                    case TypedRelation typed -> typed.schema();
                    case Sequence sequence -> sequence.schema();
                    case Index index -> table(index.table()).schema();
                    default ->
                            throw new IllegalArgumentException(relation.name() + " is not stored");
                });
    }

    /// Whether an entry is a relation or a type of some session's temporary schema.
    public boolean isTemporary(long oid) {
        return switch (entries.get(oid)) {
            case Routine routine -> schema(routine.schema()).isTemporary();
            case Operator operator -> schema(operator.schema()).isTemporary();
            case Relation relation -> schemaOf(relation).isTemporary();
            case NamedType type -> schema(type.schema()).isTemporary();
            case null, default -> false;
        };
    }

    /// The direct partitions of a table, or the parts that they have of one of its indexes.
    public List<Relation> partitionsOf(Relation relation) {
        return switch (relation) {
            case Table table -> Lists.map(table.partitionIds(), this::table);
            case Index index ->
                    table(index.table()).partitionIds().stream()
                            .<Relation>flatMap(oid -> table(oid).partOf(index.oid()).stream())
                            .toList();
            default -> List.of();
        };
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

    /// The tables below one that statements on it pass over, since they are being detached.
    public List<Table> detachingBelow(Table table) {
        return table.partitioning() == null
                ? List.of()
                : detachingByTable.computeIfAbsent(table.oid(), _ -> findDetachingBelow(table));
    }

    private List<Table> findDetachingBelow(Table table) {
        return withPartitions(table).stream()
                .map(Table::partitioning)
                .filter(Objects::nonNull)
                .flatMap(partitioning -> partitioning.detaching().stream())
                .flatMap(oid -> withPartitions(table(oid)).stream())
                .toList();
    }

    /// This catalog without the detaching that began after an older one.
    public Catalog detachingAsIn(Catalog older) {
        Map<Long, Optional<Entry>> changes = new HashMap<>();
        for (Table table : older.version == version ? List.<Table>of() : all(Table.class)) {
            Partitioning partitioning = table.partitioning();
            Optional<Long> partition =
                    partitioning == null ? Optional.empty() : partitioning.detaching();
            if (partitioning != null
                    && partition.isPresent()
                    && older.find(table.oid()).orElse(null) instanceof Table before
                    && !before.isDetaching(partition.get())) {
                Table whole =
                        table.annotated(
                                draft -> draft.partitioning = partitioning.withDetaching(null));
                changes.put(table.oid(), Optional.of(whole));
            }
        }
        return changes.isEmpty() ? this : with(changes);
    }
}
