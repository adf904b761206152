package io.coppice.engine.vector;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.SqlType;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Collects values of one type into a vector, copying them.
public abstract sealed class VectorBuilder
        permits LongBuilder, BytesBuilder, ObjectBuilder, NumericBuilder {
    final SqlType type;
    int size;
    private boolean @Nullable [] nulls;

    VectorBuilder(SqlType type) {
        this.type = type;
    }

    public static VectorBuilder of(SqlType type) {
        return switch (type.representation()) {
            case BOOLEAN, INTEGER, FLOAT -> new LongBuilder(type);
            case NUMERIC -> new NumericBuilder(type);
            case BYTES -> new BytesBuilder(type);
            case OBJECT -> new ObjectBuilder(type);
        };
    }

    /// A vector that holds `value` in each of `count` rows.
    public static Vector repeat(SqlType type, @Nullable Object value, int count) {
        VectorBuilder one = of(type);
        one.append(value);
        return count == 1
                ? one.build()
                : new VectorBuffer().gather(one.build(), new int[count], count);
    }

    public final int size() {
        return size;
    }

    public final void appendNull() {
        nullsWithRoomFor(size + 1L)[size] = true;
        appendFiller();
    }

    /// Appends a boxed value.
    public final void append(@Nullable Object value) {
        if (value == null) {
            appendNull();
        } else {
            appendValue(value);
        }
    }

    /// Appends the first `count` rows of `source`.
    public final void append(Vector source, int count) {
        append(source, Rows.all(count), count);
    }

    /// Appends the chosen rows of `source`.
    public final void append(Vector source, int[] rows, int count) {
        boolean[] sourceNulls = source.nulls();
        int firstNull = 0;
        while (sourceNulls != null && firstNull < count && !sourceNulls[rows[firstNull]]) {
            firstNull++;
        }
        if (sourceNulls != null && firstNull < count) {
            boolean[] flags = nullsWithRoomFor(size + (long) count);
            for (int i = firstNull; i < count; i++) {
                flags[size + i] = sourceNulls[rows[i]];
            }
        }
        appendRows(source, rows, count);
    }

    /// A view of what was appended. Appending leaves it valid; [#clear] does not.
    public final Vector build() {
        if (nulls != null && nulls.length < size) {
            nulls = Arrays.copyOf(nulls, grown(nulls.length, size));
        }
        return build(nulls);
    }

    /// Forgets the values and keeps the memory.
    public void clear() {
        size = 0;
        nulls = null;
    }

    public abstract long retainedBytes();

    abstract void appendValue(Object value);

    abstract void appendFiller();

    abstract void appendRows(Vector source, int[] rows, int count);

    abstract Vector build(boolean @Nullable [] nullRows);

    /// The capacity to grow to, from `current`, so that `needed` items fit.
    static int grown(int current, long needed) {
        int limit = Integer.MAX_VALUE - 16;
        if (needed > limit) {
            throw SqlError.of(
                    SqlState.PROGRAM_LIMIT_EXCEEDED,
                    "a column of an intermediate result exceeds 2 GB");
        }
        return Math.clamp(current * 2L, (int) needed, limit);
    }

    private boolean[] nullsWithRoomFor(long rows) {
        if (nulls == null) {
            nulls = new boolean[grown(0, rows)];
        } else if (nulls.length < rows) {
            nulls = Arrays.copyOf(nulls, grown(nulls.length, rows));
        }
        return nulls;
    }
}
