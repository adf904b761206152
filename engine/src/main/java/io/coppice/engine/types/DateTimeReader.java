package io.coppice.engine.types;

import java.time.LocalDate;
import java.time.Month;
import java.time.Year;

/// Reads dates, times and timestamps. The ISO form that files are full of is read straight from the
/// bytes; every other spelling goes to [DateTimeFields].
final class DateTimeReader {
    private static final long NOT_ISO = Long.MIN_VALUE;
    private static final int DATE_LENGTH = "2000-01-01".length();
    private static final int SECONDS_LENGTH = "2000-01-01 00:00:00".length();
    private static final int MAX_FRACTION_DIGITS = 6;

    private DateTimeReader() {}

    static long date(Bytes text, TextContext context) {
        long iso = text.length() == DATE_LENGTH ? isoDate(text.array(), text.start()) : NOT_ISO;
        return iso != NOT_ISO ? iso : new DateTimeFields(text.toString(), "date", context).date();
    }

    static long time(Bytes text, TextContext context) {
        return new DateTimeFields(text.toString(), "time", context).time();
    }

    static long timestamp(Bytes text, TextContext context) {
        long iso = isoTimestamp(text.array(), text.start(), text.end());
        return iso != NOT_ISO
                ? iso
                : new DateTimeFields(text.toString(), "timestamp", context).timestamp();
    }

    static long instant(Bytes text, TextContext context) {
        byte[] array = text.array();
        int sign = text.end() - "+00".length();
        boolean hasHours =
                text.length() > SECONDS_LENGTH && (array[sign] == '+' || array[sign] == '-');
        int hours = hasHours ? digits(array, sign + 1, 2) : 0;
        long local =
                hours < 0 || hours > DateTimeFields.MAX_OFFSET_HOURS
                        ? NOT_ISO
                        : isoTimestamp(array, text.start(), hasHours ? sign : text.end());
        if (local == NOT_ISO) {
            return new DateTimeFields(text.toString(), "timestamp with time zone", context)
                    .instant();
        }
        return hasHours
                ? local + (array[sign] == '+' ? -hours : hours) * Times.MICROS_PER_HOUR
                : Times.toInstant(local, context.zone());
    }

    private static long isoDate(byte[] array, int start) {
        int year = digits(array, start, 4);
        int month = digits(array, start + 5, 2);
        int day = digits(array, start + 8, 2);
        boolean valid =
                array[start + 4] == '-'
                        && array[start + 7] == '-'
                        && year > 0
                        && month >= 1
                        && month <= 12
                        && day >= 1
                        && day <= Month.of(month).length(Year.isLeap(year));
        return valid ? Times.date(LocalDate.of(year, month, day)) : NOT_ISO;
    }

    private static long isoTimestamp(byte[] array, int start, int end) {
        int fractionDigits = Math.max(0, end - start - SECONDS_LENGTH - 1);
        if (end - start < SECONDS_LENGTH || fractionDigits > MAX_FRACTION_DIGITS) {
            return NOT_ISO;
        }
        long date = isoDate(array, start);
        long hour = digits(array, start + 11, 2);
        long minute = digits(array, start + 14, 2);
        long second = digits(array, start + 17, 2);
        long fraction = digits(array, start + SECONDS_LENGTH + 1, fractionDigits);
        boolean punctuated =
                (array[start + 10] == ' ' || array[start + 10] == 'T')
                        && array[start + 13] == ':'
                        && array[start + 16] == ':'
                        && (end - start == SECONDS_LENGTH || array[start + SECONDS_LENGTH] == '.');
        if (!punctuated
                || date == NOT_ISO
                || (hour | minute | second | fraction) < 0
                || hour > 23
                || minute > 59
                || second > 59) {
            return NOT_ISO;
        }
        return date * Times.MICROS_PER_DAY
                + ((hour * 60 + minute) * 60 + second) * Times.MICROS_PER_SECOND
                + fraction * Numeric.powerOfTen(MAX_FRACTION_DIGITS - fractionDigits);
    }

    /// The number that `count` digits spell, or -1.
    private static int digits(byte[] array, int start, int count) {
        int value = 0;
        for (int i = start; i < start + count; i++) {
            if (array[i] < '0' || array[i] > '9') {
                return -1;
            }
            value = value * 10 + (array[i] - '0');
        }
        return value;
    }
}
