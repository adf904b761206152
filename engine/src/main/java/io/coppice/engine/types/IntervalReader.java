package io.coppice.engine.types;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Reads intervals: `1 year 2 days 03:04:05 ago`, the standard's `1-2 3 4:05`, and ISO 8601's `P1Y2DT3H`.
/// A fraction of a unit spills into the smaller ones.
final class IntervalReader {
    private static final String NUMBER = "([+-]?)\\s*(\\d+\\.?\\d*|\\.\\d+)";
    private static final Pattern SPACE = Pattern.compile("[\\s,@]+");
    private static final Pattern CLOCK =
            Pattern.compile("([+-]?)\\s*(\\d+):(\\d{1,2}(?:\\.\\d*)?)(?::(\\d{1,2}(?:\\.\\d*)?))?");
    private static final Pattern YEARS_MONTHS = Pattern.compile("([+-]?)(\\d+)-(\\d{1,2})");
    private static final Pattern DAYS_BEFORE_CLOCK =
            Pattern.compile(NUMBER + "(?=\\s+[+-]?\\d+(:|\\s*(h|$)))");
    private static final Pattern QUANTITY = Pattern.compile(NUMBER + "(?:\\s*(?!ago)([a-z]+))?");
    private static final Pattern AGO = Pattern.compile("ago\\s*$");
    private static final Pattern ISO_TIME_MARK = Pattern.compile("t");
    private static final BigDecimal SIXTY = BigDecimal.valueOf(60);

    private final String original;
    private final Matcher matcher;
    private final Set<TimeField> seen = EnumSet.noneOf(TimeField.class);
    private int position;
    private long months;
    private long days;
    private long micros;

    private IntervalReader(String original, String text) {
        this.original = original;
        this.matcher = SPACE.matcher(text);
    }

    static Interval read(String original, IntervalFields fields) {
        String text = original.trim().toLowerCase(Locale.ROOT);
        try {
            return switch (text) {
                case "infinity", "+infinity" -> Interval.POSITIVE_INFINITY;
                case "-infinity" -> Interval.NEGATIVE_INFINITY;
                default ->
                        text.startsWith("p")
                                ? new IntervalReader(original, text.substring(1)).iso()
                                : new IntervalReader(original, text).words(fields);
            };
        } catch (ArithmeticException e) {
            throw SqlError.of(
                    SqlState.INTERVAL_FIELD_OVERFLOW,
                    "interval field value out of range: \"%s\"",
                    original);
        }
    }

    private Interval words(IntervalFields fields) {
        while (position < matcher.regionEnd()) {
            if (accept(AGO)) {
                return result().negate();
            } else if (accept(CLOCK)) {
                clock(fields == IntervalFields.MINUTE_TO_SECOND);
            } else if (accept(YEARS_MONTHS)) {
                add(TimeField.YEAR, signed(2));
                add(TimeField.MONTH, signed(3));
            } else if (accept(DAYS_BEFORE_CLOCK)) {
                add(TimeField.DAY, signed(2));
            } else if (accept(QUANTITY)) {
                String unit = matcher.group(3) != null ? matcher.group(3) : fields.last().name();
                add(TimeField.named(unit).orElseThrow(this::invalid), signed(2));
            } else if (!accept(SPACE)) {
                throw invalid();
            }
        }
        return result();
    }

    private Interval iso() {
        boolean inTime = false;
        while (position < matcher.regionEnd()) {
            inTime |= accept(ISO_TIME_MARK);
            if (!accept(QUANTITY) || matcher.group(3) == null) {
                throw invalid();
            }
            String unit = matcher.group(3).substring(0, 1);
            position = matcher.start(3) + 1;
            add(
                    unit.equals("m") && !inTime
                            ? TimeField.MONTH
                            : TimeField.named(unit).orElseThrow(this::invalid),
                    signed(2));
        }
        return result();
    }

    private void clock(boolean minutesFirst) {
        boolean hasThree = matcher.group(4) != null;
        if (signed(3).abs().compareTo(SIXTY) >= 0
                || (hasThree && signed(4).abs().compareTo(SIXTY) > 0)) {
            throw new ArithmeticException();
        }
        boolean withoutHours = !hasThree && (minutesFirst || matcher.group(3).contains("."));
        add(withoutHours ? TimeField.MINUTE : TimeField.HOUR, signed(2));
        add(withoutHours ? TimeField.SECOND : TimeField.MINUTE, signed(3));
        if (hasThree) {
            add(TimeField.SECOND, signed(4));
        }
    }

    private void add(TimeField unit, BigDecimal count) {
        if (!seen.add(unit)) {
            throw invalid();
        }
        switch (unit) {
            case MICROSECOND, MILLISECOND, SECOND, MINUTE, HOUR ->
                    addMicros(times(count, unit.micros()));
            case DAY -> addDays(count);
            case WEEK -> addDays(times(count, 7));
            case MONTH -> {
                months = Math.addExact(months, count.toBigInteger().longValueExact());
                addDays(times(count.remainder(BigDecimal.ONE), Interval.DAYS_PER_MONTH));
            }
            case YEAR, DECADE, CENTURY, MILLENNIUM ->
                    months = Math.addExact(months, rounded(times(count, unit.months())));
            default -> throw invalid();
        }
    }

    private void addDays(BigDecimal count) {
        days = Math.addExact(days, count.toBigInteger().longValueExact());
        addMicros(times(count.remainder(BigDecimal.ONE), Times.MICROS_PER_DAY));
    }

    private void addMicros(BigDecimal count) {
        micros = Math.addExact(micros, rounded(count));
    }

    private Interval result() {
        if (seen.isEmpty()) {
            throw invalid();
        }
        return Interval.checked(months, days, micros);
    }

    private BigDecimal signed(int group) {
        return new BigDecimal(matcher.group(1) + matcher.group(group));
    }

    private static BigDecimal times(BigDecimal count, long factor) {
        return count.multiply(BigDecimal.valueOf(factor));
    }

    private static long rounded(BigDecimal count) {
        return count.setScale(0, RoundingMode.HALF_EVEN).longValueExact();
    }

    private boolean accept(Pattern pattern) {
        boolean found =
                matcher.usePattern(pattern).region(position, matcher.regionEnd()).lookingAt();
        position = found ? matcher.end() : position;
        return found;
    }

    private SqlError invalid() {
        return SqlError.of(
                SqlState.INVALID_DATETIME_FORMAT,
                "invalid input syntax for type interval: \"%s\"",
                original);
    }
}
