package io.coppice.engine.expr;

import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.Representation;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.LongVector;
import io.coppice.engine.vector.Rows;
import org.jspecify.annotations.Nullable;

/// Compares integer columns with constants. It is the filter of most short statements, and takes next to nothing
/// to build.
///
/// @param rest the further terms, all of which must hold too
record IntegerSelector(
        int column,
        long constant,
        int ifLess,
        int ifEqual,
        int ifGreater,
        @Nullable IntegerSelector rest)
        implements Selector {
    private static final int MAX_TERMS = 8;

    /// Null unless a bound condition is such a comparison, or a few of them under AND.
    static @Nullable IntegerSelector of(Expr condition) {
        if (!(condition instanceof Expr.And(var terms)) || terms.size() > MAX_TERMS) {
            return of(condition, null);
        }
        IntegerSelector all = null;
        for (int term = terms.size() - 1; term >= 0; term--) {
            all = of(terms.get(term), all);
            if (all == null) {
                break;
            }
        }
        return all;
    }

    private static @Nullable IntegerSelector of(Expr term, @Nullable IntegerSelector rest) {
        if (term instanceof Expr.Compare(var operator, var left, Expr.Constant(_, Long constant))
                && left.type().representation() == Representation.INTEGER
                && columnOf(left) >= 0) {
            return new IntegerSelector(
                    columnOf(left),
                    constant,
                    operator.holds(-1) ? 1 : 0,
                    operator.holds(0) ? 1 : 0,
                    operator.holds(1) ? 1 : 0,
                    rest);
        }
        return null;
    }

    private static int columnOf(Expr value) {
        Expr stored = value instanceof Expr.Relabel relabel ? relabel.input() : value;
        return stored instanceof Expr.Column(int index, _) ? index : -1;
    }

    @Override
    public int select(Batch batch, int[] out) {
        return narrow(batch, Rows.all(batch.size()), batch.size(), out);
    }

    /// @param out may be `rows`
    private int narrow(Batch batch, int[] rows, int count, int[] out) {
        LongVector integers = (LongVector) batch.column(column);
        long[] values = integers.values();
        boolean[] nulls = integers.nulls();
        int kept = 0;
        for (int i = 0; i < count; i++) {
            int row = rows[i];
            out[kept] = row;
            kept += outcomeOf(values[row]) & (nulls != null && nulls[row] ? 0 : 1);
        }
        return rest == null ? kept : rest.narrow(batch, out, kept, out);
    }

    /// Bit arithmetic has no branch to mispredict.
    private int outcomeOf(long value) {
        int less = (int) CompareEvaluator.less(value, constant);
        int greater = (int) CompareEvaluator.less(constant, value);
        return (less & ifLess) | (greater & ifGreater) | (~(less | greater) & ifEqual);
    }
}
