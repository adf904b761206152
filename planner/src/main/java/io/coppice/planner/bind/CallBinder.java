package io.coppice.planner.bind;

import io.coppice.catalog.model.Routine;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.plan.AggregateCall;
import io.coppice.engine.types.TypeKind;
import io.coppice.planner.algebra.CallKind;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.planner.bind.RoutineInliner.Visible;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.QualifiedName;
import io.coppice.sql.ast.WindowSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/// Binds a written call, which may be of a plain, an aggregate or a window function.
record CallBinder(ExpressionBinder expressions) {
    RexNode bind(Expression.Call call) {
        if (callsUsersAggregate(call)) {
            return call.over() == null ? overGroup(call) : overWindow(call, call.over());
        }
        boolean special =
                AggregateBinder.exists(call.name().name())
                        || WindowBinder.builtIn(call.name().name()) != null;
        if (!special
                || call.over() != null
                || !call.aggregation().equals(Expression.Aggregation.NONE)
                || expressions.binding().names().routines(call.name()).isEmpty()) {
            return bindAny(call);
        }
        // A user's function takes the calls that no aggregate of its name does.
        try {
            return bindAny(call);
        } catch (SqlError error) {
            if (error.state() != SqlState.UNDEFINED_FUNCTION
                    && error.state() != SqlState.WRONG_OBJECT_TYPE) {
                throw error;
            }
            return scalarOrSet(call);
        }
    }

    private RexNode bindAny(Expression.Call call) {
        if (AggregateBinder.exists(call.name().name())
                || WindowBinder.builtIn(call.name().name()) != null) {
            requirePlainName(call);
        }
        if (call.over() != null) {
            return overWindow(call, call.over());
        }
        if (call.name().name().equals("merge_action") && call.arguments().isEmpty()) {
            return mergeAction(call.position());
        }
        if (AggregateBinder.exists(call.name().name()) || HypotheticalRanks.isOne(call)) {
            return overGroup(call);
        }
        if (WindowBinder.builtIn(call.name().name()) != null) {
            throw SqlError.of(
                            SqlState.WRONG_OBJECT_TYPE,
                            "window function %s requires an OVER clause",
                            call.name())
                    .at(call.position());
        }
        if (takesColumnDefinitions(call)) {
            throw SqlError.of(
                            SqlState.SYNTAX_ERROR,
                            "a column definition list is required for functions returning \"record\"")
                    .at(call.position());
        }
        return scalarOrSet(call);
    }

    boolean callsUsersAggregate(Expression.Call call) {
        UserAggregates aggregates = new UserAggregates(expressions.binding());
        return aggregates.mayBeCalled(call)
                && !Lists.any(call.arguments(), Expression.NamedArgument.class::isInstance)
                && aggregates.resolve(call, expressions.bindAll(call.arguments())) != null;
    }

    private RexNode overWindow(Expression.Call call, WindowSpec window) {
        expressions.clause().require(Clause.Feature.WINDOWS, call.position());
        return new WindowBinder(expressions, window).bind(call);
    }

    private RexNode overGroup(Expression.Call call) {
        Scope.Enclosing enclosing = expressions.scope().enclosing();
        RoutineInliner inliner = expressions.binding().inliner;
        Visible outside = inliner.leave(enclosing == null ? Visible.NOTHING : Visible.COLUMNS);
        if (call.aggregation().withinGroup()) {
            // Its direct arguments must match the query's keys.
            inliner.leave(outside);
        }
        RexNode aggregate;
        try {
            RexNode own = aggregate(call);
            aggregate = AggregateBinder.checkingFraction(own, owned(own, enclosing));
        } finally {
            inliner.leave(outside);
        }
        if (RexTrees.has(aggregate, CallKind.Aggregate.class)) {
            expressions.clause().require(Clause.Feature.AGGREGATES, call.position());
        }
        return aggregate;
    }

    private RexNode scalarOrSet(Expression.Call call) {
        RexNode result = plain(call);
        if (!call.aggregation().equals(Expression.Aggregation.NONE)) {
            throw SqlError.of(
                            SqlState.WRONG_OBJECT_TYPE,
                            "%s is not an aggregate function",
                            call.name())
                    .at(call.position());
        }
        if (RexTrees.returnsSet(result)) {
            expressions.clause().require(Clause.Feature.SETS, call.position());
        }
        return result;
    }

    /// The built-in aggregates and window functions are all in `pg_catalog`, and none is variadic.
    private void requirePlainName(Expression.Call call) {
        String schema = call.name().schema();
        if (schema != null && !schema.equals("pg_catalog") && !isOfCitext(call)) {
            throw CallResolver.unresolved(
                    call.name(), expressions.bindAll(call.arguments()), false);
        }
        if (call.variadic()) {
            throw SqlError.unsupported("VARIADIC in a call of %s", call.name()).at(call.position());
        }
    }

    /// In PostgreSQL the extension has a `min` and a `max` of its own.
    private boolean isOfCitext(Expression.Call call) {
        QualifiedName name = call.name();
        return name.name().matches("min|max")
                && call.arguments().size() == 1
                && expressions
                        .binding()
                        .names()
                        .findType(new QualifiedName(name.database(), name.schema(), "citext", 0))
                        .filter(
                                type ->
                                        type.kind() == TypeKind.CITEXT
                                                && type.equals(
                                                        Rex.type(
                                                                        expressions.bind(
                                                                                call.arguments()
                                                                                        .getFirst()))
                                                                .base()))
                        .isPresent();
    }

    private RexNode mergeAction(int position) {
        Field action = expressions.scope().findColumn(MergeBinder.ACTION, position);
        if (action == null) {
            throw SqlError.of(
                            SqlState.SYNTAX_ERROR,
                            "MERGE_ACTION() can only be used in the RETURNING list of a MERGE command")
                    .at(position);
        }
        return action.value();
    }

    static boolean takesColumnDefinitions(Expression.Call call) {
        return call.name().name().matches("jsonb?_to_record(set)?");
    }

    /// @param names those of the last values
    record Arguments(List<RexNode> values, List<String> names) {}

    Arguments argumentsOf(Expression.Call call) {
        List<RexNode> arguments = new ArrayList<>();
        List<String> names = new ArrayList<>();
        for (Expression argument : call.arguments()) {
            if (argument instanceof Expression.NamedArgument named) {
                if (names.contains(named.name())) {
                    throw SqlError.of(
                                    SqlState.SYNTAX_ERROR,
                                    "argument name \"%s\" used more than once",
                                    named.name())
                            .at(named.position());
                }
                names.add(named.name());
                arguments.add(expressions.bind(named.value()));
            } else if (names.isEmpty()) {
                arguments.add(expressions.bind(argument));
            } else {
                throw SqlError.of(
                                SqlState.SYNTAX_ERROR,
                                "positional argument cannot follow named argument")
                        .at(argument.position());
            }
        }
        return new Arguments(arguments, names);
    }

    RexNode plain(Expression.Call call) {
        Arguments given = argumentsOf(call);
        List<RexNode> arguments = given.values();
        List<String> names = given.names();
        RoutineResolver.Resolved own =
                new RoutineResolver(expressions.binding(), false).resolve(call, arguments, names);
        if (own != null && own.routine().isAggregate()) {
            throw (names.isEmpty()
                            ? SqlError.of(
                                    SqlState.GROUPING_ERROR,
                                    "aggregate functions are not allowed here")
                            : SqlError.of(
                                    SqlState.FEATURE_NOT_SUPPORTED,
                                    "aggregates cannot use named arguments"))
                    .at(call.position());
        }
        if (own != null) {
            RexNode invoked = own.call().toRex(own.routine().returnsSet());
            // An extension's code may fill a row's domains, and knows nothing of their constraints.
            return own.routine().body() instanceof Routine.Native && own.result().hasDomain()
                    ? expressions.binding().domains.checked(invoked, own.result())
                    : invoked;
        }
        if (call.variadic() && !names.isEmpty()) {
            throw SqlError.unsupported("VARIADIC with named arguments").at(call.position());
        }
        return call.variadic()
                ? expressions.calls().spreading(call.name(), arguments)
                : expressions
                        .binding()
                        .collations
                        .apply(
                                InputChecks.placed(
                                        expressions
                                                .calls()
                                                .function(call.name(), arguments, names)),
                                arguments);
    }

    /// An expression over [CallKind.Aggregate] calls.
    RexNode aggregate(Expression.Call call) {
        Expression.Aggregation syntax = call.aggregation();
        if (call.name().name().equals(AggregateCall.COUNT)
                && call.arguments().isEmpty()
                && !syntax.star()) {
            throw SqlError.of(
                            SqlState.WRONG_OBJECT_TYPE,
                            "count(*) must be used to call a parameterless aggregate function")
                    .at(call.position());
        }
        List<RexNode> arguments = expressions.bindAll(call.arguments());
        List<Ordering> order = Ordering.bind(syntax.orderBy(), expressions);
        if (HypotheticalRanks.isOne(call)) {
            new HypotheticalRanks(expressions).requireOneCollation(arguments, order);
        }
        if (syntax.withinGroup()) {
            arguments.replaceAll(CallBinder::direct);
        }
        RexNode filter =
                syntax.filter() == null ? null : expressions.condition(syntax.filter(), "FILTER");
        List<RexNode> parts =
                Lists.concat(
                        Lists.concat(arguments, Lists.map(order, Ordering::value)),
                        filter == null ? List.of() : List.of(filter));
        refuse(
                parts,
                RexTrees::returnsSet,
                SqlState.FEATURE_NOT_SUPPORTED,
                "aggregate function calls cannot contain set-returning function calls");
        if (call.over() == null) {
            refuse(
                    parts,
                    GroupBinder::isAggregate,
                    SqlState.GROUPING_ERROR,
                    "aggregate function calls cannot be nested");
            refuse(
                    parts,
                    RexTrees::isWindowed,
                    SqlState.GROUPING_ERROR,
                    "aggregate function calls cannot contain window function calls");
        }
        for (Ordering key : order) {
            if (syntax.distinct() && !arguments.contains(key.value())) {
                throw SqlError.of(
                                SqlState.INVALID_COLUMN_REFERENCE,
                                "in an aggregate with DISTINCT, ORDER BY expressions must appear in argument list")
                        .at(expressions.binding().positionOf(key.value()));
            }
        }
        CollationRules collations = expressions.binding().collations;
        // These keys are arguments too, so a collation key cannot stand in for one.
        if (syntax.withinGroup()
                && Lists.any(order, key -> collations.linguistic(List.of(key.value())) != null)) {
            throw SqlError.unsupported("WITHIN GROUP under a linguistic collation")
                    .at(call.position());
        }
        if (HypotheticalRanks.isOne(call)) {
            return new HypotheticalRanks(expressions).bind(call, arguments, order, filter);
        }
        List<Ordering> keys = Ordering.collated(order, collations);
        AggregateBinder.Options options =
                new AggregateBinder.Options(
                        syntax.distinct(),
                        filter,
                        syntax.distinct() ? keys : Lists.map(keys, Ordering::drawnApart),
                        syntax.withinGroup());
        UserAggregates users = new UserAggregates(expressions.binding());
        RoutineResolver.Resolved own = users.resolve(call, arguments);
        if (own != null) {
            return users.call(own, options);
        }
        boolean isExtreme =
                arguments.size() == 1
                        && (call.name().name().equals("min") || call.name().name().equals("max"));
        if (isExtreme && collations.linguistic(arguments) != null) {
            RexNode key =
                    aggregate(
                            call.name(),
                            List.of(collations.sortKey(arguments.getFirst())),
                            options);
            return collations.fromKey(key, Rex.type(arguments.getFirst()));
        }
        return aggregate(call.name(), arguments, options);
    }

    private RexNode aggregate(
            QualifiedName name, List<RexNode> arguments, AggregateBinder.Options options) {
        return new AggregateBinder(expressions.binding())
                .call(
                        name,
                        options.distinct() ? arguments : Lists.map(arguments, Rex::once),
                        options);
    }

    private static RexNode direct(RexNode argument) {
        return RexTrees.readsColumns(argument)
                ? Rex.call(new CallKind.DirectArgument(), List.of(argument), Rex.type(argument))
                : argument;
    }

    private void refuse(
            List<RexNode> parts, Predicate<RexNode> forbidden, SqlState state, String message) {
        List<RexNode> found = RexTrees.find(parts, forbidden);
        if (!found.isEmpty()) {
            throw SqlError.of(state, message)
                    .at(expressions.binding().positionOf(found.getFirst()));
        }
    }

    /// An aggregate of nothing but an enclosing query's columns is that query's, and a constant here.
    static RexNode owned(RexNode aggregate, Scope.@Nullable Enclosing enclosing) {
        RexNode aggregated =
                RexTrees.rewrite(
                        aggregate,
                        part -> GroupBinder.isDirect(part) ? Rex.nullOf(Rex.type(part)) : null);
        if (enclosing != null
                && RexTrees.readsColumns(aggregate)
                && !RexTrees.readsColumns(aggregated)
                && enclosing.isReadBy(aggregated)) {
            throw SqlError.of(
                    SqlState.GROUPING_ERROR,
                    "outer-level aggregate cannot contain a lower-level variable in its direct arguments");
        }
        if (enclosing == null
                || RexTrees.readsColumns(aggregate)
                || !enclosing.isReadBy(aggregate)) {
            return aggregate;
        }
        RexNode outer = RexTrees.substituteOuter(aggregate, enclosing.arguments());
        for (RexNode call : RexTrees.find(List.of(outer), GroupBinder::isAggregate)) {
            if (RexTrees.containsAny(RexTrees.operands(call), GroupBinder::isAggregate)) {
                throw SqlError.of(
                        SqlState.GROUPING_ERROR, "aggregate function calls cannot be nested");
            }
        }
        return enclosing.capture(owned(outer, enclosing.next()));
    }
}
