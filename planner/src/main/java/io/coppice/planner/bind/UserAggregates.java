package io.coppice.planner.bind;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Routine;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.AggregateFolds;
import io.coppice.engine.function.FunctionDefinition;
import io.coppice.engine.function.Functions;
import io.coppice.engine.function.builtin.Collations;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.QualifiedName;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/// Binds a call of an aggregate that a user has made, as `finish(fold(array_agg(ROW(arguments))))`.
/// So DISTINCT, ORDER BY, FILTER and windows are those of `array_agg`.
record UserAggregates(BindContext binding) {
    private static final Pattern DEPENDS_ON_COLLATION =
            Pattern.compile(".*_(larger|smaller|sort)|lower|upper|initcap|casefold");

    boolean mayBeCalled(Expression.Call call) {
        return Lists.any(binding.names().routines(call.name()), Routine::isAggregate);
    }

    /// Null if the call is of a built-in aggregate, or of none.
    RoutineResolver.@Nullable Resolved resolve(Expression.Call call, List<RexNode> arguments) {
        if (call.aggregation().withinGroup()
                || !mayBeCalled(call)
                || isBuiltIn(call.name(), arguments)) {
            return null;
        }
        RoutineResolver.Resolved found =
                new RoutineResolver(binding, false).resolve(call, arguments, List.of());
        if (found == null || !found.routine().isAggregate()) {
            return null;
        }
        if (arguments.isEmpty() && !call.aggregation().star()) {
            throw SqlError.of(
                            SqlState.WRONG_OBJECT_TYPE,
                            "%s(*) must be used to call a parameterless aggregate function",
                            call.name())
                    .at(call.position());
        }
        return found;
    }

    boolean isBuiltIn(QualifiedName name, List<RexNode> arguments) {
        if (!AggregateBinder.exists(name.name())
                || (name.schema() != null && !name.schema().equals("pg_catalog"))) {
            return false;
        }
        try {
            return binding.untraced(
                            () ->
                                    new AggregateBinder(binding)
                                            .call(name, arguments, AggregateBinder.Options.PLAIN))
                    != null;
        } catch (SqlError _) {
            return false;
        }
    }

    RexNode call(RoutineResolver.Resolved resolved, AggregateBinder.Options options) {
        return binding.untraced(() -> folded(resolved.call(), options));
    }

    private RexNode folded(RoutineCall call, AggregateBinder.Options options) {
        Routine routine = call.routine();
        List<RexNode> arguments = call.arguments();
        String collation = call.collation();
        Routine.Aggregate aggregate = (Routine.Aggregate) routine.body();
        SqlType state =
                requireNonNull(PolymorphicTypes.of(routine.inputTypes(), Rex.types(arguments)))
                        .resolve(aggregate.state());
        RexNode first = initial(aggregate.initial(), state);
        RexNode step =
                apply(
                        aggregate.transition(),
                        Lists.concat(List.of(Rex.nullOf(state)), arguments),
                        collation);
        FunctionDefinition function = requireNonNull(RexTrees.function(step));
        RoutineCall own = RoutineCall.of(step, binding.context.catalog());
        List<RexNode> given = own == null ? RexTrees.operands(step) : own.passed();
        List<RexNode> values =
                Lists.map(
                        given.subList(1, given.size()),
                        value -> options.distinct() ? value : Rex.once(value));
        RexNode rows =
                new AggregateBinder(binding)
                        .call(
                                QualifiedName.of("array_agg", 0),
                                List.of(
                                        binding.anonymousRow(
                                                Lists.concat(List.of(Rex.TRUE), values))),
                                options);
        RexNode last =
                Rex.relabel(
                        Rex.invoke(
                                AggregateFolds.of(function.volatility()),
                                List.of(
                                        Rex.constant(SqlType.OID, routine.oid()),
                                        Rex.text(function.signature()),
                                        own == null
                                                ? Rex.nullOf(SqlType.OID)
                                                : Rex.constant(SqlType.OID, own.routine().oid()),
                                        Rex.bool(
                                                own == null
                                                        ? function.strict()
                                                        : own.routine().traits().strict()),
                                        Rex.relabel(first, Rex.type(given.getFirst())),
                                        rows),
                                Rex.type(step)),
                        state);
        return aggregate.finish() == null
                ? last
                : apply(aggregate.finish(), List.of(last), collation);
    }

    RexNode initial(@Nullable String text, SqlType state) {
        return text == null
                ? Rex.nullOf(state)
                : binding.coercions.adapt(Rex.constant(SqlType.UNKNOWN, Bytes.of(text)), state);
    }

    private RexNode apply(Routine.Step step, List<RexNode> arguments, @Nullable String collation) {
        RexNode plain = apply(step, arguments);
        RoutineCall own = RoutineCall.of(plain, binding.context.catalog());
        if (own != null) {
            return new RoutineCall(own.routine(), own.arguments(), own.result(), collation)
                    .toRex(false);
        }
        if (collation != null
                && Collations.isKnown(collation)
                && DEPENDS_ON_COLLATION
                        .matcher(requireNonNull(RexTrees.function(plain)).name())
                        .matches()) {
            throw SqlError.unsupported(
                    "an aggregate over this built-in function under collation \"%s\"", collation);
        }
        return plain;
    }

    private RexNode apply(Routine.Step step, List<RexNode> arguments) {
        if (step.builtIn() != null) {
            return apply(
                    new QualifiedName(
                            null, "pg_catalog", Functions.bySignature(step.builtIn()).name(), 0),
                    arguments);
        }
        Routine routine = (Routine) binding.context.catalog().find(step.routine()).orElseThrow();
        return apply(exactName(routine), arguments);
    }

    static QualifiedName exactName(Routine routine) {
        return new QualifiedName(null, Routine.EXACT_QUALIFIER + routine.oid(), routine.name(), 0);
    }

    RexNode apply(QualifiedName function, List<RexNode> arguments) {
        Expression.Call call =
                new Expression.Call(function, List.of(), false, Expression.Aggregation.NONE, null);
        RoutineResolver.Resolved own =
                new RoutineResolver(binding, false).resolve(call, arguments, List.of());
        return own == null
                ? new CallResolver(binding).function(function, arguments, List.of())
                : own.call().toRex(own.routine().returnsSet());
    }
}
