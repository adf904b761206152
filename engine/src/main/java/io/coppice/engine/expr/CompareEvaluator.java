package io.coppice.engine.expr;

import io.coppice.engine.plan.Comparison;
import io.coppice.engine.sort.VectorOrder;
import io.coppice.engine.types.Representation;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.LongVector;
import io.coppice.engine.vector.Vector;
import io.coppice.engine.vector.VectorBuffer;

/// The six comparisons.
record CompareEvaluator(Comparison operator, Evaluator left, Evaluator right, VectorBuffer buffer)
        implements Evaluator {
    CompareEvaluator(Comparison operator, Evaluator left, Evaluator right) {
        this(operator, left, right, new VectorBuffer());
    }

    @Override
    public LongVector evaluate(Batch batch) {
        return compare(operator, left.evaluate(batch), right.evaluate(batch), batch.size(), buffer);
    }

    static LongVector compare(
            Comparison operator, Vector left, Vector right, int count, VectorBuffer buffer) {
        boolean[] nulls = buffer.eitherNull(left.nulls(), right.nulls(), count);
        long[] out = buffer.longs(count);
        boolean exactLongs = left.type().representation() != Representation.FLOAT;
        if (exactLongs
                && left instanceof LongVector a
                && right instanceof LongVector b
                && a.scale() == b.scale()) {
            compareLongs(operator, a.values(), b.values(), count, out);
        } else if (exactLongs
                && left instanceof LongVector a
                && right instanceof LongVector b
                && DecimalKernel.combine(a, b, -1, count, out)) {
            holdsForSigns(operator, out, count);
        } else {
            for (int row = 0; row < count; row++) {
                boolean known = nulls == null || !nulls[row];
                boolean holds = known && operator.holds(VectorOrder.compare(left, row, right, row));
                out[row] = holds ? 1 : 0;
            }
        }
        return new LongVector(SqlType.BOOL, out, nulls);
    }

    /// Replaces each difference by whether the comparison holds.
    private static void holdsForSigns(Comparison operator, long[] differences, int count) {
        long whenLess = operator.holds(-1) ? 1 : 0;
        long whenEqual = operator.holds(0) ? 1 : 0;
        long whenGreater = operator.holds(1) ? 1 : 0;
        for (int i = 0; i < count; i++) {
            long less = differences[i] >>> 63;
            long greater = -differences[i] >>> 63;
            differences[i] =
                    (less & whenLess) | (greater & whenGreater) | (~(less | greater) & whenEqual);
        }
    }

    private static void compareLongs(
            Comparison operator, long[] a, long[] b, int count, long[] out) {
        switch (operator) {
            case EQUAL -> differs(a, b, count, 1, out);
            case NOT_EQUAL -> differs(a, b, count, 0, out);
            case LESS -> less(a, b, count, 0, out);
            case GREATER_OR_EQUAL -> less(a, b, count, 1, out);
            case GREATER -> less(b, a, count, 0, out);
            case LESS_OR_EQUAL -> less(b, a, count, 1, out);
        }
    }

    /// Bit arithmetic, here and in [#less], has no branch to mispredict and is vectorized.
    private static void differs(long[] a, long[] b, int count, long negate, long[] out) {
        for (int i = 0; i < count; i++) {
            long bits = a[i] ^ b[i];
            out[i] = ((bits | -bits) >>> 63) ^ negate;
        }
    }

    private static void less(long[] a, long[] b, int count, long negate, long[] out) {
        for (int i = 0; i < count; i++) {
            out[i] = less(a[i], b[i]) ^ negate;
        }
    }

    /// One if `a < b`, and otherwise zero.
    static long less(long a, long b) {
        long difference = a - b;
        return (difference ^ ((a ^ b) & (difference ^ a))) >>> 63;
    }
}
