package io.coppice.engine.function.builtin;

import static io.coppice.engine.function.Volatility.STABLE;
import static io.coppice.engine.function.Volatility.VOLATILE;
import static io.coppice.engine.types.Times.MICROS_PER_DAY;
import static io.coppice.engine.types.Times.MICROS_PER_SECOND;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.SqlFunction;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.Interval;
import io.coppice.engine.types.NamedZone;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TextContext;
import io.coppice.engine.types.Times;
import io.coppice.engine.types.TypeKind;
import io.coppice.engine.types.ZonedTime;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.ZoneOffset;

/// The current time, time zones, and dates and times made from their parts.
public final class TimeFunctions {
    private TimeFunctions() {}

    @SqlFunction(value = "now() timestamptz", volatility = STABLE)
    @SqlFunction(value = "transaction_timestamp() timestamptz", volatility = STABLE)
    @SqlFunction(value = "current_timestamp() timestamptz", volatility = STABLE)
    public static long now(CallSite site) {
        return site.environment().transactionTime();
    }

    @SqlFunction(value = "statement_timestamp() timestamptz", volatility = STABLE)
    public static long statementTimestamp(CallSite site) {
        return site.environment().statementTime();
    }

    @SqlFunction(value = "clock_timestamp() timestamptz", volatility = VOLATILE)
    public static long clockTimestamp() {
        return Times.now();
    }

    @SqlFunction(value = "localtimestamp() timestamp", volatility = STABLE)
    public static long localTimestamp(CallSite site) {
        return Times.toLocal(now(site), site.zone());
    }

    @SqlFunction(value = "current_date() date", volatility = STABLE)
    public static long currentDate(CallSite site) {
        return Times.dateOf(localTimestamp(site));
    }

    @SqlFunction(value = "localtime() time", volatility = STABLE)
    public static long localTime(CallSite site) {
        return Math.floorMod(localTimestamp(site), MICROS_PER_DAY);
    }

    @SqlFunction("timezone(text, timestamptz) timestamp")
    public static long toLocal(CallSite site, Bytes zone, long instant) {
        return Times.toLocal(instant, zone(site, zone).at(instant));
    }

    @SqlFunction("timezone(text, timestamp) timestamptz")
    public static long toInstant(CallSite site, Bytes zone, long local) {
        return zone(site, zone).toInstant(local);
    }

    @SqlFunction("timezone(interval, timestamptz) timestamp")
    public static long toLocalByOffset(Interval offset, long instant) {
        return TimeArithmetic.addToTimestamp(instant, checkedOffset(offset));
    }

    static Interval checkedOffset(Interval offset) {
        if (offset.months() != 0 || offset.days() != 0) {
            throw Errors.invalidArgument(
                    "interval time zone \"%s\" must %s",
                    SqlType.INTERVAL.toText(offset, TextContext.UTC),
                    offset.infinitySign() != 0 ? "be finite" : "not include months or days");
        }
        return offset;
    }

    @SqlFunction("timezone(interval, timestamp) timestamptz")
    public static long toInstantByOffset(Interval offset, long local) {
        return toLocalByOffset(checkedOffset(offset).negate(), local);
    }

    @SqlFunction("isfinite(date) bool")
    public static boolean isFiniteDate(long date) {
        return Times.isFiniteDate(date);
    }

    @SqlFunction("isfinite(timestamp) bool")
    @SqlFunction("isfinite(timestamptz) bool")
    public static boolean isFiniteTimestamp(long timestamp) {
        return Times.isFiniteTimestamp(timestamp);
    }

    @SqlFunction("isfinite(interval) bool")
    public static boolean isFiniteInterval(Interval span) {
        return span.infinitySign() == 0;
    }

    @SqlFunction("make_date(year int4, month int4, day int4) date")
    public static long makeDate(long year, long month, long day) {
        try {
            return Times.checkDate(
                    Times.date(
                            LocalDate.of(
                                    (int) (year < 0 ? year + 1 : year),
                                    year == 0 ? 0 : (int) month,
                                    (int) day)));
        } catch (DateTimeException e) {
            throw SqlError.of(
                    SqlState.DATETIME_FIELD_OVERFLOW,
                    "date field value out of range: %d-%02d-%02d",
                    year,
                    month,
                    day);
        }
    }

    @SqlFunction("make_time(hour int4, min int4, sec float8) time")
    public static long makeTime(long hour, long minute, double second) {
        long time =
                hour * Times.MICROS_PER_HOUR
                        + minute * Times.MICROS_PER_MINUTE
                        + (long) Math.rint(second * MICROS_PER_SECOND);
        if (hour < 0
                || hour > 24
                || minute < 0
                || minute > 59
                || !(second >= 0 && second <= 60)
                || time > MICROS_PER_DAY) {
            throw SqlError.of(
                    SqlState.DATETIME_FIELD_OVERFLOW,
                    "time field value out of range: %d:%02d:%02.0f",
                    hour,
                    minute,
                    second);
        }
        return time;
    }

    @SqlFunction(
            "make_timestamp(year int4, month int4, mday int4, hour int4, min int4, sec float8) timestamp")
    public static long makeTimestamp(
            long year, long month, long day, long hour, long minute, double second) {
        return Times.timestamp(makeDate(year, month, day), makeTime(hour, minute, second));
    }

    @SqlFunction(
            value =
                    "make_timestamptz(year int4, month int4, mday int4, hour int4, min int4, sec float8) timestamptz",
            volatility = STABLE)
    public static long makeInstant(
            CallSite site, long year, long month, long day, long hour, long minute, double second) {
        return Times.toInstant(makeTimestamp(year, month, day, hour, minute, second), site.zone());
    }

    /// Unlike elsewhere, a bare offset here counts east.
    @SqlFunction(
            "make_timestamptz(year int4, month int4, mday int4, hour int4, min int4, sec float8, timezone text) timestamptz")
    public static long makeInstantInZone(
            CallSite site,
            long year,
            long month,
            long day,
            long hour,
            long minute,
            double second,
            String zone) {
        long local = makeTimestamp(year, month, day, hour, minute, second);
        if (!zone.matches("[-+\\d].*")) {
            return site.zoneNamed(zone).toInstant(local);
        }
        try {
            Object parsed = SqlType.of(TypeKind.TIMETZ).parse("00:00 " + zone, TextContext.UTC);
            ZonedTime midnight = ZonedTime.unpack((Long) parsed);
            return Times.toInstant(local, ZoneOffset.ofTotalSeconds(midnight.secondsEast()));
        } catch (SqlError error) {
            throw error.state() == SqlState.INVALID_TIME_ZONE_DISPLACEMENT_VALUE
                    ? Errors.invalidArgument("numeric time zone \"%s\" out of range", zone)
                    : Errors.invalidArgument(
                            "invalid input syntax for type numeric time zone: \"%s\"", zone);
        }
    }

    @SqlFunction(
            "make_interval(years int4 = 0, months int4 = 0, weeks int4 = 0, days int4 = 0, hours int4 = 0, mins int4 = 0, secs float8 = 0) interval")
    public static Interval makeInterval(
            long years,
            long months,
            long weeks,
            long days,
            long hours,
            long minutes,
            double seconds) {
        if (!Double.isFinite(seconds)) {
            throw Interval.outOfRange();
        }
        return Interval.checked(
                        years * 12 + months,
                        weeks * 7 + days,
                        hours * Times.MICROS_PER_HOUR + minutes * Times.MICROS_PER_MINUTE)
                .add(TimeArithmetic.multiply(new Interval(0, 0, MICROS_PER_SECOND), seconds));
    }

    @SqlFunction(value = "to_timestamp(float8) timestamptz", monotonicIn = 0)
    public static long fromUnixTime(double seconds) {
        if (Double.isNaN(seconds)) {
            throw SqlError.of(SqlState.DATETIME_FIELD_OVERFLOW, "timestamp cannot be NaN");
        }
        long micros = (long) Math.rint((seconds - Times.EPOCH_SECOND) * MICROS_PER_SECOND);
        return Double.isInfinite(seconds) ? micros : Times.checkTimestamp(micros);
    }

    @SqlFunction(value = "date_bin(interval, timestamp, timestamp) timestamp", monotonicIn = 1)
    @SqlFunction(
            value = "date_bin(interval, timestamptz, timestamptz) timestamptz",
            monotonicIn = 1)
    public static long bin(Interval stride, long timestamp, long origin) {
        if (stride.months() != 0) {
            throw SqlError.of(
                    SqlState.FEATURE_NOT_SUPPORTED,
                    "timestamps cannot be binned into intervals containing months or years");
        }
        long width =
                IntegerArithmetic.add8(
                        IntegerArithmetic.multiply8(stride.days(), MICROS_PER_DAY),
                        stride.micros());
        if (width <= 0) {
            throw SqlError.of(SqlState.DATETIME_FIELD_OVERFLOW, "stride must be greater than zero");
        }
        return Times.isFiniteTimestamp(timestamp)
                ? Times.checkTimestamp(
                        timestamp - Math.floorMod(sinceOrigin(timestamp, origin), width))
                : timestamp;
    }

    private static long sinceOrigin(long timestamp, long origin) {
        return IntegerArithmetic.subtract8(timestamp, Times.checkTimestamp(origin));
    }

    /// Subtracts field by field, borrowing days from the earlier date's month.
    @SqlFunction("age(timestamp, timestamp) interval")
    public static Interval age(long later, long earlier) {
        if (!Times.isFiniteTimestamp(later) || !Times.isFiniteTimestamp(earlier)) {
            return TimeArithmetic.between(later, earlier);
        }
        if (later < earlier) {
            long from = later;
            long to = earlier;
            return age(to, from).negate();
        }
        LocalDate end = Times.localDate(Times.dateOf(later));
        LocalDate start = Times.localDate(Times.dateOf(earlier));
        long micros = Math.floorMod(later, MICROS_PER_DAY) - Math.floorMod(earlier, MICROS_PER_DAY);
        int days = end.getDayOfMonth() - start.getDayOfMonth() - (micros < 0 ? 1 : 0);
        int months =
                (end.getYear() - start.getYear()) * 12
                        + end.getMonthValue()
                        - start.getMonthValue()
                        - (days < 0 ? 1 : 0);
        return new Interval(
                months,
                days < 0 ? days + start.lengthOfMonth() : days,
                Math.floorMod(micros, MICROS_PER_DAY));
    }

    @SqlFunction("age(timestamptz, timestamptz) interval")
    public static Interval ageOfInstants(CallSite site, long later, long earlier) {
        return age(Times.toLocal(later, site.zone()), Times.toLocal(earlier, site.zone()));
    }

    @SqlFunction(value = "age(timestamp) interval", volatility = STABLE)
    public static Interval ageToday(CallSite site, long local) {
        return age(Times.startOfDay(currentDate(site)), local);
    }

    @SqlFunction(value = "age(timestamptz) interval", volatility = STABLE)
    public static Interval ageOfInstantToday(CallSite site, long instant) {
        return ageToday(site, Times.toLocal(instant, site.zone()));
    }

    private static NamedZone zone(CallSite site, Bytes name) {
        return site.memo(0, name, text -> site.zoneNamed(text.toString()));
    }

    @SqlFunction(value = "timezone(timestamptz) timestamp", volatility = STABLE)
    public static long toSessionZone(CallSite site, long instant) {
        return Times.toLocal(instant, site.zone());
    }

    @SqlFunction(value = "timezone(timestamp) timestamptz", volatility = STABLE)
    public static long fromSessionZone(CallSite site, long local) {
        return Times.toInstant(local, site.zone());
    }
}
