package io.coppice.planner.bind;

import io.coppice.catalog.model.Distribution;
import io.coppice.catalog.model.Table;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.plan.SortKey;
import io.coppice.engine.plan.WindowCall;
import io.coppice.engine.plan.WriteAction;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.WindowRel;
import io.coppice.planner.algebra.WriteRel;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/// The columns of a query that lead back to a stored row.
///
/// @param key holds the distribution key; -1 if the table has one shard
record RowOrigin(Table table, int rowId, @Nullable Integer partition, int key) {
    /// Adds to `columns` what it lacks.
    static RowOrigin of(RangeVariable range, List<RexNode> columns) {
        RangeVariable.StoredRows rows = (RangeVariable.StoredRows) range.origin();
        Table table = rows.table();
        int key = keyPosition(table);
        return new RowOrigin(
                table,
                Lists.intern(columns, rows.rowId()),
                table.partitioning() == null
                        ? null
                        : Integer.valueOf(
                                Lists.intern(columns, Rex.relabel(rows.partition(), SqlType.INT8))),
                key < 0 ? -1 : Lists.intern(columns, range.columns().get(key).value()));
    }

    /// The place of the distribution column among the table's, or -1.
    static int keyPosition(Table table) {
        return table.distribution() instanceof Distribution.Hashed hashed
                ? table.positionOf(hashed.columnId())
                : -1;
    }

    WriteAction.Locator locator(SqlError.@Nullable Report repeated) {
        return new WriteAction.Locator(rowId, partition, repeated);
    }

    /// A write that gives these of its input's columns.
    RelNode write(RelNode input, List<Integer> outputs, WriteRel.ActionMaker action) {
        return new WriteRel(input, table, key, outputs, List.of(), _ -> action);
    }

    /// Fails if two of the rows name one stored row.
    static RelNode onceEach(RelNode rows, RangeVariable existing, SqlError twice) {
        return firstOfEach(rows, existing, Rex.raise(twice, SqlType.BOOL));
    }

    /// One match for each row of the table.
    static RelNode firstOfEach(RelNode rows, RangeVariable existing) {
        return firstOfEach(rows, existing, Rex.FALSE);
    }

    /// Adds the place of each row among those that name one stored row, from the highest value of the last column.
    static RelNode rankedFromLast(RelNode rows, RangeVariable existing) {
        return ranked(rows, existing, List.of(new SortKey(Rels.width(rows) - 1, true, false)));
    }

    private static RelNode ranked(RelNode rows, RangeVariable existing, List<SortKey> order) {
        List<RexNode> columns = Rels.columns(rows);
        RowOrigin row = of(existing, columns);
        List<Integer> identity =
                Lists.filter(
                        List.of(
                                row.key(),
                                row.partition() == null ? -1 : row.partition().intValue(),
                                row.rowId()),
                        place -> place >= 0);
        return WindowRel.numbering(
                Rels.project(rows, columns), WindowCall.Kind.ROW_NUMBER, identity, order);
    }

    private static RelNode firstOfEach(RelNode rows, RangeVariable existing, RexNode ofOthers) {
        RelNode numbered = ranked(rows, existing, List.of());
        RexNode first =
                Rex.or(
                        Rex.isNull(((RangeVariable.StoredRows) existing.origin()).rowId()),
                        Rex.equal(Rels.lastColumn(numbered), Rex.int8(1)));

        return Rels.trim(
                Rels.filter(numbered, Rex.ifElse(first, Rex.TRUE, ofOthers)), Rels.width(rows));
    }
}
