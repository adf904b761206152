package io.coppice.coordinator.ddl.table;

import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Distribution;
import io.coppice.catalog.model.PartitionFinder;
import io.coppice.catalog.model.Partitioning;
import io.coppice.catalog.model.Table;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.coordinator.ddl.context.ObjectLookup;
import io.coppice.coordinator.ddl.context.StoredExpressions;
import io.coppice.coordinator.ddl.storage.IndexRules;
import io.coppice.coordinator.ddl.storage.InternalQueries;
import io.coppice.coordinator.ddl.storage.RowChecks;
import io.coppice.coordinator.ddl.storage.ShardPlacement;
import io.coppice.coordinator.ddl.storage.TableOptions;
import io.coppice.coordinator.txn.TableLock;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.Keywords;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.planner.Planner;
import io.coppice.sql.ast.Ddl;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.Name;
import io.coppice.sql.ast.QualifiedName;
import io.coppice.sql.ast.Query;
import io.coppice.sql.parser.Parser;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Partitioned tables. A partition lies as its parent does, and has copies of its indexes and constraints.
record PartitionCommands(DdlContext context) {

    void partition(long oid, Ddl.PartitionBy clause) {
        Table table = context.table(oid);
        List<Name> names = clause.keys().stream().map(PartitionCommands::keyColumnOf).toList();
        List<Integer> ids =
                ObjectLookup.columnIds(
                        table, names, "column \"%s\" named in partition key does not exist");
        if (clause.strategy() == Ddl.PartitionBy.Strategy.LIST && ids.size() > 1) {
            throw SqlError.of(
                    SqlState.INVALID_OBJECT_DEFINITION,
                    "cannot use \"list\" partition strategy with more than one column");
        }
        ids.forEach(id -> IndexRules.requireOrdered(table.column(id).type()));
        Partitioning.Strategy strategy = Partitioning.Strategy.valueOf(clause.strategy().name());
        Table partitioned =
                context.edit(
                        oid,
                        draft -> draft.partitioning = new Partitioning(strategy, ids, List.of()));
        partitioned.indexes().forEach(index -> IndexRules.requireEnforceable(partitioned, index));
    }

    private static Name keyColumnOf(Ddl.IndexElement key) {
        if (key.expression().node() instanceof Expression.ColumnRef(var parts, int position)
                && parts.size() == 1) {
            return new Name(parts.getFirst(), position);
        }
        throw SqlError.unsupported("partitioning by an expression")
                .at(key.expression().node().position());
    }

    /// Starts a new table as a partition: with its parent's columns, lying as its parent does.
    void takeColumnsOf(QualifiedName parentName, long oid) {
        Table parent =
                new ObjectLookup(context).lockedTable(parentName, TableLock.ACCESS_EXCLUSIVE);
        context.edit(
                oid,
                draft -> {
                    parent.columns()
                            .forEach(column -> draft.add(column.withType(column.type(), null)));
                    draft.distribution = parent.distribution();
                    draft.shardIds = context.editor().newShardIds(parent.shardIds().size());
                    draft.sortBy = parent.sortBy();
                    TableOptions.refresh(draft);
                });
    }

    void attach(long parentOid, long oid, Ddl.BoundSpec spec, ExistingRows rows) {
        Table parent = context.table(parentOid);
        Partitioning partitioning = partitioningOf(parent);
        Table table = context.table(oid);
        Partitioning.Bound bound = bound(parent, partitioning, table, spec);
        new PartitionFinder(parent)
                .overlapping(bound)
                .ifPresent(other -> refuseOverlap(other, table, bound));
        if (context.catalog().schemaOf(parent).isTemporary()
                != context.catalog().schemaOf(table).isTemporary()) {
            throw SqlError.of(
                    SqlState.WRONG_OBJECT_TYPE,
                    "a partition must be temporary exactly if its parent is");
        }
        if (rows == ExistingRows.CHECKED) {
            requireSameShape(parent, table);
            new GeneratedColumns(context).requireAlike(parent, table);
            String column =
                    parent.distribution() instanceof Distribution.Hashed hashed
                            ? parent.column(hashed.columnId()).name()
                            : null;
            if (!ShardPlacement.like(parent.distribution(), table, column)
                    .equals(table.distribution())) {
                new ShardPlacement(context).place(oid, parent.distribution(), column);
            }
        }
        List<Partitioning.Partition> all =
                Stream.concat(
                                partitioning.partitions().stream(),
                                Stream.of(new Partitioning.Partition(oid, bound)))
                        .toList();
        context.edit(parentOid, draft -> draft.partitioning = partitioning.withPartitions(all));
        context.edit(oid, draft -> draft.parent = parentOid);
        for (Partitioning.Partition partition : all) {
            if (partition.table() == oid
                    ? rows == ExistingRows.CHECKED
                    : partition.bound() instanceof Partitioning.Bound.Default) {
                requireRowsBelong(context.table(partition.table()), partition.table() == oid);
            }
        }
        new PartitionInheritance(context)
                .inherit(context.table(parentOid), oid, parent.indexes(), rows);
    }

    private void refuseOverlap(long other, Table table, Partitioning.Bound bound) {
        String problem =
                bound instanceof Partitioning.Bound.Default
                        ? "conflicts with existing default"
                        : "would overlap";
        throw SqlError.of(
                SqlState.INVALID_OBJECT_DEFINITION,
                "partition \"%s\" %s partition \"%s\"",
                table.name(),
                problem,
                context.table(other).name());
    }

    void detach(long parentOid, Table table) {
        Partitioning partitioning = partitioningOf(context.table(parentOid));
        if (!Objects.equals(table.parent(), parentOid)) {
            throw SqlError.of(
                    SqlState.UNDEFINED_TABLE,
                    "relation \"%s\" is not a partition of relation \"%s\"",
                    table.name(),
                    context.table(parentOid).name());
        }
        context.lock(parentOid, TableLock.ACCESS_EXCLUSIVE);
        context.requireNoDeferredChecks(table.oid(), "ALTER TABLE");
        new RowChecks(context).requireUnreferenced(table);
        context.edit(parentOid, draft -> draft.partitioning = partitioning.without(table.oid()));
        context.edit(
                table.oid(),
                draft -> {
                    draft.parent = null;
                    draft.indexes.replaceAll(index -> index.withParent(null));
                    draft.columns.replaceAll(PartitionCommands::withoutIdentity);
                });
    }

    private static Column withoutIdentity(Column column) {
        return column.identity() == Column.Identity.NONE
                ? column
                : column.withDefault(null, Column.Identity.NONE);
    }

    private static Partitioning partitioningOf(Table table) {
        if (table.partitioning() == null) {
            throw SqlError.of(
                    SqlState.INVALID_OBJECT_DEFINITION, "\"%s\" is not partitioned", table.name());
        }
        return table.partitioning();
    }

    private void requireSameShape(Table parent, Table table) {
        if (table.parent() != null
                || context.family(table.oid()).stream()
                        .anyMatch(member -> member.oid() == parent.oid())) {
            throw SqlError.of(
                    SqlState.WRONG_OBJECT_TYPE,
                    "\"%s\" is already a partition, or a parent of \"%s\"",
                    table.name(),
                    parent.name());
        }
        for (Column own : table.columns()) {
            Column expected =
                    parent.findColumn(own.name())
                            .orElseThrow(() -> notInParent(parent, table, own));
            if (!own.type().equals(expected.type())) {
                throw SqlError.of(
                        SqlState.DATATYPE_MISMATCH,
                        "child table \"%s\" has different type for column \"%s\"",
                        table.name(),
                        own.name());
            }
            if (expected.notNull() && !own.notNull()) {
                throw SqlError.of(
                        SqlState.DATATYPE_MISMATCH,
                        "column \"%s\" in child table \"%s\" must be marked NOT NULL",
                        own.name(),
                        table.name());
            }
        }
        for (Column expected : parent.columns()) {
            if (table.findColumn(expected.name()).isEmpty()) {
                throw SqlError.of(
                        SqlState.DATATYPE_MISMATCH,
                        "child table is missing column \"%s\"",
                        expected.name());
            }
        }
    }

    private static SqlError notInParent(Table parent, Table table, Column own) {
        return SqlError.of(
                SqlState.DATATYPE_MISMATCH,
                "table \"%s\" contains column \"%s\" not found in parent \"%s\"",
                table.name(),
                own.name(),
                parent.name());
    }

    /// Fails unless each row of a partition would be sent to it.
    private void requireRowsBelong(Table table, boolean attaching) {
        for (Table child = table; child.parent() != null; child = context.table(child.parent())) {
            Table parent = context.table(child.parent());
            PartitionFinder finder = new PartitionFinder(parent);
            long expected = child.oid();
            String keys =
                    ObjectLookup.columnNames(parent, partitioningOf(parent).columnIds()).stream()
                            .map(Keywords::quoteIfNeeded)
                            .collect(Collectors.joining(", "));
            context.editor().readLatest();
            Query query =
                    Parser.query(
                            "SELECT "
                                    + keys
                                    + " FROM "
                                    + new InternalQueries(context).quoted(table));
            new InternalQueries(context)
                    .run(
                            query,
                            batch -> {
                                if (hasStrayRow(finder, expected, batch)) {
                                    throw boundViolation(table, attaching);
                                }
                                return true;
                            });
        }
    }

    private static SqlError boundViolation(Table table, boolean attaching) {
        return attaching
                ? SqlError.of(
                        SqlState.CHECK_VIOLATION,
                        "partition constraint of relation \"%s\" is violated by some row",
                        table.name())
                : SqlError.of(
                        SqlState.CHECK_VIOLATION,
                        "updated partition constraint for default partition \"%s\" would be violated by some row",
                        table.name());
    }

    private static boolean hasStrayRow(PartitionFinder finder, long expected, Batch batch) {
        return IntStream.range(0, batch.size())
                .anyMatch(row -> finder.find(batch.row(row)).orElse(0) != expected);
    }

    private Partitioning.Bound bound(
            Table parent, Partitioning partitioning, Table table, Ddl.BoundSpec spec) {
        List<SqlType> types =
                partitioning.columnIds().stream().map(id -> parent.column(id).type()).toList();
        boolean ranged = partitioning.strategy() == Partitioning.Strategy.RANGE;
        if (!(spec instanceof Ddl.BoundSpec.Default)
                && ranged != spec instanceof Ddl.BoundSpec.FromTo) {
            throw SqlError.of(
                    SqlState.INVALID_TABLE_DEFINITION,
                    "invalid bound specification for a %s partition",
                    ranged ? "range" : "list");
        }
        return switch (spec) {
            case Ddl.BoundSpec.Default _ -> new Partitioning.Bound.Default();
            case Ddl.BoundSpec.In(var values) ->
                    new Partitioning.Bound.Values(
                            values.stream()
                                    .map(value -> constant(value, types.getFirst()))
                                    .distinct()
                                    .toList());
            case Ddl.BoundSpec.FromTo(var from, var to) -> {
                Partitioning.Bound.Range range =
                        new Partitioning.Bound.Range(
                                edges(from, types, "FROM"), edges(to, types, "TO"));
                if (new PartitionFinder(parent).compare(range.from(), range.to()) >= 0) {
                    throw SqlError.of(
                            SqlState.INVALID_OBJECT_DEFINITION,
                            "empty range bound specified for partition \"%s\"",
                            table.name());
                }
                yield range;
            }
        };
    }

    private List<Partitioning.Edge> edges(
            List<Expression> values, List<SqlType> types, String side) {
        if (values.size() != types.size()) {
            throw SqlError.of(
                    SqlState.INVALID_TABLE_DEFINITION,
                    "%s must specify exactly one value per partitioning column",
                    side);
        }
        List<Partitioning.Edge> edges = new ArrayList<>();
        for (Expression value : values) {
            int infinity =
                    value instanceof Expression.ColumnRef(var names, _)
                            ? Map.of(List.of("minvalue"), -1, List.of("maxvalue"), 1)
                                    .getOrDefault(names, 0)
                            : 0;
            if (!edges.isEmpty()
                    && edges.getLast().infinity() != 0
                    && edges.getLast().infinity() != infinity) {
                throw SqlError.of(
                                SqlState.DATATYPE_MISMATCH,
                                "every bound following %1$s must also be %1$s",
                                edges.getLast().infinity() < 0 ? "MINVALUE" : "MAXVALUE")
                        .at(value.position());
            }
            Expr.Constant constant =
                    infinity != 0 ? null : constant(value, types.get(edges.size()));
            if (constant != null && constant.value() == null) {
                throw SqlError.of(
                                SqlState.INVALID_OBJECT_DEFINITION,
                                "cannot specify NULL in range bound")
                        .at(value.position());
            }
            edges.add(new Partitioning.Edge(infinity, constant));
        }
        return edges;
    }

    private Expr.Constant constant(Expression value, SqlType type) {
        return new Expr.Constant(
                type,
                new StoredExpressions(context)
                        .evaluate(
                                Planner.bindExpression(
                                        value, null, type, "partition bound", context.planning()))
                        .value());
    }
}
