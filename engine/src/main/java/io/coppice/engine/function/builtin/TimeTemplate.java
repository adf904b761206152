package io.coppice.engine.function.builtin;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.DateTimeWriter;
import io.coppice.engine.types.Interval;
import io.coppice.engine.types.Numeric;
import io.coppice.engine.types.Times;
import java.time.LocalDate;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.TextStyle;
import java.time.temporal.IsoFields;
import java.time.temporal.JulianFields;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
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
        OF(0);

        final int width;

        Code(int width) {
            this.width = width;
        }
    }

    /// A code as it was spelt, or with no code, text to copy.
    ///
    /// @param bare whether FM takes the padding away
    /// @param ordinal `th` or `TH`, or empty
    record Part(@Nullable Code code, String text, boolean bare, String ordinal) {}

    /// What codes are read from. An interval has no `date`, and only an instant has a `zoned` form.
    record Moment(
            long years,
            long months,
            long days,
            long micros,
            @Nullable LocalDate date,
            @Nullable ZonedDateTime zoned) {
        static Moment of(long local, @Nullable ZonedDateTime zoned) {
            LocalDate date = Times.localDate(Times.dateOf(local));
            return new Moment(
                    date.getYear() > 0 ? date.getYear() : 1 - date.getYear(),
                    date.getMonthValue(),
                    date.getDayOfMonth(),
                    Math.floorMod(local, Times.MICROS_PER_DAY),
                    date,
                    zoned);
        }

        static Moment of(Interval span) {
            return new Moment(
                    span.months() / 12, span.months() % 12, span.days(), span.micros(), null, null);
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

        int offsetSeconds() {
            return zoned == null ? 0 : zoned.getOffset().getTotalSeconds();
        }
    }

    private static final int LONGEST_NAME = 9;
    private static final List<String> ROMAN_MONTHS =
            List.of("I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI", "XII");
    private static final Pattern PART =
            Pattern.compile(
                    "(?s)\"((?:\\\\.|[^\"])*+)\"?|(FM|fm|TM|tm)?("
                            + codePattern()
                            + ")(TH|th)?|FX|fx|(.)");

    static TimeTemplate of(Bytes template) {
        return new TimeTemplate(
                PART.matcher(template.toString()).results().map(TimeTemplate::partOf).toList());
    }

    private static Part partOf(MatchResult part) {
        return part.group(3) != null
                ? new Part(
                        codeNamed(part),
                        part.group(3),
                        part.group(2) != null,
                        Objects.requireNonNullElse(part.group(4), ""))
                : new Part(
                        null,
                        part.group(1) != null
                                ? part.group(1).replaceAll("\\\\(.)", "$1")
                                : Objects.requireNonNullElse(part.group(5), ""),
                        false,
                        "");
    }

    private static Code codeNamed(MatchResult part) {
        return Code.valueOf(
                part.group(3).toUpperCase(Locale.ROOT).replace(".", "").replace(',', '_'));
    }

    @Nullable String write(Moment moment) {
        return parts.isEmpty()
                ? null
                : parts.stream().map(part -> partText(part, moment)).collect(Collectors.joining());
    }

    private static String partText(Part part, Moment moment) {
        return part.code() == null
                ? part.text()
                : part.code().width == 0
                        ? cased(word(part.code(), part.bare(), moment), part.text())
                        : digits(part.code(), part, moment);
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
        boolean padded = !part.bare() || code == Code.MS || code == Code.US;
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
            case IYYY -> moment.day().get(IsoFields.WEEK_BASED_YEAR);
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
            case AM, PM, BC, AD, Y_YYY, MONTH, MON, DAY, DY, RM, TZH, TZ, OF ->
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
            case RM -> padded(ROMAN_MONTHS.get(moment.day().getMonthValue() - 1), bare ? 0 : 4);
            case TZH ->
                    DateTimeWriter.offset(moment.offsetSeconds(), false)
                            .substring(0, "+00".length());
            case OF -> DateTimeWriter.offset(moment.offsetSeconds(), false);
            default ->
                    moment.zoned() == null
                            ? ""
                            : DateTimeFormatter.ofPattern("zzz", Locale.US)
                                    .format(moment.zoned())
                                    .replaceFirst("^Z$", "UTC");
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

    private static String codePattern() {
        return Stream.of(Code.values())
                .map(code -> code.name().replace('_', ','))
                .flatMap(name -> Stream.of(name, name.toLowerCase(Locale.ROOT)))
                .collect(
                        Collectors.joining(
                                "|",
                                "Month|Mon|Day|Dy|A\\.[MD]\\.|a\\.[md]\\.|P\\.M\\.|p\\.m\\.|B\\.C\\.|b\\.c\\.|",
                                ""));
    }
}
