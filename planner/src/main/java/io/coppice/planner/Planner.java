package io.coppice.planner;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Entry;
import io.coppice.catalog.model.Index;
import io.coppice.catalog.model.Table;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.expr.Bindings;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.prune.ScanHints;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.algebra.LogicalPlan;
import io.coppice.planner.bind.Binder;
import io.coppice.planner.bind.Inlining;
import io.coppice.planner.bind.PlanningContext;
import io.coppice.planner.bind.RoutineInstance;
import io.coppice.planner.bind.StatementDescription;
import io.coppice.planner.distribute.Distributor;
import io.coppice.planner.distribute.PlanOptions;
import io.coppice.planner.estimate.Estimator;
import io.coppice.planner.estimate.ParameterValues;
import io.coppice.planner.optimize.Optimizer;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.Plannable;
import io.coppice.sql.ast.Sourced;
import io.coppice.sql.ast.TypeName;
import io.coppice.sql.parser.Parser;
import io.coppice.sql.parser.Template;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// Plans statements. One instance serves all the sessions of a coordinator.
///
/// In `parameterTypes`, `SqlType.UNKNOWN` or a missing entry asks for the type to be inferred.
public final class Planner {
    private final PlanCache cache;

    /// `statisticsEpoch` moves when some table's statistics have changed enough to plan again.
    public Planner(LongSupplier statisticsEpoch) {
        this.cache = new PlanCache(statisticsEpoch);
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
        PlanCache.Values values = valuesOf(arguments, context);
        if (!PlanCache.accepts(statement.text())) {
            return compile(binder(statement.node(), parameterTypes, context), values, context)
                    .planned();
        }
        PlanCache.Key key = PlanCache.Key.of(statement.text(), parameterTypes, context);
        if (cache.find(key, values, context)
                instanceof PlanCache.Entry(PlannedStatement known, _, _)) {
            return known;
        }
        Template template = parameterTypes.isEmpty() ? Template.of(statement.text()) : null;
        PlannedStatement shared = template == null ? null : planTemplate(template, context);
        return shared != null
                ? shared
                : requireNonNull(
                        planAndKeep(
                                        key,
                                        binder(statement.node(), parameterTypes, context),
                                        values,
                                        context,
                                        _ -> true)
                                .statement());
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

    /// Null if the statement must be planned as written, as it must to report an error at the right place.
    private @Nullable PlannedStatement planTemplate(Template template, PlanningContext context) {
        List<Expression.Literal> literals = template.literals();
        try {
            // A client's own statement of this text has a plan of its own.
            PlanCache.Key key =
                    PlanCache.Key.of(
                            "TEMPLATE " + template.text(),
                            Lists.map(literals, Planner::typeOf),
                            context);
            PlanCache.Values values =
                    types ->
                            new Bindings(
                                    context.environment(),
                                    List.copyOf(constantsOf(literals, types, context)));
            PlanCache.Entry entry = cache.find(key, values, context);
            if (entry == null) {
                Plannable statement = (Plannable) Parser.parse(template.text()).getFirst().node();
                entry =
                        planAndKeep(
                                key,
                                binder(statement, key.parameterTypes(), context),
                                values,
                                context,
                                bound -> servesAllLiterals(bound, context));
            }
            if (!(entry.statement() instanceof PlannedStatement(var plan, var description, _))) {
                return null;
            }

            return new PlannedStatement(
                    plan,
                    new StatementDescription(
                            description.command(),
                            description.returnsRows(),
                            description.columns(),
                            List.of(),
                            description.relationsNamed(),
                            description.writes(),
                            description.needs()),
                    constantsOf(literals, description.parameterTypes(), context));
        } catch (SqlError _) {
            return null;
        }
    }

    private static SqlType typeOf(Expression.Literal literal) {
        return literal.kind() == Expression.Literal.Kind.STRING
                ? SqlType.UNKNOWN
                : Binder.number(literal).type();
    }

    private static List<Expr.Constant> constantsOf(
            List<Expression.Literal> literals, List<SqlType> types, PlanningContext context) {
        return Lists.generate(
                literals.size(), i -> valueOf(literals.get(i), types.get(i), context));
    }

    private static Expr.Constant valueOf(
            Expression.Literal literal, SqlType type, PlanningContext context) {
        return literal.kind() == Expression.Literal.Kind.STRING
                ? Binder.string(literal.text(), type, context.environment())
                : Binder.number(literal);
    }

    private static boolean servesAllLiterals(Binder.Bound bound, PlanningContext context) {
        List<Entry> named =
                Lists.map(
                        bound.description().relationsNamed(),
                        oid -> context.catalog().find(oid).orElseThrow());
        return bound.parametersActAsLiterals()
                && Lists.only(named, Table.class).stream()
                        .flatMap(table -> table.indexes().stream())
                        .allMatch(Planner::ignoresValues);
    }

    /// An index's expressions are matched with the literals themselves, unless they only restrict a column.
    private static boolean ignoresValues(Index index) {
        List<Expr> required =
                index.predicate() == null ? List.of() : index.predicate().bound().conjuncts();
        return index.leadingColumnIds().size() == index.keys().size()
                && !Lists.any(required, Planner::comparesExpression);
    }

    private static boolean comparesExpression(Expr term) {
        return term.contains(
                part ->
                        part instanceof Expr.Compare(_, var left, _)
                                && ScanHints.columnOf(left) < 0);
    }

    /// Plans the query of a cursor, which has the columns of `CursorRows` after its own.
    public static PlannedStatement planCursor(
            Plannable query, List<SqlType> parameterTypes, PlanningContext context) {
        return compile(
                        inlining -> Binder.bind(query, true, parameterTypes, context, inlining),
                        null,
                        context)
                .planned();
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
        String text = "BODY " + instance.routine().oid() + " " + place;
        PlanCache.Key key =
                PlanCache.Key.of(
                        text, Lists.append(instance.argumentTypes(), instance.result()), context);
        PlanCache.Values values = valuesOf(arguments, context);
        PlanCache.Entry entry = cache.find(key, values, context);
        if (entry == null) {
            entry =
                    planAndKeep(
                            key,
                            inlining ->
                                    Binder.bindBody(statement, instance, last, context, inlining),
                            values,
                            context,
                            _ -> true);
        }
        return requireNonNull(entry.statement());
    }

    private static Function<Inlining, Binder.Bound> binder(
            Plannable statement, List<SqlType> parameterTypes, PlanningContext context) {
        return inlining -> Binder.bind(statement, parameterTypes, context, inlining);
    }

    private record Compiled(Binder.Bound bound, PlannedStatement planned) {}

    /// Not every query can be made a join. Then the functions that hold queries are called instead.
    ///
    /// @param values null for a plan that must serve any execution
    private static Compiled compile(
            Function<Inlining, Binder.Bound> binder,
            PlanCache.@Nullable Values values,
            PlanningContext context) {
        Binder.Bound bound = binder.apply(Inlining.QUERIES);
        try {
            return new Compiled(bound, plan(bound, values, context));
        } catch (SqlError error) {
            if (!bound.inlinedQuery()) {
                throw error;
            }
            Binder.Bound calling = binder.apply(Inlining.EXPRESSIONS);
            return new Compiled(calling, plan(calling, values, context));
        }
    }

    /// The entry has no statement unless that is `suitable`.
    private PlanCache.Entry planAndKeep(
            PlanCache.Key key,
            Function<Inlining, Binder.Bound> binder,
            PlanCache.Values values,
            PlanningContext context,
            Predicate<Binder.Bound> suitable) {
        long epoch = cache.epoch();
        Compiled compiled = compile(binder, values, context);
        Binder.Bound bound = compiled.bound();
        PlannedStatement planned = compiled.planned();

        Estimator estimator = Estimator.in(bound.program().root());
        boolean serves = suitable.test(bound);
        PlanCache.Entry entry =
                new PlanCache.Entry(serves ? planned : null, estimator.consulted(), epoch);
        if (bound.reusable()) {
            cache.put(
                    key,
                    bound.description().parameterTypes(),
                    serves ? estimator.values().facts() : List.of(),
                    entry);
        }
        return entry;
    }

    /// Plans a statement that has no text, and so is not cached.
    public static PlannedStatement plan(
            Plannable statement, List<SqlType> parameterTypes, PlanningContext context) {
        return compile(binder(statement, parameterTypes, context), null, context).planned();
    }

    /// Plans the insertion of the rows that the session supplies as `SessionRows(source)`, which have the
    /// types of `columns`. The other columns take their defaults.
    public static PlannedStatement planCopy(
            String source,
            Table table,
            List<Column> columns,
            @Nullable Expression where,
            PlanningContext context) {
        return plan(Binder.bindCopy(source, table, columns, where, context), null, context);
    }

    private static PlannedStatement plan(
            Binder.Bound bound, PlanCache.@Nullable Values values, PlanningContext context) {
        List<SqlType> parameterTypes = bound.description().parameterTypes();
        Estimator estimator =
                Estimator.install(
                        bound.program().root().getCluster(),
                        context.statistics(),
                        new ParameterValues(values == null ? null : values.of(parameterTypes)));
        int parameterCount = parameterTypes.size();
        LogicalPlan optimized = Optimizer.optimize(bound.program(), parameterCount, estimator);
        Distributor distributor =
                new Distributor(
                        context.catalog(), estimator, PlanOptions.of(context.environment()));

        return new PlannedStatement(
                distributor.distribute(optimized, parameterCount), bound.description(), List.of());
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
