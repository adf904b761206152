package io.coppice.engine.types;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// The text forms of integers, floats and `numeric`. Plain digits are read without allocating.
public final class NumberText {
    /// What [#parseUnscaled] returns for a text that needs [#parseNumeric].
    public static final long NOT_PLAIN = Long.MIN_VALUE;

    private static final int MAX_PLAIN_DIGITS = 18;
    private static final int EXACT_FLOAT_DIGITS = 15;
    private static final String DIGITS = "\\d++(?:_\\d++)*+";
    private static final Pattern INTEGER =
            Pattern.compile(
                    "([+-]?)(?:0x((?:_?[0-9a-f])++)|0o((?:_?[0-7])++)|0b((?:_?[01])++)|("
                            + DIGITS
                            + "))");
    private static final Pattern DECIMAL =
            Pattern.compile("[+-]?(?:D(?:\\.(?:D)?)?|\\.D)(?:e[+-]?D)?".replace("D", DIGITS));
    private static final Pattern NONZERO_MANTISSA = Pattern.compile("[^e]*[1-9].*");
    private static final int[] RADIX_OF_GROUP = {0, 0, 16, 8, 2, 10};

    private NumberText() {}

    /// Reads a `smallint`, `integer`, `bigint` or one of the oid types.
    public static long parseInteger(TypeKind kind, byte[] array, int start, int end) {
        boolean negative = start < end && array[start] == '-';
        int first = negative ? start + 1 : start;
        boolean plain = first < end && end - first <= MAX_PLAIN_DIGITS + 1;
        long value = 0;
        for (int i = first; plain && i < end; i++) {
            int digit = array[i] - '0';
            plain = digit >= 0 && digit <= 9;
            value = value * 10 + digit;
        }
        // Nineteen digits that overflow wrap around to a negative number.
        plain = plain && value >= 0;
        value = negative ? -value : value;
        return plain && fits(kind, value)
                ? value
                : parseUnusualInteger(kind, new Bytes(array, start, end).toString());
    }

    public static boolean fits(TypeKind kind, long value) {
        return switch (kind) {
            case INT2 -> value == (short) value;
            case INT4 -> value == (int) value;
            case INT8 -> true;
            case XID8 -> value >= 0;
            default -> value >>> Integer.SIZE == 0;
        };
    }

    private static long parseUnusualInteger(TypeKind kind, String text) {
        BigInteger value = anyRadixInteger(normalize(text)).orElseThrow(() -> invalid(kind, text));
        if (value.bitLength() >= Long.SIZE || !fits(kind, value.longValue())) {
            throw SqlError.of(
                    SqlState.NUMERIC_VALUE_OUT_OF_RANGE,
                    "value \"%s\" is out of range for type %s",
                    text,
                    kind.displayName());
        }
        return value.longValue();
    }

    private static Optional<BigInteger> anyRadixInteger(String text) {
        Matcher matcher = INTEGER.matcher(text);
        if (!matcher.matches()) {
            return Optional.empty();
        }
        int group = 2;
        while (matcher.group(group) == null) {
            group++;
        }
        return Optional.of(
                new BigInteger(
                        matcher.group(1) + matcher.group(group).replace("_", ""),
                        RADIX_OF_GROUP[group]));
    }

    public static Numeric parseNumeric(Bytes text) {
        byte[] array = text.array();
        boolean negative = text.length() > 0 && array[text.start()] == '-';
        long unscaled = 0;
        int digits = 0;
        int point = -1;
        for (int i = negative ? text.start() + 1 : text.start(); i < text.end(); i++) {
            if (array[i] >= '0' && array[i] <= '9' && ++digits <= MAX_PLAIN_DIGITS) {
                unscaled = unscaled * 10 + (array[i] - '0');
            } else if (array[i] == '.' && point < 0) {
                point = digits;
            } else {
                return parseUnusualNumeric(text.toString());
            }
        }
        return digits == 0
                ? parseUnusualNumeric(text.toString())
                : Numeric.of(negative ? -unscaled : unscaled, point < 0 ? 0 : digits - point);
    }

    /// Reads plain digits that fit `numeric(precision, scale)` without rounding, as a count of its units.
    public static long parseUnscaled(Bytes text, int precision, int scale) {
        byte[] array = text.array();
        boolean negative = text.length() > 0 && array[text.start()] == '-';
        int first = negative ? text.start() + 1 : text.start();
        int point = text.end();
        long unscaled = 0;
        for (int i = first; i < text.end(); i++) {
            int digit = array[i] - '0';
            if (digit >= 0 && digit <= 9) {
                unscaled = unscaled * 10 + digit;
            } else if (array[i] == '.' && point == text.end()) {
                point = i;
            } else {
                return NOT_PLAIN;
            }
        }
        int decimals = Math.max(0, text.end() - point - 1);
        if (point == first
                || decimals > scale
                || point - first + scale > Math.min(precision, MAX_PLAIN_DIGITS)) {
            return NOT_PLAIN;
        }
        return (negative ? -unscaled : unscaled) * Numeric.powerOfTen(scale - decimals);
    }

    private static Numeric parseUnusualNumeric(String original) {
        String text = normalize(original);
        Double special = special(text);
        if (special != null) {
            return Numeric.ofDouble(special, 1);
        }
        // Reading digits takes quadratic time, so the range is checked first.
        if (text.length() > 2 * (Numeric.MAX_INTEGER_DIGITS + Numeric.MAX_SCALE)) {
            throw Numeric.overflow();
        }
        if (!DECIMAL.matcher(text).matches()) {
            return Numeric.of(
                    new BigDecimal(
                            anyRadixInteger(text)
                                    .orElseThrow(() -> invalid(TypeKind.NUMERIC, original))));
        }
        try {
            BigDecimal value = new BigDecimal(text.replace("_", ""));
            if (value.scale() > Numeric.MAX_SCALE) {
                throw Numeric.overflow();
            }
            return value.signum() == 0
                    ? Numeric.of(0, Math.max(0, value.scale()))
                    : Numeric.of(value);
        } catch (NumberFormatException exponentTooLarge) {
            throw Numeric.overflow();
        }
    }

    /// Reads up to 15 plain digits, whose quotient by a power of ten is rounded just once; NaN for any other text.
    public static double parsePlainFloat(Bytes text) {
        byte[] array = text.array();
        boolean negative = text.length() > 0 && array[text.start()] == '-';
        long unscaled = 0;
        int digits = 0;
        int point = -1;
        for (int i = negative ? text.start() + 1 : text.start(); i < text.end(); i++) {
            if (array[i] >= '0' && array[i] <= '9' && ++digits <= EXACT_FLOAT_DIGITS) {
                unscaled = unscaled * 10 + (array[i] - '0');
            } else if (array[i] == '.' && point < 0) {
                point = digits;
            } else {
                return Double.NaN;
            }
        }
        double value =
                (double) unscaled / (double) Numeric.powerOfTen(point < 0 ? 0 : digits - point);
        return digits == 0 ? Double.NaN : negative ? -value : value;
    }

    public static double parseFloat(TypeKind kind, String original) {
        String text = normalize(original);
        Double special = special(text);
        if (special != null) {
            return special;
        }
        if (text.indexOf('_') >= 0 || !DECIMAL.matcher(text).matches()) {
            throw invalid(kind, original);
        }
        double value = kind == TypeKind.FLOAT4 ? Float.parseFloat(text) : Double.parseDouble(text);
        if (Double.isInfinite(value) || (value == 0 && NONZERO_MANTISSA.matcher(text).matches())) {
            throw SqlError.of(
                    SqlState.NUMERIC_VALUE_OUT_OF_RANGE,
                    "\"%s\" is out of range for type %s",
                    text,
                    kind.displayName());
        }
        return value;
    }

    /// The shortest digits that read back as the same float.
    public static String formatFloat(TypeKind kind, double value) {
        return formatFloat(kind, value, 1);
    }

    /// @param extraDigits if positive, the text is exact; otherwise it is rounded to so many fewer digits than the type is sure to hold
    static String formatFloat(TypeKind kind, double value, int extraDigits) {
        if (!Double.isFinite(value)) {
            return Double.toString(value);
        }
        if (value == 0) {
            return 1 / value < 0 ? "-0" : "0";
        }
        boolean single = kind == TypeKind.FLOAT4;
        int digits = Math.max(1, (single ? 6 : 15) + Math.min(0, extraDigits));
        BigDecimal decimal =
                extraDigits > 0
                        ? ShortestDecimal.of(value, single)
                        : new BigDecimal(value, new MathContext(digits, RoundingMode.HALF_EVEN))
                                .stripTrailingZeros();
        int exponent = decimal.precision() - decimal.scale() - 1;
        if (exponent >= -4 && exponent < digits) {
            return decimal.toPlainString();
        }
        return decimal.scaleByPowerOfTen(-exponent).toPlainString()
                + String.format(Locale.ROOT, "e%+03d", exponent);
    }

    private static @Nullable Double special(String text) {
        return switch (text) {
            case "nan" -> Double.NaN;
            case "infinity", "+infinity", "inf", "+inf" -> Double.POSITIVE_INFINITY;
            case "-infinity", "-inf" -> Double.NEGATIVE_INFINITY;
            default -> null;
        };
    }

    private static String normalize(String text) {
        return text.trim().toLowerCase(Locale.ROOT);
    }

    static SqlError invalid(TypeKind kind, String text) {
        return SqlError.of(
                SqlState.INVALID_TEXT_REPRESENTATION,
                "invalid input syntax for type %s: \"%s\"",
                kind.displayName(),
                text);
    }
}
