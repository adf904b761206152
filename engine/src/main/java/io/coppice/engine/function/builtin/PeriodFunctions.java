package io.coppice.engine.function.builtin;

import static io.coppice.engine.function.Volatility.STABLE;

import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.SqlFunction;
import io.coppice.engine.types.Interval;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// OVERLAPS, for periods that are given by their two ends or by a start and a length.
public final class PeriodFunctions {
    private PeriodFunctions() {}

    /// A period holds its start but not its end, unless they are equal. A null end is unknown.
    @SqlFunction(
            value = "overlaps(timestamp, timestamp, timestamp, timestamp) bool",
            strict = false)
    @SqlFunction(
            value = "overlaps(timestamptz, timestamptz, timestamptz, timestamptz) bool",
            strict = false)
    @SqlFunction(value = "overlaps(time, time, time, time) bool", strict = false)
    public static @Nullable Boolean overlaps(
            @Nullable Long start,
            @Nullable Long end,
            @Nullable Long otherStart,
            @Nullable Long otherEnd) {
        List<Long> one = Stream.of(start, end).filter(Objects::nonNull).sorted().toList();
        List<Long> other =
                Stream.of(otherStart, otherEnd).filter(Objects::nonNull).sorted().toList();
        if (one.isEmpty() || other.isEmpty()) {
            return null;
        }
        boolean known = one.size() + other.size() == 4;
        List<Long> earlier = one.getFirst() < other.getFirst() ? one : other;
        long laterStart = Math.max(one.getFirst(), other.getFirst());
        if (laterStart < earlier.getLast() && laterStart > earlier.getFirst()) {
            return true;
        }
        return known ? Boolean.valueOf(laterStart == earlier.getFirst()) : null;
    }

    @SqlFunction(value = "overlaps(timestamp, interval, timestamp, interval) bool", strict = false)
    @SqlFunction(
            value = "overlaps(timestamptz, interval, timestamptz, interval) bool",
            strict = false,
            volatility = STABLE)
    @SqlFunction(value = "overlaps(time, interval, time, interval) bool", strict = false)
    public static @Nullable Boolean overlaps(
            CallSite site,
            @Nullable Long start,
            @Nullable Interval length,
            @Nullable Long otherStart,
            @Nullable Interval otherLength) {
        return overlaps(site, start, length, otherStart, end(site, otherStart, otherLength));
    }

    @SqlFunction(value = "overlaps(timestamp, interval, timestamp, timestamp) bool", strict = false)
    @SqlFunction(
            value = "overlaps(timestamptz, interval, timestamptz, timestamptz) bool",
            strict = false,
            volatility = STABLE)
    @SqlFunction(value = "overlaps(time, interval, time, time) bool", strict = false)
    public static @Nullable Boolean overlaps(
            CallSite site,
            @Nullable Long start,
            @Nullable Interval length,
            @Nullable Long otherStart,
            @Nullable Long otherEnd) {
        return overlaps(start, end(site, start, length), otherStart, otherEnd);
    }

    @SqlFunction(value = "overlaps(timestamp, timestamp, timestamp, interval) bool", strict = false)
    @SqlFunction(
            value = "overlaps(timestamptz, timestamptz, timestamptz, interval) bool",
            strict = false,
            volatility = STABLE)
    @SqlFunction(value = "overlaps(time, time, time, interval) bool", strict = false)
    public static @Nullable Boolean overlaps(
            CallSite site,
            @Nullable Long start,
            @Nullable Long end,
            @Nullable Long otherStart,
            @Nullable Interval otherLength) {
        return overlaps(site, otherStart, otherLength, start, end);
    }

    private static @Nullable Long end(
            CallSite site, @Nullable Long start, @Nullable Interval length) {
        if (start == null || length == null) {
            return null;
        }
        return switch (site.argumentType(0).kind()) {
            case TIME -> TimeArithmetic.addToTime(start, length);
            case TIMESTAMP -> TimeArithmetic.addToTimestamp(start, length);
            default -> TimeArithmetic.addToInstant(site, start, length);
        };
    }
}
