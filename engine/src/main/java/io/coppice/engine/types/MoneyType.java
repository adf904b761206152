package io.coppice.engine.types;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// `money` as the C locale has it: a count of cents.
final class MoneyType extends BuiltInType {
    private static final Pattern AMOUNT =
            Pattern.compile(
                    "\\s*+\\$?+\\s*+(?<sign>[-(+]?+)\\s*+\\$?+\\s*+(?<whole>[\\d,]*+)"
                            + "(?:\\.(?<cents>(?:,*+\\d){0,2}+),*+(?<beyond>\\d*+))?+"
                            + "(?<suffix>[-+)$\\s]*+)");

    MoneyType() {
        super(TypeKind.MONEY);
    }

    @Override
    Object read(Bytes text, TextContext context) {
        Matcher parts = AMOUNT.matcher(text.toString());
        if (!parts.matches()) {
            throw NumberText.invalid(kind(), text.toString());
        }
        boolean hasPoint = parts.group("cents") != null;
        String cents = (hasPoint ? parts.group("cents").replace(",", "") : "") + "00";
        boolean roundsUp = hasPoint && parts.group("beyond").compareTo("5") >= 0;
        boolean negative =
                parts.group("sign").matches("[-(]") || parts.group("suffix").contains("-");
        try {
            // Counted below zero, where there is room for the least amount.
            long negated =
                    Math.subtractExact(
                            Long.parseLong(
                                    "-"
                                            + parts.group("whole").replace(",", "")
                                            + cents.substring(0, 2)),
                            roundsUp ? 1 : 0);
            return negative ? negated : Math.negateExact(negated);
        } catch (NumberFormatException | ArithmeticException _) {
            throw SqlError.of(
                    SqlState.NUMERIC_VALUE_OUT_OF_RANGE,
                    "value \"%s\" is out of range for type money",
                    text);
        }
    }

    @Override
    public String toText(Object value, TextContext context) {
        long cents = (Long) value;
        return String.format(
                Locale.ROOT, "%s$%,.2f", cents < 0 ? "-" : "", BigDecimal.valueOf(cents, 2).abs());
    }

    /// In PostgreSQL it depends on `lc_monetary`.
    @Override
    public boolean textDependsOnSession() {
        return true;
    }

    @Override
    public byte[] encode(Object value) {
        return ByteBuffer.allocate(Long.BYTES).putLong((Long) value).array();
    }

    @Override
    Object receive(ByteBuffer in) {
        return in.getLong();
    }
}
