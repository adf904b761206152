package io.coppice.planner.algebra;

import java.util.List;
import java.util.Objects;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/// An equality that a hash join can use. Each side's expression is over that side's own columns.
public record JoinKey(RexNode left, RexNode right, boolean nullsMatch) {
    /// The key that one term of a join's condition amounts to, if any.
    public static @Nullable JoinKey of(RexNode term, int leftWidth) {
        boolean nullsMatch = term.isA(SqlKind.IS_NOT_DISTINCT_FROM);
        if ((!nullsMatch && !term.isA(SqlKind.EQUALS)) || RexTrees.isVolatile(term)) {
            return null;
        }
        for (int side = 0; side < 2; side++) {
            RexNode left = RexTrees.operand(term, side);
            RexNode right = RexTrees.operand(term, 1 - side);
            ImmutableBitSet leftColumns = RexTrees.columns(left);
            if (!leftColumns.isEmpty()
                    && leftColumns.length() <= leftWidth
                    && RexTrees.columns(right).nextSetBit(0) >= leftWidth) {
                return new JoinKey(left, RexTrees.shift(right, -leftWidth), nullsMatch);
            }
        }
        return null;
    }

    public static List<JoinKey> all(List<RexNode> terms, int leftWidth) {
        return terms.stream().map(term -> of(term, leftWidth)).filter(Objects::nonNull).toList();
    }

    public JoinKey swapped() {
        return new JoinKey(right, left, nullsMatch);
    }
}
