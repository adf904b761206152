package io.coppice.engine.function.builtin;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.function.SqlFunction;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.NumberText;
import io.coppice.engine.types.Numeric;
import io.coppice.engine.types.TypeKind;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Numbers of bytes as people write them.
public final class SizeFunctions {
    private static final List<String> UNITS = List.of("bytes", "kB", "MB", "GB", "TB", "PB");
    private static final BigDecimal KILO = BigDecimal.valueOf(1024);

    /// Each unit is used up to here.
    private static final BigDecimal LIMIT = BigDecimal.valueOf(10_240);

    private static final Pattern SIZE =
            Pattern.compile("\\s*([+-]?(?:\\d+\\.?\\d*|\\.\\d+)(?:[eE][+-]?\\d+)?)\\s*+(.*?)\\s*");

    private SizeFunctions() {}

    @SqlFunction("pg_size_pretty(int8) text")
    public static String pretty(long bytes) {
        return pretty(Numeric.of(bytes));
    }

    @SqlFunction("pg_size_pretty(numeric) text")
    public static String pretty(Numeric bytes) {
        if (!bytes.isFinite()) {
            return bytes + " " + UNITS.getLast();
        }
        int unit = 0;
        BigDecimal amount = bytes.toBigDecimal();
        while (unit < UNITS.size() - 1 && amount.abs().compareTo(LIMIT) >= 0) {
            amount = bytes.toBigDecimal().divide(KILO.pow(++unit), 0, RoundingMode.HALF_UP);
        }
        return amount.toPlainString() + " " + UNITS.get(unit);
    }

    @SqlFunction("pg_size_bytes(text) int8")
    public static long bytes(String size) {
        Matcher parts = SIZE.matcher(size);
        int unit = parts.matches() ? unitOf(parts.group(2)) : -1;
        if (unit < 0) {
            throw Errors.invalidArgument("invalid size: \"%s\"", size);
        }
        Numeric bytes =
                NumberText.parseNumeric(Bytes.of(parts.group(1)))
                        .multiply(Numeric.of(KILO.pow(unit)))
                        .round(0, RoundingMode.HALF_UP);
        if (!bytes.fitsLong()) {
            throw Errors.outOfRange(TypeKind.INT8);
        }
        return bytes.unscaledLong();
    }

    private static int unitOf(String name) {
        return name.isEmpty() || name.equalsIgnoreCase("B")
                ? 0
                : Lists.map(UNITS, name::equalsIgnoreCase).indexOf(true);
    }
}
