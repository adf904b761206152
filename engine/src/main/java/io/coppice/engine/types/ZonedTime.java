package io.coppice.engine.types;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;

/// A `time with time zone`. Its value is one `long` that sorts as PostgreSQL does: by the time in UTC,
/// then from east to west.
public record ZonedTime(long micros, int secondsEast) {
    private static final int OFFSET_BITS = 17;
    private static final int OFFSET_LIMIT = 16 * 3600;

    public ZonedTime {
        if (secondsEast <= -OFFSET_LIMIT || secondsEast >= OFFSET_LIMIT) {
            throw SqlError.of(
                    SqlState.INVALID_TIME_ZONE_DISPLACEMENT_VALUE,
                    "time zone displacement out of range");
        }
    }

    public static ZonedTime unpack(long value) {
        int secondsEast = OFFSET_LIMIT - (int) (value & ((1 << OFFSET_BITS) - 1));
        return new ZonedTime(
                (value >> OFFSET_BITS) + secondsEast * Times.MICROS_PER_SECOND, secondsEast);
    }

    public long pack() {
        return utcMicros() << OFFSET_BITS | (OFFSET_LIMIT - secondsEast);
    }

    /// It may lie before or after the day.
    public long utcMicros() {
        return micros - secondsEast * Times.MICROS_PER_SECOND;
    }

    public ZonedTime withMicros(long other) {
        return new ZonedTime(other, secondsEast);
    }

    @Override
    public String toString() {
        return DateTimeWriter.time(micros) + DateTimeWriter.offset(secondsEast, false);
    }
}
