package io.coppice.planner.algebra;

import io.coppice.engine.function.FunctionDefinition;
import io.coppice.engine.plan.AggregateCall;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.SortKey;
import io.coppice.engine.plan.WindowCall;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/// What a call does, when its operator is not one of Calcite's logical operators or comparisons.
public sealed interface CallKind {
    /// A constant, a parameter or an error to raise. It has no operands.
    record Leaf(Expr expr) implements CallKind {}

    /// A declared function, operator or cast.
    record Invoke(FunctionDefinition function) implements CallKind {
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Invoke(var that)
                    && function.signature().equals(that.signature());
        }

        @Override
        public int hashCode() {
            return function.signature().hashCode();
        }
    }

    /// The operand under another type of the same representation.
    record Relabel() implements CallKind {}

    /// Whether the first operand equals any of the others.
    record InList() implements CallKind {}

    /// The volatile operand, computed once for each row however often this call is repeated.
    /// Two that were written alike are still two.
    final class Once implements CallKind {}

    /// An argument of the innermost enclosing [Subquery] or [LateralRel].
    record Outer(int index) implements CallKind {}

    /// A query as a function of the call's operands, which it reads as [Outer] values. Being closed, it
    /// survives any rewrite of the expression around it.
    ///
    /// The one column of an ANY query is a comparison, and the result is the OR of it over all rows.
    record Subquery(Kind kind, RelNode query) implements CallKind {
        public enum Kind {
            SCALAR,
            EXISTS,
            ANY
        }
    }

    /// An aggregate that the binder has yet to move into an [AggregateRel]. The call's columns number the operands.
    record Aggregate(AggregateCall call) implements CallKind {}

    /// A window function that the binder has yet to move into a [WindowRel]. All columns number the operands.
    record Windowed(WindowCall call, List<Integer> partition, List<SortKey> order)
            implements CallKind {}

    /// The operand, which stands before WITHIN GROUP and so belongs to the group and not to its rows. The binder has yet to check that.
    record DirectArgument() implements CallKind {}

    /// GROUPING of the operands, which the binder has yet to compute.
    record GroupingMask() implements CallKind {}
}
