package io.coppice.engine.expr;

import io.coppice.engine.plan.Expr;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.Rows;
import io.coppice.engine.vector.Vector;
import io.coppice.engine.vector.VectorBuilder;
import java.util.List;

/// Evaluates a very large expression for a few rows at a time. Each operator keeps a vector as long as
/// its input, so thousands of them over whole batches would take gigabytes.
final class SlicedEvaluator implements Evaluator {
    private static final int MAX_VALUES_HELD = 1 << 19;

    private final Compiler.Conditional inner;
    private final int sliceRows;
    private final VectorBuilder result;

    SlicedEvaluator(Expr expression, Compiler.Conditional inner) {
        this.inner = inner;
        this.sliceRows = Math.max(1, MAX_VALUES_HELD / vectorsOf(expression));
        this.result = VectorBuilder.of(expression.type());
    }

    static boolean suits(Expr expression) {
        return (expression instanceof Expr.And
                        || expression instanceof Expr.Or
                        || expression instanceof Expr.Case)
                && (long) vectorsOf(expression) * Batch.TARGET_ROWS > MAX_VALUES_HELD;
    }

    private static int vectorsOf(Expr expression) {
        List<Expr> children =
                expression instanceof Expr.In in ? List.of(in.input()) : expression.children();
        return 1 + children.stream().mapToInt(SlicedEvaluator::vectorsOf).sum();
    }

    @Override
    public Vector evaluate(Batch batch) {
        result.clear();
        for (int start = 0; start < batch.size(); start += sliceRows) {
            int count = Math.min(sliceRows, batch.size() - start);
            result.append(inner.evaluate(batch, Rows.range(start, start + count), count), count);
        }
        return result.build();
    }
}
