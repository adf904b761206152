package io.coppice.coordinator.planner;

import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Table;
import io.coppice.coordinator.ast.Expression;
import io.coppice.coordinator.ast.Plannable;
import io.coppice.coordinator.ast.Sourced;
import io.coppice.coordinator.ast.TypeName;
import io.coppice.coordinator.bind.Description;
import io.coppice.coordinator.bind.PlanningContext;
import io.coppice.engine.error.SqlError;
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
        throw SqlError.unsupported("planning");
    }

    /// Plans the insertion of the rows that the session supplies as `SessionRows(source)`, which have the
    /// types of `columns`. The other columns take their defaults.
    public static PlannedStatement planCopy(
            String source,
            Table table,
            List<Column> columns,
            @Nullable Expression where,
            PlanningContext context) {
        throw SqlError.unsupported("planning");
    }

    public static Description describe(
            Plannable statement, List<SqlType> parameterTypes, PlanningContext context) {
        throw SqlError.unsupported("planning");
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
        throw SqlError.unsupported("planning");
    }

    public static SqlType resolveType(TypeName name, PlanningContext context) {
        throw SqlError.unsupported("planning");
    }
}
