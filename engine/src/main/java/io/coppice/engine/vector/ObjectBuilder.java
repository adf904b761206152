package io.coppice.engine.vector;

import io.coppice.engine.types.SqlType;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Builds a vector of boxed values.
final class ObjectBuilder extends VectorBuilder {

    private @Nullable Object[] values = {};
    private long retainedBytes;

    ObjectBuilder(SqlType type) {
        super(type);
    }

    @Override
    public long retainedBytes() {
        return retainedBytes;
    }

    @Override
    public void clear() {
        super.clear();
        retainedBytes = 0;
    }

    @Override
    void appendValue(Object value) {
        add(value);
    }

    @Override
    void appendFiller() {
        add(null);
    }

    @Override
    void appendRows(Vector source, int[] rows, int count) {
        for (int i = 0; i < count; i++) {
            add(
                    source instanceof ObjectVector objects
                            ? objects.held(rows[i])
                            : source.get(rows[i]));
        }
    }

    @Override
    ObjectVector build(boolean @Nullable [] nullRows) {
        return new ObjectVector(type, values, nullRows);
    }

    private void add(@Nullable Object value) {
        if (size == values.length) {
            values = Arrays.copyOf(values, grown(size, size + 1L));
        }
        values[size++] = value;
        retainedBytes += Footprint.of(value);
    }
}
