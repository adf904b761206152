package io.coppice.coordinator.system.view;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.AttributeTuning;
import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Comments;
import io.coppice.catalog.model.CompositeRelation;
import io.coppice.catalog.model.Constraint;
import io.coppice.catalog.model.Entry;
import io.coppice.catalog.model.Index;
import io.coppice.catalog.model.Materialization;
import io.coppice.catalog.model.Partitioning;
import io.coppice.catalog.model.Privilege;
import io.coppice.catalog.model.Relation;
import io.coppice.catalog.model.RowSecurity;
import io.coppice.catalog.model.Sequence;
import io.coppice.catalog.model.SequencePosition;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.TypedRelation;
import io.coppice.catalog.model.View;
import io.coppice.coordinator.system.SessionView;
import io.coppice.coordinator.system.describe.AccessText;
import io.coppice.coordinator.system.describe.CatalogObjects;
import io.coppice.coordinator.system.describe.Definitions;
import io.coppice.coordinator.system.describe.PartitionDefinitions;
import io.coppice.coordinator.system.describe.Routines;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.SqlArray;
import io.coppice.engine.types.SqlType;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The relations of `pg_catalog` that describe tables, views, indexes and sequences. Shards are not in them.
public final class RelationCatalogs {
    static final long PG_CLASS = 1259;
    static final long PG_NAMESPACE = 2615;
    static final long PG_CONSTRAINT = 2606;
    static final long PG_ATTRDEF = 2604;
    public static final String PUBLIC_COMMENT = "standard public schema";

    private enum AccessMethod {
        HEAP(2),
        BTREE(403),
        HASH(405),
        GIST(783),
        GIN(2742),
        BRIN(3580),
        SPGIST(4000),
        BLOOM(13_900),
        PROJECTION(13_901);

        private final long oid;

        AccessMethod(long oid) {
            this.oid = oid;
        }
    }

    static long oidOf(Index.Kind method) {
        return AccessMethod.valueOf(method.name()).oid;
    }

    private record Comment(long subject, long catalog, int columnId, String text) {}

    private RelationCatalogs() {}

    public static List<SystemRelation<?>> all() {
        return List.of(
                namespaces(),
                classes(),
                attributes(),
                defaults(),
                accessMethods(),
                inherits(),
                partitionedTables(),
                sequences(),
                Dependencies.relation(),
                Dependencies.rules(),
                descriptions(),
                tablesView(),
                viewsView(),
                MaterializedViews.relation(),
                sequencesView());
    }

    private static SystemRelation<?> namespaces() {
        return SystemRelation.of(
                        "pg_namespace", PG_NAMESPACE, view -> CatalogObjects.of(view).namespaces())
                .column("oid oid", CatalogObjects.Namespace::oid)
                .column("nspname name", CatalogObjects.Namespace::name)
                .lookup(
                        "nspowner oid",
                        (view, namespace) -> AccessText.of(view).owner(namespace.oid()))
                .lookup(
                        "nspacl text[]",
                        (view, namespace) -> AccessText.of(view).acl(namespace.oid()));
    }

    private static SystemRelation<?> classes() {
        return SystemRelation.of("pg_class", PG_CLASS, view -> CatalogObjects.of(view).relations())
                .column("oid oid", CatalogObjects.Listed::oid)
                .column("relname name", CatalogObjects.Listed::name)
                .column("relnamespace oid", row -> row.namespace().oid())
                .column(
                        "reltype oid",
                        row -> row.stored() instanceof TypedRelation typed ? typed.typeOid() : 0)
                .constant("reloftype oid", 0)
                .lookup("relowner oid", (view, row) -> AccessText.of(view).owner(row.oid()))
                .column(
                        "relam oid",
                        row ->
                                row.index()
                                        .map(index -> oidOf(index.kind()))
                                        .orElse(
                                                row.kind() == 'r' || row.kind() == 'm'
                                                        ? AccessMethod.HEAP.oid
                                                        : 0))
                .constant("relfilenode oid, reltablespace oid, relpages int4", 0)
                .lookup(
                        "reltuples float4",
                        (view, row) ->
                                row.table()
                                        .map(table -> view.cluster().statistics().of(table).rows())
                                        .orElse(-1L))
                .constant("relallvisible int4, relallfrozen int4, reltoastrelid oid", 0)
                .column(
                        "relhasindex bool",
                        row -> row.table().filter(table -> !table.indexes().isEmpty()).isPresent())
                .constant("relisshared bool", false)
                .lookup("relpersistence char", RelationCatalogs::persistenceOf)
                .column("relkind char", CatalogObjects.Listed::kind)
                .column("relnatts int2", CatalogObjects.Listed::lastColumnId)
                .column(
                        "relchecks int2",
                        row -> row.table().map(RelationCatalogs::checkCount).orElse(0))
                .column("relhasrules bool", row -> row.rule().isPresent())
                .lookup(
                        "relhastriggers bool",
                        (view, row) ->
                                row.table().filter(table -> hasTriggers(view, table)).isPresent()
                                        || row.view()
                                                .filter(each -> !each.triggers().isEmpty())
                                                .isPresent())
                .lookup(
                        "relhassubclass bool",
                        (view, row) ->
                                row.stored() != null
                                        && !view.catalog().partitionsOf(row.stored()).isEmpty())
                .column("relrowsecurity bool", row -> rowSecurityOf(row).enabled())
                .column("relforcerowsecurity bool", row -> rowSecurityOf(row).forced())
                .column(
                        "relispopulated bool",
                        row -> row.materialization().map(Materialization::populated).orElse(true))
                .column(
                        "relreplident char",
                        row ->
                                row.table()
                                        .map(table -> initialOf(table.tuning().replicaIdentity()))
                                        .orElse('n'))
                .column("relispartition bool", row -> row.parent().isPresent())
                .constant("relrewrite oid, relfrozenxid oid, relminmxid oid", 0)
                .lookup("relacl text[]", (view, row) -> AccessText.of(view).acl(row.oid()))
                .column(
                        "reloptions text[]",
                        row ->
                                row.table()
                                        .map(Table::options)
                                        .or(() -> row.index().map(Index::options))
                                        .or(() -> row.view().map(View::options))
                                        .map(RelationCatalogs::portable)
                                        .filter(options -> !options.isEmpty()))
                .lookup(
                        "relpartbound text",
                        (view, row) ->
                                row.table()
                                        .flatMap(new PartitionDefinitions(view)::partitionBound));
    }

    private static char persistenceOf(SessionView view, CatalogObjects.Listed row) {
        if (row.namespace().name().startsWith(io.coppice.catalog.model.Schema.TEMPORARY_PREFIX)) {
            return 't';
        }
        boolean unlogged =
                row.stored() instanceof Sequence sequence
                        ? sequence.unlogged()
                        : CatalogObjects.of(view).tuningOf(row).unlogged();
        return unlogged ? 'u' : 'p';
    }

    /// The catalogs' code for most choices.
    private static char initialOf(Enum<?> choice) {
        return Character.toLowerCase(choice.name().charAt(0));
    }

    private static RowSecurity rowSecurityOf(CatalogObjects.Listed row) {
        return row.table().map(Table::rowSecurity).orElse(RowSecurity.NONE);
    }

    private static int checkCount(Table table) {
        return table.constraints(Constraint.Check.class).size();
    }

    /// PostgreSQL keeps foreign keys with triggers, so tools look for keys only where it has some.
    private static boolean hasTriggers(SessionView view, Table table) {
        return !table.triggers().isEmpty()
                || !table.constraints(Constraint.ForeignKey.class).isEmpty()
                || !view.catalog().referencesTo(table.oid()).isEmpty();
    }

    private static SystemRelation<?> attributes() {
        return SystemRelation.of(
                        "pg_attribute", 1249, view -> CatalogObjects.of(view).attributesAndGaps())
                .column("attrelid oid", row -> row.relation().oid())
                .column("attname name", row -> row.column().name())
                .column("atttypid oid", row -> row.isDropped() ? 0 : row.column().type().oid())
                .column("attlen int2", row -> row.column().type().kind().widthBytes())
                .column("attnum int2", row -> row.column().id())
                .column("atttypmod int4", row -> CatalogObjects.modifierOf(row.column().type()))
                .column("attndims int2", row -> TypeCatalogs.isArray(row.column().type()) ? 1 : 0)
                .column("attbyval bool", row -> TypeCatalogs.isByValue(row.column().type()))
                .constant("attalign char", 'i')
                .lookup("attstorage char", RelationCatalogs::storageCode)
                .lookup("attcompression char", RelationCatalogs::compressionCode)
                .column("attnotnull bool", row -> row.column().notNull())
                .column("atthasdef bool", row -> hasDefinition(row.column()))
                .column("atthasmissing bool", row -> row.column().absent() != null)
                .column(
                        "attidentity char",
                        row ->
                                switch (row.column().identity()) {
                                    case NONE -> "";
                                    case BY_DEFAULT -> "d";
                                    case ALWAYS -> "a";
                                })
                .column("attgenerated char", RelationCatalogs::generatedCode)
                .column("attisdropped bool", CatalogObjects.Attribute::isDropped)
                .column(
                        "attislocal bool",
                        row ->
                                row.isDropped()
                                        || row.relation().table().map(Table::parent).isEmpty())
                .column(
                        "attinhcount int2",
                        row -> row.relation().table().map(Table::parent).stream().count())
                .column("attcollation oid", row -> CollationCatalog.oidOf(row.column()))
                .lookup("attstattarget int2", (view, row) -> tuningOf(view, row).statistics())
                .lookup(
                        "attacl text[]",
                        (view, row) ->
                                AccessText.of(view).acl(row.relation().oid(), row.column().id()))
                .lookup(
                        "attoptions text[]",
                        (view, row) ->
                                Optional.of(portable(tuningOf(view, row).options()))
                                        .filter(options -> !options.isEmpty()))
                .nulls("attfdwoptions text[]")
                .lookup("attmissingval text[]", RelationCatalogs::missingValue);
    }

    private static AttributeTuning tuningOf(SessionView view, CatalogObjects.Attribute row) {
        return CatalogObjects.of(view)
                .tuningOf(row.relation())
                .attribute(row.relation().oid(), row.column().id());
    }

    private static char storageCode(SessionView view, CatalogObjects.Attribute row) {
        return switch (tuningOf(view, row).storage()) {
            case PLAIN -> 'p';
            case EXTERNAL -> 'e';
            case EXTENDED -> 'x';
            case MAIN -> 'm';
            case null -> TypeCatalogs.storage(row.column().type());
        };
    }

    private static String compressionCode(SessionView view, CatalogObjects.Attribute row) {
        AttributeTuning.Compression method = tuningOf(view, row).compression();
        return method == null ? "" : String.valueOf(initialOf(method));
    }

    private static @Nullable List<String> missingValue(
            SessionView view, CatalogObjects.Attribute row) {
        return row.column().absent() instanceof Expr.Constant(var type, var value) && value != null
                ? List.of(type.toText(value, view.planning().environment().textContext()))
                : null;
    }

    private static String generatedCode(CatalogObjects.Attribute row) {
        return row.column().generation() instanceof Column.Generation(_, boolean virtual)
                ? virtual ? "v" : "s"
                : "";
    }

    private static boolean hasDefinition(Column column) {
        return hasPlainDefault(column) || column.generation() != null;
    }

    static boolean hasPlainDefault(Column column) {
        return column.defaultValue() != null && column.identity() == Column.Identity.NONE;
    }

    private static SystemRelation<?> defaults() {
        return SystemRelation.of(
                        "pg_attrdef",
                        PG_ATTRDEF,
                        view ->
                                CatalogObjects.of(view)
                                        .attributes()
                                        .filter(row -> hasDefinition(row.column())))
                .column("oid oid", CatalogObjects.Attribute::defaultOid)
                .column("adrelid oid", row -> row.relation().oid())
                .column("adnum int2", row -> row.column().id())
                .lookup("adbin text", (view, row) -> new Definitions(view).definitionOf(row));
    }

    /// An array that counts from zero, as `int2vector` and `oidvector` do.
    static SqlArray vector(SqlType type, Stream<Integer> numbers) {
        return SqlArray.of(type, numbers.map(Integer::longValue).toList()).startingAt(0);
    }

    private static SystemRelation<?> accessMethods() {
        return SystemRelation.of("pg_am", 2601, _ -> Stream.of(AccessMethod.values()))
                .column("oid oid", method -> method.oid)
                .column("amname name", method -> method.name().toLowerCase(Locale.ROOT))
                .constant("amhandler regproc", 0)
                .column("amtype char", method -> method == AccessMethod.HEAP ? 't' : 'i');
    }

    private static SystemRelation<?> inherits() {
        return SystemRelation.of(
                        "pg_inherits",
                        2611,
                        view ->
                                CatalogObjects.of(view)
                                        .userRelations()
                                        .filter(row -> row.parent().isPresent()))
                .column("inhrelid oid", CatalogObjects.Listed::oid)
                .column("inhparent oid", CatalogObjects.Listed::parent)
                .constant("inhseqno int4", 1)
                .lookup("inhdetachpending bool", RelationCatalogs::isDetaching);
    }

    private static boolean isDetaching(SessionView view, CatalogObjects.Listed child) {
        return child.parent().flatMap(view.planning().catalog()::find).orElse(null)
                        instanceof Table parent
                && parent.isDetaching(child.oid());
    }

    private static SystemRelation<?> partitionedTables() {
        return SystemRelation.of(
                        "pg_partitioned_table",
                        3350,
                        view ->
                                CatalogObjects.of(view)
                                        .tables()
                                        .flatMap(RelationCatalogs::partitioningOf))
                .column("partrelid oid", Map.Entry::getKey)
                .column("partstrat char", row -> initialOf(row.getValue().strategy()))
                .column("partnatts int2", row -> row.getValue().columnIds().size())
                .column(
                        "partdefid oid",
                        row ->
                                row.getValue().partitions().stream()
                                        .filter(RelationCatalogs::isDefault)
                                        .map(Partitioning.Partition::table)
                                        .findFirst()
                                        .orElse(0L))
                .column(
                        "partattrs int2vector",
                        row -> vector(SqlType.INT2, row.getValue().columnIds().stream()))
                .nulls("partclass oid[], partcollation oid[]")
                .lookup(
                        "partexprs text",
                        (view, row) ->
                                new PartitionDefinitions(view)
                                        .keyExpressions(view.catalog().table(row.getKey())));
    }

    private static Stream<Map.Entry<Long, Partitioning>> partitioningOf(Table table) {
        return Stream.ofNullable(table.partitioning())
                .map(partitioning -> Map.entry(table.oid(), partitioning));
    }

    private static boolean isDefault(Partitioning.Partition partition) {
        return partition.bound() instanceof Partitioning.Bound.Default;
    }

    private static SystemRelation<?> sequences() {
        return SystemRelation.of(
                        "pg_sequence", 2224, view -> CatalogObjects.of(view).stored(Sequence.class))
                .column("seqrelid oid", Sequence::oid)
                .column("seqtypid oid", sequence -> sequence.type().oid())
                .column("seqstart int8", Sequence::start)
                .column("seqincrement int8", Sequence::increment)
                .column("seqmax int8", Sequence::max)
                .column("seqmin int8", Sequence::min)
                .column("seqcache int8", Sequence::cache)
                .column("seqcycle bool", Sequence::cycle);
    }

    private static SystemRelation<?> descriptions() {
        return SystemRelation.of("pg_description", 2609, RelationCatalogs::comments)
                .column("objoid oid", Comment::subject)
                .column("classoid oid", Comment::catalog)
                .column("objsubid int4", Comment::columnId)
                .column("description text", Comment::text);
    }

    private static Stream<Comment> comments(SessionView view) {
        CatalogObjects listing = CatalogObjects.of(view);
        Map<Long, Long> catalogs = new HashMap<>();
        listing.namespaces().forEach(namespace -> catalogs.put(namespace.oid(), PG_NAMESPACE));
        listing.userRelations().forEach(relation -> catalogs.put(relation.oid(), PG_CLASS));
        listing.rules().forEach(rule -> catalogs.putIfAbsent(rule.oid(), PG_CONSTRAINT));
        listing.userTypes().forEach(type -> catalogs.putIfAbsent(type.oid(), TypeCatalogs.PG_TYPE));
        listing.domainRules().forEach(each -> catalogs.put(each.rule().oid(), PG_CONSTRAINT));
        Routines.stored(view.planning())
                .forEach(routine -> catalogs.put(routine.oid(), RoutineCatalogs.PG_PROC));
        ExtensionCatalogs.installed(view)
                .forEach(each -> catalogs.put(each.oid(), ExtensionCatalogs.PG_EXTENSION));
        OperatorCatalogs.operatorsOf(view)
                .forEach(each -> catalogs.put(each.oid(), OperatorCatalogs.PG_OPERATOR));
        view.catalog()
                .casts(listing.database())
                .forEach(each -> catalogs.put(each.oid(), OperatorCatalogs.PG_CAST));
        PolicyCatalogs.oids(view).forEach(oid -> catalogs.put(oid, PolicyCatalogs.PG_POLICY));
        TriggerCatalogs.byOid(view)
                .keySet()
                .forEach(oid -> catalogs.put(oid, (long) TriggerCatalogs.PG_TRIGGER));
        Stream<Comments> standard =
                listing.namespaces()
                        .filter(namespace -> hasStandardComment(namespace, view))
                        .map(RelationCatalogs::standardComment);
        Stream<Comments> ofNotNull =
                listing.notNullComments().entrySet().stream()
                        .map(
                                text ->
                                        new Comments(
                                                text.getKey(),
                                                Map.of(Comments.ITSELF, text.getValue())));
        return Stream.concat(
                        Stream.concat(standard, ofNotNull),
                        view.catalog().all(Comments.class).stream())
                .filter(comments -> catalogs.containsKey(comments.subject()))
                .flatMap(
                        comments ->
                                rowsOf(
                                        comments,
                                        requireNonNull(catalogs.get(comments.subject())),
                                        view));
    }

    private static boolean hasStandardComment(
            CatalogObjects.Namespace namespace, SessionView view) {
        return namespace.isPublic()
                && view.catalog().comment(namespace.oid(), Comments.ITSELF).isEmpty();
    }

    private static Comments standardComment(CatalogObjects.Namespace namespace) {
        return new Comments(namespace.oid(), Map.of(Comments.ITSELF, PUBLIC_COMMENT));
    }

    /// A composite type's own comment is that of a type, and those on its attributes are of a relation.
    private static Stream<Comment> rowsOf(Comments comments, long catalog, SessionView view) {
        Entry subject = view.catalog().find(comments.subject()).orElse(null);
        Function<Map.Entry<Integer, String>, Comment> rowOf =
                text -> {
                    int part = text.getKey();
                    if (subject instanceof CompositeRelation type && part == Comments.ITSELF) {
                        return new Comment(
                                type.typeOid(), TypeCatalogs.PG_TYPE, part, text.getValue());
                    }
                    return new Comment(comments.subject(), catalog, part, text.getValue());
                };
        return comments.texts().entrySet().stream()
                .filter(text -> text.getKey() >= Comments.ITSELF)
                .map(rowOf);
    }

    private static SystemRelation<?> tablesView() {
        return SystemRelation.of(
                        "pg_tables",
                        12_001,
                        view ->
                                CatalogObjects.of(view)
                                        .tables()
                                        .filter(table -> !table.isMaterializedView()))
                .lookup("schemaname name", RelationCatalogs::schemaName)
                .column("tablename name", Table::name)
                .lookup(
                        "tableowner name",
                        (view, owned) -> AccessText.of(view).ownerName(owned.oid()))
                .nulls("tablespace name")
                .column("hasindexes bool", table -> !table.indexes().isEmpty())
                .constant("hasrules bool", false)
                .lookup("hastriggers bool", RelationCatalogs::hasTriggers)
                .column("rowsecurity bool", table -> table.rowSecurity().enabled());
    }

    private static SystemRelation<?> viewsView() {
        return SystemRelation.of(
                        "pg_views", 12_002, view -> CatalogObjects.of(view).stored(View.class))
                .lookup("schemaname name", RelationCatalogs::schemaName)
                .column("viewname name", View::name)
                .lookup(
                        "viewowner name",
                        (view, owned) -> AccessText.of(view).ownerName(owned.oid()))
                .lookup(
                        "definition text",
                        (view, stored) -> new Definitions(view).query(stored.query(), false));
    }

    private static SystemRelation<?> sequencesView() {
        return SystemRelation.of(
                        "pg_sequences",
                        12_011,
                        view -> CatalogObjects.of(view).stored(Sequence.class))
                .lookup("schemaname name", RelationCatalogs::schemaName)
                .column("sequencename name", Sequence::name)
                .lookup(
                        "sequenceowner name",
                        (view, owned) -> AccessText.of(view).ownerName(owned.oid()))
                .column("data_type regtype", sequence -> sequence.type().oid())
                .column("start_value int8", Sequence::start)
                .column("min_value int8", Sequence::min)
                .column("max_value int8", Sequence::max)
                .column("increment_by int8", Sequence::increment)
                .column("cycle bool", Sequence::cycle)
                .column("cache_size int8", Sequence::cache)
                .lookup("last_value int8", RelationCatalogs::lastValue);
    }

    private static Optional<Long> lastValue(SessionView view, Sequence sequence) {
        return Optional.of(sequence)
                .filter(
                        _ ->
                                view.rights().holds(sequence.oid(), Privilege.SELECT)
                                        || view.rights().holds(sequence.oid(), Privilege.USAGE))
                .map(readable -> view.positionOf(readable))
                .filter(SequencePosition::called)
                .map(SequencePosition::value);
    }

    static String schemaName(SessionView view, Relation relation) {
        return view.catalog().schemaOf(relation).name();
    }

    /// A dump must restore into PostgreSQL, so the sort order shows only in `coppice.tables`.
    private static List<String> portable(Map<String, String> options) {
        return options.entrySet().stream()
                .filter(
                        option ->
                                !option.getKey().equals("sort_by")
                                        && !option.getKey().startsWith("toast."))
                .map(Object::toString)
                .toList();
    }
}
