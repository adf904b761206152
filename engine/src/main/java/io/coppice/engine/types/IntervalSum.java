package io.coppice.engine.types;

import java.math.BigDecimal;
import java.math.RoundingMode;

/// Adds up the parts of an interval's text. A fraction of a unit spills into the smaller ones.
/// Each method throws [ArithmeticException] if a field overflows.
final class IntervalSum {
    private int years;
    private int months;
    private int days;
    private long micros;

    /// Returns whether an interval has such a unit.
    boolean add(TimeField unit, BigDecimal count) {
        switch (unit) {
            case MICROSECOND, MILLISECOND, SECOND, MINUTE, HOUR ->
                    addMicros(times(count, unit.micros()));
            case DAY -> addDays(count);
            case WEEK -> addDays(times(count, 7));
            case MONTH -> {
                months = Math.addExact(months, whole(count));
                addDays(times(fraction(count), Interval.DAYS_PER_MONTH));
            }
            case YEAR, DECADE, CENTURY, MILLENNIUM -> {
                years = Math.addExact(years, Math.multiplyExact(whole(count), unit.months() / 12));
                BigDecimal rest = times(fraction(count), unit.months());
                months =
                        Math.addExact(
                                months, rest.setScale(0, RoundingMode.HALF_EVEN).intValueExact());
            }
            default -> {
                return false;
            }
        }
        return true;
    }

    void negate() {
        years = Math.negateExact(years);
        months = Math.negateExact(months);
        days = Math.negateExact(days);
        micros = Math.negateExact(micros);
    }

    Interval result() {
        long allMonths = 12L * years + months;
        if (allMonths != (int) allMonths) {
            throw Interval.outOfRange();
        }
        return new Interval((int) allMonths, days, micros);
    }

    private void addDays(BigDecimal count) {
        days = Math.addExact(days, whole(count));
        addMicros(times(fraction(count), Times.MICROS_PER_DAY));
    }

    private void addMicros(BigDecimal count) {
        micros = Math.addExact(micros, count.setScale(0, RoundingMode.HALF_DOWN).longValueExact());
    }

    private static int whole(BigDecimal count) {
        return count.toBigInteger().intValueExact();
    }

    private static BigDecimal fraction(BigDecimal count) {
        return count.remainder(BigDecimal.ONE);
    }

    private static BigDecimal times(BigDecimal count, long factor) {
        return count.multiply(BigDecimal.valueOf(factor));
    }
}
