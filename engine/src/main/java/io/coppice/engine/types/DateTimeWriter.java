package io.coppice.engine.types;

import java.time.LocalDate;
import java.time.ZoneId;
import java.util.StringJoiner;

/// Writes dates and times in the ISO style, and intervals in PostgreSQL's own.
public final class DateTimeWriter {
    private DateTimeWriter() {}

    static String date(long date) {
        if (!Times.isFiniteDate(date)) {
            return infinity(date);
        }
        LocalDate day = Times.localDate(date);
        return appendDate(new StringBuilder(), day).append(era(day)).toString();
    }

    static String time(long micros) {
        return appendTime(new StringBuilder(), micros).toString();
    }

    static String timestamp(long timestamp) {
        return dateTime(timestamp, ' ', "");
    }

    static String instant(long instant, ZoneId zone) {
        return Times.isFiniteTimestamp(instant)
                ? dateTime(
                        Times.toLocal(instant, zone),
                        ' ',
                        offset(Times.offsetSeconds(instant, zone), false))
                : infinity(instant);
    }

    public static String dateTime(long local, char separator, String offset) {
        if (!Times.isFiniteTimestamp(local)) {
            return infinity(local);
        }
        LocalDate day = Times.localDate(Times.dateOf(local));
        StringBuilder out = appendDate(new StringBuilder(32), day).append(separator);
        return appendTime(out, Math.floorMod(local, Times.MICROS_PER_DAY))
                .append(offset)
                .append(era(day))
                .toString();
    }

    /// An offset from UTC such as `+02` or `-03:30`.
    public static String offset(int seconds, boolean alwaysMinutes) {
        int size = Math.abs(seconds);
        StringBuilder out =
                appendPadded(new StringBuilder(seconds < 0 ? "-" : "+"), size / 3600, 2);
        if (alwaysMinutes || size % 3600 != 0) {
            appendPadded(out.append(':'), size / 60 % 60, 2);
        }
        return (size % 60 == 0 ? out : appendPadded(out.append(':'), size % 60, 2)).toString();
    }

    static String interval(Interval interval) {
        if (interval.infinitySign() != 0) {
            return infinity(interval.infinitySign());
        }
        int[] counts = {interval.months() / 12, interval.months() % 12, interval.days()};
        String[] units = {" year", " mon", " day"};
        var parts = new StringJoiner(" ");
        boolean afterNegative = false;
        for (int i = 0; i < counts.length; i++) {
            if (counts[i] != 0) {
                parts.add(
                        (afterNegative && counts[i] > 0 ? "+" : "")
                                + counts[i]
                                + units[i]
                                + (counts[i] == 1 ? "" : "s"));
                afterNegative = counts[i] < 0;
            }
        }
        if (interval.micros() != 0 || parts.length() == 0) {
            parts.add(
                    appendTime(
                            new StringBuilder(
                                    interval.micros() < 0 ? "-" : afterNegative ? "+" : ""),
                            interval.micros()));
        }
        return parts.toString();
    }

    private static StringBuilder appendDate(StringBuilder out, LocalDate day) {
        appendPadded(out, day.getYear() > 0 ? day.getYear() : 1 - day.getYear(), 4).append('-');
        return appendPadded(
                appendPadded(out, day.getMonthValue(), 2).append('-'), day.getDayOfMonth(), 2);
    }

    /// Leaves out the sign.
    private static StringBuilder appendTime(StringBuilder out, long micros) {
        long seconds = Math.abs(micros / Times.MICROS_PER_SECOND);
        appendPadded(out, seconds / 3600, 2).append(':');
        appendPadded(appendPadded(out, seconds / 60 % 60, 2).append(':'), seconds % 60, 2);
        long fraction = Math.abs(micros % Times.MICROS_PER_SECOND);
        if (fraction != 0) {
            appendPadded(out.append('.'), fraction, 6);
            while (out.charAt(out.length() - 1) == '0') {
                out.setLength(out.length() - 1);
            }
        }
        return out;
    }

    private static StringBuilder appendPadded(StringBuilder out, long value, int width) {
        for (int digits = width - 1; digits > 0 && value < Numeric.powerOfTen(digits); digits--) {
            out.append('0');
        }
        return out.append(value);
    }

    private static String era(LocalDate day) {
        return day.getYear() > 0 ? "" : " BC";
    }

    private static String infinity(long sign) {
        return sign > 0 ? "infinity" : "-infinity";
    }
}
