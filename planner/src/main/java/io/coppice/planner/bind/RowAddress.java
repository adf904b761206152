package io.coppice.planner.bind;

import io.coppice.catalog.model.Distribution;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.algebra.Rex;
import io.coppice.sql.ast.Expression;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/// The system column `ctid`, with which ORMs join a table to itself to change it. It is text here: the
/// row's distribution key, its partition and its id in its shard.
record RowAddress(BindContext binding, Scope scope) {
    static final String NAME = "ctid";

    /// Null unless the reference is to the `ctid` of a table.
    @Nullable Field find(Expression.ColumnRef reference) {
        List<String> names = reference.names();
        RangeVariable range =
                !names.getLast().equals(NAME)
                        ? null
                        : names.size() > 1
                                ? scope.findRange(names.get(names.size() - 2))
                                : onlyTable(reference.position());
        if (range == null
                || !(range.origin() instanceof RangeVariable.StoredRows rows)
                || !Scope.named(range.columns(), NAME).isEmpty()) {
            return null;
        }
        List<RexNode> parts = new ArrayList<>();
        for (Field column : range.columns()) {
            if (rows.table().distribution() instanceof Distribution.Hashed hashed
                    && column.columnId() == hashed.columnId()) {
                binding.noteUse(column);
                parts.add(column.value());
            }
        }
        parts.addAll(List.of(rows.partition(), rows.rowId()));
        RexNode text =
                binding.coercions.cast(
                        binding.anonymousRow(parts), SqlType.TEXT, reference.position());
        return Field.computed(NAME, Rex.nullUnless(Rex.isNotNull(rows.partition()), text))
                .from(range.hidden().getFirst().source());
    }

    private @Nullable RangeVariable onlyTable(int position) {
        List<RangeVariable> tables =
                Lists.filter(
                        scope.ranges(),
                        range -> range.origin() instanceof RangeVariable.StoredRows);
        if (tables.isEmpty() || !Scope.named(scope.columns(), NAME).isEmpty()) {
            return null;
        }
        if (tables.size() > 1) {
            throw SqlError.of(
                            SqlState.AMBIGUOUS_COLUMN, "column reference \"%s\" is ambiguous", NAME)
                    .at(position);
        }
        return tables.getFirst();
    }
}
