package io.coppice.engine.types;

import java.util.Arrays;

/// Writes one key at a time. No value's bytes are a prefix of another's, so values can follow each other.
public final class KeyBuilder {
    private byte[] bytes = new byte[32];
    private int length;

    public void clear() {
        length = 0;
    }

    public int length() {
        return length;
    }

    public byte[] array() {
        return bytes;
    }

    public byte[] toArray() {
        return Arrays.copyOf(bytes, length);
    }

    public void putByte(int value) {
        if (length == bytes.length) {
            bytes = Arrays.copyOf(bytes, length * 2);
        }
        bytes[length++] = (byte) value;
    }

    void putInt(int value) {
        int unsigned = value ^ Integer.MIN_VALUE;
        for (int shift = Integer.SIZE - Byte.SIZE; shift >= 0; shift -= Byte.SIZE) {
            putByte(unsigned >>> shift);
        }
    }

    public void putLong(long value) {
        long unsigned = value ^ Long.MIN_VALUE;
        for (int shift = Long.SIZE - Byte.SIZE; shift >= 0; shift -= Byte.SIZE) {
            putByte((int) (unsigned >>> shift));
        }
    }

    /// Reverses the order of what was written from `start` on.
    public void invertFrom(int start) {
        for (int i = start; i < length; i++) {
            bytes[i] = (byte) ~bytes[i];
        }
    }

    /// A zero byte is written as 0, 255, so that 0, 0 can end the string.
    void putString(Bytes value) {
        for (int i = value.start(); i < value.end(); i++) {
            putByte(value.array()[i]);
            if (value.array()[i] == 0) {
                putByte(0xFF);
            }
        }
        putByte(0);
        putByte(0);
    }
}
