package io.coppice.engine.expr;

import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.Vector;

/// A compiled expression. It belongs to one thread, and each result overwrites the one before.
@FunctionalInterface
public interface Evaluator {
    Vector evaluate(Batch batch);
}
