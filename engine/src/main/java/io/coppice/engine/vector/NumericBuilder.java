package io.coppice.engine.vector;

import io.coppice.engine.types.Numeric;
import io.coppice.engine.types.SqlType;
import org.jspecify.annotations.Nullable;

/// Builds a vector of decimals: scaled longs while all values fit and share a scale, else objects.
public final class NumericBuilder extends VectorBuilder {
    private static final int NO_SCALE = -1;

    private final LongBuilder compact;
    private @Nullable ObjectBuilder boxed;
    private int scale = NO_SCALE;

    public NumericBuilder(SqlType type) {
        super(type);
        compact = new LongBuilder(type);
    }

    public void appendDecimal(long unscaled, int valueScale) {
        if (staysCompact(valueScale)) {
            compact.appendLong(unscaled);
        } else {
            boxed().appendValue(Numeric.of(unscaled, valueScale));
        }
        size++;
    }

    @Override
    public void clear() {
        super.clear();
        compact.clear();
        boxed = null;
        scale = NO_SCALE;
    }

    @Override
    public long retainedBytes() {
        return compact.retainedBytes() + (boxed == null ? 0 : boxed.retainedBytes());
    }

    @Override
    void appendValue(Object value) {
        Numeric number = (Numeric) value;
        if (boxed == null && number.fitsLong()) {
            appendDecimal(number.unscaledLong(), number.scale());
        } else {
            boxed().appendValue(number);
            size++;
        }
    }

    @Override
    void appendFiller() {
        (boxed == null ? compact : boxed).appendFiller();
        size++;
    }

    @Override
    void appendRows(Vector source, int[] rows, int count) {
        if (source instanceof LongVector decimals
                && hasValue(source, rows, count)
                && staysCompact(decimals.scale())) {
            compact.appendRows(source, rows, count);
            size += count;
            return;
        }
        for (int i = 0; i < count; i++) {
            if (source.isNull(rows[i])) {
                appendFiller();
            } else {
                appendValue(source.value(rows[i]));
            }
        }
    }

    @Override
    Vector build(boolean @Nullable [] nullRows) {
        return boxed != null
                ? boxed.build(nullRows)
                : new LongVector(type, compact.build(null).values(), nullRows, Math.max(scale, 0));
    }

    /// The scale of a vector of nulls says nothing.
    private static boolean hasValue(Vector source, int[] rows, int count) {
        for (int i = 0; i < count; i++) {
            if (!source.isNull(rows[i])) {
                return true;
            }
        }
        return false;
    }

    private boolean staysCompact(int valueScale) {
        if (scale == NO_SCALE) {
            scale = valueScale;
        }
        return boxed == null && scale == valueScale;
    }

    private ObjectBuilder boxed() {
        if (boxed == null) {
            boxed = new ObjectBuilder(type);
            boxed.append(
                    new LongVector(type, compact.build(null).values(), null, Math.max(scale, 0)),
                    size);
        }
        return boxed;
    }
}
