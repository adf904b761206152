package io.coppice.engine.types;

import static io.coppice.engine.types.TimeField.DAY;
import static io.coppice.engine.types.TimeField.HOUR;
import static io.coppice.engine.types.TimeField.MINUTE;
import static io.coppice.engine.types.TimeField.MONTH;
import static io.coppice.engine.types.TimeField.SECOND;
import static io.coppice.engine.types.TimeField.WEEK;
import static io.coppice.engine.types.TimeField.YEAR;

import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Reads ISO 8601's durations: `P1Y2M3DT4H5M6S`, `P0001-02-03T04:05:06` and `P00010203T040506`.
final class IsoIntervalReader {
    private static final int DOUBLE_DIGITS = 15;
    private static final String NUMBER =
            "(-?(?:\\d{1,30}(?:\\.\\d{0,30})?|\\.\\d{1,30})(?:[eE][+-]?\\d{1,3})?)";
    private static final Pattern LABELLED = Pattern.compile("\\G" + NUMBER + "([A-Z])");
    private static final Pattern HALVES = Pattern.compile("P(?=.)([^T]*)T?(.*)");

    /// What stands before the `T`, or after it.
    private record Half(
            Pattern packed,
            Pattern separated,
            List<TimeField> places,
            Map<String, TimeField> labels) {}

    private static final Half DATE =
            new Half(
                    Pattern.compile("(\\d{4})(\\d\\d)(\\d\\d(?:\\.\\d{0,30})?)"),
                    separatedBy("-"),
                    List.of(YEAR, MONTH, DAY),
                    Map.of("Y", YEAR, "M", MONTH, "W", WEEK, "D", DAY));
    private static final Half TIME =
            new Half(
                    Pattern.compile("(\\d\\d)(\\d\\d)(\\d\\d)(?:\\.\\d*)?"),
                    separatedBy(":"),
                    List.of(HOUR, MINUTE, SECOND),
                    Map.of("H", HOUR, "M", MINUTE, "S", SECOND));

    private IsoIntervalReader() {}

    private static Pattern separatedBy(String separator) {
        return Pattern.compile(NUMBER + ("(?:" + separator + NUMBER + ")?").repeat(2));
    }

    /// Returns whether the text is of this form.
    static boolean read(String text, IntervalSum sum) {
        Matcher halves = HALVES.matcher(text);
        return halves.matches()
                && read(halves.group(1), DATE, sum)
                && read(halves.group(2), TIME, sum);
    }

    private static boolean read(String text, Half half, IntervalSum sum) {
        Matcher places = half.packed().matcher(text);
        if (places.matches() || places.usePattern(half.separated()).matches()) {
            for (int place = 0; place < 3 && places.group(place + 1) != null; place++) {
                sum.add(half.places().get(place), number(places.group(place + 1)));
            }
            return true;
        }
        int end = 0;
        for (Matcher part = LABELLED.matcher(text); part.find(); end = part.end()) {
            TimeField unit = half.labels().get(part.group(2));
            if (unit == null) {
                return false;
            }
            sum.add(unit, number(part.group(1)));
        }
        return end == text.length();
    }

    /// PostgreSQL reads these as doubles, which shows where there are more digits than one holds.
    private static BigDecimal number(String text) {
        BigDecimal exact = new BigDecimal(text);
        double nearest = exact.doubleValue();
        return exact.precision() <= DOUBLE_DIGITS
                        || Math.abs(nearest) < 1
                        || Double.isInfinite(nearest)
                ? exact
                : new BigDecimal(nearest);
    }
}
