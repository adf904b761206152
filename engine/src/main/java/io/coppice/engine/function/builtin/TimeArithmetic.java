package io.coppice.engine.function.builtin;

import static io.coppice.engine.function.Volatility.STABLE;
import static io.coppice.engine.types.Times.MICROS_PER_DAY;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.SqlFunction;
import io.coppice.engine.types.Interval;
import io.coppice.engine.types.Times;
import java.time.ZoneId;
import java.time.ZoneOffset;

/// Operators on dates, times and intervals. Months and days are added on the local calendar, and the
/// rest of an interval as elapsed time.
public final class TimeArithmetic {
    private static final int SECONDS_PER_DAY = 86_400;

    private TimeArithmetic() {}

    @SqlFunction(value = "+(date, int4) date", monotonicIn = 0)
    public static long addDays(long date, long days) {
        return Times.isFiniteDate(date) ? Times.checkDate(date + days) : date;
    }

    @SqlFunction(value = "+(int4, date) date", monotonicIn = 1)
    public static long daysPlusDate(long days, long date) {
        return addDays(date, days);
    }

    @SqlFunction(value = "-(date, int4) date", monotonicIn = 0)
    public static long subtractDays(long date, long days) {
        return addDays(date, -days);
    }

    @SqlFunction("-(date, date) int4")
    public static long daysBetween(long later, long earlier) {
        if (!Times.isFiniteDate(later) || !Times.isFiniteDate(earlier)) {
            throw SqlError.of(SqlState.DATETIME_FIELD_OVERFLOW, "cannot subtract infinite dates");
        }
        return later - earlier;
    }

    @SqlFunction(value = "+(date, interval) timestamp", monotonicIn = 0)
    public static long addToDate(long date, Interval span) {
        return addToTimestamp(Times.startOfDay(date), span);
    }

    @SqlFunction("+(interval, date) timestamp")
    public static long intervalPlusDate(Interval span, long date) {
        return addToDate(date, span);
    }

    @SqlFunction(value = "-(date, interval) timestamp", monotonicIn = 0)
    public static long subtractFromDate(long date, Interval span) {
        return addToDate(date, span.negate());
    }

    @SqlFunction("+(date, time) timestamp")
    public static long atTime(long date, long time) {
        return addToDate(date, new Interval(0, 0, time));
    }

    @SqlFunction("+(time, date) timestamp")
    public static long onDate(long time, long date) {
        return atTime(date, time);
    }

    @SqlFunction("+(timestamp, interval) timestamp")
    public static long addToTimestamp(long local, Interval span) {
        return add(local, span, ZoneOffset.UTC);
    }

    @SqlFunction("+(interval, timestamp) timestamp")
    public static long intervalPlusTimestamp(Interval span, long local) {
        return addToTimestamp(local, span);
    }

    @SqlFunction("-(timestamp, interval) timestamp")
    public static long subtractFromTimestamp(long local, Interval span) {
        return addToTimestamp(local, span.negate());
    }

    @SqlFunction(value = "+(timestamptz, interval) timestamptz", volatility = STABLE)
    @SqlFunction(value = "date_add(timestamptz, interval) timestamptz", volatility = STABLE)
    public static long addToInstant(CallSite site, long instant, Interval span) {
        return add(instant, span, site.zone());
    }

    @SqlFunction(value = "+(interval, timestamptz) timestamptz", volatility = STABLE)
    public static long intervalPlusInstant(CallSite site, Interval span, long instant) {
        return add(instant, span, site.zone());
    }

    @SqlFunction(value = "-(timestamptz, interval) timestamptz", volatility = STABLE)
    @SqlFunction(value = "date_subtract(timestamptz, interval) timestamptz", volatility = STABLE)
    public static long subtractFromInstant(CallSite site, long instant, Interval span) {
        return add(instant, span.negate(), site.zone());
    }

    @SqlFunction("date_add(timestamptz, interval, text) timestamptz")
    public static long addInZone(CallSite site, long instant, Interval span, String zone) {
        return add(instant, span, site.zoneNamed(zone).at(instant));
    }

    @SqlFunction("date_subtract(timestamptz, interval, text) timestamptz")
    public static long subtractInZone(CallSite site, long instant, Interval span, String zone) {
        return addInZone(site, instant, span.negate(), zone);
    }

    @SqlFunction("-(timestamp, timestamp) interval")
    @SqlFunction("-(timestamptz, timestamptz) interval")
    public static Interval between(long later, long earlier) {
        if (!Times.isFiniteTimestamp(later) || !Times.isFiniteTimestamp(earlier)) {
            return infinitePart(later).add(infinitePart(earlier).negate());
        }
        long micros = new Interval(0, 0, later).add(new Interval(0, 0, -earlier)).micros();
        return new Interval(0, (int) (micros / MICROS_PER_DAY), micros % MICROS_PER_DAY);
    }

    @SqlFunction("+(time, interval) time")
    public static long addToTime(long time, Interval span) {
        if (span.infinitySign() != 0) {
            throw SqlError.of(
                    SqlState.DATETIME_FIELD_OVERFLOW, "cannot add infinite interval to time");
        }
        return (time + span.microsOfDay()) % MICROS_PER_DAY;
    }

    @SqlFunction("+(interval, time) time")
    public static long intervalPlusTime(Interval span, long time) {
        return addToTime(time, span);
    }

    @SqlFunction("-(time, interval) time")
    public static long subtractFromTime(long time, Interval span) {
        return addToTime(time, span.negate());
    }

    @SqlFunction("-(time, time) interval")
    public static Interval betweenTimes(long later, long earlier) {
        return new Interval(0, 0, later - earlier);
    }

    @SqlFunction("+(interval, interval) interval")
    public static Interval addIntervals(Interval a, Interval b) {
        return a.add(b);
    }

    @SqlFunction("-(interval, interval) interval")
    public static Interval subtractIntervals(Interval a, Interval b) {
        return a.subtract(b);
    }

    @SqlFunction("-(interval) interval")
    public static Interval negate(Interval span) {
        return span.negate();
    }

    @SqlFunction("*(interval, float8) interval")
    public static Interval multiply(Interval span, double factor) {
        return scale(span, factor, 1);
    }

    @SqlFunction("*(float8, interval) interval")
    public static Interval multiply(double factor, Interval span) {
        return scale(span, factor, 1);
    }

    @SqlFunction("/(interval, float8) interval")
    public static Interval divide(Interval span, double divisor) {
        if (divisor == 0) {
            throw Errors.divisionByZero();
        }
        return scale(span, 1, divisor);
    }

    @SqlFunction("justify_hours(interval) interval")
    public static Interval justifyHours(Interval span) {
        return span.infinitySign() != 0
                ? span
                : withLikeSigns(
                        span.months(),
                        span.days() + span.micros() / MICROS_PER_DAY,
                        span.micros() % MICROS_PER_DAY);
    }

    @SqlFunction("justify_days(interval) interval")
    public static Interval justifyDays(Interval span) {
        long days = (long) span.months() * Interval.DAYS_PER_MONTH + span.days();
        return span.infinitySign() != 0
                ? span
                : Interval.checked(
                        days / Interval.DAYS_PER_MONTH,
                        days % Interval.DAYS_PER_MONTH,
                        span.micros());
    }

    @SqlFunction("justify_interval(interval) interval")
    public static Interval justify(Interval span) {
        if (span.infinitySign() != 0) {
            return span;
        }
        long borrowed = span.wholeDays() < 0 && span.microsOfDay() > 0 ? 1 : 0;
        long days = span.wholeDays() + borrowed;
        return Interval.checked(
                days / Interval.DAYS_PER_MONTH,
                days % Interval.DAYS_PER_MONTH,
                span.microsOfDay() - borrowed * MICROS_PER_DAY);
    }

    static long add(long timestamp, Interval span, ZoneId zone) {
        if (span.infinitySign() != 0) {
            return addInfinity(timestamp, span.infinitySign());
        }
        if (!Times.isFiniteTimestamp(timestamp)) {
            return timestamp;
        }
        long moved = timestamp;
        if (span.months() != 0 || span.days() != 0) {
            long local = Times.toLocal(timestamp, zone);
            long date =
                    span.months() == 0
                            ? Times.dateOf(local)
                            : Times.date(
                                    Times.localDate(Times.dateOf(local)).plusMonths(span.months()));
            moved =
                    Times.toInstant(
                            Times.timestamp(
                                    date + span.days(), Math.floorMod(local, MICROS_PER_DAY)),
                            zone);
        }
        return Times.timestamp(
                Times.dateOf(moved) + span.micros() / MICROS_PER_DAY,
                Math.floorMod(moved, MICROS_PER_DAY) + span.micros() % MICROS_PER_DAY);
    }

    private static long addInfinity(long timestamp, int sign) {
        if (infinitePart(timestamp).infinitySign() == -sign) {
            throw Times.outOfRange("timestamp");
        }
        return sign > 0 ? Times.TIMESTAMP_INFINITY : Times.TIMESTAMP_MINUS_INFINITY;
    }

    private static Interval infinitePart(long timestamp) {
        return Times.isFiniteTimestamp(timestamp) ? Interval.ZERO : infinity(timestamp > 0);
    }

    private static Interval infinity(boolean positive) {
        return positive ? Interval.POSITIVE_INFINITY : Interval.NEGATIVE_INFINITY;
    }

    private static Interval withLikeSigns(int months, long days, long micros) {
        long borrowed = Long.signum(days) * Long.signum(micros) < 0 ? Long.signum(days) : 0;
        return Interval.checked(months, days - borrowed, micros + borrowed * MICROS_PER_DAY);
    }

    /// A fraction of a month spills into days, and one of a day into time, each rounded to a millionth.
    private static Interval scale(Interval span, double factor, double divisor) {
        if (span.infinitySign() != 0 || !Double.isFinite(factor) || Double.isNaN(divisor)) {
            double result =
                    (span.infinitySign() != 0 ? Double.POSITIVE_INFINITY : 1)
                            * Integer.signum(span.compareTo(Interval.ZERO))
                            * factor
                            / divisor;
            if (Double.isNaN(result)) {
                throw Interval.outOfRange();
            }
            return infinity(result > 0);
        }
        double months = span.months() * factor / divisor;
        double days = span.days() * factor / divisor;
        double spiltDays = toMillionths(months % 1 * Interval.DAYS_PER_MONTH);
        double spiltSeconds = toMillionths((days % 1 + spiltDays % 1) * SECONDS_PER_DAY);
        double micros =
                Math.rint(
                        span.micros() * factor / divisor
                                + spiltSeconds % SECONDS_PER_DAY * Times.MICROS_PER_SECOND);
        if (Math.abs(micros) >= 0x1p63) {
            throw Interval.outOfRange();
        }
        return Interval.checked(
                (long) months,
                (long) days + (long) spiltDays + (long) (spiltSeconds / SECONDS_PER_DAY),
                (long) micros);
    }

    private static double toMillionths(double value) {
        return Math.rint(value * 1e6) / 1e6;
    }
}
