package io.coppice.engine.aggregate;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.function.Environment;
import io.coppice.engine.function.Functions;
import io.coppice.engine.plan.AggregateCall;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.types.Interval;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.Vector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// One aggregate's state for each of many groups. One thread uses it at a time.
public interface GroupedStates {
    /// Takes rows.
    ///
    /// @param groups the group of each row; all are below `groupCount`, which never shrinks
    void add(Batch input, int[] groups, int groupCount);

    /// The value for each group. It may be overwritten if more rows are added.
    Vector results(int groupCount);

    long retainedBytes();

    /// The caller sees to DISTINCT and ORDER BY.
    ///
    /// @param inputTypes the types of the columns that the call refers to
    static GroupedStates of(
            AggregateCall call,
            PlanNode.Aggregate.Stage stage,
            List<SqlType> inputTypes,
            Environment environment) {
        boolean seesEveryRow = call.filter() == null && !call.distinct() && call.order().isEmpty();
        boolean merging = stage == PlanNode.Aggregate.Stage.FINAL;
        int argument = call.arguments().isEmpty() ? -1 : call.arguments().getFirst();
        SqlType type = call.type();
        GroupedStates states =
                switch (call.signature()) {
                    case AggregateCall.COUNT -> new CountStates(argument, merging);
                    case AggregateCall.SUM ->
                            switch (type.representation()) {
                                case INTEGER, NUMERIC ->
                                        new ExactSums(argument, type, seesEveryRow);
                                case FLOAT -> new FloatSums(argument, type);
                                default ->
                                        new FoldStates(argument, type, GroupedStates::addIntervals);
                            };
                    case AggregateCall.MIN -> new MinMaxStates(argument, type, false);
                    case AggregateCall.MAX -> new MinMaxStates(argument, type, true);
                    case AggregateCall.ANY_VALUE ->
                            new FoldStates(argument, type, (first, _) -> first);
                    default -> new DeclaredStates(call, stage, inputTypes, environment);
                };
        return call.filter() == null ? states : new FilteredInput(states, call.filter());
    }

    private static Interval addIntervals(Object sum, Object next) {
        return ((Interval) sum).add((Interval) next);
    }

    /// The type of a call's partial state, or null if it cannot run in two stages.
    static @Nullable SqlType stateType(AggregateCall call) {
        if (call.distinct() || !call.order().isEmpty()) {
            return null;
        }
        return call.isBuiltIn()
                ? call.type()
                : Functions.aggregateBySignature(call.signature()).stateType();
    }

    /// The first of a call's two stages, which gives its partial state.
    static AggregateCall partialCall(AggregateCall call) {
        SqlType state = requireNonNull(stateType(call));
        return new AggregateCall(
                call.signature(), call.arguments(), false, call.filter(), List.of(), state);
    }
}
