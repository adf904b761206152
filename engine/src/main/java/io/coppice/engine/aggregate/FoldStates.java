package io.coppice.engine.aggregate;

import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.StringVector;
import io.coppice.engine.vector.Vector;
import io.coppice.engine.vector.VectorBuilder;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/// An aggregate that combines its boxed values two at a time. Of two strings it must choose one.
final class FoldStates implements GroupedStates {
    private static final int BYTES_PER_VALUE = 80;

    private final int argument;
    private final SqlType type;
    private final BinaryOperator<Object> combine;
    private @Nullable Object[] states = {};

    FoldStates(int argument, SqlType type, BinaryOperator<Object> combine) {
        this.argument = argument;
        this.type = type;
        this.combine = combine;
    }

    @Override
    public void add(Batch input, int[] groups, int groupCount) {
        states = StateArrays.grow(states, groupCount);
        Vector values = input.column(argument);
        for (int row = 0; row < input.size(); row++) {
            if (!values.isNull(row)) {
                Object before = states[groups[row]];
                states[groups[row]] =
                        before == null ? values.value(row) : fold(before, values, row);
            }
        }
    }

    /// A string is copied only if it is kept.
    @SuppressWarnings("ReferenceEquality") // The choice is between two objects.
    private Object fold(Object before, Vector values, int row) {
        if (values instanceof StringVector strings) {
            return combine.apply(before, strings.bytes(row)) == before ? before : values.value(row);
        }
        return combine.apply(before, values.value(row));
    }

    @Override
    public Vector results(int groupCount) {
        VectorBuilder results = VectorBuilder.of(type);
        for (int group = 0; group < groupCount; group++) {
            results.append(group < states.length ? states[group] : null);
        }
        return results.build();
    }

    @Override
    public long retainedBytes() {
        return (long) states.length * BYTES_PER_VALUE;
    }
}
