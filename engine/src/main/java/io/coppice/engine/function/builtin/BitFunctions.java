package io.coppice.engine.function.builtin;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.SqlFunction;
import io.coppice.engine.types.Bytes;
import java.util.Arrays;
import java.util.BitSet;

/// Reading and changing parts of a `bytea`. Bits count from the lowest of the first byte.
public final class BitFunctions {
    private BitFunctions() {}

    @SqlFunction("get_bit(bytea, int8) int4")
    public static long bit(Bytes bytes, long index) {
        return bytes.array()[bytes.start() + (int) (checked(index, 8L * bytes.length()) / 8)]
                        >> (index % 8)
                & 1;
    }

    @SqlFunction("set_bit(bytea, int8, int4) bytea")
    public static Bytes withBit(Bytes bytes, long index, long bit) {
        long old = bit(bytes, index);
        if (bit != 0 && bit != 1) {
            throw Errors.invalidArgument("new bit must be 0 or 1");
        }
        return withByte(
                bytes,
                index / 8,
                bytes.array()[bytes.start() + (int) (index / 8)] ^ ((old ^ bit) << (index % 8)));
    }

    @SqlFunction("set_byte(bytea, int4, int4) bytea")
    public static Bytes withByte(Bytes bytes, long index, long value) {
        byte[] changed = Arrays.copyOfRange(bytes.array(), bytes.start(), bytes.end());
        changed[(int) checked(index, changed.length)] = (byte) value;
        return Bytes.of(changed);
    }

    @SqlFunction("bit_count(bytea) int8")
    public static long ones(Bytes bytes) {
        return BitSet.valueOf(bytes.toArray()).cardinality();
    }

    private static long checked(long index, long count) {
        if (index < 0 || index >= count) {
            throw SqlError.of(
                    SqlState.ARRAY_SUBSCRIPT_ERROR,
                    "index %d out of valid range, 0..%d",
                    index,
                    count - 1);
        }
        return index;
    }
}
