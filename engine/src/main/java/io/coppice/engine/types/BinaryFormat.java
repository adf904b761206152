package io.coppice.engine.types;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.io.ByteArrayOutputStream;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The pieces that the binary forms of types have in common.
final class BinaryFormat {
    private BinaryFormat() {}

    static SqlError malformed(SqlType type) {
        return SqlError.of(
                SqlState.INVALID_BINARY_REPRESENTATION,
                "incorrect binary data format for type %s",
                type.displayName());
    }

    static void writeField(ByteArrayOutputStream out, SqlType type, @Nullable Object value) {
        byte[] bytes = value == null ? new byte[0] : type.encode(value);
        writeInt(out, value == null ? -1 : bytes.length);
        out.writeBytes(bytes);
    }

    static @Nullable Object readField(SqlType type, ByteBuffer in) {
        int length = in.getInt();
        return length == -1 ? null : type.decode(take(in, length));
    }

    static void writeInt(ByteArrayOutputStream out, int value) {
        out.writeBytes(ByteBuffer.allocate(4).putInt(value).array());
    }

    static byte[] take(ByteBuffer in, int length) {
        if (length < 0 || length > in.remaining()) {
            throw new BufferUnderflowException();
        }
        byte[] bytes = new byte[length];
        in.get(bytes);
        return bytes;
    }

    static byte[] encodeRow(List<SqlType> types, List<@Nullable Object> values) {
        var out = new ByteArrayOutputStream();
        writeInt(out, values.size());
        for (int i = 0; i < values.size(); i++) {
            writeInt(out, types.get(i).oid());
            writeField(out, types.get(i), values.get(i));
        }
        return out.toByteArray();
    }

    static Bytes rest(ByteBuffer in) {
        return Bytes.of(take(in, in.remaining()));
    }

    static Bytes restAsText(ByteBuffer in) {
        return Utf8.validate(rest(in));
    }
}
