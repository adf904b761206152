package io.coppice.coordinator.ddl.storage;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Index;
import io.coppice.catalog.model.ObjectAddress;
import io.coppice.catalog.model.Privilege;
import io.coppice.catalog.model.Sequence;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.Trigger;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.coordinator.ddl.context.ObjectLookup;
import io.coppice.coordinator.txn.TableLock;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.sql.ast.ColumnTarget;
import io.coppice.sql.ast.Ddl;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.FromItem;
import io.coppice.sql.ast.Name;
import io.coppice.sql.ast.Plannable;
import io.coppice.sql.ast.QualifiedName;
import io.coppice.sql.ast.Query;
import io.coppice.sql.ast.With;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// Gives tables new shards: empty ones, or ones filled from the old. Until the commit the old shards
/// stay as they are, so undoing costs nothing.
public record TableRewriter(DdlContext context) {
    public static String scratchName(long oid) {
        return "pg_rewrite_" + oid;
    }

    public static Expression valueOf(Column column) {
        return new Expression.ColumnRef(List.of(column.name()), 0);
    }

    /// Gives tables these definitions, and shards that are filled from the old ones.
    ///
    /// @param stored gives the definition that a table's rows have now
    /// @param values gives a column's new value over the old row, or null for its default or generated one
    public void rewrite(
            List<Table> shapes,
            UnaryOperator<Table> stored,
            BiFunction<Table, Column, @Nullable Expression> values) {
        context.lock(shapes.getFirst().oid(), TableLock.ACCESS_EXCLUSIVE);
        shapes.forEach(shape -> context.editor().requireNoDeferredChecks(shape, "ALTER TABLE"));
        context.editor().readLatest();
        List<Table> olds = Lists.map(shapes, shape -> reinstate(stored.apply(shape)));
        for (int i = 0; i < shapes.size(); i++) {
            Table old = olds.get(i);
            Table shape = shapes.get(i);
            List<Long> shards = context.editor().newShardIds(shape.distribution().shardCount());
            Table next = shape.edited(draft -> draft.shardIds = shards).succeeding(old);
            if (old.partitioning() == null) {
                fill(old, next, column -> values.apply(old, column));
            }
            context.editor().put(next);
            buildIndexes(next, Lists.filter(next.indexes(), IndexRules::canFail));
        }
    }

    /// Makes the catalog describe the rows as they are stored, for as long as they are being read.
    private Table reinstate(Table stored) {
        Table current = context.table(stored.oid());
        if (current.version() == stored.version()) {
            return current;
        }
        Table reinstated = stored.succeeding(current);
        context.editor().put(reinstated);
        return reinstated;
    }

    /// The new shards are written through a table of their own, since one table has one set of shards.
    private void fill(Table old, Table next, Function<Column, @Nullable Expression> values) {
        List<Column> columns = Lists.map(next.columns(), column -> whileFilled(column, values));
        Table scratch = scratch(next, columns, next.shardIds());
        List<Column> given =
                next.columns().stream().filter(column -> values.apply(column) != null).toList();
        List<Expression> items =
                given.stream().map(column -> requireNonNull(values.apply(column))).toList();
        new InternalQueries(context)
                .run(insertion(scratch, given, Query.selecting(items, from(old))), _ -> true);
        context.editor().drop(scratch.oid());
    }

    /// Makes a table that lies like `model`, for the statement to drop again.
    public Table scratch(Table model, List<Column> columns, List<Long> shards) {
        long oid = context.editor().newOid();
        Table scratch =
                Table.empty(oid, model.schema(), scratchName(oid), 0, 0)
                        .edited(
                                draft -> {
                                    columns.forEach(draft::add);
                                    draft.distribution = model.distribution();
                                    draft.shardIds = shards;
                                });
        context.editor().put(scratch);
        return scratch;
    }

    private static Column whileFilled(
            Column column, Function<Column, @Nullable Expression> values) {
        return values.apply(column) == null
                ? column.withNotNull(false).withDefault(column.defaultValue(), Column.Identity.NONE)
                : Column.of(column.id(), column.name(), column.type());
    }

    /// Adds the rows of a user's query, and returns their number.
    public long insert(Table table, Query source) {
        return new InternalQueries(context).runForUser(insertion(table, table.columns(), source));
    }

    private Plannable insertion(Table table, List<Column> columns, Query source) {
        List<ColumnTarget> names =
                Lists.map(columns, column -> ColumnTarget.whole(new Name(column.name(), 0)));
        return new Plannable.Insert(
                With.NONE,
                from(table),
                names,
                Plannable.Overriding.NOTHING,
                source,
                null,
                List.of());
    }

    private FromItem.Table from(Table table) {
        return new FromItem.Table(
                new QualifiedName(null, context.catalog().schemaOf(table).name(), table.name(), 0),
                false,
                null);
    }

    public void truncate(Ddl.Truncate statement) {
        Set<Long> tables = new LinkedHashSet<>();
        for (FromItem.Table item : statement.tables()) {
            Table named = new ObjectLookup(context).table(item.name());
            if (item.only() && named.partitioning() != null) {
                throw SqlError.of(
                                SqlState.WRONG_OBJECT_TYPE,
                                "cannot truncate only a partitioned table")
                        .hint(
                                "Do not specify the ONLY keyword, or use TRUNCATE ONLY on the partitions directly.");
            }
            Lists.except(context.family(named.oid()), context.catalog().detachingBelow(named))
                    .forEach(table -> tables.add(table.oid()));
        }
        Deque<Long> unvisited = new ArrayDeque<>(tables);
        while (!unvisited.isEmpty()) {
            Table table = context.table(unvisited.remove());
            context.lock(table.oid(), TableLock.ACCESS_EXCLUSIVE);
            context.editor().requireNoDeferredChecks(table, "TRUNCATE");
            for (Catalog.Reference reference : context.catalog().referencesToRowsOf(table)) {
                if (tables.add(reference.child().oid())) {
                    requireCascade(statement, table, reference.child());
                    context.rights().require(reference.child().oid(), Privilege.TRUNCATE);
                    unvisited.add(reference.child().oid());
                }
            }
        }
        fireTriggers(tables, Trigger.Timing.BEFORE);
        for (long oid : tables) {
            context.edit(
                    oid,
                    draft -> draft.shardIds = context.editor().newShardIds(draft.shardIds.size()));
            if (statement.restartIdentity()) {
                context.catalog()
                        .dependencies()
                        .sequencesOwnedBy(ObjectAddress.of(oid))
                        .forEach(this::restart);
            }
        }
        fireTriggers(tables, Trigger.Timing.AFTER);
    }

    private void fireTriggers(Set<Long> truncated, Trigger.Timing timing) {
        for (Table table : Lists.map(truncated, context::table)) {
            if (!table.triggers().isEmpty()) {
                context.host().triggers().fireOnTruncate(table, timing);
            }
        }
    }

    private void restart(Sequence sequence) {
        context.editor().put(sequence.restarted(context.editor().newOid(), sequence.start()));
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
        context.notice(
                SqlState.SUCCESSFUL_COMPLETION, "truncate cascades to table \"%s\"", child.name());
    }

    public void buildIndexes(Table table, List<Index> indexes) {
        List<Long> stored =
                indexes.stream()
                        .filter(index -> index.isBtree() || index.isInverted())
                        .map(Index::oid)
                        .toList();
        if (!stored.isEmpty() && table.partitioning() == null) {
            context.editor().buildIndexes(table, stored);
        }
    }
}
