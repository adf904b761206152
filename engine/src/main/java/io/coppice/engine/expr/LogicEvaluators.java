package io.coppice.engine.expr;

import io.coppice.engine.plan.Comparison;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.LongVector;
import io.coppice.engine.vector.Vector;
import io.coppice.engine.vector.VectorBuffer;

/// The evaluators of NOT and the null tests.
final class LogicEvaluators {
    private LogicEvaluators() {}

    static Evaluator not(Evaluator input) {
        VectorBuffer buffer = new VectorBuffer();
        return batch -> {
            LongVector truths = (LongVector) input.evaluate(batch);
            long[] out = buffer.longs(batch.size());
            for (int row = 0; row < batch.size(); row++) {
                out[row] = truths.values()[row] ^ 1;
            }
            return new LongVector(SqlType.BOOL, out, truths.nulls());
        };
    }

    static Evaluator isNull(Evaluator input) {
        VectorBuffer buffer = new VectorBuffer();
        return batch -> {
            boolean[] nulls = input.evaluate(batch).nulls();
            long[] out = buffer.longs(batch.size());
            for (int row = 0; row < batch.size(); row++) {
                out[row] = nulls != null && nulls[row] ? 1 : 0;
            }
            return new LongVector(SqlType.BOOL, out, null);
        };
    }

    static Evaluator isDistinct(Evaluator left, Evaluator right) {
        VectorBuffer buffer = new VectorBuffer();
        return batch -> {
            Vector a = left.evaluate(batch);
            Vector b = right.evaluate(batch);
            LongVector differs =
                    CompareEvaluator.compare(Comparison.NOT_EQUAL, a, b, batch.size(), buffer);
            for (int row = 0; differs.nulls() != null && row < batch.size(); row++) {
                if (differs.isNull(row)) {
                    differs.values()[row] = a.isNull(row) == b.isNull(row) ? 0 : 1;
                }
            }
            return new LongVector(SqlType.BOOL, differs.values(), null);
        };
    }
}
