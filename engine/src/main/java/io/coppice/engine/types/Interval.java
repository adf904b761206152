package io.coppice.engine.types;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import org.jspecify.annotations.Nullable;

/// A span of time whose parts stay apart, since months and days vary in length. Comparisons take a
/// month for 30 days and a day for 24 hours.
public record Interval(int months, int days, long micros) implements Comparable<Interval> {
    public static final Interval ZERO = new Interval(0, 0, 0);
    public static final Interval POSITIVE_INFINITY =
            new Interval(Integer.MAX_VALUE, Integer.MAX_VALUE, Long.MAX_VALUE);
    public static final Interval NEGATIVE_INFINITY =
            new Interval(Integer.MIN_VALUE, Integer.MIN_VALUE, Long.MIN_VALUE);
    public static final int DAYS_PER_MONTH = 30;
    private static final long MICROS_PER_DAY = 86_400_000_000L;

    /// A finite interval from parts that may be out of range.
    public static Interval checked(long months, long days, long micros) {
        Interval interval = new Interval((int) months, (int) days, micros);
        if (months != (int) months || days != (int) days || interval.infinitySign() != 0) {
            throw outOfRange();
        }
        return interval;
    }

    public static SqlError outOfRange() {
        return SqlError.of(SqlState.DATETIME_FIELD_OVERFLOW, "interval out of range");
    }

    /// 1 for infinity, -1 for minus infinity, and 0 for every other interval.
    public int infinitySign() {
        if (months == Integer.MAX_VALUE && days == Integer.MAX_VALUE && micros == Long.MAX_VALUE) {
            return 1;
        }
        return months == Integer.MIN_VALUE && days == Integer.MIN_VALUE && micros == Long.MIN_VALUE
                ? -1
                : 0;
    }

    public Interval negate() {
        if (infinitySign() != 0) {
            return infinitySign() > 0 ? NEGATIVE_INFINITY : POSITIVE_INFINITY;
        }
        if (micros == Long.MIN_VALUE) {
            throw outOfRange();
        }
        return checked(-(long) months, -(long) days, -micros);
    }

    public Interval add(Interval other) {
        if (infinitySign() * other.infinitySign() < 0) {
            throw outOfRange();
        }
        if (infinitySign() != 0 || other.infinitySign() != 0) {
            return infinitySign() != 0 ? this : other;
        }
        long sum = micros + other.micros;
        if (((micros ^ sum) & (other.micros ^ sum)) < 0) {
            throw outOfRange();
        }
        return checked((long) months + other.months, (long) days + other.days, sum);
    }

    /// Unlike adding the negation, it takes the least values too.
    public Interval subtract(Interval other) {
        if (infinitySign() != 0 || other.infinitySign() != 0) {
            return add(other.infinitySign() != 0 ? other.negate() : ZERO);
        }
        long difference = micros - other.micros;
        if (((micros ^ other.micros) & (micros ^ difference)) < 0) {
            throw outOfRange();
        }
        return checked((long) months - other.months, (long) days - other.days, difference);
    }

    /// With [#microsOfDay], the length by which intervals compare.
    public long wholeDays() {
        return (long) months * DAYS_PER_MONTH + days + Math.floorDiv(micros, MICROS_PER_DAY);
    }

    public long microsOfDay() {
        return Math.floorMod(micros, MICROS_PER_DAY);
    }

    @Override
    public int compareTo(Interval other) {
        int byDays = Long.compare(wholeDays(), other.wholeDays());
        return byDays != 0 ? byDays : Long.compare(microsOfDay(), other.microsOfDay());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Interval that && compareTo(that) == 0;
    }

    @Override
    public int hashCode() {
        return 31 * Long.hashCode(wholeDays()) + Long.hashCode(microsOfDay());
    }
}
