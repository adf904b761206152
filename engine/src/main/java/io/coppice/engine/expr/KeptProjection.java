package io.coppice.engine.expr;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.FunctionDefinition;
import io.coppice.engine.function.Functions;
import io.coppice.engine.function.Volatility;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.Vector;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// A projection that is compiled once for many executions of its plan. The parts that read no column are computed for
/// each execution, and reach the kept evaluators as further columns. Any thread may use it.
public final class KeptProjection {
    private final int width;
    private final List<Expr> invariants = new ArrayList<>();
    private final List<Expr> expressions;
    private final boolean keepable;

    /// Evaluators hold on to their last values, so they last only until the next collection.
    private final Queue<WeakReference<UnaryOperator<Batch>>> idle = new ConcurrentLinkedQueue<>();

    /// @param width that of its input
    public KeptProjection(List<Expr> written, int width) {
        this.width = width;
        keepable = !Lists.any(written, each -> each.isDeep() || !isKeepable(each));
        expressions = keepable ? Lists.map(written, this::overColumns) : written;
    }

    /// A kept call has no session, and cannot prepare for a constant argument.
    private static boolean isKeepable(Expr expression) {
        if (expression.columns().isEmpty()) {
            return !expression.contains(KeptProjection::variesByCall);
        }
        boolean itself =
                switch (expression) {
                    case Expr.Call call -> isSelfContained(Functions.bySignature(call.signature()));
                    case Expr.In _ -> false;
                    default -> true;
                };
        return itself && !Lists.any(expression.children(), child -> !isKeepable(child));
    }

    private static boolean variesByCall(Expr part) {
        return part instanceof Expr.Code || Bindings.isVolatileCall(part);
    }

    private static boolean isSelfContained(FunctionDefinition function) {
        return function.volatility() == Volatility.IMMUTABLE
                && !List.of(function.method().getParameterTypes()).contains(CallSite.class);
    }

    private Expr overColumns(Expr expression) {
        if (!expression.columns().isEmpty()) {
            return expression.mapChildren(this::overColumns);
        }
        if (expression instanceof Expr.Constant) {
            return expression;
        }
        invariants.add(expression);
        return new Expr.Column(width + invariants.size() - 1, expression.type());
    }

    /// Null if it has to be compiled for this execution.
    public @Nullable Execution start(Bindings bindings) {
        if (!keepable) {
            return null;
        }
        Evaluator[] constants = new Evaluator[invariants.size()];
        for (int i = 0; i < constants.length; i++) {
            if (!(bindings.bind(invariants.get(i)) instanceof Expr.Constant constant)) {
                return null;
            }
            constants[i] = new ConstantEvaluator(constant);
        }
        return new Execution(constants, takeEvaluators());
    }

    private UnaryOperator<Batch> takeEvaluators() {
        for (WeakReference<UnaryOperator<Batch>> next; (next = idle.poll()) != null; ) {
            UnaryOperator<Batch> evaluators = next.get();
            if (evaluators != null) {
                return evaluators;
            }
        }
        return Evaluators.projection(expressions, Bindings.NONE);
    }

    /// As [Evaluators#projection] gives, for one thread.
    public final class Execution implements UnaryOperator<Batch> {
        private final Evaluator[] constants;
        private final UnaryOperator<Batch> evaluators;

        private Execution(Evaluator[] constants, UnaryOperator<Batch> evaluators) {
            this.constants = constants;
            this.evaluators = evaluators;
        }

        @Override
        public Batch apply(Batch batch) {
            Vector[] columns = Arrays.copyOf(batch.columns(), width + constants.length);
            for (int i = 0; i < constants.length; i++) {
                columns[width + i] = constants[i].evaluate(batch);
            }
            return evaluators.apply(new Batch(batch.size(), columns));
        }

        /// Leaves the evaluators to another execution. Call it once no batch of this one is in use.
        public void finish() {
            idle.add(new WeakReference<>(evaluators));
        }
    }
}
