package io.coppice.engine.expr;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.function.Environment;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.ObjectVector;
import io.coppice.engine.vector.Vector;
import io.coppice.engine.vector.VectorBuilder;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Turns bound expressions into evaluators that all see the same batches. Once [#startBatch] is in
/// use, a call that occurs twice is computed once a batch.
final class Compiler {
    private final Environment environment;
    private final Map<Expr, Evaluator> calls = new HashMap<>();
    private boolean withinTable;
    private boolean withinSlice;
    private long batchNumber;

    Compiler(Environment environment) {
        this.environment = environment;
    }

    /// Leaves out the evaluators that pay only over many rows.
    static Compiler forOneRow(Environment environment) {
        Compiler compiler = new Compiler(environment);
        compiler.withinTable = true;
        compiler.withinSlice = true;
        return compiler;
    }

    void startBatch() {
        batchNumber++;
    }

    Evaluator compile(Expr expression) {
        return switch (expression) {
            case Expr.Column(int index, SqlType type) ->
                    batch -> retyped(batch.column(index), type);
            case Expr.Constant constant -> new ConstantEvaluator(constant);
            case Expr.Code code ->
                    batch ->
                            new ObjectVector(
                                    code.type(),
                                    Collections.nCopies(batch.size(), code).toArray(),
                                    null);
            case Expr.Parameter parameter ->
                    throw new IllegalArgumentException("unbound " + parameter);
            case Expr.Raise(var error, SqlType type) ->
                    batch -> {
                        if (batch.size() > 0) {
                            throw error.toError();
                        }
                        return VectorBuilder.of(type).build();
                    };
            case Expr.Relabel(var input, SqlType type) -> {
                Evaluator evaluator = compile(input);
                yield batch -> evaluator.evaluate(batch).withType(type);
            }
            case Expr _ when !withinTable && DictionaryEvaluator.suits(expression) -> {
                Compiler inner = nested();
                inner.withinTable = true;
                yield new DictionaryEvaluator(expression, inner.compile(expression));
            }
            case Expr _ when !withinTable && CalendarEvaluator.suits(expression) -> {
                Compiler inner = nested();
                inner.withinTable = true;
                yield new CalendarEvaluator(expression, inner.compile(expression));
            }
            case Expr _ when !withinSlice && SlicedEvaluator.suits(expression) -> {
                Compiler inner = nested();
                inner.withinSlice = true;
                yield new SlicedEvaluator(expression, inner.conditional(expression));
            }
            case Expr.Call call -> shared(call);
            case Expr.Compare(var operator, var left, var right) ->
                    new CompareEvaluator(operator, compile(left), compile(right));
            case Expr.IsDistinct(var left, var right) ->
                    LogicEvaluators.isDistinct(compile(left), compile(right));
            case Expr.IsNull(var input) -> LogicEvaluators.isNull(compile(input));
            case Expr.Not(var input) -> LogicEvaluators.not(compile(input));
            case Expr.In in -> InEvaluator.of(in, this);
            case Expr.And(var terms) ->
                    new JunctionEvaluator(false, terms.stream().map(this::conditional).toList());
            case Expr.Or(var terms) ->
                    new JunctionEvaluator(true, terms.stream().map(this::conditional).toList());
            case Expr.Case choice -> new CaseEvaluator(choice, this);
            case Expr.Coalesce(var items, SqlType type) ->
                    new CoalesceEvaluator(type, items.stream().map(this::conditional).toList());
        };
    }

    /// An evaluator for some of a batch's rows. It shares nothing, as it sees other rows.
    Conditional conditional(Expr expression) {
        return new Conditional(new RowSubset(expression), nested().compile(expression));
    }

    private Compiler nested() {
        Compiler inner = new Compiler(environment);
        inner.withinTable = withinTable;
        inner.withinSlice = withinSlice;
        return inner;
    }

    record Conditional(RowSubset subset, Evaluator evaluator) {
        /// The values of the chosen rows, numbered from zero.
        Vector evaluate(Batch batch, int[] rows, int count) {
            return evaluator.evaluate(subset.of(batch, rows, count));
        }
    }

    private static Vector retyped(Vector column, SqlType type) {
        return column.type().kind() == type.kind() ? column : column.withType(type);
    }

    private Evaluator shared(Expr.Call call) {
        Evaluator known = calls.get(call);
        if (known != null) {
            return known;
        }
        Evaluator evaluator =
                new CallEvaluator(call, Lists.map(call.arguments(), this::compile), environment);
        if (Bindings.isVolatile(call)) {
            return evaluator;
        }
        Evaluator once = new OncePerBatch(evaluator);
        calls.put(call, once);
        return once;
    }

    private final class OncePerBatch implements Evaluator {
        private final Evaluator evaluator;
        private @Nullable Vector result;
        private long computedFor;

        OncePerBatch(Evaluator evaluator) {
            this.evaluator = evaluator;
        }

        /// Computing again would be harmless too: it writes the same values to the same arrays.
        @Override
        public Vector evaluate(Batch batch) {
            if (result == null || batchNumber == 0 || computedFor != batchNumber) {
                result = evaluator.evaluate(batch);
                computedFor = batchNumber;
            }
            return result;
        }
    }
}
