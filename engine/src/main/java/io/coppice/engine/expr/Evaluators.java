package io.coppice.engine.expr;

import io.coppice.engine.plan.Expr;
import io.coppice.engine.stack.DeepStack;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/// Compiles expressions for one thread.
public final class Evaluators {
    private Evaluators() {}

    public static Evaluator compile(Expr expression, Bindings bindings) {
        return compile(new Compiler(bindings.environment()), bindings.bind(expression));
    }

    /// A function from a batch to the expressions' values. Each result overwrites the one before.
    public static UnaryOperator<Batch> projection(List<Expr> expressions, Bindings bindings) {
        Compiler compiler = new Compiler(bindings.environment());
        Evaluator[] evaluators = new Evaluator[expressions.size()];
        Arrays.setAll(evaluators, i -> compile(compiler, bindings.bind(expressions.get(i))));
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
        Expr bound = bindings.bind(condition);
        Supplier<Selector> compile = () -> Selectors.compile(bound, bindings.environment());
        return bound.isDeep() ? DeepStack.call(compile) : compile.get();
    }

    static Evaluator compile(Compiler compiler, Expr bound) {
        return bound.isDeep()
                ? DeepStack.call(() -> compiler.compile(bound))
                : compiler.compile(bound);
    }
}
