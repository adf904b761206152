package io.coppice.engine.function.builtin;

import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.SqlFunction;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.SqlArray;
import io.coppice.engine.types.SqlRow;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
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
                    && (best == null
                            || Integer.signum(Values.compare(type, value, best)) == sign)) {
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
            } else if (Values.compare(site.argumentType(0), value, element) == 0) {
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
}
