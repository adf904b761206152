package io.coppice.engine.function.builtin;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.builtin.NumberTemplate.Code;
import io.coppice.engine.function.builtin.NumberTemplate.Token;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.NumberText;
import io.coppice.engine.types.Numeric;
import java.math.BigDecimal;
import java.math.RoundingMode;

/// Reads one text by a [NumberTemplate]. Each digit of the template takes one character, digit or not.
final class NumberReader {
    private static final String PARTS_OF_NUMBER = "0123456789.,+-";

    private final NumberTemplate template;
    private final String text;
    private final StringBuilder digits = new StringBuilder();
    private int position;
    private int decimals = -1;
    private boolean hasDigit;
    private char sign;

    private NumberReader(NumberTemplate template, String text) {
        this.template = template;
        this.text = text;
    }

    static Numeric read(NumberTemplate template, String text) {
        if (template.has(Code.EEEE)) {
            throw SqlError.of(SqlState.FEATURE_NOT_SUPPORTED, "\"EEEE\" not supported for input");
        }
        NumberReader reader = new NumberReader(template, text);
        for (Token token : template.tokens()) {
            if (reader.position < text.length()) {
                reader.read(token);
            }
        }
        return reader.result();
    }

    private Numeric result() {
        Numeric number = NumberText.parseNumeric(Bytes.of((sign == '-' ? "-" : " ") + digits));
        BigDecimal value = number.toBigDecimal();
        if (!template.has(Code.RN)
                && value.signum() != 0
                && value.precision() - value.scale() > template.whole().length()) {
            throw SqlError.of(SqlState.NUMERIC_VALUE_OUT_OF_RANGE, "numeric field overflow");
        }
        return template.shift() == 0
                ? number
                : Numeric.of(
                        value.movePointLeft(template.shift())
                                .setScale(template.shift() + 16, RoundingMode.HALF_UP));
    }

    private void read(Token token) {
        switch (token.code()) {
            case DIGIT, POINT -> readPlace();
            case COMMA -> position += peek() == ',' ? 1 : 0;
            case MI -> readSign("-");
            case PL -> readSign("+");
            case SG -> readSign("+-");
            case L -> skipOthers(1);
            case TH -> skipOthers(sign == '-' || template.has(Code.POINT) ? 0 : 2);
            case RN -> readRoman();
            case TEXT -> position += token.text().length();
            case S, PR, V, EEEE -> {}
        }
    }

    private void readPlace() {
        position += peek() == ' ' ? 1 : 0;
        boolean opensBracket = peek() == '<' && template.has(Code.PR);
        if (sign == 0 && !hasDigit && (peek() == '-' || peek() == '+' || opensBracket)) {
            sign = peek() == '+' ? '+' : '-';
            position++;
        }
        char next = peek();
        if (next >= '0' && next <= '9' && decimals < template.scale()) {
            digits.append(next);
            hasDigit = true;
            decimals += decimals < 0 ? 0 : 1;
        } else if (next == '.' && decimals < 0 && template.has(Code.POINT)) {
            digits.append(next);
            decimals = 0;
        } else if (sign == 0
                && hasDigit
                && (next == '-' || next == '+')
                && template.has(Code.MI, Code.PL, Code.SG)) {
            sign = next;
        }
        position++;
        if (sign == 0 && hasDigit && template.has(Code.S) && (peek() == '-' || peek() == '+')) {
            sign = text.charAt(position++);
        }
    }

    private void readSign(String signs) {
        if (signs.indexOf(peek()) >= 0) {
            sign = text.charAt(position++);
        } else {
            skipOthers(1);
        }
    }

    private void readRoman() {
        while (Character.isWhitespace(peek())) {
            position++;
        }
        int start = position;
        while (position - start < RomanNumerals.WIDTH
                && "IVXLCDM".indexOf(Character.toUpperCase(peek())) >= 0) {
            position++;
        }
        String numeral = text.substring(start, position);
        digits.append(RomanNumerals.read(numeral).orElseThrow(NumberReader::invalidNumeral));
    }

    private static SqlError invalidNumeral() {
        return SqlError.of(SqlState.INVALID_TEXT_REPRESENTATION, "invalid Roman numeral");
    }

    private void skipOthers(int most) {
        for (int skipped = 0; skipped < most && PARTS_OF_NUMBER.indexOf(peek()) < 0; skipped++) {
            position++;
        }
    }

    private char peek() {
        return position < text.length() ? text.charAt(position) : 0;
    }
}
