package io.coppice.engine.plan;

import io.coppice.engine.types.SqlType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A function over the rows of a window. Its arguments are columns of the input.
public sealed interface WindowCall {
    SqlType type();

    record Builtin(Kind kind, List<Integer> arguments, Frame frame, SqlType type)
            implements WindowCall {}

    record OverFrame(AggregateCall aggregate, Frame frame) implements WindowCall {
        @Override
        public SqlType type() {
            return aggregate.type();
        }
    }

    enum Kind {
        ROW_NUMBER,
        RANK,
        DENSE_RANK,
        PERCENT_RANK,
        CUME_DIST,
        NTILE,
        LAG,
        LEAD,
        FIRST_VALUE,
        LAST_VALUE,
        NTH_VALUE
    }

    record Frame(Unit unit, Edge start, Edge end, Exclusion exclusion) {
        public static final Frame DEFAULT =
                new Frame(
                        Unit.RANGE,
                        new Edge(EdgeKind.UNBOUNDED, null),
                        new Edge(EdgeKind.CURRENT_ROW, null),
                        Exclusion.NONE);
    }

    enum Unit {
        ROWS,
        RANGE,
        GROUPS
    }

    /// @param column for PRECEDING and FOLLOWING: under ROWS and GROUPS, the column of the offset;
    ///     under RANGE, that of the edge's own value (the sort key plus or minus the offset), in the
    ///     sort key's representation
    record Edge(EdgeKind kind, @Nullable Integer column) {}

    enum EdgeKind {
        UNBOUNDED,
        PRECEDING,
        CURRENT_ROW,
        FOLLOWING
    }

    enum Exclusion {
        NONE,
        CURRENT_ROW,
        GROUP,
        TIES
    }
}
