package io.coppice.engine.types;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.util.Arrays;

/// Makes values fit the length, scale or precision of their type.
public final class Modifiers {
    private static final int MAX_NAME_BYTES = 63;
    private static final int MICRO_DIGITS = 6;

    private Modifiers() {}

    public static Numeric fit(SqlType type, Numeric value) {
        return type.hasModifier() ? value.fit(type.precision(), type.scale()) : value;
    }

    public static Bytes fit(SqlType type, Bytes text) {
        if (!type.hasModifier()) {
            return text;
        }
        Bytes kept = withinLength(type, text);
        return type.kind() == TypeKind.BPCHAR ? pad(kept, type.length()) : kept;
    }

    /// Drops the spaces past the type's length, and refuses anything else there.
    public static Bytes withinLength(SqlType type, Bytes text) {
        Bytes kept = cut(type, text);
        if (kept.end() < text.end() && text.withoutTrailingSpaces().end() > kept.end()) {
            throw SqlError.of(
                    SqlState.STRING_DATA_RIGHT_TRUNCATION,
                    "value too long for type %s",
                    type.base());
        }
        return kept;
    }

    /// The characters that the type's length has room for.
    public static Bytes cut(SqlType type, Bytes text) {
        return new Bytes(
                text.array(),
                text.start(),
                Utf8.advance(text.array(), text.start(), text.end(), type.length()));
    }

    public static Bytes cutToName(Bytes text) {
        int end = Math.min(text.end(), text.start() + MAX_NAME_BYTES);
        while (end < text.end() && Utf8.isContinuation(text.array()[end])) {
            end--;
        }
        return new Bytes(text.array(), text.start(), end);
    }

    /// Rounds microseconds to `precision` decimals of a second, unless that is negative.
    public static long roundTime(long micros, int precision) {
        return Times.isFiniteTimestamp(micros) ? round(micros, precision) : micros;
    }

    private static long round(long micros, int precision) {
        if (precision < 0 || precision >= MICRO_DIGITS) {
            return micros;
        }
        long unit = Numeric.powerOfTen(MICRO_DIGITS - precision);
        if (micros == Long.MIN_VALUE || Math.abs(micros) > Long.MAX_VALUE - unit / 2) {
            throw Interval.outOfRange();
        }
        return Long.signum(micros) * ((Math.abs(micros) + unit / 2) / unit * unit);
    }

    public static Interval fit(SqlType type, Interval value) {
        if (!type.hasModifier() || value.infinitySign() != 0) {
            return value;
        }
        long micros = value.micros();
        return switch (IntervalFields.of(type.modifier()).last()) {
            case YEAR -> new Interval(value.months() / 12 * 12, 0, 0);
            case MONTH -> new Interval(value.months(), 0, 0);
            case DAY -> new Interval(value.months(), value.days(), 0);
            case HOUR ->
                    new Interval(
                            value.months(), value.days(), micros - micros % Times.MICROS_PER_HOUR);
            case MINUTE ->
                    new Interval(
                            value.months(),
                            value.days(),
                            micros - micros % Times.MICROS_PER_MINUTE);
            default ->
                    new Interval(
                            value.months(),
                            value.days(),
                            round(micros, IntervalFields.precision(type.modifier())));
        };
    }

    private static Bytes pad(Bytes text, int characters) {
        int missing = characters - Utf8.characterCount(text);
        if (missing == 0) {
            return text;
        }
        byte[] padded = Arrays.copyOfRange(text.array(), text.start(), text.end() + missing);
        Arrays.fill(padded, text.length(), padded.length, (byte) ' ');
        return Bytes.of(padded);
    }

    static int timePrecision(int precision) {
        if (precision < 0) {
            throw BuiltInType.invalidModifier("precision must not be negative");
        }
        return Math.min(precision, MICRO_DIGITS);
    }
}
