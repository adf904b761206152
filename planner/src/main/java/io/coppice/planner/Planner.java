package io.coppice.planner;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Table;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.expr.Bindings;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.bind.Binder;
import io.coppice.planner.bind.Inlining;
import io.coppice.planner.bind.PlanningContext;
import io.coppice.planner.bind.ProceduralStatement;
import io.coppice.planner.bind.QueryBinding;
import io.coppice.planner.bind.RoutineInstance;
import io.coppice.planner.bind.StatementDescription;
import io.coppice.planner.estimate.Estimator;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.Plannable;
import io.coppice.sql.ast.Sourced;
import io.coppice.sql.ast.TypeName;
import io.coppice.sql.ast.Utility;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/// Plans statements. One instance serves all the sessions of a coordinator.
///
/// In `parameterTypes`, `SqlType.UNKNOWN` or a missing entry asks for the type to be inferred.
public final class Planner {
    private final PlanCache cache;
    private final SharedPlans shared;

    /// `statisticsEpoch` moves when some table's statistics have changed enough to plan again.
    public Planner(LongSupplier statisticsEpoch) {
        this.cache = new PlanCache(statisticsEpoch);
        this.shared = new SharedPlans(cache);
    }

    /// Loads the planner's classes, which takes about a second.
    public static void warmUp() {
        WarmUp.run();
    }

    /// Plans a statement, or finds its plan in the cache. Cheap enough to call for every execution.
    ///
    /// @param arguments the boxed values of the parameters, for which alone the plan may be right; none to describe the statement
    public PlannedStatement plan(
            Sourced<? extends Plannable> statement,
            List<SqlType> parameterTypes,
            List<@Nullable Object> arguments,
            PlanningContext context) {
        return plan(statement, parameterTypes, arguments, context, parameterTypes.isEmpty());
    }

    /// The same, but never with a plan that other literals share.
    public PlannedStatement planAsWritten(
            Sourced<? extends Plannable> statement,
            List<SqlType> parameterTypes,
            List<@Nullable Object> arguments,
            PlanningContext context) {
        return plan(statement, parameterTypes, arguments, context, false);
    }

    private PlannedStatement plan(
            Sourced<? extends Plannable> statement,
            List<SqlType> parameterTypes,
            List<@Nullable Object> arguments,
            PlanningContext context,
            boolean mayShare) {
        PlanCache.Values values = valuesOf(arguments, context);
        Function<Inlining, Binder.Bound> binder = binder(statement.node(), parameterTypes, context);
        if (!PlanCache.accepts(statement.text())) {
            return Compilation.of(binder, values, context).planned();
        }
        PlanCache.Key key =
                PlanCache.Key.of(
                        context.systemRelations().qualify(statement.text()),
                        parameterTypes,
                        context);
        PlanCache.Entry known = cache.find(key, values, context);
        if (known != null) {
            return requireNonNull(known.statement());
        }
        PlannedStatement ofShape =
                mayShare && context.systemRelations().transients().isEmpty()
                        ? shared.plan(statement.node(), key, context)
                        : null;
        return ofShape != null ? ofShape : planAndKeep(key, binder, values, context);
    }

    private static PlanCache.Values valuesOf(
            List<@Nullable Object> arguments, PlanningContext context) {
        return types -> {
            IntFunction<Expr> parameter =
                    i ->
                            i < arguments.size()
                                    ? new Expr.Constant(types.get(i), arguments.get(i))
                                    : new Expr.Parameter(i, types.get(i));
            return new Bindings(context.environment(), Lists.generate(types.size(), parameter));
        };
    }

    /// Plans the query of a cursor, which has the columns of `CursorRows` after its own.
    public static PlannedStatement planCursor(
            Plannable query, List<SqlType> parameterTypes, PlanningContext context) {
        return Compilation.of(
                        inlining -> Binder.bind(query, true, parameterTypes, context, inlining),
                        null,
                        context)
                .planned();
    }

    /// The same for one that PL/pgSQL opens, whose plan is cached.
    public PlannedStatement planCursor(
            Sourced<Plannable> query,
            List<SqlType> parameterTypes,
            List<@Nullable Object> arguments,
            PlanningContext context) {
        if (!PlanCache.accepts(query.text())) {
            return planCursor(query.node(), parameterTypes, context);
        }
        String text = context.systemRelations().qualify("CURSOR " + query.text());
        return findOrPlan(
                PlanCache.Key.of(text, parameterTypes, context),
                inlining -> Binder.bind(query.node(), true, parameterTypes, context, inlining),
                valuesOf(arguments, context),
                context);
    }

    /// Plans the statement at `place` in a function's body, or finds its plan in the cache.
    public PlannedStatement planBody(
            RoutineInstance instance,
            int place,
            Plannable statement,
            boolean last,
            List<@Nullable Object> arguments,
            PlanningContext context) {
        // No statement of a client has this text.
        String text = "BODY " + instance.routine().oid() + " " + place + " " + instance.collation();
        PlanCache.Key key =
                PlanCache.Key.of(
                        text, Lists.append(instance.argumentTypes(), instance.result()), context);
        return findOrPlan(
                key,
                inlining -> Binder.bindBody(statement, instance, last, context, inlining),
                valuesOf(arguments, context),
                context);
    }

    /// Plans the inputs of a CALL, or finds their plan in the cache.
    ///
    /// @param caller the function in whose body it stands, if any
    public PlannedStatement planCall(
            Utility.Call statement,
            List<SqlType> parameterTypes,
            @Nullable RoutineInstance caller,
            List<@Nullable Object> arguments,
            PlanningContext context) {
        Function<Inlining, Binder.Bound> binder =
                inlining ->
                        Binder.bindCall(
                                statement.call().node(), parameterTypes, caller, context, inlining);
        String text =
                "CALL "
                        + (caller == null ? "0" : caller.routine().oid() + " " + caller.collation())
                        + " "
                        + statement.call().text();
        PlanCache.Values values = valuesOf(arguments, context);
        return PlanCache.accepts(text)
                ? findOrPlan(
                        PlanCache.Key.of(text, parameterTypes, context), binder, values, context)
                : Compilation.of(binder, values, context).planned();
    }

    /// Plans a statement of PL/pgSQL, or finds its plan in the cache.
    ///
    /// @param arguments none for a plan that serves any values
    public PlannedStatement planProcedural(
            ProceduralStatement statement,
            List<@Nullable Object> arguments,
            PlanningContext context) {
        SqlType target = Objects.requireNonNullElse(statement.target(), SqlType.UNKNOWN);
        return findOrPlan(
                PlanCache.Key.of(
                        context.systemRelations().qualify(statement.key()),
                        Lists.append(statement.types(), target),
                        context),
                inlining -> Binder.bindProcedural(statement, context, inlining),
                valuesOf(arguments, context),
                context);
    }

    private PlannedStatement findOrPlan(
            PlanCache.Key key,
            Function<Inlining, Binder.Bound> binder,
            PlanCache.Values values,
            PlanningContext context) {
        PlanCache.Entry entry = cache.find(key, values, context);
        return entry != null
                ? requireNonNull(entry.statement())
                : planAndKeep(key, binder, values, context);
    }

    private static Function<Inlining, Binder.Bound> binder(
            Plannable statement, List<SqlType> parameterTypes, PlanningContext context) {
        return inlining -> Binder.bind(statement, parameterTypes, context, inlining);
    }

    private PlannedStatement planAndKeep(
            PlanCache.Key key,
            Function<Inlining, Binder.Bound> binder,
            PlanCache.Values values,
            PlanningContext context) {
        long epoch = cache.epoch();
        Compilation compiled = Compilation.of(binder, values, context);
        PlannedStatement planned = compiled.planned();
        if (compiled.bound().reusable()) {
            Estimator estimator = compiled.estimator();
            cache.put(
                    key,
                    planned.description().parameterTypes(),
                    estimator.values().facts(),
                    new PlanCache.Entry(planned, estimator.consulted(), epoch));
        }
        return planned;
    }

    /// Plans a statement that has no text, and so is not cached.
    public static PlannedStatement plan(
            Plannable statement, List<SqlType> parameterTypes, PlanningContext context) {
        return Compilation.of(binder(statement, parameterTypes, context), null, context).planned();
    }

    /// The same for one that holds the query of a statement of DDL.
    public static PlannedStatement plan(
            Plannable statement, QueryBinding binding, PlanningContext context) {
        return Compilation.of(inlining -> binding.bind(statement, context, inlining), null, context)
                .planned();
    }

    /// Plans a statement that Coppice has made up itself, which sets off no trigger.
    public static PlannedStatement planInternal(Plannable statement, PlanningContext context) {
        return Compilation.of(
                        inlining -> Binder.bindInternal(statement, context, inlining),
                        null,
                        context)
                .planned();
    }

    /// Plans the insertion of the rows that the session supplies as `SessionRows(source)`, which have the
    /// types of `columns`. The other columns take their defaults.
    public static PlannedStatement planCopy(
            String source,
            Table table,
            List<Column> columns,
            @Nullable Expression where,
            boolean firesTriggers,
            PlanningContext context) {
        return Compilation.of(
                        Binder.bindCopy(source, table, columns, where, firesTriggers, context),
                        null,
                        context)
                .planned();
    }

    public static StatementDescription describe(
            Plannable statement, List<SqlType> parameterTypes, PlanningContext context) {
        return Binder.bind(statement, parameterTypes, context, Inlining.NONE).description();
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
