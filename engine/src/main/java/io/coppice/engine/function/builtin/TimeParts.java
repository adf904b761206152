package io.coppice.engine.function.builtin;

import static io.coppice.engine.function.Volatility.STABLE;
import static io.coppice.engine.types.Times.MICROS_PER_DAY;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.SqlFunction;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.Interval;
import io.coppice.engine.types.Numeric;
import io.coppice.engine.types.TimeField;
import io.coppice.engine.types.Times;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.IsoFields;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Takes dates and times apart: `extract`, `date_part` and `date_trunc`.
public final class TimeParts {
    static final long JULIAN_DAY_OF_EPOCH = 2_451_545;
    private static final int MICRO_SCALE = 6;
    private static final long SECONDS_PER_DAY = 86_400;
    private static final long SECONDS_PER_YEAR = 31_557_600;
    private static final Set<TimeField> UNBOUNDED =
            EnumSet.of(
                    TimeField.EPOCH,
                    TimeField.JULIAN,
                    TimeField.YEAR,
                    TimeField.ISOYEAR,
                    TimeField.DECADE,
                    TimeField.CENTURY,
                    TimeField.MILLENNIUM);

    private TimeParts() {}

    @SqlFunction("extract(text, date) numeric")
    public static @Nullable Numeric extractFromDate(CallSite site, Bytes unit, long date) {
        TimeField field = field(site, unit);
        return Times.isFiniteDate(date)
                ? Numeric.of(partOfDate(site, field, date))
                : partOfInfinity(field, date);
    }

    @SqlFunction("extract(text, timestamp) numeric")
    public static @Nullable Numeric extractFromTimestamp(CallSite site, Bytes unit, long local) {
        TimeField field = field(site, unit);
        if (!Times.isFiniteTimestamp(local)) {
            return partOfInfinity(field, local);
        }
        long date = Times.dateOf(local);
        long time = Math.floorMod(local, MICROS_PER_DAY);
        return switch (field) {
            case EPOCH -> {
                Numeric epoch =
                        Numeric.of(Times.EPOCH_SECOND * Times.MICROS_PER_SECOND, MICRO_SCALE);
                yield Numeric.of(local, MICRO_SCALE).add(epoch);
            }
            case JULIAN ->
                    Numeric.of(date + JULIAN_DAY_OF_EPOCH)
                            .add(Numeric.of(time).divide(Numeric.of(MICROS_PER_DAY)));
            default ->
                    field.micros() > 0
                            ? partOfTime(site, field, time)
                            : Numeric.of(partOfDate(site, field, date));
        };
    }

    @SqlFunction(value = "extract(text, timestamptz) numeric", volatility = STABLE)
    public static @Nullable Numeric extractFromInstant(CallSite site, Bytes unit, long instant) {
        if (!Times.isFiniteTimestamp(instant)) {
            return extractFromTimestamp(site, unit, instant);
        }
        return switch (field(site, unit)) {
            case EPOCH -> extractFromTimestamp(site, unit, instant);
            case TIMEZONE -> Numeric.of(Times.offsetSeconds(instant, site.zone()));
            case TIMEZONE_HOUR -> Numeric.of(Times.offsetSeconds(instant, site.zone()) / 3600);
            case TIMEZONE_MINUTE -> Numeric.of(Times.offsetSeconds(instant, site.zone()) / 60 % 60);
            default -> extractFromTimestamp(site, unit, Times.toLocal(instant, site.zone()));
        };
    }

    @SqlFunction("extract(text, time) numeric")
    public static Numeric extractFromTime(CallSite site, Bytes unit, long time) {
        return partOfTime(site, field(site, unit), time);
    }

    @SqlFunction("extract(text, interval) numeric")
    public static @Nullable Numeric extractFromInterval(CallSite site, Bytes unit, Interval span) {
        TimeField field = field(site, unit);
        if (span.infinitySign() != 0) {
            return partOfInfinity(
                    field == TimeField.DAY || field == TimeField.HOUR ? TimeField.EPOCH : field,
                    span.infinitySign());
        }
        int monthOfYear = span.months() % 12;
        return switch (field) {
            case EPOCH -> {
                long seconds =
                        span.months() / 12 * SECONDS_PER_YEAR
                                + ((long) monthOfYear * Interval.DAYS_PER_MONTH + span.days())
                                        * SECONDS_PER_DAY;
                yield Numeric.of(span.micros(), MICRO_SCALE).add(Numeric.of(seconds));
            }
            case DAY -> Numeric.of(span.days());
            case WEEK -> Numeric.of(span.days() / 7);
            case MONTH -> Numeric.of(monthOfYear);
            case QUARTER -> Numeric.of(monthOfYear / 3 + (span.months() < 0 ? -1 : 1));
            default ->
                    field.months() > 0
                            ? Numeric.of(span.months() / field.months())
                            : partOfTime(site, field, span.micros());
        };
    }

    @SqlFunction("date_part(text, date) float8")
    public static @Nullable Double datePartOfDate(CallSite site, Bytes unit, long date) {
        return datePartOfTimestamp(site, unit, Times.startOfDay(date));
    }

    @SqlFunction("date_part(text, timestamp) float8")
    public static @Nullable Double datePartOfTimestamp(CallSite site, Bytes unit, long local) {
        return toDouble(extractFromTimestamp(site, unit, local));
    }

    @SqlFunction(value = "date_part(text, timestamptz) float8", volatility = STABLE)
    public static @Nullable Double datePartOfInstant(CallSite site, Bytes unit, long instant) {
        return toDouble(extractFromInstant(site, unit, instant));
    }

    @SqlFunction("date_part(text, time) float8")
    public static double datePartOfTime(CallSite site, Bytes unit, long time) {
        return extractFromTime(site, unit, time).toDouble();
    }

    @SqlFunction("date_part(text, interval) float8")
    public static @Nullable Double datePartOfInterval(CallSite site, Bytes unit, Interval span) {
        return toDouble(extractFromInterval(site, unit, span));
    }

    @SqlFunction(value = "date_trunc(text, timestamp) timestamp", monotonicIn = 1)
    public static long truncateTimestamp(CallSite site, Bytes unit, long local) {
        TimeField field = field(site, unit);
        if (!Times.isFiniteTimestamp(local)) {
            // The unit must be one that a finite value could be cut to.
            truncateTimestamp(site, unit, 0);
            return local;
        }
        return field.micros() > 0
                ? local - Math.floorMod(local, field.micros())
                : Times.timestamp(truncateDate(site, field, Times.dateOf(local)), 0);
    }

    @SqlFunction(
            value = "date_trunc(text, timestamptz) timestamptz",
            volatility = STABLE,
            monotonicIn = 1)
    public static long truncateInstant(CallSite site, Bytes unit, long instant) {
        return truncateIn(site, unit, instant, site.zone());
    }

    @SqlFunction(value = "date_trunc(text, timestamptz, text) timestamptz", monotonicIn = 1)
    public static long truncateInZone(CallSite site, Bytes unit, long instant, String zone) {
        return truncateIn(site, unit, instant, site.zoneNamed(zone).at(instant));
    }

    @SqlFunction("date_trunc(text, interval) interval")
    public static Interval truncateInterval(CallSite site, Bytes unit, Interval span) {
        TimeField field = field(site, unit);
        if (span.infinitySign() != 0) {
            truncateInterval(site, unit, new Interval(0, 0, 0));
            return span;
        } else if (field.micros() > 0) {
            return new Interval(
                    span.months(), span.days(), span.micros() - span.micros() % field.micros());
        } else if (field.months() > 0) {
            return new Interval(span.months() - span.months() % field.months(), 0, 0);
        } else if (field == TimeField.DAY) {
            return new Interval(span.months(), span.days(), 0);
        }
        throw unsupported(site, field);
    }

    /// Units below a day keep the instant's own offset, which tells the two passes through a repeated hour apart.
    private static long truncateIn(CallSite site, Bytes unit, long instant, ZoneId zone) {
        long local = Times.toLocal(instant, zone);
        long truncated = truncateTimestamp(site, unit, local);
        return field(site, unit).micros() > 0
                ? truncated + (instant - local)
                : Times.toInstant(truncated, zone);
    }

    private static long truncateDate(CallSite site, TimeField field, long date) {
        LocalDate day = Times.localDate(date);
        return switch (field) {
            case DAY -> date;
            case WEEK -> date - day.getDayOfWeek().getValue() + 1;
            case MONTH -> date - day.getDayOfMonth() + 1;
            case QUARTER ->
                    Times.date(
                            LocalDate.of(day.getYear(), day.getMonth().firstMonthOfQuarter(), 1));
            case YEAR, DECADE, CENTURY, MILLENNIUM -> {
                int firstYear = field == TimeField.DECADE ? 0 : 1;
                int yearsPast = Math.floorMod(day.getYear() - firstYear, field.months() / 12);
                yield Times.date(LocalDate.of(day.getYear() - yearsPast, 1, 1));
            }
            default -> throw unsupported(site, field);
        };
    }

    private static long partOfDate(CallSite site, TimeField field, long date) {
        LocalDate day = Times.localDate(date);
        return switch (field) {
            case YEAR -> skipZero(day.getYear());
            case MONTH -> day.getMonthValue();
            case DAY -> day.getDayOfMonth();
            default -> rarerPartOfDate(site, field, date);
        };
    }

    private static long rarerPartOfDate(CallSite site, TimeField field, long date) {
        LocalDate day = Times.localDate(date);
        return switch (field) {
            case QUARTER -> (day.getMonthValue() + 2) / 3;
            case WEEK -> day.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR);
            case ISOYEAR -> skipZero(day.get(IsoFields.WEEK_BASED_YEAR));
            case DOW -> day.getDayOfWeek().getValue() % 7;
            case ISODOW -> day.getDayOfWeek().getValue();
            case DOY -> day.getDayOfYear();
            case DECADE -> Math.floorDiv(day.getYear(), 10);
            case CENTURY, MILLENNIUM -> skipZero(Math.ceilDiv(day.getYear(), field.months() / 12));
            case JULIAN -> date + JULIAN_DAY_OF_EPOCH;
            case EPOCH -> (date + Times.EPOCH_DAY) * SECONDS_PER_DAY;
            default -> throw unsupported(site, field);
        };
    }

    private static Numeric partOfTime(CallSite site, TimeField field, long micros) {
        return switch (field) {
            case HOUR -> Numeric.of(micros / Times.MICROS_PER_HOUR);
            case MINUTE -> Numeric.of(micros / Times.MICROS_PER_MINUTE % 60);
            case SECOND -> Numeric.of(micros % Times.MICROS_PER_MINUTE, MICRO_SCALE);
            case MILLISECOND -> Numeric.of(micros % Times.MICROS_PER_MINUTE, 3);
            case MICROSECOND -> Numeric.of(micros % Times.MICROS_PER_MINUTE);
            case EPOCH -> Numeric.of(micros, MICRO_SCALE);
            default -> throw unsupported(site, field);
        };
    }

    private static @Nullable Numeric partOfInfinity(TimeField field, long sign) {
        return !UNBOUNDED.contains(field)
                ? null
                : sign > 0 ? Numeric.POSITIVE_INFINITY : Numeric.NEGATIVE_INFINITY;
    }

    /// There is no year, century or millennium 0.
    private static int skipZero(int number) {
        return number > 0 ? number : number - 1;
    }

    private static @Nullable Double toDouble(@Nullable Numeric part) {
        return part == null ? null : part.toDouble();
    }

    static TimeField field(CallSite site, Bytes unit) {
        return site.<Optional<TimeField>>memo(0, unit, name -> TimeField.named(name.toString()))
                .orElseThrow(
                        () ->
                                Errors.invalidArgument(
                                        "unit \"%s\" not recognized for type %s",
                                        unit, site.argumentType(1).displayName()));
    }

    private static SqlError unsupported(CallSite site, TimeField field) {
        return SqlError.of(
                SqlState.FEATURE_NOT_SUPPORTED,
                "unit \"%s\" not supported for type %s",
                field.name().toLowerCase(Locale.ROOT),
                site.argumentType(1).displayName());
    }
}
