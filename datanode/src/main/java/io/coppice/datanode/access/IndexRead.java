package io.coppice.datanode.access;

import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.IndexLookup;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// An `IndexLookup` with its expressions evaluated to boxed values.
public record IndexRead(long index, List<Range> ranges, IndexLookup.Order order) {
    /// A null in `prefix` or in a bound's value matches nothing.
    public record Range(List<@Nullable Object> prefix, @Nullable Bound low, @Nullable Bound high) {}

    public record Bound(@Nullable Object value, boolean inclusive) {}

    /// @param evaluate gives the value of an expression that reads no column
    public static IndexRead of(IndexLookup lookup, Function<Expr, @Nullable Object> evaluate) {
        List<Range> ranges = new ArrayList<>();
        for (IndexLookup.Range range : lookup.ranges()) {
            List<@Nullable Object> prefix = new ArrayList<>();
            range.prefix().forEach(value -> prefix.add(evaluate.apply(value)));
            ranges.add(
                    new Range(prefix, bound(range.low(), evaluate), bound(range.high(), evaluate)));
        }
        return new IndexRead(lookup.indexId(), ranges, lookup.order());
    }

    private static @Nullable Bound bound(
            IndexLookup.@Nullable Bound bound, Function<Expr, @Nullable Object> evaluate) {
        return bound == null ? null : new Bound(evaluate.apply(bound.value()), bound.inclusive());
    }
}
