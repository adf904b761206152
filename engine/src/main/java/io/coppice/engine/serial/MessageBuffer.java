package io.coppice.engine.serial;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// The bytes of a message, as they are written or read. Numbers take as few bytes as they need.
public final class MessageBuffer {
    /// So many levels fit on any thread's stack, with room to spare.
    private static final int USUAL_DEPTH = 100;

    private byte[] bytes;
    private int position;
    private int depth;

    MessageBuffer(byte[] bytes) {
        this.bytes = bytes;
    }

    byte[] written() {
        return Arrays.copyOf(bytes, position);
    }

    public void putLong(long value) {
        makeRoom(2 * Long.BYTES);
        long rest = (value << 1) ^ (value >> (Long.SIZE - 1));
        for (; (rest >>> 7) != 0; rest >>>= 7) {
            bytes[position++] = (byte) (rest | 0x80);
        }
        bytes[position++] = (byte) rest;
    }

    public long getLong() {
        long zigzag = 0;
        byte next = -1;
        for (int shift = 0; next < 0; shift += 7) {
            next = bytes[position++];
            zigzag |= (next & 0x7FL) << shift;
        }
        return (zigzag >>> 1) ^ -(zigzag & 1);
    }

    /// Writes whether there is a value, and returns the same.
    public boolean putPresence(@Nullable Object value) {
        putLong(value == null ? 0 : 1);
        return value != null;
    }

    void putBytes(byte[] value) {
        putLong(value.length);
        makeRoom(value.length);
        System.arraycopy(value, 0, bytes, position, value.length);
        position += value.length;
    }

    byte[] getBytes() {
        int length = getCount();
        position += length;
        return Arrays.copyOfRange(bytes, position - length, position);
    }

    /// That of things which follow, each of a byte at least.
    int getCount() {
        return (int) Objects.checkIndex(getLong(), bytes.length - position + 1L);
    }

    /// Returns whether this is the level from which a [io.coppice.engine.stack.DeepStack] is needed.
    boolean descend() {
        return ++depth == USUAL_DEPTH;
    }

    void ascend() {
        depth--;
    }

    private void makeRoom(int more) {
        if (more > bytes.length - position) {
            bytes = Arrays.copyOf(bytes, Math.max(Math.addExact(position, more), 2 * bytes.length));
        }
    }
}
