package io.coppice.engine.types;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/// A value of a multirange type. [#of] makes one of any ranges.
public record Multirange(List<SqlRange> ranges) implements RangeSet, Comparable<Multirange> {
    public static Multirange of(Collection<SqlRange> ranges) {
        List<SqlRange> parts = new ArrayList<>();
        for (SqlRange next : ranges.stream().filter(range -> !range.isEmpty()).sorted().toList()) {
            boolean apart = parts.isEmpty() || parts.getLast().upper().isBefore(next.lower());
            parts.add(apart ? next : parts.removeLast().merge(next));
        }
        return new Multirange(List.copyOf(parts));
    }

    @Override
    public SqlRange span() {
        return isEmpty()
                ? SqlRange.EMPTY
                : new SqlRange(ranges.getFirst().lower(), ranges.getLast().upper());
    }

    public Multirange intersect(Multirange other) {
        List<SqlRange> common = new ArrayList<>();
        int mine = 0;
        int theirs = 0;
        while (mine < ranges.size() && theirs < other.ranges.size()) {
            SqlRange left = ranges.get(mine);
            SqlRange right = other.ranges.get(theirs);
            common.addAll(left.intersect(right).ranges());
            if (left.upper().isBefore(right.upper())) {
                mine++;
            } else {
                theirs++;
            }
        }
        return new Multirange(List.copyOf(common));
    }

    public Multirange minus(RangeSet other) {
        List<SqlRange> gaps = new ArrayList<>();
        RangeBound start = RangeBound.lower(null, false);
        for (SqlRange part : other.ranges()) {
            gaps.addAll(SqlRange.between(start, part.lower()).ranges());
            start = part.upper();
        }
        gaps.addAll(SqlRange.between(start, RangeBound.upper(null, false)).ranges());
        return intersect(new Multirange(gaps));
    }

    @Override
    public int compareTo(Multirange other) {
        for (int i = 0; i < Math.min(ranges.size(), other.ranges.size()); i++) {
            int order = ranges.get(i).compareTo(other.ranges.get(i));
            if (order != 0) {
                return order;
            }
        }
        return Integer.compare(ranges.size(), other.ranges.size());
    }
}
