package io.coppice.engine.expr;

import io.coppice.engine.plan.Expr;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.Vector;
import io.coppice.engine.vector.VectorBuilder;
import org.jspecify.annotations.Nullable;

/// Repeats a value, filling its vector again only for a larger batch.
final class ConstantEvaluator implements Evaluator {
    private final Expr.Constant constant;
    private @Nullable Vector filled;
    private int capacity;

    ConstantEvaluator(Expr.Constant constant) {
        this.constant = constant;
    }

    @Override
    public Vector evaluate(Batch batch) {
        if (filled == null || batch.size() > capacity) {
            capacity = Math.max(batch.size(), capacity * 2);
            filled = VectorBuilder.repeat(constant.type(), constant.value(), capacity);
        }
        return filled;
    }
}
