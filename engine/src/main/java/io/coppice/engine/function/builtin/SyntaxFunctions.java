package io.coppice.engine.function.builtin;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.Functions;
import io.coppice.engine.function.SqlFunction;
import io.coppice.engine.function.Volatility;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.SqlArray;
import io.coppice.engine.types.SqlRow;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/// The functions behind SQL syntax that is not written as a call.
public final class SyntaxFunctions {
    private SyntaxFunctions() {}

    @SqlFunction(value = "greatest(variadic anyelement) anyelement", strict = false)
    public static @Nullable Object greatest(CallSite site, @Nullable Object[] values) {
        return extreme(site.resultType(), values, 1);
    }

    @SqlFunction(value = "least(variadic anyelement) anyelement", strict = false)
    public static @Nullable Object least(CallSite site, @Nullable Object[] values) {
        return extreme(site.resultType(), values, -1);
    }

    private static @Nullable Object extreme(SqlType type, @Nullable Object[] values, int sign) {
        Object best = null;
        for (Object value : values) {
            if (value != null
                    && (best == null || Integer.signum(type.compare(value, best)) == sign)) {
                best = value;
            }
        }
        return best;
    }

    /// `value = ANY (array)`.
    @SqlFunction(value = "equals_any(anyelement, anyarray) bool", strict = false)
    public static @Nullable Boolean equalsAny(
            CallSite site, @Nullable Object value, @Nullable SqlArray array) {
        if (array == null) {
            return null;
        }
        boolean unknown = false;
        for (Object element : array.elements()) {
            if (value == null || element == null) {
                unknown = true;
            } else if (site.argumentType(0).compare(value, element) == 0) {
                return true;
            }
        }
        return unknown ? null : Boolean.FALSE;
    }

    @SqlFunction(value = "named_row(text[], variadic any) record", strict = false)
    public static SqlRow namedRow(CallSite site, SqlArray names, @Nullable Object[] values) {
        List<@Nullable Object> fields = new ArrayList<>();
        for (Object value : values) {
            fields.add(value instanceof Bytes text ? Bytes.of(text.toArray()) : value);
        }
        return new SqlRow(
                site.memo(names, all -> all.elements().stream().map(Objects::toString).toList()),
                site.argumentTypes().subList(1, values.length + 1),
                fields);
    }

    /// `(row).field`, counted from zero.
    @SqlFunction("row_field(record, int4) any")
    public static @Nullable Object rowField(SqlRow row, long index) {
        return row.values().get((int) index);
    }

    /// Calls a variadic function, with the elements of the last argument in that argument's place.
    @SqlFunction(
            value = "call_spread(text, variadic any) any",
            strict = false,
            volatility = Volatility.STABLE,
            internal = true)
    public static @Nullable Object spread(
            CallSite site, String signature, @Nullable Object[] arguments) {
        SqlArray array = (SqlArray) arguments[arguments.length - 1];
        // Only format takes a null array for no arguments.
        if (array == null && !signature.startsWith("format(")) {
            return null;
        }
        List<@Nullable Object> spread = array == null ? List.of() : array.elements();
        List<@Nullable Object> values =
                new ArrayList<>(Arrays.asList(arguments).subList(0, arguments.length - 1));
        List<SqlType> types = new ArrayList<>(site.argumentTypes().subList(1, arguments.length));
        values.addAll(spread);
        types.addAll(
                Collections.nCopies(spread.size(), site.argumentTypes().getLast().elementType()));
        return Functions.bySignature(signature)
                .invoke(
                        new CallSite(types, site.resultType(), site.environment()),
                        values.toArray());
    }

    /// Whether TABLESAMPLE takes a row. A seed always picks the same ones.
    @SqlFunction(value = "in_sample(int8, float8, float8) bool", strict = false, internal = true)
    public static boolean isInSample(Long rowId, @Nullable Double percent, @Nullable Double seed) {
        if (percent == null || !(percent >= 0 && percent <= 100)) {
            throw SqlError.of(
                    SqlState.INVALID_TABLESAMPLE_ARGUMENT,
                    "sample percentage must be between 0 and 100");
        }
        if (seed == null) {
            throw SqlError.of(
                    SqlState.INVALID_TABLESAMPLE_REPEAT,
                    "TABLESAMPLE REPEATABLE parameter cannot be null");
        }
        return new SplittableRandom(
                                new SplittableRandom(Double.doubleToLongBits(seed)).nextLong()
                                        + rowId)
                        .nextDouble(100)
                < percent;
    }

    /// Whether an array has a value for a range partition. A null bound is no bound.
    @SqlFunction(
            value = "any_between(anyarray, anyelement, anyelement, bool) bool",
            strict = false,
            internal = true)
    public static boolean anyBetween(
            @Nullable SqlArray array,
            @Nullable Object low,
            @Nullable Object high,
            Boolean withHigh) {
        return array != null
                && array.elements().stream()
                        .anyMatch(value -> isBetween(value, array, low, high, withHigh));
    }

    private static boolean isBetween(
            @Nullable Object value,
            SqlArray array,
            @Nullable Object low,
            @Nullable Object high,
            boolean withHigh) {
        return value != null
                && (low == null || Values.compareNullsLast(array.elementType(), value, low) >= 0)
                && Values.compareNullsLast(array.elementType(), value, high) < (withHigh ? 1 : 0);
    }
}
