package io.coppice.engine.function.builtin;

import static io.coppice.engine.function.CastContext.ASSIGNMENT;
import static io.coppice.engine.function.Volatility.STABLE;

import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.SqlCast;
import io.coppice.engine.function.SqlFunction;
import io.coppice.engine.types.Interval;
import io.coppice.engine.types.Modifiers;
import io.coppice.engine.types.Times;
import org.jspecify.annotations.Nullable;

/// Casts among dates, times and intervals. Local time runs backwards when clocks are set back, so the
/// casts between it and instants are not monotonic.
public final class TimeCasts {
    private TimeCasts() {}

    @SqlCast(value = "time -> time", monotonic = true)
    @SqlCast(value = "timestamp -> timestamp", monotonic = true)
    @SqlCast(value = "timestamptz -> timestamptz", monotonic = true)
    public static long round(CallSite site, long micros) {
        return Modifiers.roundTime(micros, site.resultType().modifier());
    }

    @SqlCast("interval -> interval")
    public static Interval restrict(CallSite site, Interval interval) {
        return Modifiers.fit(site.resultType(), interval);
    }

    @SqlCast(value = "date -> timestamp", monotonic = true)
    public static long dateToTimestamp(long date) {
        return Times.startOfDay(date);
    }

    @SqlCast(value = "date -> timestamptz", volatility = STABLE, monotonic = true)
    public static long dateToInstant(CallSite site, long date) {
        return Times.toInstant(Times.startOfDay(date), site.zone());
    }

    @SqlCast(value = "timestamp -> timestamptz", volatility = STABLE)
    public static long timestampToInstant(CallSite site, long local) {
        return round(site, Times.toInstant(local, site.zone()));
    }

    @SqlCast(value = "timestamptz -> timestamp", context = ASSIGNMENT, volatility = STABLE)
    public static long instantToTimestamp(CallSite site, long instant) {
        return round(site, Times.toLocal(instant, site.zone()));
    }

    @SqlCast(value = "timestamp -> date", context = ASSIGNMENT, monotonic = true)
    @SqlFunction(value = "date(timestamp) date", monotonicIn = 0)
    public static long timestampToDate(long local) {
        return Times.dateOf(local);
    }

    @SqlCast(value = "timestamptz -> date", context = ASSIGNMENT, volatility = STABLE)
    @SqlFunction(value = "date(timestamptz) date", volatility = STABLE)
    public static long instantToDate(CallSite site, long instant) {
        return Times.dateOf(Times.toLocal(instant, site.zone()));
    }

    @SqlCast(value = "timestamp -> time", context = ASSIGNMENT)
    public static @Nullable Long timestampToTime(CallSite site, long local) {
        return Times.isFiniteTimestamp(local)
                ? round(site, Math.floorMod(local, Times.MICROS_PER_DAY))
                : null;
    }

    @SqlCast(value = "timestamptz -> time", context = ASSIGNMENT, volatility = STABLE)
    public static @Nullable Long instantToTime(CallSite site, long instant) {
        return timestampToTime(site, Times.toLocal(instant, site.zone()));
    }

    @SqlCast("time -> interval")
    public static Interval timeToInterval(CallSite site, long time) {
        return restrict(site, new Interval(0, 0, time));
    }

    @SqlCast(value = "interval -> time", context = ASSIGNMENT)
    public static long intervalToTime(CallSite site, Interval interval) {
        return round(site, TimeArithmetic.addToTime(0, interval));
    }
}
