package io.coppice.engine.function.builtin;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.builtin.TimeTemplate.Code;
import io.coppice.engine.function.builtin.TimeTemplate.Part;
import io.coppice.engine.types.Jsonb;
import io.coppice.engine.types.Modifiers;
import io.coppice.engine.types.NamedZone;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.Times;
import io.coppice.engine.types.TypeKind;
import io.coppice.engine.types.ZonedTime;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// The numbers that a [TemplateReader] has found, and the date and time that they make. A zero counts as not given.
final class TemplateFields {
    private static final Set<Code> OF_ISO_WEEKS =
            EnumSet.of(Code.IYYY, Code.IYY, Code.IY, Code.I, Code.IW, Code.ID, Code.IDDD);
    private static final Set<Code> GREGORIAN =
            EnumSet.of(
                    Code.Y_YYY,
                    Code.YYYY,
                    Code.YYY,
                    Code.YY,
                    Code.Y,
                    Code.MONTH,
                    Code.MON,
                    Code.MM,
                    Code.RM,
                    Code.DDD,
                    Code.DD,
                    Code.D,
                    Code.WW,
                    Code.W);
    private static final Set<Code> OF_TWELVE_HOURS =
            EnumSet.of(Code.HH, Code.HH12, Code.AM, Code.PM);

    private static final Set<Code> OF_ZONES = EnumSet.of(Code.TZ, Code.OF, Code.TZH, Code.TZM);
    private static final Set<Code> OF_TIMES = EnumSet.range(Code.HH24, Code.PM);
    private static final Set<Code> OF_DATES = EnumSet.range(Code.Y_YYY, Code.RM);

    private final String text;
    private final Map<Code, Integer> values = new EnumMap<>(Code.class);
    private final Set<Code> used = EnumSet.noneOf(Code.class);
    private int yearDigits;
    private int decimals = 6;
    private boolean offsetNegative;
    private @Nullable NamedZone zone;

    TemplateFields(String text) {
        this.text = text;
    }

    void noteCalendar(Code code) {
        used.add(code);
        if (usesAny(OF_ISO_WEEKS) && usesAny(GREGORIAN)) {
            throw SqlError.of(
                            SqlState.INVALID_DATETIME_FORMAT,
                            "invalid combination of date conventions")
                    .hint(
                            "Do not mix Gregorian and ISO week date conventions in a formatting template.");
        }
    }

    void set(Code field, int value, Part part) {
        if (get(field) != 0 && get(field) != value) {
            throw SqlError.of(
                            SqlState.INVALID_DATETIME_FORMAT,
                            "conflicting values for \"%s\" field in formatting string",
                            part.text())
                    .detail("This value contradicts a previous setting for the same field type.");
        }
        values.put(field, value);
    }

    void setYear(int year, int digits, Part part) {
        set(Code.YYYY, year, part);
        yearDigits = digits;
    }

    void setFraction(Code code, int value, Part part) {
        set(code == Code.MS ? code : Code.US, value, part);
        decimals = code == Code.MS ? decimals : code.width;
    }

    void setOffsetNegative(boolean negative) {
        offsetNegative = negative;
    }

    void setZone(NamedZone named) {
        zone = named;
    }

    long date() {
        timeOfDay();
        try {
            return Times.checkDate(Times.date(day()));
        } catch (DateTimeException | ArithmeticException _) {
            throw outOfRange();
        }
    }

    long instant(ZoneId sessionZone) {
        long local = Times.timestamp(date(), timeOfDay());
        long instant = (zone != null ? zone : NamedZone.of(offsetOr(sessionZone))).toInstant(local);
        return (Long) SqlType.TIMESTAMPTZ.withModifier(decimals).fit(instant);
    }

    /// A value of the type that has just the parts that the template has.
    Jsonb.JsonDateTime item() {
        boolean zoned = usesAny(OF_ZONES);
        if (!usesAny(OF_TIMES)) {
            if (zoned || !usesAny(OF_DATES)) {
                throw SqlError.of(
                        SqlState.INVALID_DATETIME_FORMAT,
                        "datetime format is %s not timed",
                        zoned && usesAny(OF_DATES) ? "zoned but" : "not dated and");
            }
            return new Jsonb.JsonDateTime(SqlType.DATE, date(), 0);
        }
        long micros = Modifiers.roundTime(timeOfDay(), decimals);
        long local = usesAny(OF_DATES) ? Times.timestamp(date(), micros) : micros;
        if (!zoned) {
            return new Jsonb.JsonDateTime(
                    usesAny(OF_DATES) ? SqlType.TIMESTAMP : SqlType.TIME, local, 0);
        }
        long instant =
                (zone != null ? zone : NamedZone.of(offsetOr(ZoneOffset.UTC))).toInstant(local);
        int secondsEast = (int) ((local - instant) / Times.MICROS_PER_SECOND);
        return usesAny(OF_DATES)
                ? new Jsonb.JsonDateTime(SqlType.TIMESTAMPTZ, instant, secondsEast)
                : new Jsonb.JsonDateTime(
                        SqlType.of(TypeKind.TIMETZ), new ZonedTime(micros, secondsEast).pack(), 0);
    }

    private ZoneId offsetOr(ZoneId sessionZone) {
        if (!values.containsKey(Code.TZH) && !values.containsKey(Code.TZM)) {
            return sessionZone;
        }
        if (!isBelow(16, get(Code.TZH)) || !isBelow(60, get(Code.TZM))) {
            throw SqlError.of(
                    SqlState.INVALID_TIME_ZONE_DISPLACEMENT_VALUE,
                    "time zone displacement out of range: \"%s\"",
                    text);
        }
        return ZoneOffset.ofTotalSeconds(
                (offsetNegative ? -60 : 60) * (get(Code.TZH) * 60 + get(Code.TZM)));
    }

    private long timeOfDay() {
        int ofDay = get(Code.SSSS);
        int hour = get(Code.HH24, ofDay / 3600);
        int minute = get(Code.MI, ofDay / 60 % 60);
        int second = get(Code.SS, ofDay % 60);
        if (usesAny(OF_TWELVE_HOURS)) {
            if (hour < 1 || hour > 12) {
                throw SqlError.of(
                                SqlState.INVALID_DATETIME_FORMAT,
                                "hour \"%d\" is invalid for the 12-hour clock",
                                hour)
                        .hint("Use the 24-hour clock, or give an hour between 1 and 12.");
            }
            hour = hour % 12 + 12 * get(Code.PM);
        }
        long fraction = get(Code.MS) * 1000L + get(Code.US);
        if (!isBelow(24, hour)
                || !isBelow(60, minute)
                || !isBelow(60, second)
                || !isBelow(Times.MICROS_PER_SECOND, fraction)) {
            throw outOfRange();
        }
        return ((hour * 60L + minute) * 60 + second) * Times.MICROS_PER_SECOND + fraction;
    }

    /// The finer codes override what the coarser ones imply.
    private LocalDate day() {
        boolean byIsoWeeks = usesAny(OF_ISO_WEEKS);
        LocalDate implied = LocalDate.of(year(), 1, 1);
        int week = get(Code.WW);
        long dayOfYear = week != 0 && !byIsoWeeks ? 7L * week - 6 : get(Code.DDD);
        if (get(Code.J) != 0) {
            implied = Times.localDate(get(Code.J) - TimeParts.JULIAN_DAY_OF_EPOCH);
        }
        if (week != 0 && byIsoWeeks) {
            int afterMonday = get(Code.D, 2) == 1 ? 6 : get(Code.D, 2) - 2;
            implied = firstIsoMonday(implied.getYear()).plusWeeks(week - 1L).plusDays(afterMonday);
        }
        int month = get(Code.MM, implied.getMonthValue());
        int day =
                get(Code.W) != 0
                        ? Math.toIntExact(7L * get(Code.W) - 6)
                        : get(Code.DD, implied.getDayOfMonth());
        if (dayOfYear == 0 || (month > 1 && day > 1)) {
            return LocalDate.of(implied.getYear(), month, day);
        }
        if (implied.getYear() == 0 && get(Code.BC) == 0) {
            throw SqlError.of(
                    SqlState.INVALID_DATETIME_FORMAT,
                    "cannot calculate day of year without year information");
        }
        if (byIsoWeeks) {
            return firstIsoMonday(implied.getYear()).plusDays(dayOfYear - 1);
        }
        LocalDate counted = implied.withDayOfYear(Math.toIntExact(dayOfYear));
        return LocalDate.of(
                counted.getYear(),
                month > 1 ? month : counted.getMonthValue(),
                day > 1 ? day : counted.getDayOfMonth());
    }

    /// The first ISO week is the one with the fourth of January.
    private static LocalDate firstIsoMonday(int year) {
        return LocalDate.of(year, 1, 4).with(DayOfWeek.MONDAY);
    }

    /// Zero for 1 BC.
    private int year() {
        int era = get(Code.BC) == 1 ? -1 : 1;
        long year = (long) era * get(Code.YYYY);
        long century = (long) era * get(Code.CC);
        if (century != 0 && year == 0) {
            year = century > 0 ? century * 100 - 99 : century * 100;
        } else if (century != 0 && yearDigits <= 2) {
            long within = Math.floorMod(get(Code.YYYY) - 1, 100) + 1L;
            year = Long.signum(century) * ((Math.abs(century) - 1) * 100 + within);
        }
        return Math.toIntExact(year < 0 ? year + 1 : year);
    }

    private boolean usesAny(Set<Code> codes) {
        return !Collections.disjoint(used, codes);
    }

    private int get(Code field) {
        return values.getOrDefault(field, 0);
    }

    private int get(Code field, int fallback) {
        return get(field) != 0 ? get(field) : fallback;
    }

    private static boolean isBelow(long limit, long value) {
        return value >= 0 && value < limit;
    }

    private SqlError outOfRange() {
        return SqlError.of(
                SqlState.DATETIME_FIELD_OVERFLOW,
                "date/time field value out of range: \"%s\"",
                text);
    }
}
