package io.coppice.engine.types;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;

/// The calendar behind dates (days since 2000-01-01) and timestamps (microseconds since then).
public final class Times {
    public static final long MICROS_PER_SECOND = 1_000_000;
    public static final long MICROS_PER_MINUTE = 60 * MICROS_PER_SECOND;
    public static final long MICROS_PER_HOUR = 60 * MICROS_PER_MINUTE;
    public static final long MICROS_PER_DAY = 24 * MICROS_PER_HOUR;

    /// The days from 1970-01-01 to 2000-01-01.
    public static final long EPOCH_DAY = 10_957;

    public static final long EPOCH_SECOND = EPOCH_DAY * 86_400;

    public static final long DATE_INFINITY = Integer.MAX_VALUE;
    public static final long DATE_MINUS_INFINITY = Integer.MIN_VALUE;
    public static final long TIMESTAMP_INFINITY = Long.MAX_VALUE;
    public static final long TIMESTAMP_MINUS_INFINITY = Long.MIN_VALUE;

    private static final long FIRST_DATE = date(LocalDate.of(-4713, 11, 24));
    private static final long END_DATE = date(LocalDate.of(5_874_898, 1, 1));
    private static final long END_TIMESTAMP_DATE = date(LocalDate.of(294_277, 1, 1));

    private Times() {}

    public static long now() {
        return timestamp(Instant.now());
    }

    public static boolean isFiniteDate(long date) {
        return date != DATE_INFINITY && date != DATE_MINUS_INFINITY;
    }

    public static boolean isFiniteTimestamp(long timestamp) {
        return timestamp != TIMESTAMP_INFINITY && timestamp != TIMESTAMP_MINUS_INFINITY;
    }

    public static long date(LocalDate date) {
        return date.toEpochDay() - EPOCH_DAY;
    }

    public static LocalDate localDate(long date) {
        return LocalDate.ofEpochDay(date + EPOCH_DAY);
    }

    public static long timestamp(Instant instant) {
        return (instant.getEpochSecond() - EPOCH_SECOND) * MICROS_PER_SECOND
                + instant.getNano() / 1000;
    }

    public static long timestamp(LocalDateTime dateTime) {
        return timestamp(date(dateTime.toLocalDate()), dateTime.toLocalTime().toNanoOfDay() / 1000);
    }

    public static long timestamp(long date, long microsOfDay) {
        return checkTimestamp(localTimestamp(date, microsOfDay));
    }

    /// It may lie a day outside the range, since a zone's offset may bring it back.
    static long localTimestamp(long date, long microsOfDay) {
        if (date < FIRST_DATE - 1 || date > END_TIMESTAMP_DATE) {
            throw outOfRange("timestamp");
        }
        return date * MICROS_PER_DAY + microsOfDay;
    }

    public static LocalDateTime localDateTime(long timestamp) {
        return LocalDateTime.of(
                localDate(Math.floorDiv(timestamp, MICROS_PER_DAY)),
                LocalTime.ofNanoOfDay(Math.floorMod(timestamp, MICROS_PER_DAY) * 1000));
    }

    public static Instant instant(long timestamp) {
        return Instant.ofEpochSecond(
                Math.floorDiv(timestamp, MICROS_PER_SECOND) + EPOCH_SECOND,
                Math.floorMod(timestamp, MICROS_PER_SECOND) * 1000);
    }

    /// The seconds by which `zone` is ahead of UTC at an instant.
    public static int offsetSeconds(long instant, ZoneId zone) {
        return (zone instanceof ZoneOffset fixed
                        ? fixed
                        : zone.getRules().getOffset(instant(instant)))
                .getTotalSeconds();
    }

    /// What clocks in `zone` show at an instant.
    public static long toLocal(long instant, ZoneId zone) {
        return isFiniteTimestamp(instant)
                ? instant + offsetSeconds(instant, zone) * MICROS_PER_SECOND
                : instant;
    }

    /// The instant at which clocks in `zone` show `local`; the later one where they show it twice.
    public static long toInstant(long local, ZoneId zone) {
        if (!isFiniteTimestamp(local)) {
            return local;
        }
        return checkTimestamp(
                zone instanceof ZoneOffset fixed
                        ? local - fixed.getTotalSeconds() * MICROS_PER_SECOND
                        : timestamp(
                                localDateTime(local)
                                        .atZone(zone)
                                        .withLaterOffsetAtOverlap()
                                        .toInstant()));
    }

    public static long startOfDay(long date) {
        if (!isFiniteDate(date)) {
            return date > 0 ? TIMESTAMP_INFINITY : TIMESTAMP_MINUS_INFINITY;
        }
        if (date >= END_TIMESTAMP_DATE) {
            throw SqlError.of(SqlState.DATETIME_FIELD_OVERFLOW, "date out of range for timestamp");
        }
        return date * MICROS_PER_DAY;
    }

    public static long dateOf(long timestamp) {
        if (!isFiniteTimestamp(timestamp)) {
            return timestamp > 0 ? DATE_INFINITY : DATE_MINUS_INFINITY;
        }
        return Math.floorDiv(timestamp, MICROS_PER_DAY);
    }

    public static long checkDate(long date) {
        if (date < FIRST_DATE || date >= END_DATE) {
            throw outOfRange("date");
        }
        return date;
    }

    public static long checkTimestamp(long timestamp) {
        if (timestamp < FIRST_DATE * MICROS_PER_DAY
                || timestamp >= END_TIMESTAMP_DATE * MICROS_PER_DAY) {
            throw outOfRange("timestamp");
        }
        return timestamp;
    }

    static long checkDateOrInfinity(long date) {
        return isFiniteDate(date) ? checkDate(date) : date;
    }

    static long checkTimestampOrInfinity(long timestamp) {
        return isFiniteTimestamp(timestamp) ? checkTimestamp(timestamp) : timestamp;
    }

    static long checkTime(long time) {
        if (time < 0 || time > MICROS_PER_DAY) {
            throw outOfRange("time");
        }
        return time;
    }

    public static SqlError outOfRange(String typeName) {
        return SqlError.of(SqlState.DATETIME_FIELD_OVERFLOW, "%s out of range", typeName);
    }
}
