package io.coppice.coordinator.procedural;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.expr.Bindings;
import io.coppice.engine.expr.Evaluator;
import io.coppice.engine.expr.Evaluators;
import io.coppice.engine.function.Environment;
import io.coppice.engine.function.Functions;
import io.coppice.engine.plan.DistributedPlan;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.Vector;
import io.coppice.engine.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/// An expression that needs neither rows nor the session, and so is computed without a statement. For one thread.
final class DirectExpression {
    private final List<Expr.Parameter> inputs = new ArrayList<>();
    private final SqlType type;
    private final Evaluator evaluator;
    private final List<VectorBuilder> builders;

    private DirectExpression(Expr expression, Environment environment) {
        type = expression.type();
        evaluator =
                Evaluators.compile(overInputs(expression), new Bindings(environment, List.of()));
        builders = Lists.map(inputs, input -> VectorBuilder.of(input.type()));
    }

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
        return direct ? new DirectExpression(columns.getFirst(), environment) : null;
    }

    private static boolean needsStatement(Expr part) {
        return part instanceof Expr.Column || Functions.needsSession(part);
    }

    /// Parameters become the columns of a batch, so that it is compiled once for all their values.
    private Expr overInputs(Expr expression) {
        if (!(expression instanceof Expr.Parameter parameter)) {
            return expression.mapChildren(this::overInputs);
        }
        if (!inputs.contains(parameter)) {
            inputs.add(parameter);
        }
        return new Expr.Column(inputs.indexOf(parameter), parameter.type());
    }

    Value evaluate(IntFunction<@Nullable Object> parameters) {
        Vector[] columns = new Vector[inputs.size()];
        for (int i = 0; i < columns.length; i++) {
            VectorBuilder builder = builders.get(i);
            builder.clear();
            builder.append(parameters.apply(inputs.get(i).index()));
            columns[i] = builder.build();
        }
        return Value.of(type, evaluator.evaluate(new Batch(1, columns)).get(0));
    }
}
