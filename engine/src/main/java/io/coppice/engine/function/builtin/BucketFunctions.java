package io.coppice.engine.function.builtin;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.SqlFunction;
import io.coppice.engine.types.Interval;
import io.coppice.engine.types.Times;
import java.time.LocalDate;

/// `time_bucket`: `date_bin` with months and a default origin. A `timestamptz` is bucketed in UTC, so that no
/// session's zone changes the result.
public final class BucketFunctions {
    /// So that weeks start as `date_trunc`'s do.
    private static final long FIRST_MONDAY = 2 * Times.MICROS_PER_DAY;

    private static final long FIRST_OF_JANUARY = 0;

    private BucketFunctions() {}

    @SqlFunction(value = "time_bucket(interval, timestamp) timestamp", monotonicIn = 1)
    @SqlFunction(value = "time_bucket(interval, timestamptz) timestamptz", monotonicIn = 1)
    public static long start(Interval width, long timestamp) {
        return startFrom(width, timestamp, width.months() == 0 ? FIRST_MONDAY : FIRST_OF_JANUARY);
    }

    @SqlFunction(value = "time_bucket(interval, timestamp, timestamp) timestamp", monotonicIn = 1)
    @SqlFunction(
            value = "time_bucket(interval, timestamptz, timestamptz) timestamptz",
            monotonicIn = 1)
    public static long startFrom(Interval width, long timestamp, long origin) {
        requireWidth(width);
        if (width.months() == 0) {
            return TimeFunctions.bin(width, timestamp, origin);
        }
        if (!Times.isFiniteTimestamp(timestamp)) {
            return timestamp;
        }
        long months = monthOf(timestamp) - monthOf(Times.checkTimestamp(origin));
        long whole = months - Math.floorMod(months, width.months());
        long start = plusMonths(origin, whole);
        return start <= timestamp ? start : plusMonths(origin, whole - width.months());
    }

    /// The date's own form, which would otherwise go through the session's zone.
    @SqlFunction(value = "time_bucket(interval, date) date", monotonicIn = 1)
    public static long firstDay(Interval width, long date) {
        requireWholeDays(width);
        return Times.dateOf(start(width, Times.startOfDay(date)));
    }

    public static void requireWidth(Interval width) {
        if (width.infinitySign() != 0 || width.compareTo(Interval.ZERO) <= 0) {
            throw SqlError.of(
                    SqlState.INVALID_PARAMETER_VALUE,
                    "the width of a bucket must be finite and greater than zero");
        }
        if (width.months() != 0 && (width.days() != 0 || width.micros() != 0)) {
            throw SqlError.of(
                    SqlState.INVALID_PARAMETER_VALUE,
                    "the width of a bucket cannot have both months and smaller units");
        }
    }

    public static void requireWholeDays(Interval width) {
        if (width.microsOfDay() != 0) {
            throw SqlError.of(
                    SqlState.INVALID_PARAMETER_VALUE,
                    "the width of a bucket of dates must be whole days");
        }
    }

    private static long monthOf(long timestamp) {
        LocalDate day = Times.localDate(Times.dateOf(timestamp));
        return day.getYear() * 12L + day.getMonthValue();
    }

    private static long plusMonths(long timestamp, long months) {
        return TimeArithmetic.addToTimestamp(timestamp, Interval.checked(months, 0, 0));
    }
}
