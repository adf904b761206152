package io.coppice.engine.function.builtin;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.function.builtin.NumberTemplate.Code;
import io.coppice.engine.function.builtin.NumberTemplate.Token;
import io.coppice.engine.types.Numeric;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;

/// Writes one number by a [NumberTemplate].
final class NumberWriter {
    private final NumberTemplate template;
    private final Numeric number;
    private final boolean negative;
    private final String blank;

    private NumberWriter(NumberTemplate template, Numeric number) {
        this.template = template;
        this.number = number;
        negative = !number.isNaN() && number.signum() < 0;
        blank = template.bare() ? "" : " ";
    }

    static String write(NumberTemplate template, Numeric number) {
        if (template.has(Code.EEEE)) {
            return scientific(template, number, RoundingMode.HALF_UP);
        }
        Numeric shifted =
                number.isFinite()
                        ? Numeric.of(number.toBigDecimal().movePointRight(template.shift()))
                        : number;
        return new NumberWriter(template, shifted.round(template.scale(), RoundingMode.HALF_UP))
                .write();
    }

    /// A float rounds by its exact binary value, halves to even, and shows only the digits that it has.
    static String write(NumberTemplate template, double value, int precision) {
        if (!Double.isFinite(value)) {
            // The letters of its name count as digits.
            int letters = Double.toString(Math.abs(value)).length();
            return write(
                    template.has(Code.EEEE)
                            ? template
                            : template.withScale(Math.max(0, precision - letters)),
                    Numeric.ofDouble(value, 1));
        }
        if (template.has(Code.EEEE)) {
            return scientific(template, Numeric.of(new BigDecimal(value)), RoundingMode.HALF_EVEN);
        }
        BigDecimal exact = new BigDecimal(value).movePointRight(template.shift());
        int wholeDigits = exact.setScale(0, RoundingMode.HALF_EVEN).precision();
        NumberTemplate shortened = template.withScale(Math.max(0, precision - wholeDigits));
        return new NumberWriter(
                        shortened,
                        Numeric.of(exact.setScale(shortened.scale(), RoundingMode.HALF_EVEN)))
                .write();
    }

    private static String scientific(
            NumberTemplate template, Numeric number, RoundingMode rounding) {
        if (!number.isFinite()) {
            return " "
                    + "#".repeat(template.whole().length())
                    + "."
                    + "#".repeat(template.scale() + "e+00".length());
        }
        BigDecimal rounded =
                number.toBigDecimal().round(new MathContext(template.scale() + 1, rounding));
        int exponent = rounded.signum() == 0 ? 0 : rounded.precision() - rounded.scale() - 1;
        String mantissa =
                rounded.movePointLeft(exponent)
                        .setScale(template.scale(), rounding)
                        .toPlainString();
        return String.format(
                Locale.ROOT, "%s%se%+03d", rounded.signum() < 0 ? "" : " ", mantissa, exponent);
    }

    private String write() {
        String places = places();
        StringBuilder out = new StringBuilder();
        boolean started = false;
        int next = 0;
        for (Token token : template.tokens()) {
            if (token.code() != Code.DIGIT && token.code() != Code.POINT) {
                out.append(symbol(token, started));
            } else if (next < places.length() && !template.has(Code.RN)) {
                char place = places.charAt(next++);
                out.append(started || place == ' ' ? "" : leadingSign());
                out.append(place == ' ' ? blank : Character.toString(place));
                started |= place != ' ';
                out.append(next == places.length() ? trailingSign() : "");
            }
        }
        return out.toString();
    }

    private String symbol(Token token, boolean started) {
        return switch (token.code()) {
            case COMMA -> started ? "," : blank;
            case SG -> negative ? "-" : "+";
            case MI -> negative ? "-" : blank;
            case PL -> negative ? blank : "+";
            case L -> " ";
            case TH ->
                    negative
                                    || template.has(Code.POINT, Code.RN)
                                    || !number.fitsLong()
                                    || overflows()
                            ? ""
                            : TimeTemplate.ordinal(number.unscaledLong(), token.text());
            case RN -> roman(token.text().equals("rn"));
            case TEXT -> token.text();
            case DIGIT, POINT, S, PR, V, EEEE -> "";
        };
    }

    private String roman(boolean lowerCase) {
        boolean fits =
                number.fitsLong()
                        && number.unscaledLong() >= 1
                        && number.unscaledLong() <= RomanNumerals.MAX;
        String numeral =
                fits
                        ? RomanNumerals.write((int) number.unscaledLong())
                        : "#".repeat(RomanNumerals.WIDTH);
        return blank.repeat(RomanNumerals.WIDTH - numeral.length())
                + (lowerCase ? numeral.toLowerCase(Locale.ROOT) : numeral);
    }

    private String wholeDigits() {
        String plain =
                number.isFinite()
                        ? number.toBigDecimal().abs().toBigInteger().toString()
                        : number.toString();
        return plain.replace("-", "");
    }

    private boolean overflows() {
        return wholeDigits().length() > template.whole().length();
    }

    /// One character for each digit and point that is written: a blank where none is shown, or `#` if there is no room.
    private String places() {
        String whole = template.whole();
        String point = template.scale() > 0 || (overflows() && template.has(Code.POINT)) ? "." : "";
        if (overflows()) {
            return "#".repeat(whole.length()) + point + "#".repeat(template.scale());
        }
        String decimals = decimals();
        // A zero before the point shows only if the template asks for zeros, or no decimal is left.
        boolean hidesZero =
                wholeDigits().equals("0") && !whole.contains("0") && !decimals.isEmpty();
        String digits = hidesZero ? "" : wholeDigits();
        int padding = Math.max(0, whole.length() - digits.length());
        int blanks = whole.contains("0") ? Math.min(padding, whole.indexOf('0')) : padding;
        return " ".repeat(blanks)
                + "0".repeat(padding - blanks)
                + digits
                + (number.isFinite() ? point : "")
                + decimals;
    }

    /// `FM` drops the trailing zeros that stand on a `9`.
    private String decimals() {
        if (!number.isFinite() || template.scale() == 0) {
            return "";
        }
        String plain =
                number.toBigDecimal()
                        .setScale(template.scale(), RoundingMode.HALF_UP)
                        .toPlainString();
        String decimals = plain.substring(plain.indexOf('.') + 1);
        int end = decimals.length();
        while (template.bare()
                && end > template.fraction().lastIndexOf('0') + 1
                && decimals.charAt(end - 1) == '0') {
            end--;
        }
        return decimals.substring(0, end);
    }

    private boolean signTrails() {
        List<Token> after =
                template.tokens().stream()
                        .dropWhile(token -> token.code() != Code.S)
                        .takeWhile(token -> token.code() != Code.POINT)
                        .toList();
        boolean followsPoint =
                template.tokens().stream()
                        .takeWhile(token -> token.code() != Code.S)
                        .anyMatch(token -> token.code() == Code.POINT);
        return followsPoint || !Lists.any(after, token -> token.code() == Code.DIGIT);
    }

    private String leadingSign() {
        if (template.has(Code.S)) {
            return signTrails() ? "" : negative ? "-" : "+";
        }
        if (template.has(Code.MI, Code.SG)) {
            return "";
        }
        return !negative ? blank : template.has(Code.PR) ? "<" : "-";
    }

    private String trailingSign() {
        if (template.has(Code.S) && signTrails()) {
            return negative ? "-" : "+";
        }
        return !template.has(Code.PR) ? "" : negative ? ">" : blank;
    }
}
