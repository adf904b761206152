package io.coppice.engine.plan;

import io.coppice.engine.types.SqlType;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/// An aggregate over expressions, whose state is kept for parts of a table and merged later.
///
/// @param signature as in [AggregateCall]
/// @param filter chooses the rows
/// @param type of the result
public record PartialAggregate(
        String signature, List<Expr> arguments, Expr filter, SqlType type, SqlType stateType) {
    /// Starts the signature of an aggregate that takes a declared one's states in place of its rows.
    public static final String OVER_STATES = "merge ";

    public static final PartialAggregate COUNT_ROWS = count(List.of(), Expr.Constant.TRUE);

    private static final String PACKED = "partial aggregates";

    public static PartialAggregate count(List<Expr> arguments, Expr filter) {
        return new PartialAggregate(
                AggregateCall.COUNT, arguments, filter, SqlType.INT8, SqlType.INT8);
    }

    /// One expression that cannot be evaluated, but is renumbered, retyped and stored as any other.
    public static Expr pack(List<PartialAggregate> aggregates) {
        return new Expr.Call(
                PACKED, aggregates.stream().map(PartialAggregate::packed).toList(), SqlType.BOOL);
    }

    private Expr packed() {
        return new Expr.Relabel(new Expr.Call(signature, inputs(), type), stateType);
    }

    public static boolean isPacked(Expr expression) {
        return expression instanceof Expr.Call call && call.signature().equals(PACKED);
    }

    public static List<PartialAggregate> unpack(Expr packed) {
        return packed.children().stream().map(each -> of((Expr.Relabel) each)).toList();
    }

    private static PartialAggregate of(Expr.Relabel state) {
        Expr.Call call = (Expr.Call) state.input();
        List<Expr> inputs = call.arguments();
        return new PartialAggregate(
                call.signature(),
                List.copyOf(inputs.subList(0, inputs.size() - 1)),
                inputs.getLast(),
                call.type(),
                state.type());
    }

    /// The arguments, then the filter.
    public List<Expr> inputs() {
        return Stream.concat(arguments.stream(), Stream.of(filter)).toList();
    }

    public PartialAggregate map(UnaryOperator<Expr> change) {
        return new PartialAggregate(
                signature,
                arguments.stream().map(change).toList(),
                change.apply(filter),
                type,
                stateType);
    }

    /// The call that takes states from a column, and gives the result for all their rows. Counts of nothing add up to null.
    public AggregateCall overStates(int column) {
        return AggregateCall.BUILT_IN.contains(signature)
                ? AggregateCall.of(signature, List.of(), type).overResults(column)
                : AggregateCall.of(OVER_STATES + signature, List.of(column), type);
    }
}
