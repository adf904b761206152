package io.coppice.cli.importer;

import java.time.LocalDate;
import java.time.Month;
import java.time.YearMonth;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Reads dates as spreadsheets and people write them: `4/3/2026`, `04.03.2026`, `2026/03/04`,
/// `4 Mar 2026`, `March 4th, 2026`. A time may follow, and is left to the server.
final class Dates {
    enum Order {
        DMY,
        MDY,
        YMD
    }

    static final int DATE_LENGTH = "2026-03-04".length();

    /// As in PostgreSQL, a year of two digits below this is in the 2000s.
    private static final int PIVOT_YEAR = 70;

    private static final String PART = "(\\d{1,4}+|[a-z]{3,9}+)(?:st|nd|rd|th)?";
    private static final Pattern FORM =
            Pattern.compile(
                    "(?i)(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,?\\h+)?"
                            + PART
                            + "[-/.,\\h]{1,2}"
                            + PART
                            + "[-/.,\\h]{1,2}"
                            + PART
                            + "(?:(?:T|,?\\h+)(\\d{1,2}:\\d\\d.*))?");

    private Dates() {}

    /// The date in ISO form, or null if the text is none in this order. A date whose order is plain
    /// from its form reads the same in every order.
    static @Nullable String read(String text, Order order) {
        Matcher parts = FORM.matcher(text);
        if (!parts.matches()) {
            return null;
        }
        String first = parts.group(1);
        String second = parts.group(2);
        String third = parts.group(3);
        String date =
                switch (orderOf(first, second, third, order)) {
                    case YMD -> iso(first, second, third);
                    case MDY -> iso(third, first, second);
                    case DMY -> iso(third, second, first);
                };
        return date == null || parts.group(4) == null
                ? date
                : date + " " + parts.group(4).replace('\u202F', ' ');
    }

    private static Order orderOf(String first, String second, String third, Order assumed) {
        if (!Numbers.isDigits(first)) {
            return Order.MDY;
        }
        if (first.length() > 2) {
            return Order.YMD;
        }
        if (!Numbers.isDigits(second)) {
            return third.length() > 2 || assumed == Order.MDY ? Order.DMY : assumed;
        }
        return assumed;
    }

    private static @Nullable String iso(String yearText, String monthText, String dayText) {
        int month = month(monthText);
        if (!Numbers.isDigits(yearText)
                || yearText.length() % 2 != 0
                || !Numbers.isDigits(dayText)
                || dayText.length() > 2
                || month < 1
                || month > 12) {
            return null;
        }
        int written = Integer.parseInt(yearText);
        int year = yearText.length() > 2 ? written : written + (written < PIVOT_YEAR ? 2000 : 1900);
        int day = Integer.parseInt(dayText);
        return YearMonth.of(year, month).isValidDay(day)
                ? LocalDate.of(year, month, day).toString()
                : null;
    }

    private static int month(String text) {
        return Numbers.isDigits(text)
                ? Integer.parseInt(text)
                : Stream.of(Month.values())
                        .filter(month -> month.name().startsWith(text.toUpperCase(Locale.ROOT)))
                        .mapToInt(Month::getValue)
                        .findFirst()
                        .orElse(0);
    }
}
