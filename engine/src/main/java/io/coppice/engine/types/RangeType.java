package io.coppice.engine.types;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/// A range type, whose values are [SqlRange]s. Its key bytes are
///
///     range = 0 (empty) | 1 bound bound
///     bound = 0 (before all) | 1 value after:u8 | 2 (after all)
public final class RangeType extends BuiltInType {
    private static final int EMPTY = 1;
    private static final int INCLUDES_LOWER = 2;
    private static final int INCLUDES_UPPER = 4;
    private static final int NO_LOWER = 8;
    private static final int NO_UPPER = 16;

    private final SqlType subtype;

    RangeType(RangeFamily family) {
        super(family.range());
        this.subtype = of(family.subtype());
    }

    /// The range between two bounds. One of integers or dates gets the form `[a,b)`.
    public SqlRange make(RangeBound lower, RangeBound upper) {
        Object least = lower.value();
        Object greatest = upper.value();
        if (least != null && greatest != null && RangeBound.compareValues(least, greatest) > 0) {
            throw SqlError.of(
                    SqlState.DATA_EXCEPTION,
                    "range lower bound must be less than or equal to range upper bound");
        }
        return lower.isBefore(upper)
                ? SqlRange.between(canonical(lower), canonical(upper))
                : SqlRange.EMPTY;
    }

    private RangeBound canonical(RangeBound bound) {
        if (!bound.after() || !(bound.value() instanceof Long value)) {
            return bound;
        }
        return switch (subtype.kind()) {
            case INT4, INT8 -> {
                if (value == Long.MAX_VALUE || !NumberText.fits(subtype.kind(), value + 1)) {
                    throw SqlError.of(
                            SqlState.NUMERIC_VALUE_OUT_OF_RANGE, "%s out of range", subtype);
                }
                yield new RangeBound(value + 1, false);
            }
            case DATE ->
                    Times.isFiniteDate(value)
                            ? new RangeBound(Times.checkDate(value + 1), false)
                            : bound;
            default -> bound;
        };
    }

    @Override
    Object read(Bytes text, TextContext context) {
        return new RangeReader(text.toString(), "range").range(this, context);
    }

    SqlType subtype() {
        return subtype;
    }

    @Override
    public String toText(Object value, TextContext context) {
        SqlRange range = (SqlRange) value;
        if (range.isEmpty()) {
            return "empty";
        }
        return (range.includesLower() ? "[" : "(")
                + boundText(range.lower().value(), context)
                + ","
                + boundText(range.upper().value(), context)
                + (range.includesUpper() ? "]" : ")");
    }

    /// A blank is the only character of a number or a time that needs quotes.
    private String boundText(@Nullable Object value, TextContext context) {
        String text = value == null ? "" : subtype.toText(value, context);
        return text.contains(" ") ? '"' + text + '"' : text;
    }

    @Override
    public boolean textDependsOnSession() {
        return subtype.textDependsOnSession();
    }

    @Override
    public boolean hasEqualForms() {
        return subtype.hasEqualForms();
    }

    @Override
    public byte[] encode(Object value) {
        SqlRange range = (SqlRange) value;
        if (range.isEmpty()) {
            return new byte[] {EMPTY};
        }
        Object lower = range.lower().value();
        Object upper = range.upper().value();
        var out = new ByteArrayOutputStream();
        out.write(
                (lower == null ? NO_LOWER : range.includesLower() ? INCLUDES_LOWER : 0)
                        | (upper == null ? NO_UPPER : range.includesUpper() ? INCLUDES_UPPER : 0));
        if (lower != null) {
            BinaryFormat.writeField(out, subtype, lower);
        }
        if (upper != null) {
            BinaryFormat.writeField(out, subtype, upper);
        }
        return out.toByteArray();
    }

    @Override
    Object receive(ByteBuffer in) {
        int flags = in.get();
        if ((flags & EMPTY) != 0) {
            return SqlRange.EMPTY;
        }
        Object lower = (flags & NO_LOWER) != 0 ? null : receiveValue(in);
        Object upper = (flags & NO_UPPER) != 0 ? null : receiveValue(in);
        return make(
                RangeBound.lower(lower, (flags & INCLUDES_LOWER) != 0),
                RangeBound.upper(upper, (flags & INCLUDES_UPPER) != 0));
    }

    private Object receiveValue(ByteBuffer in) {
        return subtype.decode(BinaryFormat.take(in, in.getInt()));
    }

    @Override
    public long hash(Object value) {
        SqlRange range = (SqlRange) value;
        return Hashes.ofLong(31 * hashBound(range.lower()) + hashBound(range.upper()));
    }

    private long hashBound(RangeBound bound) {
        Object value = bound.value();
        return (value == null ? 0 : subtype.hash(value)) + (bound.after() ? 1 : 0);
    }

    @Override
    public void writeKey(Object value, KeyBuilder key) {
        SqlRange range = (SqlRange) value;
        key.putByte(range.isEmpty() ? 0 : 1);
        if (!range.isEmpty()) {
            writeBound(range.lower(), key);
            writeBound(range.upper(), key);
        }
    }

    private void writeBound(RangeBound bound, KeyBuilder key) {
        Object value = bound.value();
        if (value == null) {
            key.putByte(bound.after() ? 2 : 0);
            return;
        }
        key.putByte(1);
        subtype.writeKey(value, key);
        key.putByte(bound.after() ? 1 : 0);
    }
}
