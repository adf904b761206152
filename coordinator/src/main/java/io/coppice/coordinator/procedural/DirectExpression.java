package io.coppice.coordinator.procedural;

import io.coppice.engine.expr.ScalarCompiler;
import io.coppice.engine.function.Environment;
import io.coppice.engine.function.Functions;
import io.coppice.engine.plan.DistributedPlan;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.types.SqlType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// An expression that needs neither rows nor the session, and so is computed without a statement. For one thread.
record DirectExpression(SqlType type, ScalarCompiler.Scalar scalar) {
    /// Null unless the plan is one such expression.
    static @Nullable DirectExpression of(DistributedPlan plan, Environment environment) {
        List<Expr> columns =
                switch (plan.result().root()) {
                    case PlanNode.ValueRows(var rows, _) when rows.size() == 1 -> rows.getFirst();
                    case PlanNode.Project(PlanNode.ValueRows(var rows, _), var expressions)
                            when rows.size() == 1 ->
                            expressions;
                    default -> List.of();
                };
        boolean direct =
                plan.allFragments().size() == 1
                        && columns.size() == 1
                        && !columns.getFirst().isDeep()
                        && !columns.getFirst().contains(DirectExpression::needsStatement);
        return direct
                ? new DirectExpression(
                        columns.getFirst().type(),
                        new ScalarCompiler(environment).compile(columns.getFirst()))
                : null;
    }

    private static boolean needsStatement(Expr part) {
        return part instanceof Expr.Column || Functions.needsSession(part);
    }

    Value evaluate(ScalarCompiler.ParameterSource parameters) {
        return Value.of(type, scalar.evaluate(parameters));
    }
}
