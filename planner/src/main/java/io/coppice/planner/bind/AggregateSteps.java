package io.coppice.planner.bind;

import io.coppice.catalog.model.Routine;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.FunctionDefinition;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.sql.ast.QualifiedName;
import java.util.List;
import org.apache.calcite.rex.RexNode;

/// Finds and checks the functions that CREATE AGGREGATE names.
public final class AggregateSteps {
    /// A polymorphic aggregate is tried on these. Its functions must take both.
    private static final List<SqlType> SAMPLES = List.of(SqlType.INT4, SqlType.TEXT);

    /// @param result polymorphic if it follows the aggregate's arguments
    public record Found(Routine.Step step, SqlType result, boolean strict) {}

    private final BindContext binding;
    private final UserAggregates aggregates;

    public AggregateSteps(PlanningContext context) {
        binding = new BindContext(context, List.of());
        aggregates = new UserAggregates(binding);
    }

    /// Whether a built-in aggregate would take the calls that are meant for one of this name.
    public boolean isHidden(String name, List<SqlType> inputs) {
        return aggregates.isBuiltIn(QualifiedName.of(name, 0), columns(inputs, SAMPLES.getFirst()));
    }

    public void requireValid(String initial, SqlType state) {
        if (!state.polymorphic()) {
            var _ = aggregates.initial(initial, state);
        }
    }

    public Found find(QualifiedName name, List<SqlType> arguments) {
        List<Found> tried = Lists.map(SAMPLES, sample -> findFor(name, columns(arguments, sample)));
        Found first = tried.getFirst();
        if (!first.step().equals(tried.getLast().step())) {
            throw SqlError.of(
                    SqlState.UNDEFINED_FUNCTION,
                    "function %s does not take every type that the aggregate does",
                    name);
        }
        return first.equals(tried.getLast())
                ? first
                : new Found(first.step(), generalized(first.result(), arguments), first.strict());
    }

    /// The polymorphic type that stands for a result which has followed the first sample.
    private static SqlType generalized(SqlType result, List<SqlType> arguments) {
        boolean compatible = Lists.any(arguments, PolymorphicTypes::isCompatible);
        SqlType element = SqlType.of(compatible ? TypeKind.ANYCOMPATIBLE : TypeKind.ANYELEMENT);
        return result.element() == null ? element : SqlType.arrayOf(element);
    }

    private static List<RexNode> columns(List<SqlType> types, SqlType sample) {
        PolymorphicTypes actual = new PolymorphicTypes(sample, sample);
        return Lists.generate(types.size(), i -> Rex.column(i, actual.resolve(types.get(i))));
    }

    private Found findFor(QualifiedName name, List<RexNode> arguments) {
        RexNode call = aggregates.apply(name, arguments);
        RoutineCall own = RoutineCall.of(call, binding.context.catalog());
        FunctionDefinition function = RexTrees.function(call);
        if (function == null || (own != null && own.routine().isAggregate())) {
            throw CallResolver.unresolved(name, arguments, false);
        }
        if (function.setReturning()) {
            throw SqlError.of(SqlState.DATATYPE_MISMATCH, "function %s returns a set", name);
        }
        List<RexNode> given = own == null ? RexTrees.operands(call) : own.arguments();
        if (given.size() != arguments.size()
                || Lists.any(
                        Lists.range(0, given.size()),
                        i -> !isPassedAsItIs(arguments.get(i), given.get(i)))) {
            throw SqlError.of(
                    SqlState.DATATYPE_MISMATCH,
                    "function %s requires run-time type coercion",
                    CallResolver.shown(name, given, List.of()));
        }
        return own == null
                ? new Found(
                        new Routine.Step(0, function.signature()),
                        Rex.type(call),
                        function.strict())
                : new Found(
                        new Routine.Step(own.routine().oid(), null),
                        Rex.type(call),
                        own.routine().traits().strict());
    }

    private static boolean isPassedAsItIs(RexNode argument, RexNode passed) {
        SqlType type = Rex.type(argument).base();
        return RexTrees.columnIndex(passed) == RexTrees.columnIndex(argument)
                && (type.oid() == Rex.type(passed).base().oid() || type.kind() == TypeKind.VARCHAR);
    }
}
