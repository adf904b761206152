package io.coppice.engine.types;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// A range of a byte array: a text or `bytea` value. Nobody changes the bytes while it is in use.
public record Bytes(byte[] array, int start, int end) implements Comparable<Bytes> {
    public static final Bytes EMPTY = of(new byte[0]);

    public static Bytes of(byte[] array) {
        return new Bytes(array, 0, array.length);
    }

    public static Bytes of(String text) {
        return of(text.getBytes(UTF_8));
    }

    public int length() {
        return end - start;
    }

    public byte[] toArray() {
        return Arrays.copyOfRange(array, start, end);
    }

    public boolean startsWith(Bytes prefix) {
        return prefix.length() <= length()
                && Arrays.equals(
                        array,
                        start,
                        start + prefix.length(),
                        prefix.array,
                        prefix.start,
                        prefix.end);
    }

    /// The value as `char(n)` compares it.
    public Bytes withoutTrailingSpaces() {
        int last = end;
        while (last > start && array[last - 1] == ' ') {
            last--;
        }
        return new Bytes(array, start, last);
    }

    @Override
    public int compareTo(Bytes other) {
        return Arrays.compareUnsigned(array, start, end, other.array, other.start, other.end);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Bytes that
                && Arrays.equals(array, start, end, that.array, that.start, that.end);
    }

    @Override
    public int hashCode() {
        return ByteBuffer.wrap(array, start, length()).hashCode();
    }

    @Override
    public String toString() {
        return new String(array, start, length(), UTF_8);
    }
}
