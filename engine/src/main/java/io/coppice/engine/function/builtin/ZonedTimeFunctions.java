package io.coppice.engine.function.builtin;

import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.CastContext;
import io.coppice.engine.function.SqlCast;
import io.coppice.engine.function.SqlFunction;
import io.coppice.engine.function.Volatility;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.Interval;
import io.coppice.engine.types.Numeric;
import io.coppice.engine.types.Times;
import io.coppice.engine.types.ZonedTime;
import org.jspecify.annotations.Nullable;

/// What can be done with a `time with time zone`.
public final class ZonedTimeFunctions {
    private ZonedTimeFunctions() {}

    @SqlCast("timetz -> timetz")
    public static long round(CallSite site, long value) {
        return (Long) site.resultType().fit(value);
    }

    @SqlCast(value = "time -> timetz", volatility = Volatility.STABLE)
    public static long ofTime(CallSite site, long time) {
        return round(
                site,
                new ZonedTime(
                                time,
                                Times.offsetSeconds(
                                        site.environment().transactionTime(), site.zone()))
                        .pack());
    }

    @SqlCast(
            value = "timestamptz -> timetz",
            context = CastContext.ASSIGNMENT,
            volatility = Volatility.STABLE)
    public static @Nullable Long ofInstant(CallSite site, long instant) {
        Long time = TimeCasts.instantToTime(site, instant);
        return time == null
                ? null
                : Long.valueOf(
                        new ZonedTime(time, Times.offsetSeconds(instant, site.zone())).pack());
    }

    @SqlCast(value = "timetz -> time", context = CastContext.ASSIGNMENT)
    public static long toTime(CallSite site, long value) {
        return TimeCasts.round(site, ZonedTime.unpack(value).micros());
    }

    @SqlFunction("+(timetz, interval) timetz")
    public static long add(long value, Interval span) {
        ZonedTime time = ZonedTime.unpack(value);
        return time.withMicros(TimeArithmetic.addToTime(time.micros(), span)).pack();
    }

    @SqlFunction("-(timetz, interval) timetz")
    public static long subtract(long value, Interval span) {
        return add(value, span.negate());
    }

    @SqlFunction("+(date, timetz) timestamptz")
    @SqlFunction("timestamptz(date, timetz) timestamptz")
    public static long onDate(long date, long value) {
        return TimeArithmetic.addToTimestamp(
                Times.startOfDay(date), new Interval(0, 0, ZonedTime.unpack(value).utcMicros()));
    }

    @SqlFunction(value = "timestamptz(date, time) timestamptz", volatility = Volatility.STABLE)
    public static long onDateInSessionZone(CallSite site, long date, long time) {
        return Times.toInstant(TimeArithmetic.atTime(date, time), site.zone());
    }

    @SqlFunction(value = "timezone(text, timetz) timetz", volatility = Volatility.STABLE)
    public static long inZone(CallSite site, String zone, long value) {
        long now = site.environment().transactionTime();
        return atOffset(Times.offsetSeconds(now, site.zoneNamed(zone).at(now)), value);
    }

    @SqlFunction(value = "timezone(timetz) timetz", volatility = Volatility.STABLE)
    public static long inSessionZone(CallSite site, long value) {
        return atOffset(
                Times.offsetSeconds(site.environment().transactionTime(), site.zone()), value);
    }

    @SqlFunction("timezone(interval, timetz) timetz")
    public static long byOffset(Interval offset, long value) {
        long seconds = TimeFunctions.checkedOffset(offset).micros() / Times.MICROS_PER_SECOND;
        return atOffset(Math.clamp(seconds, Integer.MIN_VALUE, Integer.MAX_VALUE), value);
    }

    private static long atOffset(int offset, long value) {
        return new ZonedTime(
                        Math.floorMod(
                                ZonedTime.unpack(value).utcMicros()
                                        + offset * Times.MICROS_PER_SECOND,
                                Times.MICROS_PER_DAY),
                        offset)
                .pack();
    }

    @SqlFunction("extract(text, timetz) numeric")
    public static Numeric extract(CallSite site, Bytes unit, long value) {
        ZonedTime time = ZonedTime.unpack(value);
        return switch (TimeParts.field(site, unit)) {
            case TIMEZONE -> Numeric.of(time.secondsEast());
            case TIMEZONE_HOUR -> Numeric.of(time.secondsEast() / 3600);
            case TIMEZONE_MINUTE -> Numeric.of(time.secondsEast() / 60 % 60);
            case EPOCH -> TimeParts.extractFromTime(site, unit, time.utcMicros());
            default -> TimeParts.extractFromTime(site, unit, time.micros());
        };
    }

    @SqlFunction("date_part(text, timetz) float8")
    public static double datePart(CallSite site, Bytes unit, long value) {
        return extract(site, unit, value).toDouble();
    }
}
