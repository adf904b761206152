package io.coppice.planner;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Database;
import io.coppice.catalog.model.Definition;
import io.coppice.catalog.model.Distribution;
import io.coppice.catalog.model.Entry;
import io.coppice.catalog.model.Index;
import io.coppice.catalog.model.Routine;
import io.coppice.catalog.model.Schema;
import io.coppice.catalog.model.StoredExpression;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.TableStatistics;
import io.coppice.catalog.model.Topology;
import io.coppice.catalog.model.View;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.function.Environment;
import io.coppice.engine.function.Volatility;
import io.coppice.engine.plan.ShardHash;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.bind.PlanningContext;
import io.coppice.planner.bind.ProjectionAggregates;
import io.coppice.planner.bind.SystemRelations;
import io.coppice.planner.definition.DefinitionWriter;
import io.coppice.sql.ast.Plannable;
import io.coppice.sql.ast.Sourced;
import io.coppice.sql.parser.Parser;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/// A catalog with statistics and no rows, to plan against.
///
/// | Table | Rows | Distributed by | Indexes |
/// |---|---|---|---|
/// | `orders(id, customer, day, total, note)` | 1,000,000 | `id` | unique `id`; `customer, day`; `id` where `note = 'open'` |
/// | `line(order_id, product, units)` | 4,000,000 | `order_id` | |
/// | `customer(id, region, name)` | 100,000 | `id` | unique `id` |
/// | `product(id, kind)` | 20,000 | reference | unique `id` |
/// | `memo(id, body)` | 100 | not | |
/// | `visit(product, at, millis)` | 9,000,000 | `product` | projection of `sum(millis)` by `product` and hour |
///
/// `open_memo` is a security barrier view of `memo`.
final class ShopCatalog {
    private static final long DATABASE = 1;
    private static final long SCHEMA = 2;
    private static final List<Integer> SHARD_GROUPS = List.of(1, 2, 1, 2);

    private final Map<String, Table> tables = new LinkedHashMap<>();
    private final Map<Long, TableStatistics> statistics = new HashMap<>();
    private final Map<String, String> settings = new HashMap<>();
    private long version = 1;
    private final List<Entry> others = new ArrayList<>();

    /// A column whose values are the numbers from 1 to `values`, or as many strings.
    private record Spec(String name, SqlType type, long values) {}

    ShopCatalog() {
        Distribution byFirstColumn =
                new Distribution.Hashed(1, true, 1, ShardHash.DEFAULT, SHARD_GROUPS);
        table(
                "orders",
                1_000_000,
                byFirstColumn,
                number("id", 1_000_000),
                number("customer", 100_000),
                new Spec("day", SqlType.DATE, 2000),
                new Spec("total", SqlType.NUMERIC, 1000),
                new Spec("note", SqlType.TEXT, 50));
        table(
                "line",
                4_000_000,
                byFirstColumn,
                number("order_id", 1_000_000),
                number("product", 20_000),
                number("units", 50));
        table(
                "customer",
                100_000,
                byFirstColumn,
                number("id", 100_000),
                number("region", 100),
                new Spec("name", SqlType.TEXT, 100_000));
        table(
                "product",
                20_000,
                new Distribution.Reference(List.of(1, 2)),
                number("id", 20_000),
                number("kind", 1000));
        table(
                "memo",
                100,
                new Distribution.Undistributed(1),
                number("id", 100),
                new Spec("body", SqlType.TEXT, 100));
        List.of("orders", "customer", "product")
                .forEach(
                        table ->
                                index(
                                        table,
                                        table + "_pkey",
                                        Index.Uniqueness.NULLS_DISTINCT,
                                        null,
                                        1));
        index("orders", "by_customer", Index.Uniqueness.NONE, null, 2, 3);
        StoredExpression open =
                DefinitionWriter.define(
                        Parser.expression("note = 'open'"),
                        tables.get("orders"),
                        SqlType.BOOL,
                        "index predicates",
                        context());
        index("orders", "open_orders", Index.Uniqueness.NONE, open, 1);
        table(
                "visit",
                9_000_000,
                byFirstColumn,
                number("product", 200),
                new Spec("at", SqlType.TIMESTAMP, 1000),
                number("millis", 400));
        projection("visit", "hourly", "sum(millis)", "product", "date_trunc('hour', at)");
        barrier("open_memo", tables.get("memo"), "SELECT * FROM memo WHERE body <> 'secret'");
    }

    private void projection(String tableName, String name, String aggregate, String... keys) {
        Table table = tables.get(tableName);
        Index index =
                new Index(
                                table.oid() * 10,
                                table.oid(),
                                name,
                                Index.Kind.PROJECTION,
                                Lists.map(
                                        List.of(keys),
                                        key ->
                                                new Index.Key(
                                                        define(key, table, "projection keys"),
                                                        false,
                                                        false)),
                                List.of(),
                                Index.Uniqueness.NONE,
                                null,
                                Map.of(),
                                null)
                        .withAggregates(
                                List.of(define(aggregate, table, ProjectionAggregates.CLAUSE)));
        tables.put(tableName, table.edited(draft -> draft.indexes.add(index)));
    }

    private StoredExpression define(String sql, Table table, String clause) {
        return DefinitionWriter.define(Parser.expression(sql), table, null, clause, context());
    }

    private void barrier(String name, Table shape, String sql) {
        Definition query =
                DefinitionWriter.define(
                        Parser.query(sql), Lists.map(shape.columns(), Column::name), context());
        View view = new View(99, SCHEMA, name, shape.columns(), query, 98, null);
        others.add(view.withOptions(Map.of(View.SECURITY_BARRIER, "on")));
    }

    private static Spec number(String name, long values) {
        return new Spec(name, SqlType.INT4, values);
    }

    private void table(String name, long rows, Distribution distribution, Spec... columns) {
        long oid = 100L + tables.size();
        Map<Integer, TableStatistics.ColumnStatistics> values = new HashMap<>();
        tables.put(
                name,
                Table.empty(oid, SCHEMA, name, 1, oid)
                        .edited(
                                draft -> {
                                    draft.distribution = distribution;
                                    draft.shardIds =
                                            Collections.nCopies(distribution.shardCount(), oid);
                                    for (Spec column : columns) {
                                        draft.add(
                                                Column.of(
                                                                draft.lastColumnId + 1,
                                                                column.name(),
                                                                column.type())
                                                        .withNotNull(column.name().endsWith("id")));
                                        values.put(
                                                draft.lastColumnId,
                                                new TableStatistics.ColumnStatistics(
                                                        (double) column.values(),
                                                        0,
                                                        1L,
                                                        column.values(),
                                                        8));
                                    }
                                }));
        statistics.put(oid, new TableStatistics(rows, values));
    }

    private void index(
            String tableName,
            String name,
            Index.Uniqueness uniqueness,
            StoredExpression predicate,
            int... columnIds) {
        Table table = tables.get(tableName);
        List<Index.Key> keys =
                Arrays.stream(columnIds)
                        .mapToObj(
                                id ->
                                        new Index.Key(
                                                StoredExpression.of(table.column(id)),
                                                false,
                                                false))
                        .toList();
        tables.put(
                tableName,
                table.edited(
                        draft ->
                                draft.indexes.add(
                                        new Index(
                                                table.oid() * 10 + draft.indexes.size(),
                                                table.oid(),
                                                name,
                                                Index.Kind.BTREE,
                                                keys,
                                                List.of(),
                                                uniqueness,
                                                predicate,
                                                Map.of(),
                                                null))));
    }

    /// A function of one integer, `n`, that gives integers.
    void function(String name, boolean returnsSet, Volatility volatility, String body) {
        Routine.Traits traits =
                new Routine.Traits(volatility, false, false, false, "unsafe", 1, 0, List.of());
        List<Routine.Parameter> parameters =
                List.of(new Routine.Parameter(Routine.Mode.IN, "n", SqlType.INT4, null));
        others.add(
                new Routine(
                        Entry.FIRST_USER_OID + others.size(),
                        SCHEMA,
                        name,
                        parameters,
                        SqlType.INT4,
                        returnsSet,
                        traits,
                        new Routine.SqlText(body),
                        false));
    }

    void set(String setting, String value) {
        settings.put(setting, value);
    }

    void changeCatalog() {
        version++;
    }

    void resize(String table, long rows) {
        statistics.compute(
                tables.get(table).oid(), (_, old) -> new TableStatistics(rows, old.columns()));
    }

    PlanningContext context() {
        List<Entry> entries =
                Lists.concat(
                        List.of(
                                new Database(DATABASE, "shop"),
                                new Schema(SCHEMA, DATABASE, "public")),
                        Lists.<Entry>concat(tables.values(), others));
        Topology topology = Topology.EMPTY;
        return new PlanningContext(
                new Catalog(version, entries),
                topology,
                DATABASE,
                List.of("public"),
                new Environment("UTC", 0, 0, "shop", "", Map.copyOf(settings), null),
                table -> statistics.get(table.oid()),
                SystemRelations.NONE,
                PlanningContext.NO_ROLE);
    }

    static Sourced<Plannable> parse(String sql) {
        return new Sourced<>((Plannable) Parser.parse(sql).getFirst().node(), sql);
    }

    String plan(String sql) {
        return PlanOutline.of(Planner.plan(parse(sql).node(), List.of(), context()).plan());
    }
}
