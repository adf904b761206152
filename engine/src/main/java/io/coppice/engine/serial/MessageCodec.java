package io.coppice.engine.serial;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// Writes and reads the values of one type in a message. They are never null.
public interface MessageCodec {
    void write(Object value, MessageBuffer out);

    Object read(MessageBuffer in);

    default void writeNullable(@Nullable Object value, MessageBuffer out) {
        if (out.putPresence(value)) {
            write(Objects.requireNonNull(value), out);
        }
    }

    default @Nullable Object readNullable(MessageBuffer in) {
        return in.getLong() == 0 ? null : read(in);
    }
}
