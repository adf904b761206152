package io.coppice.engine.function.builtin;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.CastContext;
import io.coppice.engine.function.SqlCast;
import io.coppice.engine.function.SqlFunction;
import io.coppice.engine.types.Multirange;
import io.coppice.engine.types.RangeBound;
import io.coppice.engine.types.RangeSet;
import io.coppice.engine.types.RangeType;
import io.coppice.engine.types.SqlRange;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Makes ranges and multiranges, and takes them apart.
public final class RangeFunctions {
    private RangeFunctions() {}

    @SqlFunction(value = "anyrange(anyelement, anyelement) anyrange", strict = false)
    public static SqlRange halfOpen(CallSite site, @Nullable Object lower, @Nullable Object upper) {
        return range(site, lower, upper, "[)");
    }

    @SqlFunction(value = "anyrange(anyelement, anyelement, text) anyrange", strict = false)
    public static SqlRange range(
            CallSite site,
            @Nullable Object lower,
            @Nullable Object upper,
            @Nullable String brackets) {
        if (brackets == null) {
            throw SqlError.of(
                    SqlState.DATA_EXCEPTION, "range constructor flags argument must not be null");
        }
        if (!List.of("[)", "[]", "(]", "()").contains(brackets)) {
            throw SqlError.of(SqlState.SYNTAX_ERROR, "invalid range bound flags")
                    .hint("Valid values are \"[]\", \"[)\", \"(]\", and \"()\".");
        }
        return ((RangeType) site.resultType().base())
                .make(
                        RangeBound.lower(lower, brackets.startsWith("[")),
                        RangeBound.upper(upper, brackets.endsWith("]")));
    }

    @SqlFunction("anymultirange() anymultirange")
    public static Multirange noRanges() {
        return new Multirange(List.of());
    }

    @SqlFunction(value = "anymultirange(variadic anyrange) anymultirange", strict = false)
    public static @Nullable Multirange multirange(@Nullable Object[] members) {
        List<SqlRange> ranges = new ArrayList<>();
        for (Object member : members) {
            if (member instanceof SqlRange range) {
                ranges.add(range);
            } else if (members.length == 1) {
                return null;
            } else {
                throw SqlError.of(
                        SqlState.NULL_VALUE_NOT_ALLOWED,
                        "multirange values cannot contain null members");
            }
        }
        return Multirange.of(ranges);
    }

    @SqlFunction("multirange(anyrange) anymultirange")
    @SqlCast(value = "int4range -> int4multirange", context = CastContext.EXPLICIT)
    @SqlCast(value = "int8range -> int8multirange", context = CastContext.EXPLICIT)
    @SqlCast(value = "numrange -> nummultirange", context = CastContext.EXPLICIT)
    @SqlCast(value = "tsrange -> tsmultirange", context = CastContext.EXPLICIT)
    @SqlCast(value = "tstzrange -> tstzmultirange", context = CastContext.EXPLICIT)
    @SqlCast(value = "daterange -> datemultirange", context = CastContext.EXPLICIT)
    public static Multirange asMultirange(SqlRange range) {
        return new Multirange(range.ranges());
    }

    @SqlFunction("lower(anyrange) anyelement")
    @SqlFunction("lower(anymultirange) anyelement")
    public static @Nullable Object lower(RangeSet set) {
        return set.span().lower().value();
    }

    @SqlFunction("upper(anyrange) anyelement")
    @SqlFunction("upper(anymultirange) anyelement")
    public static @Nullable Object upper(RangeSet set) {
        return set.span().upper().value();
    }

    @SqlFunction("isempty(anyrange) bool")
    @SqlFunction("isempty(anymultirange) bool")
    public static boolean isEmpty(RangeSet set) {
        return set.isEmpty();
    }

    @SqlFunction("lower_inc(anyrange) bool")
    @SqlFunction("lower_inc(anymultirange) bool")
    public static boolean includesLower(RangeSet set) {
        return set.span().includesLower();
    }

    @SqlFunction("upper_inc(anyrange) bool")
    @SqlFunction("upper_inc(anymultirange) bool")
    public static boolean includesUpper(RangeSet set) {
        return set.span().includesUpper();
    }

    @SqlFunction("lower_inf(anyrange) bool")
    @SqlFunction("lower_inf(anymultirange) bool")
    public static boolean lacksLower(RangeSet set) {
        return !set.isEmpty() && lower(set) == null;
    }

    @SqlFunction("upper_inf(anyrange) bool")
    @SqlFunction("upper_inf(anymultirange) bool")
    public static boolean lacksUpper(RangeSet set) {
        return !set.isEmpty() && upper(set) == null;
    }

    @SqlFunction("range_merge(anyrange, anyrange) anyrange")
    public static SqlRange merge(SqlRange left, SqlRange right) {
        return left.merge(right);
    }

    @SqlFunction("range_merge(anymultirange) anyrange")
    public static SqlRange span(Multirange set) {
        return set.span();
    }

    @SqlFunction("unnest(anymultirange) setof anyrange")
    public static Iterator<SqlRange> unnest(Multirange set) {
        return set.ranges().iterator();
    }
}
