package io.coppice.coordinator.system.function;

import static io.coppice.engine.function.Volatility.STABLE;
import static io.coppice.engine.function.Volatility.VOLATILE;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Comments;
import io.coppice.catalog.model.CompositeRelation;
import io.coppice.catalog.model.Database;
import io.coppice.catalog.model.Domain;
import io.coppice.catalog.model.GlobalKey;
import io.coppice.catalog.model.Index;
import io.coppice.catalog.model.Operator;
import io.coppice.catalog.model.Privilege;
import io.coppice.catalog.model.Relation;
import io.coppice.catalog.model.Role;
import io.coppice.catalog.model.Schema;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.print.TriggerPrinter;
import io.coppice.cluster.shard.ShardMessages;
import io.coppice.coordinator.ddl.object.AvailableExtension;
import io.coppice.coordinator.system.SessionView;
import io.coppice.coordinator.system.describe.CatalogObjects;
import io.coppice.coordinator.system.describe.Definitions;
import io.coppice.coordinator.system.describe.PartitionDefinitions;
import io.coppice.coordinator.system.view.CoppiceViews;
import io.coppice.coordinator.system.view.RelationCatalogs;
import io.coppice.coordinator.system.view.TriggerCatalogs;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.SqlFunction;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.SqlArray;
import io.coppice.engine.types.TypeKind;
import io.coppice.planner.bind.NameResolver;
import io.coppice.planner.bind.SystemRelations;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Functions that give an object's definition, comment or size. An oid that names nothing gives null.
public final class CatalogFunctions {
    private CatalogFunctions() {}

    /// The catalogs hold expressions as text already, though not in the pretty form.
    @SqlFunction(
            value = "pg_get_expr(text, oid, pretty bool = false) text",
            volatility = STABLE,
            coordinatorOnly = true)
    public static String expression(CallSite site, String text, long relation, boolean pretty) {
        return find(site, relation, Table.class)
                .filter(_ -> pretty)
                .flatMap(table -> new Definitions(SessionView.of(site)).prettyForm(table, text))
                .orElse(text);
    }

    @SqlFunction(value = "oidvectortypes(oid[]) text", volatility = STABLE, coordinatorOnly = true)
    public static String typeList(CallSite site, SqlArray oids) {
        return oids.elements().stream()
                .map(oid -> String.valueOf(NameFunctions.formatType(site, (Long) oid, null)))
                .collect(Collectors.joining(", "));
    }

    /// The one tablespace is the data folder, which PostgreSQL also gives as empty.
    @SqlFunction("pg_tablespace_location(oid) text")
    public static String tablespaceLocation(long unusedOid) {
        return "";
    }

    @SqlFunction(
            value = "pg_get_indexdef(oid, column_no int4 = 0, pretty bool = false) text",
            volatility = STABLE,
            coordinatorOnly = true)
    public static @Nullable String index(CallSite site, long oid, long position, boolean pretty) {
        Definitions definitions = new Definitions(SessionView.of(site));
        return find(site, oid, Index.class)
                .map(
                        index ->
                                position == 0
                                        ? definitions.index(index, pretty)
                                        : definitions.indexColumn(index, position))
                .orElse(null);
    }

    @SqlFunction(
            value = "pg_get_constraintdef(oid, pretty bool = false) text",
            volatility = STABLE,
            coordinatorOnly = true)
    public static @Nullable String constraint(CallSite site, long oid, boolean pretty) {
        SessionView view = SessionView.of(site);
        Definitions definitions = new Definitions(view);
        return switch (site.memo(view, CatalogFunctions::constraintsByOid).get(oid)) {
            case CatalogObjects.Rule rule -> definitions.constraint(rule, pretty);
            case Domain.Rule rule -> definitions.constraint(rule, pretty);
            case TriggerPrinter trigger -> trigger.constraint();
            case null, default -> null;
        };
    }

    private static Map<Long, Object> constraintsByOid(SessionView view) {
        Map<Long, Object> all = new HashMap<>();
        CatalogObjects.of(view).rules().forEach(rule -> all.put(rule.oid(), rule));
        CatalogObjects.of(view)
                .domainRules()
                .forEach(each -> all.put(each.rule().oid(), each.rule()));
        TriggerCatalogs.constraints(view).forEach(each -> all.put(each.trigger().oid(), each));
        return all;
    }

    @SqlFunction(
            value = "pg_get_viewdef(oid, pretty bool = false) text",
            volatility = STABLE,
            coordinatorOnly = true)
    public static @Nullable String view(CallSite site, long oid, boolean pretty) {
        return CatalogObjects.of(SessionView.of(site))
                .relation(oid)
                .flatMap(CatalogObjects.Listed::query)
                .map(view -> new Definitions(SessionView.of(site)).query(view, pretty))
                .orElse(null);
    }

    @SqlFunction(
            value = "pg_get_viewdef(text, pretty bool = false) text",
            volatility = STABLE,
            coordinatorOnly = true)
    public static @Nullable String view(CallSite site, String name, boolean pretty) {
        return view(site, SessionView.of(site).names().oidOf(TypeKind.REGCLASS, name), pretty);
    }

    @SqlFunction(value = "pg_get_partkeydef(oid) text", volatility = STABLE, coordinatorOnly = true)
    public static @Nullable String partitionKey(CallSite site, long oid) {
        return find(site, oid, Table.class)
                .flatMap(new PartitionDefinitions(SessionView.of(site))::partitionKey)
                .orElse(null);
    }

    @SqlFunction(
            value = "pg_get_partition_constraintdef(oid) text",
            volatility = STABLE,
            coordinatorOnly = true)
    public static @Nullable String partitionCondition(CallSite site, long oid) {
        return find(site, oid, Table.class)
                .flatMap(new PartitionDefinitions(SessionView.of(site))::partitionCondition)
                .orElse(null);
    }

    @SqlFunction("pg_available_extensions() setof (name name, default_version text, comment text)")
    public static Iterator<Object[]> extensions() {
        return AvailableExtension.ALL.stream()
                .map(
                        each ->
                                new Object[] {
                                    Bytes.of(each.name()),
                                    Bytes.of(each.version()),
                                    Bytes.of(each.comment())
                                })
                .iterator();
    }

    @SqlFunction(
            value = "pg_get_triggerdef(oid, pretty bool = false) text",
            volatility = STABLE,
            coordinatorOnly = true)
    public static @Nullable String trigger(CallSite site, long oid, boolean pretty) {
        Map<Long, TriggerCatalogs.Row> byOid =
                site.memo(true, _ -> TriggerCatalogs.byOid(SessionView.of(site)));
        TriggerCatalogs.Row trigger = byOid.get(oid);
        return trigger == null ? null : trigger.definition(pretty);
    }

    @SqlFunction(value = "pg_trigger_depth() int4", volatility = STABLE, coordinatorOnly = true)
    public static long triggerDepth(CallSite site) {
        return SessionView.of(site).triggerDepth();
    }

    /// The only rules are those that stand for the queries of views.
    @SqlFunction(
            value = "pg_get_ruledef(oid, pretty bool = false) text",
            volatility = STABLE,
            coordinatorOnly = true)
    public static @Nullable String rule(CallSite site, long oid, boolean pretty) {
        return CatalogObjects.of(SessionView.of(site))
                .userRelations()
                .filter(relation -> relation.rule().equals(Optional.of(oid)))
                .findFirst()
                .map(view -> new Definitions(SessionView.of(site)).rule(view, pretty))
                .orElse(null);
    }

    /// No oid names extended statistics.

    @SqlFunction(
            value = "pg_get_statisticsobjdef_columns(oid, pretty bool = false) text",
            volatility = STABLE)
    public static @Nullable String absent(long unusedOid, boolean unusedPretty) {
        return null;
    }

    @SqlFunction(
            value = "pg_operator_is_visible(oid) bool",
            volatility = STABLE,
            coordinatorOnly = true)
    public static @Nullable Boolean isOperatorVisible(CallSite site, long oid) {
        SessionView view = SessionView.of(site);
        return view.catalog().find(oid).orElse(null) instanceof Operator
                ? Boolean.valueOf(new NameResolver(view.planning()).isVisible(oid))
                : null;
    }

    /// The catalogs of these objects are empty.
    @SqlFunction(value = "pg_conversion_is_visible(oid) bool", volatility = STABLE)
    @SqlFunction(value = "pg_statistics_obj_is_visible(oid) bool", volatility = STABLE)
    @SqlFunction(value = "pg_opclass_is_visible(oid) bool", volatility = STABLE)
    @SqlFunction(value = "pg_opfamily_is_visible(oid) bool", volatility = STABLE)
    public static @Nullable Object absent(long unusedOid) {
        return null;
    }

    @SqlFunction("pg_relation_is_publishable(regclass) bool")
    public static boolean isPublishable(long unusedOid) {
        return false;
    }

    /// Oids are unique across catalogs, so the catalog's name adds nothing.
    @SqlFunction(
            value = "obj_description(oid, catalog name = pg_class) text",
            volatility = STABLE,
            coordinatorOnly = true)
    @SqlFunction(
            value = "shobj_description(oid, name) text",
            volatility = STABLE,
            coordinatorOnly = true)
    public static @Nullable String comment(CallSite site, long oid, Bytes unusedCatalog) {
        if (CatalogObjects.isOfNotNull(oid)) {
            Map<Long, String> texts =
                    site.memo(true, _ -> CatalogObjects.of(SessionView.of(site)).notNullComments());
            return texts.get(oid);
        }
        Catalog catalog = SessionView.of(site).catalog();
        if (catalog.findType(oid).orElse(null) instanceof CompositeRelation type
                && type.typeOid() == oid) {
            return columnComment(site, type.oid(), Comments.ITSELF);
        }
        return catalog.find(oid).orElse(null) instanceof CompositeRelation
                ? null
                : columnComment(site, oid, Comments.ITSELF);
    }

    @SqlFunction(
            value = "col_description(oid, int4) text",
            volatility = STABLE,
            coordinatorOnly = true)
    public static @Nullable String columnComment(CallSite site, long oid, long columnId) {
        Catalog catalog = SessionView.of(site).catalog();
        if (columnId < Comments.ITSELF) {
            return null;
        }
        return catalog.comment(oid, (int) columnId).orElseGet(() -> builtInComment(oid, catalog));
    }

    /// The search path of a session starts with its own.
    @SqlFunction(
            value = "pg_is_other_temp_schema(oid) bool",
            volatility = STABLE,
            coordinatorOnly = true)
    public static boolean isOthersTemporary(CallSite site, long oid) {
        SessionView view = SessionView.of(site);
        return view.catalog().find(oid).orElse(null) instanceof Schema schema
                && schema.isTemporary()
                && !schema.name().equals(view.planning().searchPath().getFirst());
    }

    private static @Nullable String builtInComment(long oid, Catalog catalog) {
        return catalog.find(oid).orElse(null) instanceof Schema schema
                        && schema.name().equals(Schema.PUBLIC)
                ? RelationCatalogs.PUBLIC_COMMENT
                : null;
    }

    @SqlFunction(
            value = "pg_relation_size(regclass) int8",
            volatility = VOLATILE,
            coordinatorOnly = true)
    @SqlFunction(
            value = "pg_table_size(regclass) int8",
            volatility = VOLATILE,
            coordinatorOnly = true)
    public static long size(CallSite site, long oid) {
        return shards(site)
                        .mapToLong(
                                shard ->
                                        shard.table().oid() == oid
                                                ? shard.report().bytes()
                                                : shard.report().indexBytes().getOrDefault(oid, 0L))
                        .sum()
                + keyTableSize(SessionView.of(site), oid);
    }

    /// The entries of a global key count for its topmost index.
    private static long keyTableSize(SessionView view, long oid) {
        Catalog catalog = view.catalog();
        if (!(catalog.findRelation(oid).orElse(null) instanceof Index index)) {
            return 0;
        }
        return catalog.table(index.table())
                .globalKeyOf(oid)
                .filter(key -> catalog.keyTable(key).servedIndex() == oid)
                .map(key -> bytesOf(view, Set.of(key.keyTable())))
                .orElse(0L);
    }

    private static long bytesOf(SessionView view, Set<Long> tables) {
        return view.cluster().shards().stream()
                .filter(shard -> tables.contains(shard.table()))
                .mapToLong(CatalogFunctions::bytesWithIndexes)
                .sum();
    }

    /// There are no maps of free space or visibility.
    @SqlFunction(
            value = "pg_relation_size(regclass, text) int8",
            volatility = VOLATILE,
            coordinatorOnly = true)
    public static long forkSize(CallSite site, long oid, String fork) {
        return switch (fork) {
            case "main" -> size(site, oid);
            case "fsm", "vm", "init" -> 0;
            default ->
                    throw SqlError.of(SqlState.INVALID_PARAMETER_VALUE, "invalid fork name")
                            .hint("Valid fork names are \"main\", \"fsm\", \"vm\", and \"init\".");
        };
    }

    @SqlFunction(
            value = "pg_database_size(oid) int8",
            volatility = VOLATILE,
            coordinatorOnly = true)
    public static long databaseSize(CallSite site, long oid) {
        if (SessionView.of(site).catalog().find(oid).orElse(null) instanceof Database database) {
            return databaseSize(site, database.name());
        }
        throw SqlError.of(SqlState.UNDEFINED_OBJECT, "database with OID %d does not exist", oid);
    }

    @SqlFunction(
            value = "pg_indexes_size(regclass) int8",
            volatility = VOLATILE,
            coordinatorOnly = true)
    public static long indexesSize(CallSite site, long oid) {
        return find(site, oid, Table.class).stream()
                .flatMap(table -> table.indexes().stream())
                .mapToLong(index -> size(site, index.oid()))
                .sum();
    }

    @SqlFunction(
            value = "pg_total_relation_size(regclass) int8",
            volatility = VOLATILE,
            coordinatorOnly = true)
    public static long totalSize(CallSite site, long oid) {
        return size(site, oid) + indexesSize(site, oid);
    }

    @SqlFunction(
            value = "pg_database_size(name) int8",
            volatility = VOLATILE,
            coordinatorOnly = true)
    public static long databaseSize(CallSite site, String name) {
        SessionView view = SessionView.of(site);
        long database =
                view.catalog().findDatabase(name).orElseThrow(() -> noSuchDatabase(name)).oid();
        if (!view.rights().inherits(Role.READ_ALL_STATS)) {
            view.rights().require(database, Privilege.CONNECT);
        }
        Set<Long> tables =
                new CatalogObjects(view.catalog(), database, SystemRelations.NONE)
                        .tables()
                        .flatMap(
                                table ->
                                        Lists.append(
                                                Lists.map(table.globalKeys(), GlobalKey::keyTable),
                                                table.oid())
                                                .stream())
                        .collect(Collectors.toSet());
        return bytesOf(view, tables);
    }

    private static SqlError noSuchDatabase(String name) {
        return SqlError.of(SqlState.INVALID_CATALOG_NAME, "database \"%s\" does not exist", name);
    }

    private static long bytesWithIndexes(ShardMessages.ShardReport shard) {
        return shard.bytes()
                + shard.indexBytes().values().stream().mapToLong(Long::longValue).sum();
    }

    @SqlFunction("pg_options_to_table(text[]) setof (option_name text, option_value text)")
    public static Iterator<Object[]> options(SqlArray options) {
        return options.elements().stream().map(CatalogFunctions::nameAndValue).iterator();
    }

    private static Object[] nameAndValue(@Nullable Object option) {
        return Arrays.copyOf(
                Stream.of(String.valueOf(option).split("=", 2)).map(Bytes::of).toArray(), 2);
    }

    private static Stream<CoppiceViews.Shard> shards(CallSite site) {
        return site
                .memo(SessionView.of(site), view -> CoppiceViews.shardsOf(view).toList())
                .stream();
    }

    private static <R extends Relation> Optional<R> find(CallSite site, long oid, Class<R> kind) {
        return SessionView.of(site)
                .catalog()
                .findRelation(oid)
                .filter(kind::isInstance)
                .map(kind::cast);
    }
}
