package io.coppice.planner.bind;

import io.coppice.catalog.model.Routine;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.function.FunctionDefinition;
import io.coppice.engine.function.Volatility;
import io.coppice.engine.types.CompositeType;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.algebra.CallKind;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.planner.algebra.SharedRel;
import io.coppice.planner.algebra.Simplifier;
import io.coppice.planner.algebra.SortRel;
import io.coppice.sql.ast.Query;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/// Puts a function's body in the place of its call, so that it is planned with the statement and runs on the
/// datanodes. A call stays wherever that could change an answer or an effect. It also stays if the body does not
/// bind, so that the error is raised only if the call is made.
final class RoutineInliner {
    private static final int MAX_DEPTH = 16;
    private static final int MAX_PARTS = 10_000;

    /// A body that reads argument `read[i]` as outer value `i`, with its own context.
    private record Body(RelNode rel, List<RexNode> read, BindContext binding) {}

    /// What must stay visible of a call, because the query's meaning is read from its bound expressions.
    enum Visible {
        NOTHING,
        /// The columns in an aggregate's arguments decide which query it belongs to.
        COLUMNS,
        /// A grouping set may have a call and lack its argument, a literal or another call that the body equals.
        CALL,
        /// A call is itself a key of grouping sets, and must not become one with any other expression.
        EVERYTHING
    }

    private final BindContext binding;
    private Visible visible = Visible.NOTHING;
    private int callsReplaced;

    /// Equal calls must stay equal, for GROUP BY to match them.
    private final Map<Map.Entry<RexNode, Visible>, RexNode> known = new HashMap<>();

    /// Under grouping sets, unequal calls must also stay unequal.
    private final Map<RexNode, RoutineCall> callsByValue = new HashMap<>();

    RoutineInliner(BindContext binding) {
        this.binding = binding;
    }

    /// Applies to the calls that are bound next. Returns what applied before, for the caller to put back.
    Visible leave(Visible next) {
        Visible before = visible;
        visible = next;
        return before;
    }

    /// How many calls have given way to a body so far.
    int callsReplaced() {
        return callsReplaced;
    }

    /// The value of a call, or any other expression as it is.
    RexNode value(RexNode node, boolean mayQuery) {
        RoutineCall call = RoutineCall.of(node, binding.context.catalog());
        if (call == null || call.routine().returnsSet() || binding.inlining == Inlining.NONE) {
            return node;
        }
        RexNode value = known.get(Map.entry(node, visible));
        if (value == null) {
            value = Objects.requireNonNullElse(withBody(call), node);
            if (!RexTrees.isVolatile(value)) {
                known.put(Map.entry(node, visible), value);
            }
        }
        callsReplaced += value.equals(node) ? 0 : 1;
        return mayQuery || !RexTrees.has(value, CallKind.Subquery.class) ? value : node;
    }

    /// An immutable function that calls stable ones, or has a query, has the form that an index would keep, so that the two match.
    private @Nullable RexNode withBody(RoutineCall call) {
        RexNode inlined =
                call.routine().body() instanceof Routine.Plpgsql || visible == Visible.EVERYTHING
                        ? null
                        : inline(call);
        if (inlined == null) {
            return new EmbeddedCalls(binding).of(call);
        }
        if (RexTrees.has(inlined, CallKind.Subquery.class)
                && KeptRoutines.isIndexed(call.routine().oid(), binding)) {
            return Objects.requireNonNullElse(new EmbeddedCalls(binding).of(call), inlined);
        }
        boolean looksMutable =
                call.routine().traits().volatility() == Volatility.IMMUTABLE
                        && countMutable(List.of(inlined)) > countMutable(call.arguments());
        RexNode held = looksMutable ? new EmbeddedCalls(binding).of(call) : null;
        return held != null && !isMutableCall(held) ? held : inlined;
    }

    private static int countMutable(List<RexNode> values) {
        return RexTrees.find(values, RoutineInliner::isMutableCall).size();
    }

    private static boolean isMutableCall(RexNode node) {
        FunctionDefinition function = RexTrees.function(node);
        return function != null && function.volatility() != Volatility.IMMUTABLE;
    }

    RexNode everywhere(RexNode node) {
        return value(RexTrees.mapOperands(node, this::everywhere), false);
    }

    /// The rows of a call in FROM, with a column for each field. Null if the call must be made.
    @Nullable RelNode rows(RoutineCall call) {
        boolean plainArguments = call.arguments().stream().allMatch(RoutineInliner::isRepeatable);
        Body body =
                plainArguments
                                && call.routine().returnsSet()
                                && binding.inlining == Inlining.QUERIES
                        ? bind(call)
                        : null;
        if (body == null || !isPlainQuery(call, body.rel())) {
            return null;
        }
        binding.absorb(body.binding(), call.routine(), true);
        RelNode rows = given(inColumns(body.rel(), call.result()), operands(body, call));
        return call.routine().traits().strict()
                ? Rels.filter(rows, allKnown(call.arguments()))
                : rows;
    }

    private static RelNode inColumns(RelNode rel, SqlType result) {
        CompositeType row = CompositeType.fieldsOf(result);
        if (row == null) {
            return rel;
        }
        return rel instanceof LogicalProject project
                ? Rels.project(
                        project.getInput(), RowValues.fields(project.getProjects().getFirst(), row))
                : Rels.project(rel, RowValues.fields(Rels.column(rel, 0), row));
    }

    private static boolean isRepeatable(RexNode argument) {
        return !RexTrees.isVolatile(argument)
                && !RexTrees.has(argument, CallKind.Subquery.class)
                && !RexTrees.callsRoutine(argument)
                && !RexTrees.contains(argument, RexTrees::returnsSet);
    }

    private @Nullable RexNode inline(RoutineCall call) {
        Body body = bind(call);
        if (body == null) {
            return null;
        }
        List<RexNode> parameters =
                Lists.generate(
                        call.arguments().size(),
                        i -> Rex.column(i, Rex.type(call.arguments().get(i))));
        RexNode form =
                body.rel() instanceof LogicalProject project && Rels.isUnit(project.getInput())
                        ? RexTrees.substituteOuter(project.getProjects().getFirst(), body.read())
                        : subquery(call, body);
        boolean queries = RexTrees.has(form, CallKind.Subquery.class);
        if (queries && (binding.inlining != Inlining.QUERIES || !isPlainQuery(call, body.rel()))) {
            return null;
        }
        if (call.routine().traits().strict()
                && !(parameters.size() == 1 && isStrictChain(form, parameters.getFirst()))) {
            form = Rex.nullUnless(allKnown(parameters), form);
        }
        if (hidesTooMuch(call, form, parameters)
                || !keepsPromises(call, form)
                || !takesArguments(form, parameters, call.arguments())) {
            return null;
        }
        binding.absorb(body.binding(), call.routine(), queries);
        return uncorrelated(RexTrees.substitute(form, call.arguments()));
    }

    private boolean hidesTooMuch(RoutineCall call, RexNode form, List<RexNode> parameters) {
        if (visible == Visible.NOTHING) {
            return false;
        }
        List<RexNode> arguments = call.arguments();
        for (int i = 0; i < arguments.size(); i++) {
            if (uses(form, parameters.get(i)) == 0 && readsRow(arguments.get(i))) {
                return true;
            }
        }
        if (visible == Visible.COLUMNS) {
            return false;
        }
        RexNode value = RexTrees.substitute(form, arguments);
        return arguments.contains(value)
                || RexTrees.constant(value) != null
                || !callsByValue.computeIfAbsent(value, _ -> call).equals(call);
    }

    private static boolean readsRow(RexNode argument) {
        return RexTrees.readsColumns(argument) || RexTrees.has(argument, CallKind.Outer.class);
    }

    private static RexNode subquery(RoutineCall call, Body body) {
        RelNode rows = body.rel();
        boolean limited =
                (rows instanceof LogicalProject project ? project.getInput() : rows)
                                instanceof SortRel sort
                        && !sort.withTies
                        && Rex.int8(1).equals(Simplifier.simplify(sort.count));
        CallKind kind =
                new CallKind.Subquery(
                        CallKind.Subquery.Kind.SCALAR, limited ? rows : Rels.limitOne(rows));
        return Rex.call(kind, body.read(), call.result());
    }

    /// Arguments that are the same for all rows go into a subquery, which then runs first and needs no join.
    private static RexNode uncorrelated(RexNode value) {
        RexNode node = RexTrees.mapOperands(value, RoutineInliner::uncorrelated);
        List<RexNode> arguments = RexTrees.operands(node);
        if (RexTrees.callKind(node) instanceof CallKind.Subquery(var kind, var query)
                && !arguments.isEmpty()
                && arguments.stream().allMatch(RoutineInliner::isFixed)) {
            return Rex.call(
                    new CallKind.Subquery(kind, given(query, arguments)),
                    List.of(),
                    Rex.type(node));
        }
        return node;
    }

    private static boolean isFixed(RexNode value) {
        return RexTrees.isInvariant(value)
                && RexTrees.isExecutable(value)
                && isRepeatable(value)
                && !changesRows(value);
    }

    private static RelNode given(RelNode query, List<RexNode> arguments) {
        return Rels.mapAllExpressions(
                query, value -> uncorrelated(RexTrees.substituteOuter(value, arguments)));
    }

    private static List<RexNode> operands(Body body, RoutineCall call) {
        return Lists.map(body.read(), read -> RexTrees.substitute(read, call.arguments()));
    }

    /// A volatile function sees rows that its caller does not, and a join would make the calls of its body early.
    private static boolean isPlainQuery(RoutineCall call, RelNode rel) {
        return call.routine().traits().volatility() != Volatility.VOLATILE
                && !Rels.isVolatile(rel)
                && !Rels.callsRoutine(rel)
                && !Rels.containsDeep(rel, SharedRel.class::isInstance);
    }

    private boolean keepsPromises(RoutineCall call, RexNode form) {
        Volatility declared = call.routine().traits().volatility();
        if (binding.inlining == Inlining.IMMUTABLE) {
            Predicate<FunctionDefinition> mayVary =
                    function ->
                            function.volatility() != Volatility.IMMUTABLE
                                    || function.coordinatorOnly();
            return declared == Volatility.IMMUTABLE && !RexTrees.calls(form, mayVary);
        }
        return declared == Volatility.VOLATILE || !RexTrees.isVolatile(form);
    }

    /// An argument with effects must be computed just once, and a costly one no more than once.
    private static boolean takesArguments(
            RexNode form, List<RexNode> parameters, List<RexNode> arguments) {
        long parts = form.nodeCount();
        for (int i = 0; i < arguments.size(); i++) {
            RexNode argument = arguments.get(i);
            int uses = uses(form, parameters.get(i));
            parts += (long) uses * argument.nodeCount();
            boolean once = uses == 1 && isStrictIn(form, parameters.get(i));
            if ((hasEffects(argument) && !once)
                    || (uses > 1 && RexTrees.callsRoutine(argument))
                    || (uses == 0 && changesRows(argument))) {
                return false;
            }
        }
        return parts <= MAX_PARTS;
    }

    private static boolean hasEffects(RexNode argument) {
        return RexTrees.isVolatile(argument)
                || RexTrees.contains(
                        argument,
                        part ->
                                RexTrees.callKind(part) instanceof CallKind.Subquery(_, var query)
                                        && Rels.isVolatile(query));
    }

    /// Whether its mere presence decides how many rows the query has.
    private static boolean changesRows(RexNode argument) {
        return RexTrees.contains(
                argument,
                part ->
                        RexTrees.returnsSet(part)
                                || GroupBinder.isAggregate(part)
                                || RexTrees.isWindowed(part));
    }

    private static int uses(RexNode node, RexNode parameter) {
        return node.equals(parameter)
                ? 1
                : RexTrees.operands(node).stream()
                        .mapToInt(operand -> uses(operand, parameter))
                        .sum();
    }

    /// Whether the parameter is always computed, and makes the whole null if it is.
    private static boolean isStrictIn(RexNode node, RexNode parameter) {
        return node.equals(parameter)
                || (isStrict(node)
                        && Lists.any(
                                RexTrees.operands(node),
                                operand -> isStrictIn(operand, parameter)));
    }

    /// Whether nothing at all is computed if the parameter is null.
    private static boolean isStrictChain(RexNode node, RexNode parameter) {
        List<RexNode> computed =
                Lists.filter(
                        RexTrees.operands(node), operand -> RexTrees.constant(operand) == null);
        return node.equals(parameter)
                || (isStrict(node)
                        && !computed.isEmpty()
                        && computed.stream()
                                .allMatch(operand -> isStrictChain(operand, parameter)));
    }

    private static boolean isStrict(RexNode node) {
        FunctionDefinition function = RexTrees.function(node);
        return function != null
                ? function.strict()
                : RexTrees.comparison(node) != null
                        || RexTrees.callKind(node) instanceof CallKind.Relabel;
    }

    private static RexNode allKnown(List<RexNode> values) {
        return Rex.and(Lists.map(values, Rex::isNotNull));
    }

    private @Nullable Body bind(RoutineCall call) {
        Routine routine = call.routine();
        RoutineInstance instance = call.instance();
        if (routine.traits().securityDefiner()
                || !routine.traits().settings().isEmpty()
                || instance.returnsVoid()
                || call.result().equals(SqlType.RECORD)
                || binding.callers.contains(routine.oid())
                || binding.callers.size() >= MAX_DEPTH
                || !binding.mayBindBody()) {
            return null;
        }
        BindContext inner = binding.forInlining(instance);
        Scope scope = Scope.EMPTY.nested(Scope.Visibility.VISIBLE);
        try {
            var statements = instance.statements(binding.context.catalog());
            if (statements.size() != 1 || !(statements.getFirst() instanceof Query query)) {
                return null;
            }
            RelNode rel = new RoutineBodyBinder(inner, instance).result(query, scope).rel();
            return inner.writes() ? null : new Body(rel, scope.argumentsOf(rel), inner);
        } catch (SqlError _) {
            return null;
        }
    }
}
