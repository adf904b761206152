package io.coppice.planner.bind;

import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.ObjectAddress;
import io.coppice.catalog.model.Retyping;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.View;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.Environment;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import io.coppice.planner.algebra.CallKind;
import io.coppice.planner.algebra.EngineExpressions;
import io.coppice.planner.algebra.LogicalPlan;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.planner.algebra.SessionRel;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.FromItem;
import io.coppice.sql.ast.Plannable;
import io.coppice.sql.ast.Query;
import io.coppice.sql.ast.TriggerCommand;
import io.coppice.sql.ast.TypeName;
import io.coppice.sql.ast.Utility;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/// The entry points of binding.
public final class Binder {

    private static final int MAX_BIGINT_CHARACTERS = 20;

    /// A statement with its meaning. It is not `reusable` if a literal such as `'today'` ties it to this transaction.
    ///
    /// @param inlinedQuery whether the query of a function has become a part of it
    public record Bound(
            LogicalPlan program,
            StatementDescription description,
            boolean reusable,
            boolean inlinedQuery) {}

    private Binder() {}

    public static Bound bind(
            Plannable statement,
            List<SqlType> declared,
            PlanningContext context,
            Inlining inlining) {
        return bind(statement, false, declared, context, inlining);
    }

    /// @param ofCursor whether it is to give [CursorRows] after its own columns
    public static Bound bind(
            Plannable statement,
            boolean ofCursor,
            List<SqlType> declared,
            PlanningContext context,
            Inlining inlining) {
        List<SqlType> parameterTypes = Lists.map(declared, new Retyping(context.catalog())::of);
        BindContext binding = new BindContext(context, parameterTypes);
        binding.cursorQuery = ofCursor ? statement : null;
        binding.inlining = inlining;
        BoundQuery query = bindWhole(binding, statement);
        if (!binding.parameterTypes().equals(parameterTypes)) {
            // A parameter may have been used before its type was found.
            return bind(statement, ofCursor, binding.parameterTypes(), context, inlining);
        }

        return finish(binding, query, commandOf(statement));
    }

    /// Binds a statement that has no parameters but those which `lifted` makes, and which its description leaves out.
    public static Bound bindLifted(
            Plannable statement, LiftedLiterals lifted, PlanningContext context) {
        BindContext binding = new BindContext(context, List.of());
        binding.inlining = Inlining.QUERIES;
        binding.lifted = lifted;
        return finish(binding, bindWhole(binding, statement), commandOf(statement));
    }

    /// Binds a statement that Coppice has made up itself, which sets off no trigger.
    public static Bound bindInternal(
            Plannable statement, PlanningContext context, Inlining inlining) {
        BindContext binding = new BindContext(context, List.of());
        binding.inlining = inlining;
        binding.firesTriggers = false;
        binding.forUser = false;
        return finish(binding, bindWhole(binding, statement), commandOf(statement));
    }

    public static void checkTriggerCondition(
            TriggerCommand.Create trigger,
            Expression condition,
            Table table,
            PlanningContext context) {
        TriggerBinder.check(new BindContext(context, List.of()), table, trigger, condition);
    }

    static BoundQuery bindWhole(BindContext binding, Plannable statement) {
        Scope scope =
                new WithBinder(binding).bind(statement.with(), transientTables(binding), true);
        return new WriteBinder(binding, scope).bind(statement);
    }

    private static Scope transientTables(BindContext binding) {
        Scope scope = Scope.EMPTY;
        for (SystemRelations.Definition each : binding.context.systemRelations().transients()) {
            List<Field> fields =
                    Lists.generate(
                            each.columns().size(),
                            i ->
                                    Field.computed(
                                                    each.columns().get(i).name(),
                                                    Rex.column(i, each.columns().get(i).type()))
                                            .withCollation(
                                                    Field.of(0, each.columns().get(i), i)
                                                            .collation()));
            List<SqlType> types = Lists.map(each.columns(), Column::type);
            scope =
                    scope.with(
                            new CommonTable(
                                    each.name(),
                                    _ ->
                                            new BoundQuery(
                                                    new SessionRel(
                                                            binding.cluster, each.source(), types),
                                                    fields)));
        }
        return scope;
    }

    /// Binds a statement of a function's body. The one column of the `last` is the function's result.
    public static Bound bindBody(
            Plannable statement,
            RoutineInstance instance,
            boolean last,
            PlanningContext context,
            Inlining inlining) {
        BindContext binding = new BindContext(context, instance.argumentTypes());
        binding.inlining = inlining;
        return finish(binding, bindBody(binding, statement, instance, last), commandOf(statement));
    }

    public static Bound bindProcedural(
            ProceduralStatement statement, PlanningContext context, Inlining inlining) {
        BindContext binding =
                new BindContext(
                        context, Lists.map(statement.types(), new Retyping(context.catalog())::of));
        binding.inlining = inlining;
        binding.procedural = statement;
        binding.cursorQuery = statement.ofCursor() ? (Plannable) statement.sql().statement() : null;
        if (statement.sql().statement() instanceof Utility.Call(var call)) {
            return bindCall(binding, call.node());
        }
        return finish(
                binding,
                new ProceduralBinder(binding, statement).bind(),
                commandOf((Plannable) statement.sql().statement()));
    }

    /// @param caller the function in whose body it stands, if any
    public static Bound bindCall(
            Expression.Call call,
            List<SqlType> declared,
            @Nullable RoutineInstance caller,
            PlanningContext context,
            Inlining inlining) {
        List<SqlType> parameterTypes = Lists.map(declared, new Retyping(context.catalog())::of);
        BindContext binding = new BindContext(context, parameterTypes);
        binding.inlining = inlining;
        binding.routine = caller;
        Bound bound = bindCall(binding, call);
        return binding.parameterTypes().equals(parameterTypes)
                ? bound
                : bindCall(call, binding.parameterTypes(), caller, context, inlining);
    }

    private static Bound bindCall(BindContext binding, Expression.Call call) {
        ProcedureCallBinder.Bound bound = new ProcedureCallBinder(binding).bind(call);
        return finish(binding, bound.inputs(), StatementDescription.Command.SELECT, bound.call());
    }

    /// As [#bindBody], only to note in `trace` what each node means.
    public static void traceBody(
            Plannable statement,
            RoutineInstance instance,
            boolean last,
            PlanningContext context,
            BindTrace trace) {
        BindContext binding = new BindContext(context, instance.argumentTypes());
        binding.startTrace(trace);
        binding.firesTriggers = false;
        bindBody(binding, statement, instance, last);
    }

    private static BoundQuery bindBody(
            BindContext binding, Plannable statement, RoutineInstance instance, boolean last) {
        binding.routine = instance;
        RoutineBodyBinder body = new RoutineBodyBinder(binding, instance);
        return last && !instance.returnsVoid()
                ? body.result(statement, Scope.EMPTY)
                : body.bind(statement, Scope.EMPTY);
    }

    /// Binds the default of a function's parameter, only to note in `trace` what each node means.
    public static void traceDefault(
            Expression value, SqlType type, PlanningContext context, BindTrace trace) {
        BindContext binding = new BindContext(context, List.of());
        binding.startTrace(trace);
        RexNode bound =
                new ExpressionBinder(binding, Scope.EMPTY, Clause.of("DEFAULT expressions"))
                        .bind(value);
        if (!binding.parameterTypes().isEmpty()) {
            throw SqlError.of(
                    SqlState.UNDEFINED_PARAMETER,
                    "there is no parameter $%d",
                    binding.parameterTypes().size());
        }
        if (!type.polymorphic()
                || PolymorphicTypes.of(List.of(type), List.of(Rex.type(bound))) == null) {
            binding.coercions.require(bound, type, "DEFAULT");
        }
    }

    private static StatementDescription.Command commandOf(Plannable statement) {
        return switch (statement) {
            case Query _ -> StatementDescription.Command.SELECT;
            case Plannable.Insert _ -> StatementDescription.Command.INSERT;
            case Plannable.Update _ -> StatementDescription.Command.UPDATE;
            case Plannable.Delete _ -> StatementDescription.Command.DELETE;
            case Plannable.Merge _ -> StatementDescription.Command.MERGE;
        };
    }

    public static Bound bindCopy(
            String source,
            Table table,
            List<Column> columns,
            @Nullable Expression where,
            boolean firesTriggers,
            PlanningContext context) {
        BindContext binding = new BindContext(context, List.of());
        binding.firesTriggers = firesTriggers;
        return finish(
                binding,
                new RowByRowWrite(binding)
                        .bind(
                                feed ->
                                        new BoundQuery(
                                                new WriteBinder(binding, Scope.EMPTY)
                                                        .copy(source, table, columns, where, feed),
                                                List.of())),
                StatementDescription.Command.INSERT);
    }

    private static Bound finish(
            BindContext binding, BoundQuery query, StatementDescription.Command command) {
        return finish(binding, query, command, null);
    }

    private static Bound finish(
            BindContext binding,
            BoundQuery query,
            StatementDescription.Command command,
            @Nullable ProcedureCall procedure) {
        List<ResultColumn> columns = Lists.map(query.fields(), Binder::resultColumn);
        return new Bound(
                new LogicalPlan(query.rel(), binding.effects, List.of(), binding.stages),
                new StatementDescription(
                        command,
                        command == StatementDescription.Command.SELECT || !columns.isEmpty(),
                        columns,
                        binding.parameterTypes(),
                        binding.relationsNamed(),
                        binding.writes(),
                        binding.needs().all(),
                        List.copyOf(binding.statementTriggers),
                        procedure,
                        binding.cursorQuery instanceof Query written
                                && BackwardScan.suits(written, query.rel())),
                !binding.readsClock(),
                binding.inlinedQuery());
    }

    private static ResultColumn resultColumn(Field field) {
        SqlType type = Rex.type(field.value());
        boolean record = type.scalar().kind() == TypeKind.RECORD && type.userType() == null;
        return new ResultColumn(
                field.name(),
                record ? type.withoutModifier() : type,
                field.tableOid(),
                field.columnId(),
                field.collation());
    }

    /// Binds an expression outside any query. Columns of `table` are numbered by their ids.
    public static Expr bindExpression(
            Expression expression,
            @Nullable Table table,
            @Nullable SqlType target,
            String clause,
            PlanningContext context) {
        return bindExpression(
                new BindContext(context, List.of()), expression, table, target, clause);
    }

    /// [#bindExpression], noting in `trace` what each node means.
    public static Expr trace(
            Expression expression,
            @Nullable Table table,
            @Nullable SqlType target,
            String clause,
            PlanningContext context,
            BindTrace trace) {
        BindContext binding = new BindContext(context, List.of());
        binding.startTrace(trace);
        return bindExpression(binding, expression, table, target, clause);
    }

    /// Binds a query that has no parameters, only to note in `trace` what each node means.
    public static void trace(Query query, PlanningContext context, BindTrace trace) {
        BindContext binding = new BindContext(context, List.of());
        binding.startTrace(trace);
        new QueryBinder(binding, Scope.EMPTY).bind(query);
    }

    private static Expr bindExpression(
            BindContext binding,
            Expression expression,
            @Nullable Table table,
            @Nullable SqlType target,
            String clause) {
        Scope scope = table == null ? Scope.EMPTY : scopeOf(table);
        boolean aggregates = clause.equals(ProjectionAggregates.CLAUSE);
        Clause allowed =
                aggregates ? Clause.of(clause, Clause.Feature.AGGREGATES) : Clause.of(clause);
        RexNode value = new ExpressionBinder(binding, scope, allowed).bind(expression);
        if (RexTrees.contains(
                value,
                part -> RexTrees.callKind(part) instanceof CallKind.Leaf(Expr.Parameter _))) {
            throw SqlError.of(
                            SqlState.UNDEFINED_PARAMETER,
                            "parameters are not allowed in %s",
                            clause)
                    .at(expression.position());
        }
        if (RexTrees.has(value, CallKind.Subquery.class)) {
            throw SqlError.unsupported("ANY or ALL with this operator in %s", clause)
                    .at(expression.position());
        }
        String construct =
                clause.equals("check constraints") ? "CHECK" : clause.replaceFirst("s$", "");
        RexNode typed =
                target == null || aggregates
                        ? binding.coercions.known(value)
                        : binding.coercions.require(value, target, construct);
        BindTrace trace = binding.trace();
        RexNode whole = trace == null ? typed : inlineForTable(binding, typed, trace);
        return aggregates
                ? ProjectionAggregates.lower(expression, whole)
                : EngineExpressions.lower(whole);
    }

    private static Scope scopeOf(Table table) {
        List<Field> fields = Lists.map(table.columns(), column -> fieldOf(column, table));
        return Scope.EMPTY.with(RangeVariable.of(table.name(), fields));
    }

    private static Field fieldOf(Column column, Table table) {
        return Field.of(table.oid(), column, column.id());
    }

    /// Datanodes compute a table's expressions, so these hold the bodies of immutable functions and depend on what those do.
    private static RexNode inlineForTable(BindContext binding, RexNode value, BindTrace trace) {
        if (!RexTrees.callsRoutine(value)) {
            return value;
        }
        binding.inlining = Inlining.IMMUTABLE;
        RexNode inlined = binding.inliner.everywhere(value);
        binding.inlined().forEach(oid -> trace.implied.add(ObjectAddress.of(oid)));
        noteTypes(inlined, trace);
        return inlined;
    }

    private static void noteTypes(RexNode value, BindTrace trace) {
        ObjectAddress.of(Rex.type(value)).ifPresent(trace.implied::add);
        RexTrees.operands(value).forEach(operand -> noteTypes(operand, trace));
    }

    /// What a column of this type takes if it has no default of its own.
    public static Expr defaultOf(SqlType type, PlanningContext context) {
        return EngineExpressions.lower(new BindContext(context, List.of()).domains.defaultOf(type));
    }

    /// The ids of the columns that can be written through a view, or empty if its rows cannot be changed at all.
    public static Optional<List<Integer>> writableColumns(View view, PlanningContext context) {
        return UpdatableView.find(new BindContext(context.withoutRowSecurity(), List.of()), view)
                .map(UpdatableView::writableColumnIds);
    }

    public static SqlType resolveType(TypeName name, PlanningContext context) {
        return new NameResolver(context).type(name);
    }

    /// A numeric literal, in the narrowest of integer, bigint and numeric that holds it.
    public static Expr.Constant number(Expression.Literal literal) {
        String digits = literal.text();
        if (literal.kind() == Expression.Literal.Kind.INTEGER && digits.length() < 10) {
            return new Expr.Constant(SqlType.INT4, Long.parseLong(digits));
        }
        int bits =
                literal.kind() == Expression.Literal.Kind.INTEGER
                                && digits.length() <= MAX_BIGINT_CHARACTERS
                        ? new BigInteger(digits).bitLength()
                        : Long.SIZE;
        return bits < Long.SIZE
                ? new Expr.Constant(
                        bits < Integer.SIZE ? SqlType.INT4 : SqlType.INT8, Long.parseLong(digits))
                : string(digits, SqlType.NUMERIC, Environment.DETACHED);
    }

    /// A quoted literal, read as a value of the type that it stands for.
    public static Expr.Constant string(String text, SqlType type, Environment environment) {
        return new Expr.Constant(type, Coercions.read(type, Bytes.of(text), environment));
    }

    /// Binds a policy's condition, only to note in `trace` what each node means.
    public static void tracePolicy(
            FromItem.Table table, Expression condition, PlanningContext context, BindTrace trace) {
        BindContext binding = new BindContext(context, List.of());
        binding.startTrace(trace);
        PolicyBinder.check(binding, table, condition);
        if (Lists.any(trace.columns.values(), field -> field.name().equals(RowAddress.NAME))) {
            throw SqlError.unsupported("%s in a policy", RowAddress.NAME);
        }
    }
}
