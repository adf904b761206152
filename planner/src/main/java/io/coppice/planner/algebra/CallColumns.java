package io.coppice.planner.algebra;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.AggregateCall;
import io.coppice.engine.plan.SortKey;
import io.coppice.engine.plan.WindowCall;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/// Renumbers the columns that aggregate and window calls read.
public final class CallColumns {
    private CallColumns() {}

    public static List<SortKey> renumber(List<SortKey> keys, IntUnaryOperator newIndex) {
        return Lists.map(keys, key -> key.onColumn(newIndex.applyAsInt(key.column())));
    }

    public static AggregateCall renumber(AggregateCall call, IntUnaryOperator newIndex) {
        return new AggregateCall(
                call.signature(),
                Lists.map(call.arguments(), newIndex::applyAsInt),
                call.distinct(),
                optional(call.filter(), newIndex),
                renumber(call.order(), newIndex),
                call.type());
    }

    public static WindowCall renumber(WindowCall call, IntUnaryOperator newIndex) {
        return switch (call) {
            case WindowCall.Builtin(var kind, var arguments, var frame, var type) ->
                    new WindowCall.Builtin(
                            kind,
                            Lists.map(arguments, newIndex::applyAsInt),
                            renumber(frame, newIndex),
                            type);
            case WindowCall.OverFrame(var aggregate, var frame) ->
                    new WindowCall.OverFrame(
                            renumber(aggregate, newIndex), renumber(frame, newIndex));
        };
    }

    /// The columns that `visit` passes to the renumbering it is given.
    public static ImmutableBitSet read(Consumer<IntUnaryOperator> visit) {
        ImmutableBitSet.Builder columns = ImmutableBitSet.builder();
        visit.accept(
                column -> {
                    columns.set(column);
                    return column;
                });
        return columns.build();
    }

    private static WindowCall.Frame renumber(WindowCall.Frame frame, IntUnaryOperator newIndex) {
        UnaryOperator<WindowCall.Edge> edge =
                old -> new WindowCall.Edge(old.kind(), optional(old.column(), newIndex));
        return new WindowCall.Frame(
                frame.unit(),
                edge.apply(frame.start()),
                edge.apply(frame.end()),
                frame.exclusion());
    }

    private static @Nullable Integer optional(@Nullable Integer column, IntUnaryOperator newIndex) {
        return column == null ? null : Integer.valueOf(newIndex.applyAsInt(column));
    }
}
