package io.coppice.engine.function.builtin;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.SqlFunction;
import io.coppice.engine.types.Multirange;
import io.coppice.engine.types.RangeBound;
import io.coppice.engine.types.RangeSet;
import io.coppice.engine.types.SqlRange;
import java.util.ArrayList;
import java.util.List;

/// The operators of ranges and multiranges, and the functions that PostgreSQL has behind them.
public final class RangeOperators {
    private RangeOperators() {}

    @SqlFunction("&&(anyrange, anyrange) bool")
    @SqlFunction("&&(anyrange, anymultirange) bool")
    @SqlFunction("&&(anymultirange, anyrange) bool")
    @SqlFunction("&&(anymultirange, anymultirange) bool")
    @SqlFunction("range_overlaps(anyrange, anyrange) bool")
    @SqlFunction("range_overlaps_multirange(anyrange, anymultirange) bool")
    @SqlFunction("multirange_overlaps_range(anymultirange, anyrange) bool")
    @SqlFunction("multirange_overlaps_multirange(anymultirange, anymultirange) bool")
    public static boolean overlaps(RangeSet left, RangeSet right) {
        return left.overlaps(right);
    }

    @SqlFunction("@>(anyrange, anyrange) bool")
    @SqlFunction("@>(anyrange, anymultirange) bool")
    @SqlFunction("@>(anymultirange, anyrange) bool")
    @SqlFunction("@>(anymultirange, anymultirange) bool")
    @SqlFunction("range_contains(anyrange, anyrange) bool")
    @SqlFunction("multirange_contains_range(anymultirange, anyrange) bool")
    @SqlFunction("multirange_contains_multirange(anymultirange, anymultirange) bool")
    @SqlFunction("range_contains_multirange(anyrange, anymultirange) bool")
    public static boolean contains(RangeSet left, RangeSet right) {
        return left.contains(right);
    }

    @SqlFunction("<@(anyrange, anyrange) bool")
    @SqlFunction("<@(anyrange, anymultirange) bool")
    @SqlFunction("<@(anymultirange, anyrange) bool")
    @SqlFunction("<@(anymultirange, anymultirange) bool")
    @SqlFunction("range_contained_by(anyrange, anyrange) bool")
    @SqlFunction("range_contained_by_multirange(anyrange, anymultirange) bool")
    @SqlFunction("multirange_contained_by_multirange(anymultirange, anymultirange) bool")
    @SqlFunction("multirange_contained_by_range(anymultirange, anyrange) bool")
    public static boolean isContained(RangeSet left, RangeSet right) {
        return right.contains(left);
    }

    @SqlFunction("<<(anyrange, anyrange) bool")
    @SqlFunction("<<(anyrange, anymultirange) bool")
    @SqlFunction("<<(anymultirange, anyrange) bool")
    @SqlFunction("<<(anymultirange, anymultirange) bool")
    @SqlFunction("range_before(anyrange, anyrange) bool")
    @SqlFunction("range_before_multirange(anyrange, anymultirange) bool")
    @SqlFunction("multirange_before_range(anymultirange, anyrange) bool")
    @SqlFunction("multirange_before_multirange(anymultirange, anymultirange) bool")
    public static boolean isLeftOf(RangeSet left, RangeSet right) {
        return haveBounds(left, right) && left.span().upper().compareTo(right.span().lower()) <= 0;
    }

    @SqlFunction(">>(anyrange, anyrange) bool")
    @SqlFunction(">>(anyrange, anymultirange) bool")
    @SqlFunction(">>(anymultirange, anyrange) bool")
    @SqlFunction(">>(anymultirange, anymultirange) bool")
    @SqlFunction("range_after(anyrange, anyrange) bool")
    @SqlFunction("range_after_multirange(anyrange, anymultirange) bool")
    @SqlFunction("multirange_after_range(anymultirange, anyrange) bool")
    @SqlFunction("multirange_after_multirange(anymultirange, anymultirange) bool")
    public static boolean isRightOf(RangeSet left, RangeSet right) {
        return isLeftOf(/* left= */ right, /* right= */ left);
    }

    @SqlFunction("&<(anyrange, anyrange) bool")
    @SqlFunction("&<(anyrange, anymultirange) bool")
    @SqlFunction("&<(anymultirange, anyrange) bool")
    @SqlFunction("&<(anymultirange, anymultirange) bool")
    @SqlFunction("range_overleft(anyrange, anyrange) bool")
    @SqlFunction("range_overleft_multirange(anyrange, anymultirange) bool")
    @SqlFunction("multirange_overleft_range(anymultirange, anyrange) bool")
    @SqlFunction("multirange_overleft_multirange(anymultirange, anymultirange) bool")
    public static boolean endsNoLater(RangeSet left, RangeSet right) {
        return haveBounds(left, right) && left.span().upper().compareTo(right.span().upper()) <= 0;
    }

    @SqlFunction("&>(anyrange, anyrange) bool")
    @SqlFunction("&>(anyrange, anymultirange) bool")
    @SqlFunction("&>(anymultirange, anyrange) bool")
    @SqlFunction("&>(anymultirange, anymultirange) bool")
    @SqlFunction("range_overright(anyrange, anyrange) bool")
    @SqlFunction("range_overright_multirange(anyrange, anymultirange) bool")
    @SqlFunction("multirange_overright_range(anymultirange, anyrange) bool")
    @SqlFunction("multirange_overright_multirange(anymultirange, anymultirange) bool")
    public static boolean startsNoEarlier(RangeSet left, RangeSet right) {
        return haveBounds(left, right) && left.span().lower().compareTo(right.span().lower()) >= 0;
    }

    @SqlFunction("-|-(anyrange, anyrange) bool")
    @SqlFunction("-|-(anyrange, anymultirange) bool")
    @SqlFunction("-|-(anymultirange, anyrange) bool")
    @SqlFunction("-|-(anymultirange, anymultirange) bool")
    @SqlFunction("range_adjacent(anyrange, anyrange) bool")
    @SqlFunction("range_adjacent_multirange(anyrange, anymultirange) bool")
    @SqlFunction("multirange_adjacent_multirange(anymultirange, anymultirange) bool")
    @SqlFunction("multirange_adjacent_range(anymultirange, anyrange) bool")
    public static boolean isAdjacent(RangeSet left, RangeSet right) {
        return haveBounds(left, right)
                && (left.span().upper().compareTo(right.span().lower()) == 0
                        || right.span().upper().compareTo(left.span().lower()) == 0);
    }

    private static boolean haveBounds(RangeSet left, RangeSet right) {
        return !left.isEmpty() && !right.isEmpty();
    }

    @SqlFunction("@>(anyrange, anyelement) bool")
    @SqlFunction("@>(anymultirange, anyelement) bool")
    @SqlFunction("range_contains_elem(anyrange, anyelement) bool")
    @SqlFunction("multirange_contains_elem(anymultirange, anyelement) bool")
    public static boolean hasElement(RangeSet set, Object element) {
        return set.contains(
                new SqlRange(RangeBound.lower(element, true), RangeBound.upper(element, true)));
    }

    @SqlFunction("<@(anyelement, anyrange) bool")
    @SqlFunction("<@(anyelement, anymultirange) bool")
    @SqlFunction("elem_contained_by_range(anyelement, anyrange) bool")
    @SqlFunction("elem_contained_by_multirange(anyelement, anymultirange) bool")
    public static boolean isElement(Object element, RangeSet set) {
        return hasElement(set, element);
    }

    @SqlFunction("+(anyrange, anyrange) anyrange")
    @SqlFunction("range_union(anyrange, anyrange) anyrange")
    public static SqlRange rangeUnion(SqlRange left, SqlRange right) {
        return contiguous(Multirange.of(List.of(left, right)), "union");
    }

    @SqlFunction("-(anyrange, anyrange) anyrange")
    @SqlFunction("range_minus(anyrange, anyrange) anyrange")
    public static SqlRange rangeDifference(SqlRange left, SqlRange right) {
        return contiguous(new Multirange(left.ranges()).minus(right), "difference");
    }

    private static SqlRange contiguous(Multirange result, String operation) {
        if (result.ranges().size() > 1) {
            throw SqlError.of(
                    SqlState.DATA_EXCEPTION,
                    "result of range %s would not be contiguous",
                    operation);
        }
        return result.span();
    }

    @SqlFunction("*(anyrange, anyrange) anyrange")
    @SqlFunction("range_intersect(anyrange, anyrange) anyrange")
    public static SqlRange rangeIntersection(SqlRange left, SqlRange right) {
        return left.intersect(right);
    }

    @SqlFunction("+(anymultirange, anymultirange) anymultirange")
    @SqlFunction("multirange_union(anymultirange, anymultirange) anymultirange")
    public static Multirange union(Multirange left, Multirange right) {
        List<SqlRange> all = new ArrayList<>(left.ranges());
        all.addAll(right.ranges());
        return Multirange.of(all);
    }

    @SqlFunction("-(anymultirange, anymultirange) anymultirange")
    @SqlFunction("multirange_minus(anymultirange, anymultirange) anymultirange")
    public static Multirange difference(Multirange left, Multirange right) {
        return left.minus(right);
    }

    @SqlFunction("*(anymultirange, anymultirange) anymultirange")
    @SqlFunction("multirange_intersect(anymultirange, anymultirange) anymultirange")
    public static Multirange intersection(Multirange left, Multirange right) {
        return left.intersect(right);
    }
}
