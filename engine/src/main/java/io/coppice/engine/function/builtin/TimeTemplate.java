package io.coppice.engine.function.builtin;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.DateTimeWriter;
import io.coppice.engine.types.Interval;
import io.coppice.engine.types.Numeric;
import io.coppice.engine.types.Times;
import java.time.LocalDate;
import java.time.format.TextStyle;
import java.time.temporal.IsoFields;
import java.time.temporal.JulianFields;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A template of `to_char`, `to_date` and `to_timestamp`, such as `FMDay, DD Mon YYYY`.
record TimeTemplate(List<Part> parts) {
    /// The codes, with the digits that each is padded to; zero for those written in words.
    enum Code {
        HH24(2),
        HH12(2),
        HH(2),
        MI(2),
        SSSSS(1),
        SSSS(1),
        SS(2),
        MS(3),
        US(6),
        FF1(1),
        FF2(2),
        FF3(3),
        FF4(4),
        FF5(5),
        FF6(6),
        AM(0),
        PM(0),
        Y_YYY(0),
        YYYY(4),
        YYY(3),
        YY(2),
        Y(1),
        IYYY(4),
        IYY(3),
        IY(2),
        IW(2),
        IDDD(3),
        ID(1),
        I(1),
        BC(0),
        AD(0),
        MONTH(0),
        MON(0),
        MM(2),
        DAY(0),
        DY(0),
        DDD(3),
        DD(2),
        D(1),
        WW(2),
        W(1),
        CC(2),
        J(1),
        Q(1),
        RM(0),
        TZH(0),
        TZM(2),
        TZ(0),
        OF(0),
        FX(0);

        final int width;

        Code(int width) {
            this.width = width;
        }
    }

    /// A code as it was spelt, or with no code, one character to copy.
    ///
    /// @param bare whether FM takes the padding away
    /// @param ordinal `th` or `TH`, or empty
    record Part(@Nullable Code code, String text, boolean bare, String ordinal, boolean quoted) {
        static Part literal(int character, boolean quoted) {
            return new Part(null, Character.toString(character), false, "", quoted);
        }

        boolean isSeparator() {
            return code == null && !quoted && TimeTemplate.isSeparator(text.codePointAt(0));
        }

        boolean startsWithDigit() {
            return code == null
                    ? Character.isDigit(text.charAt(0))
                    : code.width > 0 || code == Code.Y_YYY;
        }
    }

    /// What codes are read from. An interval has no `date`, and only an instant has a `zone`.
    record Moment(
            long years,
            long months,
            long days,
            long micros,
            @Nullable LocalDate date,
            int offsetSeconds,
            Supplier<String> zone) {
        static Moment of(long local, int offsetSeconds, Supplier<String> zone) {
            LocalDate date = Times.localDate(Times.dateOf(local));
            return new Moment(
                    date.getYear() > 0 ? date.getYear() : 1 - date.getYear(),
                    date.getMonthValue(),
                    date.getDayOfMonth(),
                    Math.floorMod(local, Times.MICROS_PER_DAY),
                    date,
                    offsetSeconds,
                    zone);
        }

        static Moment of(Interval span) {
            return new Moment(
                    span.months() / 12,
                    span.months() % 12,
                    span.days(),
                    span.micros(),
                    null,
                    0,
                    () -> "");
        }

        LocalDate day() {
            if (date == null) {
                throw SqlError.of(
                                SqlState.INVALID_DATETIME_FORMAT,
                                "invalid format specification for an interval value")
                        .hint("Intervals are not tied to specific calendar dates.");
            }
            return date;
        }
    }

    private static final int LONGEST_NAME = 9;
    static final List<String> ROMAN_MONTHS =
            IntStream.rangeClosed(1, 12).mapToObj(RomanNumerals::write).toList();
    private static final String OTHER_SPELLINGS =
            "Month|Mon|Day|Dy|A\\.[MD]\\.|a\\.[md]\\.|P\\.M\\.|p\\.m\\.|B\\.C\\.|b\\.c\\.|";
    private static final String SPELLINGS =
            Stream.of(Code.values())
                    .map(code -> code.name().replace('_', ','))
                    .flatMap(name -> Stream.of(name, name.toLowerCase(Locale.ROOT)))
                    .collect(Collectors.joining("|", OTHER_SPELLINGS, ""));
    private static final Pattern PART =
            Pattern.compile(
                    "(?s)\"((?:\\\\.|[^\"])*+)\"?|(FM|fm|TM|tm)?(?:("
                            + SPELLINGS
                            + ")(TH|th)?(?:SP)?|(?:\\\\(?=\"))?([^\"]|(?<=\\\\)\"))|FM|fm");

    static TimeTemplate of(Bytes template) {
        List<Part> parts = new ArrayList<>();
        for (MatchResult found : PART.matcher(template.toString()).results().toList()) {
            if (found.group(3) != null) {
                String name =
                        found.group(3).toUpperCase(Locale.ROOT).replace(".", "").replace(',', '_');
                String ordinal = Objects.requireNonNullElse(found.group(4), "");
                parts.add(
                        new Part(
                                Code.valueOf(name),
                                found.group(3),
                                found.group(2) != null,
                                ordinal,
                                false));
            } else if (found.group(1) != null) {
                found.group(1)
                        .replaceAll("(?s)\\\\(.)", "$1")
                        .codePoints()
                        .forEach(quoted -> parts.add(Part.literal(quoted, true)));
            } else if (found.group(5) != null) {
                parts.add(Part.literal(found.group(5).codePointAt(0), false));
            }
        }
        return new TimeTemplate(parts);
    }

    static boolean isSeparator(int character) {
        return Character.isWhitespace(character)
                || (character > ' ' && character < 0x7F && !Character.isLetterOrDigit(character));
    }

    @Nullable String write(Moment moment) {
        StringBuilder out = new StringBuilder();
        for (Part part : parts) {
            Code code = part.code();
            if (code == null) {
                out.append(part.text());
            } else if (code.width > 0) {
                out.append(digits(code, part, moment));
            } else {
                out.append(cased(word(code, part.bare(), moment), part.text()));
                out.append(code == Code.Y_YYY ? ordinal(moment.years(), part.ordinal()) : "");
            }
        }
        return parts.isEmpty() ? null : out.toString();
    }

    static String ordinal(long number, String suffix) {
        long last = Math.abs(number) % 100 / 10 == 1 ? 0 : Math.abs(number) % 10;
        return suffix.isEmpty()
                ? ""
                : cased(last == 1 ? "st" : last == 2 ? "nd" : last == 3 ? "rd" : "th", suffix);
    }

    private static String digits(Code code, Part part, Moment moment) {
        long number = number(code, moment);
        String digits = Long.toString(Math.abs(number));
        boolean padded = !part.bare() || EnumSet.range(Code.MS, Code.FF6).contains(code);
        return (number < 0 ? "-" : "")
                + "0".repeat(padded ? Math.max(0, code.width - digits.length()) : 0)
                + digits
                + ordinal(number, part.ordinal());
    }

    private static long number(Code code, Moment moment) {
        long seconds = moment.micros() / Times.MICROS_PER_SECOND;
        return switch (code) {
            case HH24 -> seconds / 3600;
            case HH12, HH -> seconds / 3600 % 12 == 0 ? 12 : seconds / 3600 % 12;
            case MI -> seconds / 60 % 60;
            case SS -> seconds % 60;
            case SSSS, SSSSS -> seconds;
            case MS, US, FF1, FF2, FF3, FF4, FF5, FF6 ->
                    moment.micros() % Times.MICROS_PER_SECOND / Numeric.powerOfTen(6 - code.width);
            case YYYY -> moment.years();
            case YYY, YY, Y -> moment.years() % Numeric.powerOfTen(code.width);
            case IYYY -> {
                int year = moment.day().get(IsoFields.WEEK_BASED_YEAR);
                yield year > 0 ? year : 1 - year;
            }
            case IYY, IY, I -> number(Code.IYYY, moment) % Numeric.powerOfTen(code.width);
            case IDDD -> (number(Code.IW, moment) - 1) * 7 + number(Code.ID, moment);
            case IW -> moment.day().get(IsoFields.WEEK_OF_WEEK_BASED_YEAR);
            case ID -> moment.day().getDayOfWeek().getValue();
            case MM -> moment.months();
            case DDD -> moment.day().getDayOfYear();
            case DD -> moment.days();
            case D -> moment.day().getDayOfWeek().getValue() % 7 + 1;
            case WW -> (moment.day().getDayOfYear() - 1) / 7 + 1;
            case W -> (moment.days() - 1) / 7 + 1;
            case CC -> (moment.years() + 99) / 100 * (moment.day().getYear() > 0 ? 1 : -1);
            case J -> moment.day().getLong(JulianFields.JULIAN_DAY);
            case Q -> (moment.months() + 2) / 3;
            case TZM -> Math.abs(moment.offsetSeconds()) / 60 % 60;
            case AM, PM, BC, AD, Y_YYY, MONTH, MON, DAY, DY, RM, TZH, TZ, OF, FX ->
                    throw new IllegalArgumentException(code + " is a word");
        };
    }

    private static String word(Code code, boolean bare, Moment moment) {
        return switch (code) {
            case AM, PM -> moment.micros() / Times.MICROS_PER_HOUR % 24 < 12 ? "AM" : "PM";
            case BC, AD -> moment.day().getYear() > 0 ? "AD" : "BC";
            case Y_YYY ->
                    String.format(
                            Locale.ROOT, "%d,%03d", moment.years() / 1000, moment.years() % 1000);
            case MONTH ->
                    padded(
                            moment.day().getMonth().getDisplayName(TextStyle.FULL, Locale.US),
                            bare ? 0 : LONGEST_NAME);
            case MON -> moment.day().getMonth().getDisplayName(TextStyle.SHORT, Locale.US);
            case DAY ->
                    padded(
                            moment.day().getDayOfWeek().getDisplayName(TextStyle.FULL, Locale.US),
                            bare ? 0 : LONGEST_NAME);
            case DY -> moment.day().getDayOfWeek().getDisplayName(TextStyle.SHORT, Locale.US);
            case RM -> {
                long month = moment.months() < 0 ? 13 + moment.months() : moment.months();
                long shown = month != 0 ? month : moment.years() > 0 ? 12 : 1;
                yield month == 0 && moment.years() == 0
                        ? ""
                        : padded(ROMAN_MONTHS.get((int) shown - 1), bare ? 0 : 4);
            }
            case TZH ->
                    DateTimeWriter.offset(moment.offsetSeconds(), false)
                            .substring(0, "+00".length());
            case OF -> {
                String offset = DateTimeWriter.offset(moment.offsetSeconds() / 60 * 60, false);
                yield bare ? offset.replaceFirst("(?<=^.)0", "") : offset;
            }
            case TZ -> moment.zone().get();
            default -> "";
        };
    }

    private static String padded(String word, int width) {
        return word + " ".repeat(Math.max(0, width - word.length()));
    }

    /// A word in the case, and with the dots, with which its code was spelt.
    private static String cased(String word, String spelling) {
        String dotted = spelling.contains(".") ? word.replaceAll("\\w", "$0.") : word;
        return Character.isLowerCase(spelling.charAt(0))
                ? dotted.toLowerCase(Locale.ROOT)
                : Character.isUpperCase(spelling.charAt(1))
                        ? dotted.toUpperCase(Locale.ROOT)
                        : dotted;
    }
}
