package io.coppice.coordinator.planner;

import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Table;
import io.coppice.coordinator.algebra.Program;
import io.coppice.coordinator.ast.Expression;
import io.coppice.coordinator.ast.Plannable;
import io.coppice.coordinator.ast.Sourced;
import io.coppice.coordinator.ast.TypeName;
import io.coppice.coordinator.bind.Binder;
import io.coppice.coordinator.bind.Description;
import io.coppice.coordinator.bind.PlanningContext;
import io.coppice.coordinator.distribute.Distributor;
import io.coppice.coordinator.distribute.PlanOptions;
import io.coppice.coordinator.optimize.Estimator;
import io.coppice.coordinator.optimize.Optimizer;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.SqlType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Plans statements. One instance serves all the sessions of a coordinator.
///
/// In `parameterTypes`, `SqlType.UNKNOWN` or a missing entry asks for the type to be inferred.
public final class Planner {
    /// Plans a statement, or finds its plan in the cache. Cheap enough to call for every execution.
    public PlannedStatement plan(
            Sourced<? extends Plannable> statement,
            List<SqlType> parameterTypes,
            PlanningContext context) {
        return plan(statement.node(), parameterTypes, context);
    }

    /// Plans a statement that has no text, and so is not cached.
    public static PlannedStatement plan(
            Plannable statement, List<SqlType> parameterTypes, PlanningContext context) {
        return plan(
                Binder.bind(statement, parameterTypes, context),
                new Estimator(context.statistics()),
                context);
    }

    /// Plans the insertion of the rows that the session supplies as `SessionRows(source)`, which have the
    /// types of `columns`. The other columns take their defaults.
    public static PlannedStatement planCopy(
            String source,
            Table table,
            List<Column> columns,
            @Nullable Expression where,
            PlanningContext context) {
        return plan(
                Binder.bindCopy(source, table, columns, where, context),
                new Estimator(context.statistics()),
                context);
    }

    static PlannedStatement plan(Binder.Bound bound, Estimator estimator, PlanningContext context) {
        int parameterCount = bound.description().parameterTypes().size();
        Program optimized = Optimizer.optimize(bound.program(), parameterCount, estimator);
        Distributor distributor =
                new Distributor(
                        context.catalog(),
                        context.topology(),
                        estimator,
                        PlanOptions.of(context.environment()));
        return new PlannedStatement(
                distributor.distribute(optimized, parameterCount), bound.description(), List.of());
    }

    public static Description describe(
            Plannable statement, List<SqlType> parameterTypes, PlanningContext context) {
        return Binder.bind(statement, parameterTypes, context).description();
    }

    /// Binds an expression that stands outside any query. It may hold no subquery or aggregate.
    ///
    /// @param table whose columns it may read, each as an `Expr.Column` of its permanent id
    /// @param target the type to convert it to as an assignment would, if any
    /// @param clause where it stands, for messages: `check constraints`
    public static Expr bindExpression(
            Expression expression,
            @Nullable Table table,
            @Nullable SqlType target,
            String clause,
            PlanningContext context) {
        return Binder.bindExpression(expression, table, target, clause, context);
    }

    public static SqlType resolveType(TypeName name, PlanningContext context) {
        return Binder.resolveType(name, context);
    }
}
