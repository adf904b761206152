package io.coppice.engine.hash;

import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.SqlArray;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// The hash by which PostgreSQL gives a row its hash partition, so that a dump's rows belong where they were.
/// Each type is hashed as it lies in PostgreSQL's memory on a little-endian machine.
public final class PartitionHash {
    private static final long SEED = 0x7A5B22367996DCFDL;
    private static final long MICROS_PER_DAY = 86_400_000_000L;
    private static final Set<TypeKind> HASHED =
            EnumSet.of(
                    TypeKind.BOOL,
                    TypeKind.CHAR,
                    TypeKind.INT2,
                    TypeKind.INT4,
                    TypeKind.INT8,
                    TypeKind.OID,
                    TypeKind.FLOAT4,
                    TypeKind.FLOAT8,
                    TypeKind.NUMERIC,
                    TypeKind.TEXT,
                    TypeKind.VARCHAR,
                    TypeKind.BPCHAR,
                    TypeKind.NAME,
                    TypeKind.BYTEA,
                    TypeKind.UUID,
                    TypeKind.DATE,
                    TypeKind.TIME,
                    TypeKind.TIMETZ,
                    TypeKind.TIMESTAMP,
                    TypeKind.TIMESTAMPTZ,
                    TypeKind.INTERVAL,
                    TypeKind.INET,
                    TypeKind.CIDR);

    private PartitionHash() {}

    public static boolean supports(SqlType type) {
        return type.element() != null ? supports(type.elementType()) : HASHED.contains(type.kind());
    }

    /// Nulls are left out. The result is unsigned.
    public static long of(List<SqlType> types, @Nullable Object[] key) {
        long hash = 0;
        for (int i = 0; i < key.length; i++) {
            Object value = key[i];
            if (value != null) {
                hash ^=
                        ofValue(types.get(i), value)
                                + 0x49A0F4DD15E5A8E3L
                                + (hash << 54)
                                + (hash >>> 7);
            }
        }
        return hash;
    }

    private static long ofValue(SqlType type, Object value) {
        if (value instanceof SqlArray array) {
            long hash = 1;
            for (Object element : array.elements()) {
                hash = 31 * hash + (element == null ? 0 : ofValue(array.elementType(), element));
            }
            return hash;
        }
        ByteBuffer binary = ByteBuffer.wrap(type.encode(value));
        return switch (type.kind()) {
            case BOOL, CHAR -> ofInt(binary.get());
            case INT2, INT4, INT8 -> ofLong((Long) value);
            case OID, DATE -> ofInt(binary.getInt());
            case TIME, TIMESTAMP, TIMESTAMPTZ -> ofLong(binary.getLong());
            case TIMETZ -> ofLong(binary.getLong()) ^ ofInt(binary.getInt());
            case INTERVAL ->
                    ofLong(
                            binary.getLong()
                                    + (binary.getInt() + 30L * binary.getInt()) * MICROS_PER_DAY);
            case FLOAT4, FLOAT8 -> ofDouble((Double) value);
            case NUMERIC -> ofNumeric(binary);
            case BPCHAR -> ofBytes(((Bytes) value).withoutTrailingSpaces().toArray());
            case INET, CIDR -> ofAddress(binary.array());
            default -> ofBytes(binary.array());
        };
    }

    /// Equal integers hash alike, whatever their widths.
    private static long ofLong(long value) {
        int high = (int) (value >> Integer.SIZE);
        return ofInt((int) value ^ (value >= 0 ? high : ~high));
    }

    private static long ofInt(int value) {
        return ofBytes(littleEndian(Integer.BYTES).putInt(value).array());
    }

    private static long ofDouble(double value) {
        return value == 0
                ? SEED
                : ofBytes(littleEndian(Long.BYTES).putLong(Double.doubleToLongBits(value)).array());
    }

    /// The binary form has no zero digit at either end. The sign and the scale do not count.
    private static long ofNumeric(ByteBuffer binary) {
        int count = binary.getShort();
        int weight = binary.getShort();
        boolean finite = binary.getShort() >= 0;
        binary.getShort();
        if (!finite || count == 0) {
            return finite ? SEED - 1 : SEED;
        }
        ByteBuffer digits = ByteBuffer.allocate(count * Short.BYTES);
        digits.order(ByteOrder.LITTLE_ENDIAN);
        while (digits.hasRemaining()) {
            digits.putShort(binary.getShort());
        }
        return ofBytes(digits.array()) ^ weight;
    }

    /// The family, the prefix length and the address.
    private static long ofAddress(byte[] binary) {
        return ofBytes(
                ByteBuffer.allocate(binary.length - 2)
                        .put(binary, 0, 2)
                        .put(binary, 4, binary.length - 4)
                        .array());
    }

    private static ByteBuffer littleEndian(int size) {
        return ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN);
    }

    private static long ofBytes(byte[] bytes) {
        return Lookup3.hash(bytes, SEED);
    }
}
