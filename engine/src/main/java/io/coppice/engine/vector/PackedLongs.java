package io.coppice.engine.vector;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/// Longs stored as their distance from the least of them, in as few whole bytes as all need.
/// Whole bytes keep decoding to one load and one add, and let any value be read alone.
public record PackedLongs(long base, int widthBytes) {
    /// The packing for values from `min` to `max`.
    public static PackedLongs spanning(long min, long max) {
        int bits = Long.SIZE - Long.numberOfLeadingZeros(max - min);
        return new PackedLongs(
                min, bits == 0 ? 0 : bits <= 8 ? 1 : bits <= 16 ? 2 : bits <= 32 ? 4 : 8);
    }

    /// The packing for the values that are not null.
    public static PackedLongs of(long[] values, boolean @Nullable [] nulls, int count) {
        long min = Long.MAX_VALUE;
        long max = Long.MIN_VALUE;
        for (int i = 0; i < count; i++) {
            if (nulls == null || !nulls[i]) {
                min = Math.min(min, values[i]);
                max = Math.max(max, values[i]);
            }
        }
        return min > max ? spanning(0, 0) : spanning(min, max);
    }

    public void write(long[] values, int count, ByteBuffer out) {
        for (int i = 0; i < count && widthBytes > 0; i++) {
            long distance = values[i] - base;
            switch (widthBytes) {
                case 1 -> out.put((byte) distance);
                case 2 -> out.putShort((short) distance);
                case 4 -> out.putInt((int) distance);
                default -> out.putLong(distance);
            }
        }
    }

    public long[] read(ByteBuffer in, int count) {
        long[] values = new long[count];
        for (int i = 0; i < count; i++) {
            values[i] =
                    base
                            + switch (widthBytes) {
                                case 0 -> 0;
                                case 1 -> Byte.toUnsignedLong(in.get());
                                case 2 -> Short.toUnsignedLong(in.getShort());
                                case 4 -> Integer.toUnsignedLong(in.getInt());
                                default -> in.getLong();
                            };
        }
        return values;
    }
}
