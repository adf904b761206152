package io.coppice.engine.types;

import java.util.Arrays;
import java.util.Locale;

/// The fields that an interval type keeps, as in `interval day to second(3)`. The masks are those of
/// PostgreSQL's type modifier. The longer names come first, for the parser to try.
public enum IntervalFields {
    YEAR_TO_MONTH(0x6),
    DAY_TO_HOUR(0x408),
    DAY_TO_MINUTE(0xC08),
    DAY_TO_SECOND(0x1C08),
    HOUR_TO_MINUTE(0xC00),
    HOUR_TO_SECOND(0x1C00),
    MINUTE_TO_SECOND(0x1800),
    YEAR(0x4),
    MONTH(0x2),
    DAY(0x8),
    HOUR(0x400),
    MINUTE(0x800),
    SECOND(0x1000),
    ALL(0x7FFF);

    private static final int FULL_PRECISION = 0xFFFF;

    private final int mask;

    IntervalFields(int mask) {
        this.mask = mask;
    }

    /// The type modifier for these fields and a precision of seconds, which is -1 if none was given.
    public int modifier(int precision) {
        return mask << 16 | (precision & FULL_PRECISION);
    }

    public int mask() {
        return mask;
    }

    static IntervalFields of(int modifier) {
        return Arrays.stream(values())
                .filter(fields -> fields.mask == modifier >> 16)
                .findFirst()
                .orElse(ALL);
    }

    static int precision(int modifier) {
        return (short) modifier;
    }

    /// The smallest field kept: the unit of a bare number, and what a cast truncates to.
    public IntervalFields last() {
        return this == ALL ? SECOND : valueOf(name().substring(name().lastIndexOf('_') + 1));
    }

    static String describe(int modifier) {
        IntervalFields fields = of(modifier);
        String names =
                fields == ALL ? "" : " " + fields.name().toLowerCase(Locale.ROOT).replace('_', ' ');
        return precision(modifier) < 0 ? names : names + "(" + precision(modifier) + ")";
    }
}
