package io.coppice.coordinator.ddl.table;

import io.coppice.catalog.model.Constraint;
import io.coppice.catalog.model.Index;
import io.coppice.catalog.model.OperatorClass;
import io.coppice.catalog.model.StoredExpression;
import io.coppice.catalog.model.Table;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.coordinator.ddl.context.DeclaredTypes;
import io.coppice.coordinator.ddl.context.NewNames;
import io.coppice.coordinator.ddl.context.ObjectLookup;
import io.coppice.coordinator.ddl.context.StoredExpressions;
import io.coppice.coordinator.ddl.storage.IndexRules;
import io.coppice.coordinator.ddl.storage.OperatorClasses;
import io.coppice.coordinator.ddl.storage.TableRewriter;
import io.coppice.coordinator.txn.TableLock;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.bind.ProjectionAggregates;
import io.coppice.sql.ast.Ddl;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.Name;
import io.coppice.sql.ast.Sourced;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/// Indexes of every method, and projections.
public record IndexCommands(DdlContext context) {

    /// CONCURRENTLY leaves the building to the background, unless the rows could make it fail.
    public void create(Ddl.CreateIndex statement) {
        Table table =
                new ObjectLookup(context)
                        .lockedWithRows(statement.table(), TableLock.SHARE_ROW_EXCLUSIVE);
        context.requireNoDeferredChecks(table.oid(), "CREATE INDEX");
        Index index = define(statement, table);
        if (!new NewNames(context).claim(table.schema(), index.name(), statement.ifNotExists())) {
            return;
        }
        if (index.kind() == Index.Kind.BLOOM
                && (index.isUnique() || !index.columns().isEmpty() || IndexRules.canFail(index))) {
            throw SqlError.unsupported(
                    "a bloom index that is unique, partial, on an expression or with INCLUDE");
        }
        add(
                index.withIncomplete(statement.only() && !table.partitionIds().isEmpty()),
                !statement.concurrently() || IndexRules.canFail(index));
    }

    Index define(Ddl.CreateIndex statement, Table table) {
        Index.Kind kind = kindOf(statement.method());
        List<Index.Key> keys =
                statement.keys().stream().map(key -> keyOf(kind, key, table)).toList();
        List<Integer> included =
                ObjectLookup.columnIds(table, statement.include(), "column \"%s\" does not exist");
        String name =
                statement.name() != null
                        ? statement.name()
                        : new NewNames(context).inventIndexName(table, keys, included, null);

        Index index =
                new Index(
                        context.editor().newOid(),
                        table.oid(),
                        name,
                        kind,
                        keys,
                        included,
                        uniqueness(statement.unique(), statement.nullsNotDistinct()),
                        statement.where() == null
                                ? null
                                : bindPredicate(statement.where().node(), table),
                        IndexOptions.of(kind, statement.options()),
                        null);
        IndexRules.requireAbleMethod(index);
        return index;
    }

    private static Index.Kind kindOf(String method) {
        return Stream.of(Index.Kind.values())
                .filter(kind -> kind != Index.Kind.PROJECTION && kind.method().equals(method))
                .findFirst()
                .orElseThrow(
                        () ->
                                SqlError.of(
                                        SqlState.UNDEFINED_OBJECT,
                                        "access method \"%s\" does not exist",
                                        method));
    }

    private StoredExpression bindPredicate(Expression predicate, Table table) {
        return new StoredExpressions(context)
                .bind(predicate, table, SqlType.BOOL, "index predicates");
    }

    private Index.Key keyOf(Index.Kind kind, Ddl.IndexElement key, Table table) {
        StoredExpression expression = keyExpression(table, key.expression(), "index expressions");
        SqlType type = expression.bound().type();
        DeclaredTypes.requireColumnCollation(
                type, key.collation(), key.expression().node().position());
        String usual =
                expression.bound() instanceof Expr.Column column
                        ? table.column(column.index()).collation()
                        : null;
        String collation =
                Objects.requireNonNullElse(usual, "default").equals(key.collation())
                        ? null
                        : key.collation();
        OperatorClasses classes = new OperatorClasses(context);
        OperatorClass found = classes.find(kind, key.operatorClass(), type);
        return new Index.Key(
                expression,
                key.descending(),
                key.nullsFirst(),
                collation,
                found.isDefault() ? null : found.name(),
                classes.extensionOf(found),
                null);
    }

    public void create(Ddl.CreateProjection statement) {
        Table table =
                new ObjectLookup(context)
                        .lockedWithRows(statement.table(), TableLock.SHARE_ROW_EXCLUSIVE);
        List<Integer> columns =
                ObjectLookup.columnIds(table, statement.columns(), "column \"%s\" does not exist")
                        .stream()
                        .distinct()
                        .toList();
        List<Integer> order =
                ObjectLookup.columnIds(table, statement.orderBy(), "column \"%s\" does not exist");
        for (int id : order) {
            if (!columns.contains(id)) {
                throw SqlError.of(
                        SqlState.INVALID_COLUMN_REFERENCE,
                        "column \"%s\" is in ORDER BY but not in the projection",
                        table.column(id).name());
            }
        }
        List<Index.Key> keys =
                statement.groupBy().isEmpty()
                        ? keysOn(table, order)
                        : Lists.map(statement.groupBy(), key -> groupKey(table, key));
        List<StoredExpression> aggregates =
                Lists.map(
                        statement.aggregates(),
                        aggregate ->
                                new StoredExpressions(context)
                                        .bind(
                                                aggregate.node(),
                                                table,
                                                null,
                                                ProjectionAggregates.CLAUSE));
        if (new NewNames(context)
                .claim(table.schema(), statement.name(), statement.ifNotExists())) {
            add(
                    new Index(
                                    context.editor().newOid(),
                                    table.oid(),
                                    statement.name(),
                                    Index.Kind.PROJECTION,
                                    keys,
                                    columns,
                                    Index.Uniqueness.NONE,
                                    null,
                                    Map.of(),
                                    null)
                            .withAggregates(aggregates),
                    false);
        }
    }

    private Index.Key groupKey(Table table, Sourced<Expression> key) {
        StoredExpression expression = keyExpression(table, key, "projection keys");
        if (key.node() instanceof Expression.Literal) {
            throw SqlError.of(
                            SqlState.INVALID_OBJECT_DEFINITION,
                            "a projection cannot group by a constant or a position")
                    .at(key.node().position());
        }
        return new Index.Key(expression, false, false);
    }

    static Index.Uniqueness uniqueness(boolean unique, boolean nullsNotDistinct) {
        return !unique
                ? Index.Uniqueness.NONE
                : nullsNotDistinct
                        ? Index.Uniqueness.NULLS_NOT_DISTINCT
                        : Index.Uniqueness.NULLS_DISTINCT;
    }

    static List<Index.Key> keysOn(Table table, List<Integer> columnIds) {
        return columnIds.stream().map(id -> Index.Key.of(table.column(id))).toList();
    }

    private StoredExpression keyExpression(Table table, Sourced<Expression> key, String clause) {
        if (key.node() instanceof Expression.ColumnRef(var names, int position)
                && names.size() == 1) {
            Name column = new Name(names.getFirst(), position);
            List<Integer> ids =
                    ObjectLookup.columnIds(table, List.of(column), "column \"%s\" does not exist");
            return StoredExpression.of(table.column(ids.getFirst()));
        }
        return new StoredExpressions(context).bind(key.node(), table, null, clause);
    }

    /// Adds an index to its table, and unless it is to stay incomplete, copies of it to the partitions.
    ///
    /// @param more adds the constraint that it keeps
    void add(Index index, boolean buildNow, Constraint... more) {
        IndexRules.requireUsable(index);
        IndexRules.requireWithinPartitions(index, context.table(index.table()));

        Table table =
                context.edit(
                        index.table(),
                        draft -> {
                            draft.indexes.add(index);
                            draft.constraints.addAll(List.of(more));
                        });
        if (buildNow) {
            new TableRewriter(context).buildIndexes(table, List.of(index));
        }
        if (!index.incomplete()) {
            new PartitionInheritance(context)
                    .passDown(
                            table.oid(),
                            index,
                            buildNow ? ExistingRows.CHECKED : ExistingRows.NONE);
        }
    }

    public void tune(Ddl.TuneIndex statement) {
        new ObjectLookup(context)
                .find(Ddl.ObjectKind.INDEX, statement.index(), statement.ifExists())
                .ifPresent(found -> tune((Index) found, statement));
    }

    private void tune(Index index, Ddl.TuneIndex statement) {
        requireExpression(index, statement.key());
        new TuningCommands(context)
                .setKeyStatistics(index, (int) statement.key(), statement.target());
    }

    private static void requireExpression(Index index, long key) {
        if (key > index.keys().size() + index.columns().size()) {
            throw SqlError.of(
                    SqlState.UNDEFINED_COLUMN,
                    "column number %d of relation \"%s\" does not exist",
                    key,
                    index.name());
        }
        if (key > index.keys().size() || index.keys().get((int) key - 1).columnId() != null) {
            throw SqlError.unsupported("setting statistics for a column of an index")
                    .hint("Alter statistics on table column instead.");
        }
    }
}
