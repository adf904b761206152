package io.coppice.engine.prune;

import io.coppice.engine.plan.SortKey;
import io.coppice.engine.sort.VectorOrder;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Vector;
import io.coppice.engine.vector.VectorBuilder;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/// For ORDER BY with LIMIT: a value of the first sort key that enough rows are known to reach. A row
/// that sorts strictly after it is not needed. Threads and shards share it.
public final class TopKBoundary {
    /// A value of the key, perhaps null.
    public record Mark(@Nullable Object value) {}

    private final SqlType type;
    private final SortKey key;
    private volatile @Nullable Mark mark;

    public TopKBoundary(SqlType type, SortKey key) {
        this.type = type;
        this.key = key;
    }

    public SortKey key() {
        return key;
    }

    public @Nullable Mark mark() {
        return mark;
    }

    public synchronized void tighten(@Nullable Object value) {
        Mark current = mark;
        if (current == null || compare(value, current.value()) < 0) {
            mark = new Mark(value);
        }
    }

    /// The earliest-sorting value that rows with this summary could hold, if that is known.
    public @Nullable Mark best(Summary values) {
        if (values.allNull() || (values.nulls() > 0 && key.nullsFirst())) {
            return new Mark(null);
        }
        Object bound = key.descending() ? values.max() : values.min();
        return bound == null ? null : new Mark(bound);
    }

    public boolean excludes(@Nullable Mark best) {
        Mark current = mark;
        return best != null && current != null && compare(best.value(), current.value()) > 0;
    }

    /// Orders marks as the key does, with the unknown first.
    public Comparator<@Nullable Mark> order() {
        return Comparator.nullsFirst(
                (Mark left, Mark right) -> compare(left.value(), right.value()));
    }

    /// Writes the rows that are still needed into `out`, and counts them.
    public int select(Vector values, int count, int[] out) {
        Mark current = mark;
        Vector edge = current == null ? null : VectorBuilder.repeat(type, current.value(), 1);
        int kept = 0;
        for (int row = 0; row < count; row++) {
            out[kept] = row;
            kept += edge == null || VectorOrder.compare(key, values, row, edge, 0) <= 0 ? 1 : 0;
        }
        return kept;
    }

    private int compare(@Nullable Object left, @Nullable Object right) {
        if (left == null || right == null) {
            return left == null && right == null ? 0 : (left == null) == key.nullsFirst() ? -1 : 1;
        }
        return key.descending() ? type.compare(right, left) : type.compare(left, right);
    }
}
