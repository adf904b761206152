package io.coppice.engine.expr;

import io.coppice.engine.plan.Expr;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;

/// Compiles expressions for one thread.
public final class Evaluators {
    private Evaluators() {}

    public static Evaluator compile(Expr expression, Bindings bindings) {
        return new Compiler(bindings.environment()).compile(bindings.bind(expression));
    }

    /// A function from a batch to the expressions' values. Each result overwrites the one before.
    public static UnaryOperator<Batch> projection(List<Expr> expressions, Bindings bindings) {
        Compiler compiler = new Compiler(bindings.environment());
        Evaluator[] evaluators = new Evaluator[expressions.size()];
        Arrays.setAll(evaluators, i -> compiler.compile(bindings.bind(expressions.get(i))));
        return batch -> {
            compiler.startBatch();
            Vector[] columns = new Vector[evaluators.length];
            for (int i = 0; i < columns.length; i++) {
                columns[i] = evaluators[i].evaluate(batch);
            }
            return new Batch(batch.size(), columns);
        };
    }

    public static Selector selector(Expr condition, Bindings bindings) {
        return Selectors.compile(bindings.bind(condition), bindings.environment());
    }
}
