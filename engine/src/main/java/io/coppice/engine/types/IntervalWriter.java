package io.coppice.engine.types;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;

/// Writes an interval in each [IntervalStyle].
final class IntervalWriter {
    private static final int SECONDS = 5;
    private static final int DAYS = 2;
    private static final List<String> UNITS = List.of("year", "mon", "day", "hour", "min", "sec");

    private final Interval interval;

    /// By [#UNITS], with the seconds in microseconds.
    private final long[] parts;

    IntervalWriter(Interval interval) {
        this.interval = interval;
        long micros = interval.micros();
        parts =
                new long[] {
                    interval.months() / 12,
                    interval.months() % 12,
                    interval.days(),
                    micros / Times.MICROS_PER_HOUR,
                    micros / Times.MICROS_PER_MINUTE % 60,
                    micros % Times.MICROS_PER_MINUTE
                };
    }

    String write(IntervalStyle style) {
        if (interval.infinitySign() != 0) {
            return DateTimeWriter.infinity(interval.infinitySign());
        }
        return switch (style) {
            case POSTGRES -> postgres();
            case POSTGRES_VERBOSE -> verbose();
            case SQL_STANDARD -> standard();
            case ISO_8601 -> iso();
        };
    }

    private String postgres() {
        StringJoiner out = new StringJoiner(" ");
        boolean afterNegative = false;
        for (int i = 0; i <= DAYS; i++) {
            if (parts[i] != 0) {
                out.add(
                        (afterNegative && parts[i] > 0 ? "+" : "")
                                + parts[i]
                                + " "
                                + UNITS.get(i)
                                + (parts[i] == 1 ? "" : "s"));
                afterNegative = parts[i] < 0;
            }
        }
        if (interval.micros() != 0 || out.length() == 0) {
            String plus = afterNegative ? "+" : "";
            out.add((interval.micros() < 0 ? "-" : plus) + DateTimeWriter.time(interval.micros()));
        }
        return out.toString();
    }

    /// If the first part is negative, all change their sign for an `ago`.
    private String verbose() {
        int sign =
                Long.signum(Arrays.stream(parts).filter(part -> part != 0).findFirst().orElse(0));
        StringBuilder out = new StringBuilder(sign == 0 ? "@ 0" : "@");
        for (int i = 0; i < parts.length; i++) {
            if (parts[i] != 0) {
                String count = count(i, sign * parts[i]);
                boolean isOne = count.equals("1") || (i == SECONDS && count.equals("-1"));
                out.append(' ')
                        .append(count)
                        .append(' ')
                        .append(UNITS.get(i))
                        .append(isOne ? "" : "s");
            }
        }
        return out.append(sign < 0 ? " ago" : "").toString();
    }

    /// The standard has one sign, and either months or days and a time. Anything else gets three signs.
    private String standard() {
        boolean negative = Arrays.stream(parts).anyMatch(part -> part < 0);
        boolean positive = Arrays.stream(parts).anyMatch(part -> part > 0);
        String months = Math.abs(parts[0]) + "-" + Math.abs(parts[1]);
        String days = Long.toString(Math.abs(parts[DAYS]));
        String padded = DateTimeWriter.time(interval.micros());
        String time = padded.startsWith("0") ? padded.substring(1) : padded;
        boolean hasDayOrTime = interval.days() != 0 || interval.micros() != 0;
        if ((negative && positive) || (interval.months() != 0 && hasDayOrTime)) {
            return signOf(interval.months())
                    + months
                    + " "
                    + signOf(interval.days())
                    + days
                    + " "
                    + signOf(interval.micros())
                    + time;
        }
        String sign = negative ? "-" : "";
        if (!hasDayOrTime) {
            return interval.months() == 0 ? "0" : sign + months;
        }
        return sign + (interval.days() == 0 ? time : days + " " + time);
    }

    private String iso() {
        StringBuilder out = new StringBuilder("P");
        for (int i = 0; i < parts.length; i++) {
            out.append(i == DAYS + 1 && interval.micros() != 0 ? "T" : "");
            out.append(parts[i] == 0 ? "" : count(i, parts[i]) + "YMDHMS".charAt(i));
        }
        return out.length() == 1 ? "PT0S" : out.toString();
    }

    private static String count(int unit, long part) {
        return unit == SECONDS
                ? BigDecimal.valueOf(part, 6).stripTrailingZeros().toPlainString()
                : Long.toString(part);
    }

    private static String signOf(long part) {
        return part < 0 ? "-" : "+";
    }
}
