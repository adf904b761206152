package io.coppice.engine.function.builtin;

import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.SqlFunction;
import io.coppice.engine.function.Volatility;
import io.coppice.engine.types.Interval;
import io.coppice.engine.types.Numeric;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Iterator;
import java.util.PrimitiveIterator;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/// `generate_series`, which yields its values lazily.
public final class Series {
    private Series() {}

    @SqlFunction("generate_series(int4, int4) setof int4")
    @SqlFunction("generate_series(int8, int8) setof int8")
    public static PrimitiveIterator.OfLong integers(long start, long stop) {
        return integers(start, stop, 1);
    }

    @SqlFunction("generate_series(int4, int4, int4) setof int4")
    @SqlFunction("generate_series(int8, int8, int8) setof int8")
    public static PrimitiveIterator.OfLong integers(long start, long stop, long step) {
        int direction = direction(Long.signum(step));
        return new PrimitiveIterator.OfLong() {
            private long next = start;
            private boolean more = direction > 0 ? start <= stop : start >= stop;

            @Override
            public boolean hasNext() {
                return more;
            }

            @Override
            public long nextLong() {
                long value = next;
                next += step;
                more = step > 0 ? next <= stop && next > value : next >= stop && next < value;
                return value;
            }
        };
    }

    @SqlFunction("generate_series(numeric, numeric) setof numeric")
    public static Iterator<Numeric> numerics(Numeric start, Numeric stop) {
        return numerics(start, stop, Numeric.ONE);
    }

    @SqlFunction("generate_series(numeric, numeric, numeric) setof numeric")
    public static Iterator<Numeric> numerics(Numeric start, Numeric stop, Numeric step) {
        if (!start.isFinite() || !stop.isFinite() || !step.isFinite()) {
            throw Errors.invalidArgument("start, stop and step values must be finite");
        }
        int direction = direction(step.signum());
        return Stream.iterate(
                        start,
                        value -> direction * Integer.signum(value.compareTo(stop)) <= 0,
                        step::add)
                .iterator();
    }

    @SqlFunction("generate_series(timestamp, timestamp, interval) setof timestamp")
    public static PrimitiveIterator.OfLong timestamps(long start, long stop, Interval step) {
        return times(start, stop, step, ZoneOffset.UTC);
    }

    @SqlFunction(
            value = "generate_series(timestamptz, timestamptz, interval) setof timestamptz",
            volatility = Volatility.STABLE)
    public static PrimitiveIterator.OfLong instants(
            CallSite site, long start, long stop, Interval step) {
        return times(start, stop, step, site.zone());
    }

    @SqlFunction("generate_series(timestamptz, timestamptz, interval, text) setof timestamptz")
    public static PrimitiveIterator.OfLong instantsInZone(
            CallSite site, long start, long stop, Interval step, String zone) {
        return times(start, stop, step, site.zoneNamed(zone).at(start));
    }

    private static PrimitiveIterator.OfLong times(
            long start, long stop, Interval step, ZoneId zone) {
        if (step.infinitySign() != 0) {
            throw Errors.invalidArgument("step size cannot be infinite");
        }
        int direction = direction(step.compareTo(Interval.ZERO));
        return LongStream.iterate(
                        start,
                        value -> direction > 0 ? value <= stop : value >= stop,
                        value -> TimeArithmetic.add(value, step, zone))
                .iterator();
    }

    private static int direction(int sign) {
        if (sign == 0) {
            throw Errors.invalidArgument("step size cannot equal zero");
        }
        return sign;
    }
}
