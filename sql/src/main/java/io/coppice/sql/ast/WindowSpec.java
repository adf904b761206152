package io.coppice.sql.ast;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// What follows OVER. `base` names a window of the WINDOW clause.
///
/// @param copied whether `base` stood inside parentheses, where it may be extended but may have no frame
public record WindowSpec(
        @Nullable String base,
        boolean copied,
        List<Expression> partitionBy,
        List<SortItem> orderBy,
        @Nullable Frame frame,
        int position) {
    /// `between` says whether the end was written.
    public record Frame(Unit unit, boolean between, Bound start, Bound end, Exclusion exclusion) {}

    public record Bound(BoundKind kind, @Nullable Expression offset) {}

    public enum Unit {
        ROWS,
        RANGE,
        GROUPS
    }

    public enum BoundKind {
        UNBOUNDED_PRECEDING,
        PRECEDING,
        CURRENT_ROW,
        FOLLOWING,
        UNBOUNDED_FOLLOWING
    }

    public enum Exclusion {
        NO_OTHERS,
        CURRENT_ROW,
        GROUP,
        TIES
    }
}
