package io.coppice.engine.hash;

import io.coppice.engine.types.Representation;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.LongVector;
import io.coppice.engine.vector.Vector;
import java.util.Arrays;

/// Numbers integer keys for as long as they never fall, as ids and times in a table often do not.
final class AscendingKeys {
    /// The keys so far, after a filler, so that each has a predecessor to be compared with.
    private long[] keys = {Long.MIN_VALUE};

    private int size;

    /// Does nothing and returns false unless these keys go on rising.
    boolean tryAdd(Vector vector, int count, int[] groups) {
        if (!(vector instanceof LongVector integers)
                || vector.nulls() != null
                || vector.type().representation() != Representation.INTEGER
                || !continues(integers.values(), count)) {
            return false;
        }
        if (keys.length <= size + count) {
            keys = Arrays.copyOf(keys, Math.max(keys.length * 2, size + count + 1));
        }
        long[] values = integers.values();
        long previous = keys[size];
        int found = size;
        for (int row = 0; row < count; row++) {
            long step = values[row] - previous;
            found += (int) ((step | -step) >>> 63);
            previous = values[row];
            keys[found] = previous;
            groups[row] = found - 1;
        }
        size = found;
        return true;
    }

    int size() {
        return size;
    }

    Batch keys() {
        return new Batch(
                size, new LongVector(SqlType.INT8, Arrays.copyOfRange(keys, 1, size + 1), null));
    }

    /// Counts the table too that these keys may yet need.
    long retainedBytes() {
        return 3L * keys.length * Long.BYTES;
    }

    private boolean continues(long[] values, int count) {
        if (count > 0 && (values[0] < keys[size] || values[0] == Long.MIN_VALUE)) {
            return false;
        }
        for (int row = 1; row < count; row++) {
            if (values[row] < values[row - 1]) {
                return false;
            }
        }
        return true;
    }
}
