package io.coppice.engine.function.builtin;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.builtin.TimeTemplate.Code;
import io.coppice.engine.types.Times;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.Month;
import java.time.ZoneId;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// Reads one text by a [TimeTemplate], as leniently as PostgreSQL: blanks are skipped, any separator
/// stands for any other, and the text may end early.
final class TemplateReader {
    private static final Pattern OFFSET = Pattern.compile("([+-]?)(\\d{1,2})(?::(\\d\\d))?");
    private static final List<String> MONTHS = Stream.of(Month.values()).map(Month::name).toList();
    private static final List<String> DAYS =
            Stream.of(DayOfWeek.values()).map(DayOfWeek::name).toList();

    private final String text;
    private final Map<Code, Integer> fields = new EnumMap<>(Code.class);
    private int position;
    private int offsetSign = 1;

    TemplateReader(TimeTemplate template, String text) {
        this.text = text;
        List<TimeTemplate.Part> parts = template.parts();
        for (int i = 0; i < parts.size() && !text.substring(position).isBlank(); i++) {
            TimeTemplate.Part part = parts.get(i);
            Code next = i + 1 < parts.size() ? parts.get(i + 1).code() : null;
            if (part.code() == null) {
                skip(part.text(), next == Code.TZH || next == Code.OF);
            } else {
                skipBlanks();
                read(part.code(), part, next != null && next.width > 0 && !part.bare());
                position = Math.min(text.length(), position + part.ordinal().length());
            }
        }
    }

    long date() {
        if (fields.containsKey(Code.J)) {
            return Times.checkDate(get(Code.J, 0) - TimeParts.JULIAN_DAY_OF_EPOCH);
        }
        if (fields.containsKey(Code.WW)) {
            fields.put(Code.DDD, Math.min(get(Code.WW, 1), 99) * 7 - 6);
        }
        int year = fields.getOrDefault(Code.YYYY, 0);
        try {
            if (Stream.of(Code.IYYY, Code.IW, Code.ID).anyMatch(fields::containsKey)) {
                return isoWeekDate();
            }
            LocalDate first = LocalDate.of(get(Code.BC, 0) == 1 ? 1 - year : year, 1, 1);
            LocalDate day =
                    fields.containsKey(Code.DDD)
                            ? first.withDayOfYear(get(Code.DDD, 1))
                            : first.withMonth(Math.max(1, get(Code.MM, 1)))
                                    .withDayOfMonth(Math.max(1, get(Code.DD, 1)));
            return Times.checkDate(Times.date(day));
        } catch (DateTimeException _) {
            throw outOfRange();
        }
    }

    /// The first ISO week is the one with the fourth of January.
    private long isoWeekDate() {
        if (Stream.of(Code.YYYY, Code.MM, Code.DD, Code.DDD).anyMatch(fields::containsKey)) {
            throw SqlError.of(
                            SqlState.INVALID_DATETIME_FORMAT,
                            "invalid combination of date conventions")
                    .hint(
                            "Do not mix Gregorian and ISO week date conventions in a formatting template.");
        }
        if (!fields.containsKey(Code.IW)) {
            return Times.checkDate(Times.date(LocalDate.of(get(Code.IYYY, 0), 1, 1)));
        }
        return Times.checkDate(
                Times.date(LocalDate.of(get(Code.IYYY, 0), 1, 4).with(DayOfWeek.MONDAY))
                        + 7L * (get(Code.IW, 1) - 1)
                        + get(Code.ID, 1)
                        - 1);
    }

    long instant(ZoneId zone) {
        int clockHour = get(Code.HH12, 12);
        if (clockHour < 1 || clockHour > 12) {
            throw SqlError.of(
                    SqlState.INVALID_DATETIME_FORMAT,
                    "hour \"%d\" is invalid for the 12-hour clock",
                    clockHour);
        }
        long hour = get(Code.HH24, clockHour % 12 + 12 * get(Code.PM, 0));
        if (hour > 23 || get(Code.MI, 0) > 59 || get(Code.SS, 0) > 59) {
            throw outOfRange();
        }
        long local =
                Times.timestamp(
                        date(),
                        ((hour * 60 + get(Code.MI, 0)) * 60 + get(Code.SS, 0) + get(Code.SSSS, 0))
                                        * Times.MICROS_PER_SECOND
                                + get(Code.US, 0));
        return fields.containsKey(Code.TZH)
                ? local
                        - offsetSign
                                * (get(Code.TZH, 0) * 60L + get(Code.TZM, 0))
                                * Times.MICROS_PER_MINUTE
                : Times.toInstant(local, zone);
    }

    /// @param crowded whether digits of the next code follow without a separator
    private void read(Code code, TimeTemplate.Part part, boolean crowded) {
        switch (code) {
            case MONTH, MON -> fields.put(Code.MM, 1 + oneOf(MONTHS, code == Code.MON, part));
            case DAY, DY -> oneOf(DAYS, code == Code.DY, part);
            case AM, PM -> {
                List<String> words =
                        part.text().contains(".") ? List.of("A.M.", "P.M.") : List.of("AM", "PM");
                fields.put(Code.PM, oneOf(words, false, part));
            }
            case AD, BC -> {
                List<String> words =
                        part.text().contains(".") ? List.of("A.D.", "B.C.") : List.of("AD", "BC");
                fields.put(Code.BC, oneOf(words, false, part));
            }
            case TZH, OF -> readOffset(code == Code.OF, part);
            case YYY, YY, Y -> {
                String digits = digits(code, part, crowded);
                int year = Integer.parseInt(digits);
                fields.put(Code.YYYY, digits.length() >= 4 ? year : year + centuryOf(year));
            }
            case MS, US, FF1, FF2, FF3, FF4, FF5, FF6 ->
                    fields.merge(
                            Code.US,
                            Integer.valueOf(
                                    (digits(code, part, crowded) + "00000").substring(0, 6)),
                            Integer::sum);
            case HH, HH12 -> fields.put(Code.HH12, Integer.valueOf(digits(code, part, crowded)));
            case SSSS, SSSSS -> fields.put(Code.SSSS, Integer.valueOf(digits(code, part, crowded)));
            case HH24, MI, SS, YYYY, MM, DDD, DD, D, Q, TZM ->
                    fields.put(code, Integer.valueOf(digits(code, part, crowded)));
            case IYYY, IW, ID, WW, J ->
                    fields.put(code, Integer.valueOf(digits(code, part, crowded)));
            case Y_YYY, IYY, IY, I, IDDD, W, CC, RM, TZ ->
                    throw SqlError.unsupported("reading the template code \"%s\"", part.text());
        }
    }

    private static int centuryOf(int year) {
        return year < 70 ? 2000 : year < 100 ? 1900 : year < 520 ? 2000 : 1000;
    }

    private void readOffset(boolean withMinutes, TimeTemplate.Part part) {
        Matcher offset = OFFSET.matcher(text).region(position, text.length());
        if (!offset.lookingAt()) {
            throw invalid(part, 2);
        }
        offsetSign = offset.group(1).equals("-") ? -1 : 1;
        fields.put(Code.TZH, Integer.valueOf(offset.group(2)));
        if (withMinutes && offset.group(3) != null) {
            fields.put(Code.TZM, Integer.valueOf(offset.group(3)));
        }
        position = withMinutes ? offset.end() : offset.end(2);
    }

    private String digits(Code code, TimeTemplate.Part part, boolean crowded) {
        int start = position;
        int end = start;
        while (end < text.length()
                && end - start < (crowded ? code.width : 9)
                && text.charAt(end) >= '0'
                && text.charAt(end) <= '9') {
            end++;
        }
        if (end == start) {
            throw invalid(part, code.width).detail("Value must be an integer.");
        }
        position = end;
        return text.substring(start, end);
    }

    private int oneOf(List<String> words, boolean abbreviated, TimeTemplate.Part part) {
        for (int i = 0; i < words.size(); i++) {
            int length = abbreviated ? 3 : words.get(i).length();
            if (text.regionMatches(true, position, words.get(i), 0, length)) {
                position += length;
                return i;
            }
        }
        throw invalid(part, text.substring(position).replaceFirst("(?s)\\s.*", "").length())
                .detail("The given value did not match any of the allowed values for this field.");
    }

    /// @param beforeSign whether a sign in the text belongs to the next code
    private void skip(String literal, boolean beforeSign) {
        for (int i = 0; i < literal.length(); i++) {
            char expected = literal.charAt(i);
            boolean more =
                    position < text.length()
                            && !(beforeSign && "+-".indexOf(text.charAt(position)) >= 0);
            position +=
                    more
                                    && (Character.isLetterOrDigit(expected)
                                            || !Character.isLetterOrDigit(text.charAt(position)))
                            ? 1
                            : 0;
        }
    }

    private void skipBlanks() {
        position = text.length() - text.substring(position).stripLeading().length();
    }

    private int get(Code code, int fallback) {
        return fields.getOrDefault(code, fallback);
    }

    private SqlError invalid(TimeTemplate.Part part, int length) {
        return SqlError.of(
                SqlState.INVALID_DATETIME_FORMAT,
                "invalid value \"%s\" for \"%s\"",
                text.substring(position, Math.min(text.length(), position + length)),
                part.text());
    }

    private SqlError outOfRange() {
        return SqlError.of(
                SqlState.DATETIME_FIELD_OVERFLOW,
                "date/time field value out of range: \"%s\"",
                text);
    }
}
