package io.coppice.coordinator.bind;

import io.coppice.catalog.model.Table;
import io.coppice.coordinator.algebra.Lists;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.calcite.rex.RexNode;

/// An item of FROM, under the name that qualifies its columns.
///
/// @param hidden columns that can be named but that `*` leaves out
record RangeVariable(String name, List<Field> columns, List<Field> hidden, Origin origin) {
    sealed interface Origin {}

    record StoredRows(Table table, RexNode rowId, RexNode partition) implements Origin {}

    enum Derived implements Origin {
        /// A subquery or a view.
        QUERY,
        /// A function of one column, whose name stands for its value.
        SCALAR_FUNCTION,
        /// The rows that a recursive query found in its last step.
        WORK_TABLE,
        OTHER
    }

    static RangeVariable of(String name, List<Field> columns) {
        return new RangeVariable(name, columns, List.of(), Derived.OTHER);
    }

    RangeVariable map(UnaryOperator<RexNode> change) {
        return new RangeVariable(
                name,
                Lists.map(columns, field -> field.map(change)),
                Lists.map(hidden, field -> field.map(change)),
                origin instanceof StoredRows(var table, var rowId, var partition)
                        ? new StoredRows(table, change.apply(rowId), change.apply(partition))
                        : origin);
    }
}
