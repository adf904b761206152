package io.coppice.engine.types;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.Month;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// The date, time and zone found in a text, in whichever order and spelling. A date of three small
/// numbers reads month, day, year.
final class DateTimeFields {
    static final int MAX_OFFSET_HOURS = 15;

    private static final Pattern SEPARATORS = Pattern.compile("[\\s,]+");
    private static final Pattern TIME =
            Pattern.compile("t?(\\d{1,2}):(\\d{1,2})(?::(\\d{1,2})(\\.\\d*)?)?");
    private static final Pattern PACKED_TIME =
            Pattern.compile("t?(\\d\\d)(\\d\\d)(\\d\\d)?(\\.\\d*)?(?!\\d)");
    private static final Pattern DATE =
            Pattern.compile("(\\d{1,9}|[a-z]{3,9})([-/.])(\\d{1,9}|[a-z]{3,9})\\2(\\d{1,9})");
    private static final Pattern PACKED_DATE =
            Pattern.compile("(\\d{4}|\\d\\d)(\\d\\d)(\\d\\d)(?!\\d)");
    private static final Pattern OFFSET =
            Pattern.compile("([+-])(\\d{1,2}?)(?::?(\\d\\d))?(?::(\\d\\d))?(?!\\d)");
    private static final Pattern NUMBER = Pattern.compile("\\d{1,9}(?!\\d)");
    private static final Pattern WORD = Pattern.compile("[+-]?[a-z][\\w/+:-]*");

    private final String original;
    private final String typeName;
    private final TimeContext context;
    private final Matcher matcher;
    private final List<String> numbers = new ArrayList<>();
    private int position;
    private int namedMonth;
    private @Nullable Long namedDate;
    private @Nullable Long timeOfDay;
    private @Nullable ZoneId zone;
    private boolean beforeChrist;

    DateTimeFields(String original, String typeName, TimeContext context) {
        this.original = original;
        this.typeName = typeName;
        this.context = context;
        this.matcher = SEPARATORS.matcher(original.toLowerCase(Locale.ROOT));
        while (position < matcher.regionEnd()) {
            readField();
        }
    }

    long date() {
        if (namedDate != null && numbers.isEmpty()) {
            return namedDate;
        }
        if (numbers.size() != (namedMonth == 0 ? 3 : 2) || namedDate != null) {
            throw invalid();
        }
        boolean yearFirst = numbers.getFirst().length() > 2;
        List<String> monthAndDay =
                yearFirst
                        ? numbers.subList(1, numbers.size())
                        : numbers.subList(0, numbers.size() - 1);
        int month = namedMonth != 0 ? namedMonth : Integer.parseInt(monthAndDay.getFirst());
        int year = year(yearFirst ? numbers.getFirst() : numbers.getLast());
        try {
            return Times.checkDate(
                    Times.date(LocalDate.of(year, month, Integer.parseInt(monthAndDay.getLast()))));
        } catch (DateTimeException e) {
            throw fieldOutOfRange();
        }
    }

    long time() {
        if (timeOfDay == null || (!numbers.isEmpty() && !Times.isFiniteDate(date()))) {
            throw invalid();
        }
        return timeOfDay;
    }

    /// A named zone has its offset of the given date, or else of today.
    ZonedTime zonedTime() {
        return new ZonedTime(
                time(),
                Times.offsetSeconds(
                        numbers.isEmpty() ? context.now() : instant(),
                        zone != null ? zone : context.zone()));
    }

    long timestamp() {
        long date = date();
        return Times.isFiniteDate(date)
                ? Times.timestamp(date, timeOfDay == null ? 0 : timeOfDay)
                : Times.startOfDay(date);
    }

    long instant() {
        return Times.toInstant(timestamp(), zone != null ? zone : context.zone());
    }

    private void readField() {
        boolean expectsTime =
                (!typeName.startsWith("timestamp") && typeName.startsWith("time"))
                        || numbers.size() + Integer.signum(namedMonth) == 3;
        if (accept(SEPARATORS)) {
            return;
        }
        if (numbers.isEmpty() && accept(DATE)) {
            List.of(matcher.group(1), matcher.group(3), matcher.group(4))
                    .forEach(this::readDatePart);
        } else if (timeOfDay == null && (accept(TIME) || (expectsTime && accept(PACKED_TIME)))) {
            readTime();
        } else if (numbers.isEmpty() && accept(PACKED_DATE)) {
            numbers.addAll(List.of(matcher.group(2), matcher.group(3), matcher.group(1)));
        } else if (zone == null && (expectsTime || timeOfDay != null) && accept(OFFSET)) {
            readOffset();
        } else if (accept(NUMBER)) {
            numbers.add(matcher.group());
        } else if (accept(WORD)) {
            readWord(matcher.group());
        } else {
            throw invalid();
        }
    }

    private void readTime() {
        long fraction =
                matcher.group(4) == null
                        ? 0
                        : (long)
                                Math.rint(
                                        Double.parseDouble("0" + matcher.group(4))
                                                * Times.MICROS_PER_SECOND);
        long micros =
                ((group(1) * 60L + group(2)) * 60 + group(3)) * Times.MICROS_PER_SECOND + fraction;
        if (group(2) > 59 || group(3) > 60 || micros > Times.MICROS_PER_DAY) {
            throw fieldOutOfRange();
        }
        timeOfDay = micros;
    }

    private void readOffset() {
        if (group(2) > MAX_OFFSET_HOURS || group(3) > 59 || group(4) > 59) {
            throw SqlError.of(
                    SqlState.INVALID_TIME_ZONE_DISPLACEMENT_VALUE,
                    "time zone displacement out of range: \"%s\"",
                    original);
        }
        zone =
                ZoneOffset.ofTotalSeconds(
                        (matcher.group(1).equals("-") ? -1 : 1)
                                * ((group(2) * 60 + group(3)) * 60 + group(4)));
    }

    private void readDatePart(String part) {
        if (Character.isDigit(part.charAt(0))) {
            numbers.add(part);
        } else {
            readWord(part);
        }
    }

    private void readWord(String word) {
        long localNow = Times.toLocal(context.now(), context.zone());
        switch (word) {
            case "infinity", "+infinity" -> namedDate = Times.DATE_INFINITY;
            case "-infinity" -> namedDate = Times.DATE_MINUS_INFINITY;
            case "today" -> namedDate = Times.dateOf(localNow);
            case "tomorrow" -> namedDate = Times.dateOf(localNow) + 1;
            case "yesterday" -> namedDate = Times.dateOf(localNow) - 1;
            case "epoch" -> setInstant(-Times.EPOCH_DAY * Times.MICROS_PER_DAY, ZoneOffset.UTC);
            case "now" ->
                    setInstant(
                            localNow,
                            context.zone().getRules().getOffset(Times.instant(context.now())));
            case "allballs" -> timeOfDay = 0L;
            case "am", "pm" -> timeOfDay = halfDay(word.equals("pm"));
            case "bc", "ad" -> beforeChrist = word.equals("bc");
            default -> readName(word);
        }
    }

    private void readName(String word) {
        Optional<Month> month = find(Month.values(), word.equals("sept") ? "sep" : word);
        if (month.isPresent() && namedMonth == 0) {
            namedMonth = month.get().getValue();
        } else if (word.contains("/") && zone == null) {
            zone = TimeZones.named(word);
        } else if (find(DayOfWeek.values(), word).isEmpty()) {
            zone = TimeZones.find(word).filter(_ -> zone == null).orElseThrow(this::invalid);
        }
    }

    private static <T extends Enum<T>> Optional<T> find(T[] names, String word) {
        String upper = word.toUpperCase(Locale.ROOT);
        return Arrays.stream(names)
                .filter(
                        name ->
                                upper.length() == 3
                                        ? name.name().startsWith(upper)
                                        : name.name().equals(upper))
                .findFirst();
    }

    private void setInstant(long local, ZoneId offset) {
        namedDate = Times.dateOf(local);
        timeOfDay = Math.floorMod(local, Times.MICROS_PER_DAY);
        zone = offset;
    }

    private long halfDay(boolean afternoon) {
        if (timeOfDay == null) {
            throw invalid();
        }
        if (timeOfDay >= 13 * Times.MICROS_PER_HOUR) {
            throw fieldOutOfRange();
        }
        long half = 12 * Times.MICROS_PER_HOUR;
        return timeOfDay % half + (afternoon ? half : 0);
    }

    private int year(String digits) {
        int year = Integer.parseInt(digits);
        if (digits.length() <= 2 && !beforeChrist) {
            return year + (year < 70 ? 2000 : 1900);
        }
        if (year == 0) {
            throw fieldOutOfRange();
        }
        return beforeChrist ? 1 - year : year;
    }

    private boolean accept(Pattern pattern) {
        boolean found =
                matcher.usePattern(pattern).region(position, matcher.regionEnd()).lookingAt();
        position = found ? matcher.end() : position;
        return found;
    }

    private int group(int index) {
        return matcher.group(index) == null ? 0 : Integer.parseInt(matcher.group(index));
    }

    private SqlError invalid() {
        return SqlError.of(
                SqlState.INVALID_DATETIME_FORMAT,
                "invalid input syntax for type %s: \"%s\"",
                typeName,
                original);
    }

    private SqlError fieldOutOfRange() {
        return SqlError.of(
                SqlState.DATETIME_FIELD_OVERFLOW,
                "date/time field value out of range: \"%s\"",
                original);
    }
}
