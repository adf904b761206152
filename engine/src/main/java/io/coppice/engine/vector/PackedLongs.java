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
        switch (widthBytes) {
            case 0 -> {}
            case 1 -> out.slice().put(asBytes(values, count));
            case 2 -> out.asCharBuffer().put(asChars(values, count));
            case 4 -> out.asIntBuffer().put(asInts(values, count));
            default -> out.asLongBuffer().put(asLongs(values, count));
        }
        out.position(out.position() + count * widthBytes);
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

    private byte[] asBytes(long[] values, int count) {
        byte[] distances = new byte[count];
        for (int i = 0; i < count; i++) {
            distances[i] = (byte) (values[i] - base);
        }
        return distances;
    }

    private char[] asChars(long[] values, int count) {
        char[] distances = new char[count];
        for (int i = 0; i < count; i++) {
            distances[i] = (char) (values[i] - base);
        }
        return distances;
    }

    private int[] asInts(long[] values, int count) {
        int[] distances = new int[count];
        for (int i = 0; i < count; i++) {
            distances[i] = (int) (values[i] - base);
        }
        return distances;
    }

    private long[] asLongs(long[] values, int count) {
        long[] distances = new long[count];
        for (int i = 0; i < count; i++) {
            distances[i] = values[i] - base;
        }
        return distances;
    }
}
