package io.coppice.engine.function.builtin;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.builtin.TimeTemplate.Code;
import io.coppice.engine.function.builtin.TimeTemplate.Part;
import io.coppice.engine.types.NamedZone;
import io.coppice.engine.types.Numeric;
import io.coppice.engine.types.TextContext;
import io.coppice.engine.types.ZoneAbbreviations;
import java.time.DayOfWeek;
import java.time.Month;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// Reads one text by a [TimeTemplate], as leniently as PostgreSQL: blanks are skipped, any separator
/// stands for any other, and the text may end early. After `FX`, each character of the template takes one.
final class TemplateReader {
    private static final Pattern INTEGER = Pattern.compile("[+-]?\\d+");
    private static final Pattern GROUPED_YEAR = Pattern.compile("([+-]?\\d{1,6}),(\\d{1,3})");
    private static final int LONGEST_ABBREVIATION = 10;
    private static final List<String> MONTHS = Stream.of(Month.values()).map(Month::name).toList();
    private static final List<String> DAYS =
            Stream.of(DayOfWeek.values()).map(day -> day.minus(1).name()).toList();

    private final String text;
    private final TextContext context;
    private final TemplateFields fields;
    private int position;
    private boolean exact;

    /// How many more blanks and separators the text has had than the template, since the last code.
    private int surplus;

    private TemplateReader(String text, TextContext context) {
        this.text = text;
        this.context = context;
        fields = new TemplateFields(text);
    }

    static TemplateFields read(TimeTemplate template, String text, TextContext context) {
        TemplateReader reader = new TemplateReader(text, context);
        List<Part> parts = template.parts();
        for (int i = 0; i < parts.size() && reader.position < text.length(); i++) {
            Part part = parts.get(i);
            Code code = part.code();
            reader.exact |= code == Code.FX;
            if (code != null || i == 0) {
                reader.skipSpareBlanks();
            }
            if (code == null) {
                reader.skip(part);
            } else {
                reader.read(code, part, isCrowded(parts, i));
                reader.position =
                        Math.min(text.length(), reader.position + part.ordinal().length());
                reader.surplus = 0;
                reader.skipSpareBlanks();
            }
        }
        return reader.fields;
    }

    /// As the standard has it: the text must match the whole template, and no more.
    static TemplateFields readStrictly(TimeTemplate template, String text, TextContext context) {
        TemplateReader reader = new TemplateReader(text, context);
        reader.exact = true;
        List<Part> parts = template.parts();
        for (int i = 0; i < parts.size(); i++) {
            Part part = parts.get(i);
            if (reader.position == text.length()) {
                throw mismatch("input string is too short for datetime format");
            }
            if (part.code() == null) {
                reader.match(part);
            } else {
                reader.read(part.code(), part, isCrowded(parts, i));
            }
        }
        if (!text.substring(reader.position).isBlank()) {
            throw mismatch("trailing characters remain in input string after datetime format");
        }
        return reader.fields;
    }

    private void match(Part literal) {
        if (!text.startsWith(literal.text(), position)) {
            throw mismatch(
                    "unmatched format %s \"%s\"",
                    literal.isSeparator() ? "separator" : "character", literal.text());
        }
        position += literal.text().length();
    }

    private static SqlError mismatch(String format, Object... arguments) {
        return SqlError.of(SqlState.INVALID_DATETIME_FORMAT, format, arguments);
    }

    private static boolean isCrowded(List<Part> parts, int place) {
        Part part = parts.get(place);
        return place + 1 < parts.size()
                && parts.get(place + 1).startsWithDigit()
                && !part.bare()
                && part.ordinal().isEmpty();
    }

    /// @param crowded whether digits of the next code follow without a separator
    private void read(Code code, Part part, boolean crowded) {
        fields.noteCalendar(code);
        boolean dotted = part.text().contains(".");
        switch (code) {
            case FX -> {}
            case MONTH, MON -> fields.set(Code.MM, 1 + oneOf(MONTHS, code == Code.MON, part), part);
            case RM -> fields.set(Code.MM, 1 + oneOf(TimeTemplate.ROMAN_MONTHS, false, part), part);
            case DAY, DY -> fields.set(Code.D, 1 + oneOf(DAYS, code == Code.DY, part), part);
            case ID -> {
                int day = integer(code.width, part, crowded);
                fields.set(Code.D, day >= 7 ? 1 : day + 1, part);
            }
            case AM, PM ->
                    fields.set(
                            Code.PM,
                            oneOf(
                                    dotted ? List.of("A.M.", "P.M.") : List.of("AM", "PM"),
                                    false,
                                    part),
                            part);
            case AD, BC ->
                    fields.set(
                            Code.BC,
                            oneOf(
                                    dotted ? List.of("A.D.", "B.C.") : List.of("AD", "BC"),
                                    false,
                                    part),
                            part);
            case TZ -> readZone(part, crowded);
            case OF -> readOffset(part, crowded);
            case TZH -> readOffsetHours(part, crowded);
            case Y_YYY -> readGroupedYear(part);
            case YYYY, IYYY, YYY, IYY, YY, IY, Y, I -> {
                int start = position;
                int year = integer(code.width, part, crowded);
                fields.setYear(
                        code.width < 4 && position - start < 4 ? nearestYear(year) : year,
                        code.width,
                        part);
            }
            case MS, US, FF1, FF2, FF3, FF4, FF5, FF6 -> {
                int start = position;
                int digits = integer(code.width, part, crowded);
                int missing = Math.max(0, (code == Code.MS ? 3 : 6) - (position - start));
                fields.setFraction(code, digits * (int) Numeric.powerOfTen(missing), part);
            }
            case HH, HH12, HH24 -> fields.set(Code.HH24, integer(code.width, part, crowded), part);
            case SSSS, SSSSS ->
                    fields.set(Code.SSSS, integer(part.text().length(), part, crowded), part);
            case DDD, IDDD -> fields.set(Code.DDD, integer(code.width, part, crowded), part);
            case WW, IW -> fields.set(Code.WW, integer(code.width, part, crowded), part);
            case Q -> integer(code.width, part, crowded);
            case MI, SS, MM, DD, D, W, CC, J, TZM ->
                    fields.set(code, integer(code.width, part, crowded), part);
        }
    }

    /// The one that is nearest to 2020.
    private static int nearestYear(int lastDigits) {
        if (lastDigits < 100) {
            return lastDigits + (lastDigits < 70 ? 2000 : 1900);
        }
        return lastDigits + (lastDigits < 520 ? 2000 : 1000);
    }

    private void readGroupedYear(Part part) {
        Matcher year = GROUPED_YEAR.matcher(text).region(position, text.length());
        if (!year.lookingAt()) {
            throw invalid(part, text.length());
        }
        fields.setYear(
                Integer.parseInt(year.group(1)) * 1000 + Integer.parseInt(year.group(2)), 4, part);
        position = year.end();
    }

    private void readZone(Part part, boolean crowded) {
        int letters = 0;
        while (letters < LONGEST_ABBREVIATION && Character.isLetter(peek(letters))) {
            letters++;
        }
        if (letters == 0) {
            readOffset(part, crowded);
            return;
        }
        for (; letters > 0; letters--) {
            NamedZone zone =
                    ZoneAbbreviations.find(
                            text.substring(position, position + letters), context.zoneName());
            if (zone != null) {
                fields.setZone(zone);
                position += letters;
                return;
            }
        }
        throw invalid(part, text.length()).detail("Time zone abbreviation is not recognized.");
    }

    private void readOffset(Part part, boolean crowded) {
        readOffsetHours(part, crowded);
        if (peek(0) == ':') {
            position++;
            fields.set(Code.TZM, integer(2, part, crowded), part);
        }
    }

    /// The sign may have been taken for a separator.
    private void readOffsetHours(Part part, boolean crowded) {
        boolean signed = "+- ".indexOf(peek(0)) >= 0;
        position += signed ? 1 : 0;
        fields.setOffsetNegative((signed || surplus > 0) && peek(-1) == '-');
        fields.set(Code.TZH, integer(2, part, crowded), part);
    }

    private int integer(int width, Part part, boolean crowded) {
        skipBlanks();
        int left = text.length() - position;
        if (crowded && left < width) {
            throw SqlError.of(
                            SqlState.INVALID_DATETIME_FORMAT,
                            "source string too short for \"%s\" formatting field",
                            part.text())
                    .detail("Field requires %d characters, but only %d remain.", width, left);
        }
        Matcher digits =
                INTEGER.matcher(text).region(position, position + (crowded ? width : left));
        if (!digits.lookingAt()) {
            throw invalid(part, width).detail("Value must be an integer.");
        }
        if (crowded && digits.group().length() < width) {
            throw invalid(part, width)
                    .detail(
                            "Field requires %d characters, but only %d could be parsed.",
                            width, digits.group().length());
        }
        position = digits.end();
        try {
            return Integer.parseInt(digits.group());
        } catch (NumberFormatException _) {
            throw SqlError.of(
                    SqlState.DATETIME_FIELD_OVERFLOW,
                    "value for \"%s\" in source string is out of range",
                    part.text());
        }
    }

    /// The index of the longest that comes next.
    private int oneOf(List<String> words, boolean abbreviated, Part part) {
        int found = -1;
        int longest = 0;
        for (int i = 0; i < words.size(); i++) {
            int length = abbreviated ? 3 : words.get(i).length();
            if (length > longest && text.regionMatches(true, position, words.get(i), 0, length)) {
                found = i;
                longest = length;
            }
        }
        if (found < 0) {
            throw invalid(part, text.substring(position).replaceFirst("(?s)\\s.*", "").length())
                    .detail(
                            "The given value did not match any of the allowed values for this field.");
        }
        position += longest;
        return found;
    }

    private void skip(Part literal) {
        if (position == text.length()) {
            return;
        }
        if (!exact && literal.isSeparator()) {
            boolean present = TimeTemplate.isSeparator(peek(0));
            position += present ? 1 : 0;
            surplus -= present ? 0 : 1;
        } else if (!exact && surplus > 0) {
            surplus--;
        } else {
            position = text.offsetByCodePoints(position, 1);
        }
    }

    private void skipSpareBlanks() {
        surplus += exact ? 0 : skipBlanks();
    }

    private int skipBlanks() {
        int start = position;
        while (Character.isWhitespace(peek(0))) {
            position++;
        }
        return position - start;
    }

    private char peek(int ahead) {
        return position + ahead < text.length() ? text.charAt(position + ahead) : 0;
    }

    private SqlError invalid(Part part, int length) {
        return SqlError.of(
                SqlState.INVALID_DATETIME_FORMAT,
                "invalid value \"%s\" for \"%s\"",
                text.substring(position, Math.min(text.length(), position + length)),
                part.text());
    }
}
