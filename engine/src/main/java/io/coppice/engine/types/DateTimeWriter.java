package io.coppice.engine.types;

import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/// Writes dates and times in each [DateStyle].
public final class DateTimeWriter {
    private DateTimeWriter() {}

    public static String date(long date, DateStyle style) {
        if (!Times.isFiniteDate(date)) {
            return infinity(date);
        }
        LocalDate day = Times.localDate(date);
        StringBuilder out = new StringBuilder();
        return (style.form() == DateStyle.Form.ISO
                        ? appendDate(out, day)
                        : appendTraditional(out, day, style))
                .append(era(day))
                .toString();
    }

    static String time(long micros) {
        return appendTime(new StringBuilder(), micros).toString();
    }

    static String timestamp(long timestamp, DateStyle style) {
        return style.form() == DateStyle.Form.ISO || !Times.isFiniteTimestamp(timestamp)
                ? dateTime(timestamp, ' ', "")
                : traditional(timestamp, style, "");
    }

    static String instant(long instant, TextContext context) {
        if (!Times.isFiniteTimestamp(instant)) {
            return infinity(instant);
        }
        int offset = Times.offsetSeconds(instant, context.zone());
        long local = instant + offset * Times.MICROS_PER_SECOND;
        return context.dateStyle().form() == DateStyle.Form.ISO
                ? dateTime(local, ' ', offset(offset, false))
                : traditional(local, context.dateStyle(), " " + context.abbreviationAt(instant));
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

    /// Outside the ISO style, the day or the month comes first.
    private static StringBuilder appendTraditional(
            StringBuilder out, LocalDate day, DateStyle style) {
        boolean isGerman = style.form() == DateStyle.Form.GERMAN;
        boolean dayFirst = isGerman || style.order() == DateStyle.Order.DMY;
        char separator = style.form() == DateStyle.Form.SQL ? '/' : isGerman ? '.' : '-';
        appendPadded(out, dayFirst ? day.getDayOfMonth() : day.getMonthValue(), 2)
                .append(separator);
        appendPadded(out, dayFirst ? day.getMonthValue() : day.getDayOfMonth(), 2)
                .append(separator);
        return appendYear(out, day);
    }

    private static String traditional(long local, DateStyle style, String zone) {
        LocalDate day = Times.localDate(Times.dateOf(local));
        long time = Math.floorMod(local, Times.MICROS_PER_DAY);
        StringBuilder out = new StringBuilder();
        if (style.form() == DateStyle.Form.POSTGRES) {
            String pattern = style.order() == DateStyle.Order.DMY ? "EEE dd MMM " : "EEE MMM dd ";
            out.append(DateTimeFormatter.ofPattern(pattern, Locale.US).format(day));
            appendYear(appendTime(out, time).append(' '), day);
        } else {
            appendTime(appendTraditional(out, day, style).append(' '), time);
        }
        return out.append(zone).append(era(day)).toString();
    }

    private static StringBuilder appendYear(StringBuilder out, LocalDate day) {
        return appendPadded(out, day.getYear() > 0 ? day.getYear() : 1 - day.getYear(), 4);
    }

    private static StringBuilder appendDate(StringBuilder out, LocalDate day) {
        appendYear(out, day).append('-');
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

    static String infinity(long sign) {
        return sign > 0 ? "infinity" : "-infinity";
    }
}
