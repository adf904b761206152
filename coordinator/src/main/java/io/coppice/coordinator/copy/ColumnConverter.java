package io.coppice.coordinator.copy;

import io.coppice.coordinator.system.describe.ValueText;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.JsonbNormalizer;
import io.coppice.engine.types.JsonbText;
import io.coppice.engine.types.Modifiers;
import io.coppice.engine.types.NumberText;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TextFormat;
import io.coppice.engine.types.Utf8;
import io.coppice.engine.vector.BytesBuilder;
import io.coppice.engine.vector.BytesVector;
import io.coppice.engine.vector.LongVector;
import io.coppice.engine.vector.Vector;
import io.coppice.engine.vector.VectorBuilder;
import java.util.List;

/// Turns the texts of one column into values, in a tight loop for each common type.
final class ColumnConverter {
    private static final List<Bytes> TRUE_TEXTS = List.of(Bytes.of("t"), Bytes.of("true"));
    private static final List<Bytes> FALSE_TEXTS = List.of(Bytes.of("f"), Bytes.of("false"));

    private final BytesVector texts;
    private final SqlType type;
    private final ValueText valueText;
    private int row;

    /// @param texts has the column's type; its ranges may be changed
    ColumnConverter(BytesVector texts, ValueText valueText) {
        this.texts = texts;
        this.valueText = valueText;
        type = texts.type();
    }

    /// The row that [#parse] failed at.
    int row() {
        return row;
    }

    Vector parse(int count) {
        return switch (type.kind()) {
            case INT2, INT4, INT8 -> integers(count);
            case DATE -> times(count);
            case TIMESTAMP, TIMESTAMPTZ -> type.hasModifier() ? boxed(count) : times(count);
            case BOOL -> booleans(count);
            case FLOAT8 -> floats(count);
            case NUMERIC -> decimals(count);
            case TEXT, VARCHAR -> strings(count);
            case BPCHAR -> type.hasModifier() ? paddedStrings(count) : strings(count);
            case JSONB -> documents(count);
            default -> boxed(count);
        };
    }

    private Vector integers(int count) {
        long[] values = new long[count];
        for (row = 0; row < count; row++) {
            if (!texts.isNull(row)) {
                values[row] =
                        NumberText.parseInteger(
                                type.kind(), texts.data(), texts.starts()[row], texts.ends()[row]);
            }
        }
        return new LongVector(type, values, texts.nulls());
    }

    private Vector times(int count) {
        long[] values = new long[count];
        for (row = 0; row < count; row++) {
            if (!texts.isNull(row)) {
                values[row] = TextFormat.parseLong(type.kind(), texts.bytes(row), valueText.time());
            }
        }
        return new LongVector(type, values, texts.nulls());
    }

    private Vector booleans(int count) {
        long[] values = new long[count];
        for (row = 0; row < count; row++) {
            if (!texts.isNull(row)) {
                Bytes text = texts.bytes(row);
                boolean isTrue =
                        TRUE_TEXTS.contains(text)
                                || (!FALSE_TEXTS.contains(text)
                                        && (Boolean) valueText.parse(type, text));
                values[row] = isTrue ? 1 : 0;
            }
        }
        return new LongVector(type, values, texts.nulls());
    }

    private Vector floats(int count) {
        long[] values = new long[count];
        for (row = 0; row < count; row++) {
            if (!texts.isNull(row)) {
                double plain = NumberText.parsePlainFloat(texts.bytes(row));
                values[row] =
                        Double.doubleToRawLongBits(
                                Double.isNaN(plain)
                                        ? (Double) valueText.parse(type, texts.bytes(row))
                                        : plain);
            }
        }
        return new LongVector(type, values, texts.nulls());
    }

    private Vector decimals(int count) {
        if (!type.hasModifier()) {
            return boxed(count);
        }
        int precision = type.precision();
        int scale = type.scale();
        long[] values = new long[count];
        for (row = 0; row < count; row++) {
            if (!texts.isNull(row)) {
                values[row] = NumberText.parseUnscaled(texts.bytes(row), precision, scale);
                if (values[row] == NumberText.NOT_PLAIN) {
                    return boxed(count);
                }
            }
        }
        return new LongVector(type, values, texts.nulls(), Math.max(0, scale));
    }

    private Vector strings(int count) {
        int limit = type.hasModifier() ? type.length() : Integer.MAX_VALUE;
        int[] starts = texts.starts();
        int[] ends = texts.ends();
        for (row = 0; row < count; row++) {
            if (texts.isNull(row)) {
                ends[row] = starts[row];
            } else if (ends[row] - starts[row] > limit) {
                ends[row] = Modifiers.withinLength(type, texts.bytes(row)).end();
            }
        }
        return texts;
    }

    private Vector paddedStrings(int count) {
        BytesBuilder values = new BytesBuilder(type);
        int length = type.length();
        values.reserve(count, (long) count * length);
        for (row = 0; row < count; row++) {
            if (texts.isNull(row)) {
                values.appendNull();
            } else {
                Bytes text = texts.bytes(row);
                Bytes kept = text.length() > length ? Modifiers.withinLength(type, text) : text;
                values.appendPadded(kept, length - Utf8.characterCount(kept));
            }
        }
        return values.build();
    }

    private Vector documents(int count) {
        VectorBuilder values = VectorBuilder.of(type);
        JsonbNormalizer normalizer = new JsonbNormalizer();
        for (row = 0; row < count; row++) {
            if (texts.isNull(row)) {
                values.appendNull();
            } else {
                JsonbText usual = normalizer.normalize(texts.bytes(row));
                values.append(usual != null ? usual : valueText.parse(type, texts.bytes(row)));
            }
        }
        return values.build();
    }

    private Vector boxed(int count) {
        VectorBuilder values = VectorBuilder.of(type);
        for (row = 0; row < count; row++) {
            values.append(texts.isNull(row) ? null : valueText.parse(type, texts.bytes(row)));
        }
        return values.build();
    }
}
