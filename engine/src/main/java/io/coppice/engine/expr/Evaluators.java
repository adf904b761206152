package io.coppice.engine.expr;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.function.Environment;
import io.coppice.engine.function.FunctionDefinition;
import io.coppice.engine.function.Functions;
import io.coppice.engine.function.Volatility;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.stack.DeepStack;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.Vector;
import io.coppice.engine.vector.VectorBuilder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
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
        Evaluator failing = null;
        List<Expr> computed = new ArrayList<>(0);
        for (int i = 0; i < evaluators.length; i++) {
            Expr expression = expressions.get(i);
            Expr bound = expression instanceof Expr.Column ? expression : bindings.bind(expression);
            evaluators[i] =
                    expression instanceof Expr.Column
                            ? compiler.compile(expression)
                            : compile(compiler, bound);
            if (!bound.isLeaf()) {
                computed.add(bound);
            }
            failing = (failing == null && bound instanceof Expr.Raise) ? evaluators[i] : failing;
        }
        Evaluator first = failing;
        UnaryOperator<Batch> byColumns =
                batch -> {
                    compiler.startBatch();
                    // A constant that fails does so before a sequence is drawn from.
                    if (first != null) {
                        first.evaluate(batch);
                    }
                    Vector[] columns = new Vector[evaluators.length];
                    for (int i = 0; i < columns.length; i++) {
                        columns[i] = evaluators[i].evaluate(batch);
                    }
                    return new Batch(batch.size(), columns);
                };
        return hasRelatedEffects(computed)
                ? batch -> rowByRow(batch, byColumns, expressions)
                : byColumns;
    }

    /// Whether two calls can see each other through the session, as `nextval` and `currval` do.
    private static boolean hasRelatedEffects(List<Expr> expressions) {
        Deque<Expr> pending = new ArrayDeque<>(expressions);
        int effects = 0;
        while (!pending.isEmpty()) {
            Expr next = pending.pop();
            pending.addAll(next.children());
            if (next instanceof Expr.Call call) {
                FunctionDefinition function = Functions.bySignature(call.signature());
                effects +=
                        function.coordinatorOnly() && function.volatility() == Volatility.VOLATILE
                                ? 1
                                : 0;
            }
        }
        return effects > 1;
    }

    private static Batch rowByRow(
            Batch batch, UnaryOperator<Batch> projection, List<Expr> expressions) {
        List<VectorBuilder> results =
                Lists.map(expressions, expression -> VectorBuilder.of(expression.type()));
        for (int row = 0; row < batch.size(); row++) {
            Batch result =
                    projection.apply(
                            Batch.ofRows(batch.types(), Collections.singleton(batch.row(row))));
            for (int i = 0; i < results.size(); i++) {
                results.get(i).append(result.column(i), 1);
            }
        }
        return new Batch(
                batch.size(), results.stream().map(VectorBuilder::build).toArray(Vector[]::new));
    }

    public static Selector selector(Expr condition, Bindings bindings) {
        return boundSelector(bindings.bind(condition), bindings.environment());
    }

    /// [#selector] for the result of [Bindings#bind].
    public static Selector boundSelector(Expr bound, Environment environment) {
        Selector simple = IntegerSelector.of(bound);
        if (simple != null) {
            return simple;
        }
        Supplier<Selector> compile = () -> Selectors.compile(bound, environment);
        return bound.isDeep() ? DeepStack.call(compile) : compile.get();
    }

    static Evaluator compile(Compiler compiler, Expr bound) {
        return bound.isDeep()
                ? DeepStack.call(() -> compiler.compile(bound))
                : compiler.compile(bound);
    }
}
