package io.coppice.planner.bind;

import io.coppice.engine.types.SqlType;
import io.coppice.sql.ast.FromItem;
import java.util.List;

/// Where a field comes from in FROM. It is known only while a definition is being bound, and for
/// the target of a write that policies apply to.
public sealed interface ColumnSource {
    /// @param place among the item's columns; negative for one that `*` leaves out
    record Item(FromItem item, int place) implements ColumnSource {}

    /// The column that USING makes of two, if it is not simply one of them.
    record Merged(List<Field> sides, SqlType type) implements ColumnSource {}

    /// A column of a statement's target under `old`, `new` or `excluded`.
    record Version(String qualifier, Item column) implements ColumnSource {}
}
