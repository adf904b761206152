package io.coppice.coordinator.ddl;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Privilege;
import io.coppice.catalog.model.Table;
import io.coppice.coordinator.ast.Ddl;
import io.coppice.coordinator.ast.Expression;
import io.coppice.coordinator.ast.FromItem;
import io.coppice.coordinator.ast.Name;
import io.coppice.coordinator.ast.Plannable;
import io.coppice.coordinator.ast.QualifiedName;
import io.coppice.coordinator.ast.Query;
import io.coppice.coordinator.ast.With;
import io.coppice.coordinator.txn.TableLock;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// Gives tables new shards: empty ones, or ones filled from the old. Until the commit the old shards
/// stay as they are, so undoing costs nothing.
record Rewrites(Workbench bench) {
    static String scratchName(long oid) {
        return "pg_rewrite_" + oid;
    }

    static Expression valueOf(Column column) {
        return new Expression.ColumnRef(List.of(column.name()), 0);
    }

    /// Rewrites a table and its partitions.
    ///
    /// @param reshape gives each its next definition, with new column types or another distribution
    /// @param values gives a column's new value over the old row, or null for its default
    void rewrite(
            long oid, UnaryOperator<Table> reshape, Function<Column, @Nullable Expression> values) {
        bench.lock(oid, TableLock.ACCESS_EXCLUSIVE);
        bench.editor().readLatest();
        for (Table old : bench.family(oid)) {
            Table shape = reshape.apply(old);
            Table next =
                    shape.edited(
                            draft ->
                                    draft.shardIds =
                                            bench.editor()
                                                    .newShardIds(
                                                            shape.distribution().shardCount()));
            if (old.partitioning() == null) {
                fill(old, next, values);
            }
            bench.editor().put(next);
            new Indexes(bench)
                    .build(next, next.indexes().stream().filter(Indexes::canFail).toList());
        }
    }

    /// The new shards are written through a table of their own, since one table has one set of shards.
    private void fill(Table old, Table next, Function<Column, @Nullable Expression> values) {
        long oid = bench.editor().newOid();
        Table scratch =
                Table.empty(oid, old.schema(), scratchName(oid), 0, 0)
                        .edited(
                                draft -> {
                                    next.columns()
                                            .forEach(
                                                    column ->
                                                            draft.add(
                                                                    column.withNotNull(false)
                                                                            .withGeneration(null)
                                                                            .withDefault(
                                                                                    values.apply(
                                                                                                            column)
                                                                                                    == null
                                                                                            ? column
                                                                                                    .defaultValue()
                                                                                            : null,
                                                                                    Column.Identity
                                                                                            .NONE)));
                                    draft.distribution = next.distribution();
                                    draft.shardIds = next.shardIds();
                                });
        bench.editor().put(scratch);
        List<Column> given =
                next.columns().stream().filter(column -> values.apply(column) != null).toList();
        List<Expression> items =
                given.stream().map(column -> requireNonNull(values.apply(column))).toList();
        insert(scratch, given, Query.selecting(items, from(old)));
        bench.editor().drop(oid);
    }

    long insert(Table table, List<Column> columns, Query source) {
        List<Name> names = columns.stream().map(column -> new Name(column.name(), 0)).toList();
        return bench.run(
                new Plannable.Insert(
                        With.NONE,
                        from(table),
                        names,
                        Plannable.Overriding.NOTHING,
                        source,
                        null,
                        List.of()),
                _ -> true);
    }

    private FromItem.Table from(Table table) {
        return new FromItem.Table(
                new QualifiedName(null, bench.catalog().schemaOf(table).name(), table.name(), 0),
                false,
                null);
    }

    void truncate(Ddl.Truncate statement) {
        Set<Long> tables = new LinkedHashSet<>();
        statement
                .tables()
                .forEach(
                        name ->
                                bench.family(bench.table(name).oid())
                                        .forEach(table -> tables.add(table.oid())));
        Deque<Long> unvisited = new ArrayDeque<>(tables);
        while (!unvisited.isEmpty()) {
            Table table = bench.table(unvisited.remove());
            bench.lock(table.oid(), TableLock.ACCESS_EXCLUSIVE);
            for (Catalog.Reference reference : bench.catalog().referencesTo(table.oid())) {
                if (tables.add(reference.child().oid())) {
                    requireCascade(statement, table, reference.child());
                    bench.rights().require(reference.child().oid(), Privilege.TRUNCATE);
                    unvisited.add(reference.child().oid());
                }
            }
        }
        for (long oid : tables) {
            bench.edit(
                    oid,
                    draft -> draft.shardIds = bench.editor().newShardIds(draft.shardIds.size()));
            if (statement.restartIdentity()) {
                new Sequences(bench)
                        .ownedBy(oid, _ -> true)
                        .forEach(
                                sequence ->
                                        bench.editor()
                                                .put(
                                                        sequence.restarted(
                                                                bench.editor().newOid(),
                                                                sequence.start())));
            }
        }
    }

    private void requireCascade(Ddl.Truncate statement, Table parent, Table child) {
        if (!statement.cascade()) {
            throw SqlError.of(
                            SqlState.FEATURE_NOT_SUPPORTED,
                            "cannot truncate a table referenced in a foreign key constraint")
                    .detail("Table \"%s\" references \"%s\".", child.name(), parent.name())
                    .hint(
                            "Truncate table \"%s\" at the same time, or use TRUNCATE ... CASCADE.",
                            child.name());
        }
        bench.notice(
                SqlState.SUCCESSFUL_COMPLETION, "truncate cascades to table \"%s\"", child.name());
    }
}
