package io.coppice.engine.types;

import java.time.Year;
import java.time.YearMonth;
import org.jspecify.annotations.Nullable;

/// The year, month and day of a text, gathered as its numbers and month name come.

final class DateParts {
    private static final int DIGITS_OF_SHORT_YEAR = 2;
    private static final int DIGITS_OF_DAY_OF_YEAR = 3;
    private static final int DAYS_OF_LONGEST_YEAR = 366;

    private final DateStyle.Order order;
    private final TimeErrors errors;
    private @Nullable Integer year;
    private @Nullable Integer month;
    private @Nullable Integer day;
    private @Nullable Long whole;
    private boolean shortYear;
    private boolean namedMonth;
    private boolean countsDaysOfYear;

    DateParts(DateStyle.Order order, TimeErrors errors) {
        this.order = order;
        this.errors = errors;
    }

    boolean isEmpty() {
        return year == null && month == null && day == null && whole == null;
    }

    boolean hasMonthAndDay() {
        return whole != null || (month != null && day != null);
    }

    boolean isComplete() {
        return whole != null || (year != null && hasMonthAndDay());
    }

    /// For a word such as `today`, and a Julian day.
    void setWhole(long date) {
        errors.require(isEmpty());
        whole = date;
    }

    /// The last two digits are the day, and the two before them the month.
    void addPacked(String digits) {
        errors.require(isEmpty());
        int monthAt = digits.length() - 4;
        setYear(digits.substring(0, monthAt));
        month = errors.integer(digits.substring(monthAt, monthAt + 2));
        day = errors.integer(digits.substring(monthAt + 2));
    }

    /// A number that was taken for the month then turns out to be the day.
    void addNamedMonth(int number) {
        if (month != null && !namedMonth && day == null && month >= 1 && month <= 31) {
            day = month;
            month = null;
        }
        errors.require(month == null && whole == null);
        month = number;
        namedMonth = true;
    }

    void addNumber(String digits) {
        int value = errors.integer(digits);
        boolean looksLikeYear = digits.length() > DIGITS_OF_SHORT_YEAR;
        errors.require(!isComplete() && (year == null || day == null));
        if (isEmpty() || (namedMonth && year == null && day == null)) {
            if (looksLikeYear || order == DateStyle.Order.YMD) {
                setYear(digits);
            } else if (namedMonth || order == DateStyle.Order.DMY) {
                day = value;
            } else {
                month = value;
            }
        } else if (month == null) {
            countsDaysOfYear =
                    day == null
                            && digits.length() == DIGITS_OF_DAY_OF_YEAR
                            && value >= 1
                            && value <= DAYS_OF_LONGEST_YEAR;
            month = countsDaysOfYear ? 1 : value;
            day = countsDaysOfYear ? Integer.valueOf(value) : day;
        } else if (day != null) {
            setYear(digits);
        } else if (namedMonth && shortYear && looksLikeYear) {
            day = year;
            setYear(digits);
        } else {
            day = value;
        }
    }

    private void setYear(String digits) {
        year = errors.integer(digits);
        shortYear = digits.length() <= DIGITS_OF_SHORT_YEAR;
    }

    /// It may lie outside the range of any type.
    long date(boolean beforeChrist) {
        if (whole != null) {
            return whole;
        }
        if (year != null && year == 0 && (beforeChrist || !shortYear)) {
            throw errors.fieldOutOfRange();
        }
        if ((month != null && (month < 1 || month > 12))
                || (day != null && !countsDaysOfYear && (day < 1 || day > 31))) {
            throw errors.fieldOutOfRange()
                    .hint("Perhaps you need a different \"DateStyle\" setting.");
        }
        if (year == null || month == null || day == null) {
            throw errors.invalid();
        }
        int century = year < 70 ? 2000 : 1900;
        int fullYear = beforeChrist ? 1 - year : year + (shortYear ? century : 0);
        YearMonth named = YearMonth.of(Math.clamp(fullYear, Year.MIN_VALUE, Year.MAX_VALUE), month);
        if (!countsDaysOfYear && !named.isValidDay(day)) {
            throw errors.fieldOutOfRange();
        }
        return Times.date(named.atDay(1)) + day - 1;
    }
}
