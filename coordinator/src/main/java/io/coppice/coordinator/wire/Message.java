package io.coppice.coordinator.wire;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.Utf8;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// A message from the client, read from front to back.
final class Message {
    /// The type given to the first messages, which have none.
    static final char STARTUP = 0;

    /// Stands for the end of the connection.
    static final char GONE = 0xFFFF;

    /// Stands for a length that cannot be right, after which nothing more can be read.
    static final char OVERSIZED = 0xFFFE;

    private final char type;
    private final byte[] body;
    private int position;

    Message(char type, byte[] body) {
        this.type = type;
        this.body = body;
    }

    static Message empty(char type) {
        return new Message(type, new byte[0]);
    }

    /// Whether nothing can follow it.
    boolean isLast() {
        return type == 'X' || type == GONE || type == OVERSIZED;
    }

    char type() {
        return type;
    }

    byte[] body() {
        return body;
    }

    int int8() {
        return body[advance(1)] & 0xFF;
    }

    int int16() {
        return int8() << 8 | int8();
    }

    int int32() {
        return int16() << 16 | int16();
    }

    /// Text that ends in a zero byte.
    String string() {
        int start = position;
        int length = 0;
        while (int8() != 0) {
            length++;
        }
        return Utf8.validate(new Bytes(body, start, start + length)).toString();
    }

    /// Bytes after their length; a length of -1 is null.
    byte @Nullable [] value() {
        int length = int32();
        return length == -1 ? null : Arrays.copyOfRange(body, advance(length), position);
    }

    /// Items after their count.
    <T extends @Nullable Object> List<T> list(Supplier<T> item) {
        int count = int16();
        List<T> items = new ArrayList<>(count);
        while (items.size() < count) {
            items.add(item.get());
        }
        return items;
    }

    private int advance(int count) {
        if (count < 0 || count > body.length - position) {
            throw SqlError.of(SqlState.PROTOCOL_VIOLATION, "insufficient data left in message");
        }
        position += count;
        return position - count;
    }
}
