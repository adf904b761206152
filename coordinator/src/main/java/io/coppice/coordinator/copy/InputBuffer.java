package io.coppice.coordinator.copy;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.Bytes;
import java.util.Arrays;

/// The unread part of a [CopySource], in one array, so that a line or a value is always contiguous.
final class InputBuffer {
    private static final int MAX_ROW_BYTES = 128 << 20;

    private final CopySource source;
    byte[] data = new byte[1 << 16];
    int start;
    int end;

    InputBuffer(CopySource source) {
        this.source = source;
    }

    /// Makes `count` unread bytes available, unless the input ends first. It may move them.
    boolean has(int count) {
        if (count > MAX_ROW_BYTES) {
            throw SqlError.of(
                            SqlState.PROGRAM_LIMIT_EXCEEDED,
                            "COPY row is longer than %d MB",
                            MAX_ROW_BYTES >> 20)
                    .hint("Look for a quote that is never closed.");
        }
        while (end - start < count) {
            byte[] piece = source.next();
            if (piece == null) {
                return false;
            }
            append(piece);
        }
        return true;
    }

    /// Takes `prefix` if the unread bytes start with it.
    boolean skip(byte[] prefix) {
        boolean found =
                has(prefix.length)
                        && Arrays.equals(
                                data, start, start + prefix.length, prefix, 0, prefix.length);
        start += found ? prefix.length : 0;
        return found;
    }

    /// Takes bytes that are known to be available. They stay valid until the next [#has].
    Bytes take(int count) {
        start += count;
        return new Bytes(data, start - count, start);
    }

    void discardRest() {
        while (has(1)) {
            start = end;
        }
    }

    private void append(byte[] piece) {
        int unread = end - start;
        if (data.length - end < piece.length) {
            byte[] target =
                    unread + piece.length > data.length
                            ? new byte[Math.max(2 * data.length, unread + piece.length)]
                            : data;
            System.arraycopy(data, start, target, 0, unread);
            data = target;
            start = 0;
            end = unread;
        }
        System.arraycopy(piece, 0, data, end, piece.length);
        end += piece.length;
    }
}
