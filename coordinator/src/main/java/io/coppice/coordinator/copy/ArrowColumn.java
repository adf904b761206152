package io.coppice.coordinator.copy;

import io.coppice.coordinator.system.describe.ValueText;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.Interval;
import io.coppice.engine.types.Numeric;
import io.coppice.engine.types.SqlArray;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.Times;
import io.coppice.engine.types.TypeKind;
import io.coppice.engine.vector.BatchBuilder;
import io.coppice.engine.vector.Vector;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.IntervalUnit;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.jspecify.annotations.Nullable;

/// One column of an Arrow record batch, as it fills. A type that Arrow lacks goes as its text.
final class ArrowColumn {
    private static final int WIDE_BYTES = 16;
    private static final int MAX_DECIMAL_DIGITS = 38;
    private static final long NANOS_PER_MICRO = 1000;

    private final String name;
    private final SqlType type;
    private final ArrowType arrowType;
    private final ValueText valueText;
    private final @Nullable ArrowColumn elements;
    private final ByteBuf validity = Unpooled.buffer();
    private final ByteBuf offsets = Unpooled.buffer();
    private final ByteBuf values = Unpooled.buffer();
    private int count;
    private int nulls;

    ArrowColumn(String name, SqlType type, ValueText valueText) {
        this.name = name;
        this.type = type;
        this.valueText = valueText;
        arrowType = arrowTypeOf(type);
        elements =
                type.element() == null
                        ? null
                        : new ArrowColumn("item", type.elementType(), valueText);
        clear();
    }

    Field field() {
        Map<String, String> metadata =
                switch (type.kind()) {
                    case UUID -> Map.of("ARROW:extension:name", "arrow.uuid");
                    case JSON, JSONB -> Map.of("ARROW:extension:name", "arrow.json");
                    default -> Map.of();
                };
        return new Field(
                name,
                new FieldType(true, arrowType, null, metadata),
                elements == null ? List.of() : List.of(elements.field()));
    }

    Stream<ArrowColumn> withChildren() {
        return Stream.concat(Stream.of(this), Stream.ofNullable(elements));
    }

    Stream<ByteBuf> buffers() {
        return elements != null
                ? Stream.of(validity, offsets)
                : variesInLength()
                        ? Stream.of(validity, offsets, values)
                        : Stream.of(validity, values);
    }

    ArrowFieldNode counts() {
        return new ArrowFieldNode(count, nulls);
    }

    void clear() {
        validity.clear();
        offsets.clear().writeIntLE(0);
        values.clear();
        count = 0;
        nulls = 0;
    }

    void append(Vector column, int size) {
        for (int row = 0; row < size; row++) {
            boolean present = !column.isNull(row);
            appendBit(validity, present);
            if (elements != null) {
                appendList(elements, present ? (SqlArray) column.value(row) : null);
            } else if (variesInLength()) {
                if (present) {
                    appendBytes(
                            type.kind() == TypeKind.BYTEA
                                    ? (Bytes) column.value(row)
                                    : Objects.requireNonNull(valueText.format(column, row)));
                }
                offsets.writeIntLE(values.writerIndex());
            } else {
                appendFixed(present ? column.value(row) : null);
            }
            nulls += present ? 0 : 1;
            count++;
        }
    }

    private boolean variesInLength() {
        return arrowType instanceof ArrowType.Utf8 || arrowType instanceof ArrowType.Binary;
    }

    private void appendList(ArrowColumn items, @Nullable SqlArray array) {
        if (array != null) {
            if (array.dimensions().size() > 1) {
                throw unfit("an array of several dimensions");
            }
            BatchBuilder list = new BatchBuilder(List.of(items.type));
            array.elements().forEach(element -> list.appendRow(new @Nullable Object[] {element}));
            items.append(list.build().column(0), array.elements().size());
        }
        offsets.writeIntLE(items.count);
    }

    private void appendFixed(@Nullable Object value) {
        switch (value) {
            case null -> {
                if (type.kind() == TypeKind.BOOL) {
                    appendBit(values, false);
                } else {
                    values.writeZero(
                            type.kind() == TypeKind.NUMERIC
                                    ? WIDE_BYTES
                                    : type.kind().widthBytes());
                }
            }
            case Boolean truth -> appendBit(values, truth);
            case Long number -> appendInteger(number);
            case Double number when type.kind() == TypeKind.FLOAT4 ->
                    values.writeFloatLE(number.floatValue());
            case Double number -> values.writeDoubleLE(number);
            case Numeric number -> appendDecimal(number);
            case Interval span -> {
                if (Math.abs((double) span.micros()) >= (double) Long.MAX_VALUE / NANOS_PER_MICRO) {
                    throw unfit("an interval of more than 292 years of hours");
                }
                values.writeIntLE(span.months())
                        .writeIntLE(span.days())
                        .writeLongLE(span.micros() * NANOS_PER_MICRO);
            }
            default -> appendBytes((Bytes) value);
        }
    }

    /// Arrow counts from 1970 and has no infinity.
    private void appendInteger(long number) {
        switch (type.kind()) {
            case INT2 -> values.writeShortLE((int) number);
            case INT4, OID -> values.writeIntLE((int) number);
            case DATE -> {
                if (!Times.isFiniteDate(number)) {
                    throw unfit("an infinite date");
                }
                values.writeIntLE((int) (number + Times.EPOCH_DAY));
            }
            case TIMESTAMP, TIMESTAMPTZ -> {
                long epoch = Times.EPOCH_SECOND * Times.MICROS_PER_SECOND;
                if (!Times.isFiniteTimestamp(number) || number > Long.MAX_VALUE - epoch) {
                    throw unfit("an infinite timestamp");
                }
                values.writeLongLE(number + epoch);
            }
            default -> values.writeLongLE(number);
        }
    }

    private void appendDecimal(Numeric number) {
        if (!number.isFinite()) {
            throw unfit("a numeric NaN");
        }
        BigInteger unscaled = number.toBigDecimal().setScale(type.scale()).unscaledValue();
        values.writeLongLE(unscaled.longValue())
                .writeLongLE(unscaled.shiftRight(Long.SIZE).longValue());
    }

    private void appendBytes(Bytes bytes) {
        values.writeBytes(bytes.array(), bytes.start(), bytes.length());
    }

    private void appendBit(ByteBuf bits, boolean set) {
        if (count % Byte.SIZE == 0) {
            bits.writeByte(0);
        }
        if (set) {
            bits.setByte(
                    count / Byte.SIZE, bits.getByte(count / Byte.SIZE) | 1 << count % Byte.SIZE);
        }
    }

    private SqlError unfit(String what) {
        return SqlError.of(
                        SqlState.FEATURE_NOT_SUPPORTED,
                        "Arrow cannot hold %s, as in column \"%s\"",
                        what,
                        name)
                .hint("Cast the column to text.");
    }

    private static ArrowType arrowTypeOf(SqlType type) {
        return switch (type.kind()) {
            case BOOL -> ArrowType.Bool.INSTANCE;
            case INT2, INT4, INT8, OID ->
                    new ArrowType.Int(
                            type.kind().widthBytes() * Byte.SIZE, type.kind() != TypeKind.OID);
            case FLOAT4 -> new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE);
            case FLOAT8 -> new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE);
            case NUMERIC ->
                    type.hasModifier() && type.precision() <= MAX_DECIMAL_DIGITS
                            ? new ArrowType.Decimal(
                                    type.precision(), type.scale(), WIDE_BYTES * Byte.SIZE)
                            : ArrowType.Utf8.INSTANCE;
            case DATE -> new ArrowType.Date(DateUnit.DAY);
            case TIME -> new ArrowType.Time(TimeUnit.MICROSECOND, Long.SIZE);
            case TIMESTAMP -> new ArrowType.Timestamp(TimeUnit.MICROSECOND, null);
            case TIMESTAMPTZ -> new ArrowType.Timestamp(TimeUnit.MICROSECOND, "UTC");
            case INTERVAL -> new ArrowType.Interval(IntervalUnit.MONTH_DAY_NANO);
            case UUID -> new ArrowType.FixedSizeBinary(WIDE_BYTES);
            case BYTEA -> ArrowType.Binary.INSTANCE;
            case ARRAY -> ArrowType.List.INSTANCE;
            default -> ArrowType.Utf8.INSTANCE;
        };
    }
}
