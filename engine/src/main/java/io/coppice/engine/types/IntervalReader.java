package io.coppice.engine.types;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.math.BigDecimal;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// Reads intervals such as `1 year 2 days 03:04:05 ago` and the standard's `1-2 3 4:05`.
/// It goes from right to left, since what follows a number says what it counts.
final class IntervalReader {
    private static final Pattern CLOCK =
            Pattern.compile("([+-]?)(\\d+):(\\d*)(?::(\\d*))?(\\.\\d*)?");
    private static final Pattern YEARS_MONTHS = Pattern.compile("([+-]?)(\\d+)-(\\d*)");
    private static final Pattern NUMBER = Pattern.compile("([+-]?)(\\d*(?:\\.\\d*)?)");
    private static final Set<TimeField> OF_SECONDS =
            Set.of(TimeField.SECOND, TimeField.MILLISECOND, TimeField.MICROSECOND);

    private final TimeErrors errors;
    private final IntervalFields fields;
    private final IntervalSum sum = new IntervalSum();
    private final Set<TimeField> seen = EnumSet.noneOf(TimeField.class);
    private @Nullable TimeField unit;
    private boolean unitAwaitsNumber;
    private boolean allNegative;

    private IntervalReader(String text, IntervalFields fields) {
        errors = new TimeErrors(text, "interval");
        this.fields = fields;
    }

    static Interval read(String text, IntervalFields fields, IntervalStyle style) {
        try {
            IntervalSum iso = new IntervalSum();
            return IsoIntervalReader.read(text, iso)
                    ? iso.result()
                    : new IntervalReader(text, fields).read(TimeToken.split(text), style);
        } catch (ArithmeticException _) {
            throw SqlError.of(
                    SqlState.INTERVAL_FIELD_OVERFLOW,
                    "interval field value out of range: \"%s\"",
                    text);
        }
    }

    private Interval read(@Nullable List<TimeToken> tokens, IntervalStyle style) {
        if (tokens == null || tokens.isEmpty()) {
            throw errors.invalid();
        }
        String first = tokens.getFirst().text();
        if (tokens.size() == 1 && first.matches("[+-]?infinity")) {
            return first.startsWith("-") ? Interval.NEGATIVE_INFINITY : Interval.POSITIVE_INFINITY;
        }
        // The standard's one sign stands for all fields.
        allNegative =
                style == IntervalStyle.SQL_STANDARD
                        && first.startsWith("-")
                        && tokens.stream()
                                        .filter(token -> token.kind() == TimeToken.Kind.SIGNED)
                                        .count()
                                == 1;
        boolean ago = tokens.getLast().text().equals("ago");
        unit = ago ? null : TimeField.valueOf(fields.last().name());
        tokens.subList(0, tokens.size() - (ago ? 1 : 0)).reversed().forEach(this::read);
        errors.require(!seen.isEmpty() && !unitAwaitsNumber);
        if (ago) {
            sum.negate();
        }
        return sum.result();
    }

    private void read(TimeToken token) {
        if (token.kind() == TimeToken.Kind.WORD) {
            errors.require(!unitAwaitsNumber);
            unit = TimeField.named(token.text()).orElseThrow(errors::invalid);
            unitAwaitsNumber = true;
            return;
        }
        unitAwaitsNumber = false;
        Matcher parts = CLOCK.matcher(token.text());
        if (parts.matches()) {
            readClock(parts);
        } else if (parts.usePattern(YEARS_MONTHS).matches()) {
            BigDecimal months = below(12, parts.group(3));
            unit = TimeField.MONTH;
            claim(Set.of(unit));
            sum.add(
                    unit,
                    signed(
                            parts,
                            number(parts.group(2)).multiply(BigDecimal.valueOf(12)).add(months)));
        } else if (unit != null && parts.usePattern(NUMBER).matches()) {
            BigDecimal count = signed(parts, number(parts.group(2)));
            boolean hasFraction = count.remainder(BigDecimal.ONE).signum() != 0;
            claim(unit == TimeField.SECOND && hasFraction ? OF_SECONDS : Set.of(unit));
            errors.require(sum.add(unit, count));
            unit = unit == TimeField.HOUR ? TimeField.DAY : unit;
        } else {
            throw errors.invalid();
        }
    }

    private void readClock(Matcher clock) {
        boolean startsWithMinutes =
                clock.group(4) == null
                        && (clock.group(5) != null || fields == IntervalFields.MINUTE_TO_SECOND);
        BigDecimal hours = startsWithMinutes ? BigDecimal.ZERO : number(clock.group(2));
        BigDecimal minutes = below(60, clock.group(startsWithMinutes ? 2 : 3));
        BigDecimal seconds =
                below(61, clock.group(startsWithMinutes ? 3 : 4)).add(number(clock.group(5)));
        claim(OF_SECONDS);
        claim(Set.of(TimeField.HOUR, TimeField.MINUTE));
        BigDecimal sixty = BigDecimal.valueOf(60);
        sum.add(
                TimeField.SECOND,
                signed(clock, hours.multiply(sixty).add(minutes).multiply(sixty).add(seconds)));
        unit = TimeField.DAY;
    }

    private void claim(Set<TimeField> units) {
        units.forEach(each -> errors.require(seen.add(each)));
    }

    private BigDecimal signed(Matcher parts, BigDecimal size) {
        return allNegative || parts.group(1).equals("-") ? size.negate() : size;
    }

    private static BigDecimal below(int limit, @Nullable String digits) {
        if (number(digits).compareTo(BigDecimal.valueOf(limit)) >= 0) {
            throw new ArithmeticException();
        }
        return number(digits);
    }

    private static BigDecimal number(@Nullable String digits) {
        return digits == null ? BigDecimal.ZERO : new BigDecimal("0" + digits);
    }
}
