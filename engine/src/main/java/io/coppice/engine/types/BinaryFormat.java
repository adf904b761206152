package io.coppice.engine.types;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.io.ByteArrayOutputStream;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// PostgreSQL's binary form of each type. Storage and messages use it for values that are objects.
public final class BinaryFormat {
    private static final int JSONB_VERSION = 1;
    private static final int UUID_BYTES = 16;

    private BinaryFormat() {}

    public static byte[] encode(SqlType type, Object value) {
        return switch (type.kind()) {
            case BOOL -> new byte[] {(byte) ((Boolean) value ? 1 : 0)};
            case INT2 -> ByteBuffer.allocate(2).putShort(((Long) value).shortValue()).array();
            case INT4, OID, REGCLASS, REGTYPE, REGPROC, REGNAMESPACE, DATE ->
                    ByteBuffer.allocate(4).putInt(((Long) value).intValue()).array();
            case INT8, TIME, TIMESTAMP, TIMESTAMPTZ ->
                    ByteBuffer.allocate(8).putLong((Long) value).array();
            case FLOAT4 -> ByteBuffer.allocate(4).putFloat(((Double) value).floatValue()).array();
            case FLOAT8 -> ByteBuffer.allocate(8).putDouble((Double) value).array();
            case NUMERIC -> NumericBinary.encode((Numeric) value);
            case TEXT, VARCHAR, BPCHAR, BYTEA, UUID, JSON, NAME, CHAR, VOID, UNKNOWN ->
                    ((Bytes) value).toArray();
            case INTERVAL -> encodeInterval((Interval) value);
            case TIMETZ -> {
                ZonedTime time = ZonedTime.unpack((Long) value);
                yield ByteBuffer.allocate(12)
                        .putLong(time.micros())
                        .putInt(-time.secondsEast())
                        .array();
            }
            case INET, CIDR -> Inet.unpack((Bytes) value).encode(type.kind());
            case JSONB, JSONPATH -> ((char) JSONB_VERSION + value.toString()).getBytes(UTF_8);
            case ENUM -> ((EnumValue) value).label().getBytes(UTF_8);
            case ARRAY -> encodeArray(type.elementType(), (SqlArray) value);
            case RECORD -> encodeRow((SqlRow) value);
            case ANY, ANYELEMENT, ANYNONARRAY ->
                    throw new IllegalArgumentException("No value has the type " + type);
        };
    }

    /// Decodes bytes that may come from a client. The type's modifier is not applied.
    public static Object decode(SqlType type, byte[] bytes) {
        ByteBuffer in = ByteBuffer.wrap(bytes);
        try {
            Object value = read(type, in);
            if (in.hasRemaining()) {
                throw malformed(type);
            }
            return value;
        } catch (BufferUnderflowException e) {
            throw SqlError.of(SqlState.PROTOCOL_VIOLATION, "insufficient data left in message");
        }
    }

    static SqlError malformed(SqlType type) {
        return SqlError.of(
                SqlState.INVALID_BINARY_REPRESENTATION,
                "incorrect binary data format for type %s",
                type.displayName());
    }

    private static Object read(SqlType type, ByteBuffer in) {
        return switch (type.kind()) {
            case BOOL -> Boolean.valueOf(in.get() != 0);
            case INT2 -> Long.valueOf(in.getShort());
            case INT4 -> Long.valueOf(in.getInt());
            case OID, REGCLASS, REGTYPE, REGPROC, REGNAMESPACE ->
                    Long.valueOf(Integer.toUnsignedLong(in.getInt()));
            case INT8 -> Long.valueOf(in.getLong());
            case DATE -> Long.valueOf(Times.checkDateOrInfinity(in.getInt()));
            case TIME -> Long.valueOf(Times.checkTime(in.getLong()));
            case TIMESTAMP, TIMESTAMPTZ ->
                    Long.valueOf(Times.checkTimestampOrInfinity(in.getLong()));
            case FLOAT4 -> Double.valueOf(in.getFloat());
            case FLOAT8 -> Double.valueOf(in.getDouble());
            case NUMERIC -> NumericBinary.read(in);
            case BYTEA, CHAR, VOID -> Bytes.of(take(in, in.remaining()));
            case UUID -> Bytes.of(take(in, UUID_BYTES));
            case TEXT, VARCHAR, BPCHAR, NAME, UNKNOWN -> restAsText(in);
            case JSON -> JsonReader.validate(restAsText(in));
            case JSONB, JSONPATH -> readVersionedText(type, in);
            case TIMETZ ->
                    Long.valueOf(new ZonedTime(Times.checkTime(in.getLong()), -in.getInt()).pack());
            case INET, CIDR -> Inet.read(type, in).pack();
            case INTERVAL -> readInterval(in);
            case ENUM -> requireNonNull(type.enumType()).valueOf(restAsText(in).toString());
            case ARRAY -> readArray(type, in);
            case RECORD -> readRow(in);
            case ANY, ANYELEMENT, ANYNONARRAY -> throw malformed(type);
        };
    }

    private static byte[] encodeInterval(Interval interval) {
        return ByteBuffer.allocate(16)
                .putLong(interval.micros())
                .putInt(interval.days())
                .putInt(interval.months())
                .array();
    }

    private static Interval readInterval(ByteBuffer in) {
        long micros = in.getLong();
        int days = in.getInt();
        return new Interval(in.getInt(), days, micros);
    }

    private static Object readVersionedText(SqlType type, ByteBuffer in) {
        if (in.get() != JSONB_VERSION) {
            throw malformed(type);
        }
        return TextFormat.parse(type, restAsText(in), TimeContext.UTC);
    }

    private static byte[] encodeArray(SqlType elementType, SqlArray array) {
        var out = new ByteArrayOutputStream();
        writeInt(out, array.dimensions().size());
        writeInt(out, array.elements().stream().anyMatch(Objects::isNull) ? 1 : 0);
        writeInt(out, elementType.oid());
        for (SqlArray.Dimension dimension : array.dimensions()) {
            writeInt(out, dimension.length());
            writeInt(out, dimension.lowerBound());
        }
        array.elements().forEach(element -> writeField(out, elementType, element));
        return out.toByteArray();
    }

    private static SqlArray readArray(SqlType type, ByteBuffer in) {
        int rank = in.getInt();
        int flags = in.getInt();
        int elementOid = in.getInt();
        if (rank < 0 || rank > SqlArray.MAX_DIMENSIONS || (flags & ~1) != 0) {
            throw malformed(type);
        }
        if (elementOid != type.elementType().oid() && TypeNames.byOid(elementOid).isPresent()) {
            throw SqlError.of(
                    SqlState.DATATYPE_MISMATCH,
                    "binary data has array element type %d instead of expected %d",
                    elementOid,
                    type.elementType().oid());
        }
        List<SqlArray.Dimension> dimensions = new ArrayList<>();
        long count = rank == 0 ? 0 : 1;
        for (int i = 0; i < rank; i++) {
            dimensions.add(new SqlArray.Dimension(in.getInt(), in.getInt()));
            count *= dimensions.getLast().length();
            if (count < 0 || count > in.remaining()) {
                throw malformed(type);
            }
        }
        List<@Nullable Object> elements = new ArrayList<>();
        while (elements.size() < count) {
            elements.add(readField(type.elementType(), in));
        }
        return new SqlArray(type.elementType(), elements, dimensions);
    }

    private static byte[] encodeRow(SqlRow row) {
        var out = new ByteArrayOutputStream();
        writeInt(out, row.values().size());
        for (int i = 0; i < row.values().size(); i++) {
            writeInt(out, row.types().get(i).oid());
            writeField(out, row.types().get(i), row.values().get(i));
        }
        return out.toByteArray();
    }

    private static SqlRow readRow(ByteBuffer in) {
        List<SqlType> types = new ArrayList<>();
        List<@Nullable Object> values = new ArrayList<>();
        for (int count = in.getInt(); count > 0; count--) {
            types.add(
                    TypeNames.byOid(in.getInt())
                            .orElseThrow(
                                    () ->
                                            SqlError.unsupported(
                                                    "sending a row that holds an enum")));
            values.add(readField(types.getLast(), in));
        }
        return SqlRow.anonymous(types, values);
    }

    private static void writeField(
            ByteArrayOutputStream out, SqlType type, @Nullable Object value) {
        byte[] bytes = value == null ? new byte[0] : encode(type, value);
        writeInt(out, value == null ? -1 : bytes.length);
        out.writeBytes(bytes);
    }

    private static @Nullable Object readField(SqlType type, ByteBuffer in) {
        int length = in.getInt();
        return length == -1 ? null : decode(type, take(in, length));
    }

    private static void writeInt(ByteArrayOutputStream out, int value) {
        out.writeBytes(ByteBuffer.allocate(4).putInt(value).array());
    }

    private static Bytes restAsText(ByteBuffer in) {
        return Utf8.validate(Bytes.of(take(in, in.remaining())));
    }

    private static byte[] take(ByteBuffer in, int length) {
        if (length < 0 || length > in.remaining()) {
            throw new BufferUnderflowException();
        }
        byte[] bytes = new byte[length];
        in.get(bytes);
        return bytes;
    }
}
