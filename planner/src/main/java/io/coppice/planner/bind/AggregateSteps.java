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
        QualifiedName meant = narrowed(name, arguments);
        List<Found> tried =
                Lists.map(SAMPLES, sample -> findFor(meant, name, columns(arguments, sample)));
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

    /// Names just the user's function that is declared with the most of these types, and is polymorphic
    /// where they are. The samples would fit others too.
    private QualifiedName narrowed(QualifiedName name, List<SqlType> arguments) {
        List<Routine> named = binding.names().routines(name);
        if (named.size() < 2 || !Lists.any(arguments, SqlType::polymorphic)) {
            return name;
        }
        List<Routine> fitting = Lists.filter(named, each -> fit(each, arguments) >= 0);
        int best = fitting.stream().mapToInt(each -> fit(each, arguments)).max().orElse(0);
        List<Routine> chosen = Lists.filter(fitting, each -> fit(each, arguments) == best);
        return chosen.stream().map(Routine::inputOids).distinct().count() == 1
                ? UserAggregates.exactName(chosen.getFirst())
                : name;
    }

    /// How many of its parameters have just these types. Negative if it cannot take them all.
    private static int fit(Routine routine, List<SqlType> arguments) {
        List<SqlType> parameters = routine.inputTypes();
        if (parameters.size() != arguments.size()) {
            return -1;
        }
        int exact = 0;
        for (int i = 0; i < arguments.size(); i++) {
            SqlType parameter = parameters.get(i);
            SqlType argument = arguments.get(i);
            if (!parameter.polymorphic()
                    && (argument.polymorphic() || !Coercions.isImplicit(argument, parameter))) {
                return -1;
            }
            exact += parameter.oid() == argument.oid() ? 1 : 0;
        }
        return exact;
    }

    /// The polymorphic type that stands for a result which has followed the first sample.
    private static SqlType generalized(SqlType result, List<SqlType> arguments) {
        boolean compatible = Lists.any(arguments, PolymorphicTypes::isCompatible);
        SqlType element = SqlType.of(compatible ? TypeKind.ANYCOMPATIBLE : TypeKind.ANYELEMENT);
        return result.element() == null ? element : SqlType.arrayOf(element);
    }

    private static List<RexNode> columns(List<SqlType> types, SqlType sample) {
        PolymorphicTypes actual = new PolymorphicTypes(sample, sample, true);
        return Lists.generate(types.size(), i -> Rex.column(i, actual.resolve(types.get(i))));
    }

    private Found findFor(QualifiedName name, QualifiedName shown, List<RexNode> arguments) {
        RexNode call = aggregates.apply(name, arguments);
        RoutineCall own = RoutineCall.of(call, binding.context.catalog());
        FunctionDefinition function = RexTrees.function(call);
        if (function == null || (own != null && own.routine().isAggregate())) {
            throw CallResolver.unresolved(shown, arguments, false);
        }
        if (function.setReturning()) {
            throw SqlError.of(SqlState.DATATYPE_MISMATCH, "function %s returns a set", shown);
        }
        List<RexNode> given = own == null ? RexTrees.operands(call) : own.arguments();
        if (given.size() != arguments.size()
                || Lists.any(
                        Lists.range(0, given.size()),
                        i -> !isPassedAsItIs(arguments.get(i), given.get(i)))) {
            throw SqlError.of(
                    SqlState.DATATYPE_MISMATCH,
                    "function %s requires run-time type coercion",
                    CallResolver.shown(shown, given, List.of()));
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
