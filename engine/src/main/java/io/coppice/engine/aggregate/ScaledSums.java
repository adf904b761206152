package io.coppice.engine.aggregate;

import io.coppice.engine.expr.DecimalKernel;
import io.coppice.engine.types.Numeric;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.LongVector;
import io.coppice.engine.vector.Rows;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// For each group, the exact sum of its decimals of one scale: a long, and how often that has wrapped around.
final class ScaledSums {
    private static final int FEW_GROUPS = 16;
    private static final int STRIPES = 8;

    final int scale;
    private long[] sums = {};
    private long[] wraps = {};
    private long[] present = {};

    /// Which groups have had a value, beside the first `allSeenBelow`.
    private boolean[] seen = {};

    private int allSeenBelow;

    /// No sum is further from zero than this, so additions need no check while it is small.
    private double reach;

    ScaledSums(int scale) {
        this.scale = scale;
    }

    /// @param coversAllGroups whether each group will then have had a value, which spares marking them
    void add(LongVector values, int count, int[] groups, int groupCount, boolean coversAllGroups) {
        makeRoom(groupCount);
        if (coversAllGroups) {
            allSeenBelow = groupCount;
        }
        addAll(
                coversAllGroups ? values.values() : seeing(values, count, groups),
                count,
                groups,
                groupCount);
    }

    void makeRoomForWide(int groupCount) {
        makeRoom(groupCount);
        wraps = StateArrays.grow(wraps, groupCount);
        reach = Double.POSITIVE_INFINITY;
    }

    /// Adds a number of 128 bits, whose upper half is too small ever to add up to an overflow. [#makeRoomForWide] comes first.
    void add(int group, long high, long low) {
        long before = sums[group];
        long after = before + low;
        long overflowed = ((before ^ after) & (low ^ after)) >> 63;
        wraps[group] += high - (low >> 63) + (overflowed & (low >> 63 | 1));
        sums[group] = after;
        seen[group] = true;
    }

    /// The sums as they are held, unless one has wrapped around.
    @Nullable LongVector asLongs(SqlType type, int groupCount) {
        makeRoom(groupCount);
        Arrays.fill(seen, 0, allSeenBelow, true);
        return Arrays.stream(wraps).anyMatch(turns -> turns != 0)
                ? null
                : new LongVector(type, sums, StateArrays.nullsOf(seen, groupCount), scale);
    }

    @Nullable Numeric of(int group) {
        if (group >= allSeenBelow && (group >= seen.length || !seen[group])) {
            return null;
        }
        long turns = group < wraps.length ? wraps[group] : 0;
        return Numeric.ofWide(turns + (sums[group] >> 63), sums[group], scale);
    }

    long retainedBytes() {
        return ((long) sums.length + wraps.length) * Long.BYTES + seen.length;
    }

    private void makeRoom(int groupCount) {
        sums = StateArrays.grow(sums, groupCount);
        seen = StateArrays.grow(seen, groupCount);
    }

    /// Marks the groups that get a value, and gives the values with zeros for nulls.
    @SuppressWarnings(
            "ShortCircuitBoolean") // Nulls fall at random, so a branch would be mispredicted.
    private long[] seeing(LongVector longs, int count, int[] groups) {
        boolean[] nulls = longs.nulls();
        long[] values = longs.values();
        if (nulls == null) {
            for (int row = 0; row < count; row++) {
                seen[groups[row]] = true;
            }
            return values;
        }
        present = Rows.room(present, count);
        for (int row = 0; row < count; row++) {
            seen[groups[row]] |= !nulls[row];
            present[row] = values[row] & ((nulls[row] ? 1 : 0) - 1L);
        }
        return present;
    }

    private void addAll(long[] values, int count, int[] groups, int groupCount) {
        reach += Math.scalb((double) count, DecimalKernel.magnitudeBits(values, count));
        long[] totals = sums;
        if (reach > Long.MAX_VALUE / 2.0) {
            for (int row = 0; row < count; row++) {
                addChecked(groups[row], values[row]);
            }
        } else if (groupCount == 1) {
            long total = 0;
            for (int row = 0; row < count; row++) {
                total += values[row];
            }
            totals[0] += total;
        } else if (groupCount <= FEW_GROUPS && count > FEW_GROUPS * STRIPES) {
            addStriped(values, count, groups, groupCount);
        } else {
            for (int row = 0; row < count; row++) {
                totals[groups[row]] += values[row];
            }
        }
    }

    /// Neighbouring rows add to different cells, so that none waits for the store of the one before.
    private void addStriped(long[] values, int count, int[] groups, int groupCount) {
        long[] cells = new long[FEW_GROUPS * STRIPES];
        for (int row = 0; row < count; row++) {
            cells[(groups[row] * STRIPES + (row & (STRIPES - 1))) & (FEW_GROUPS * STRIPES - 1)] +=
                    values[row];
        }
        for (int cell = 0; cell < groupCount * STRIPES; cell++) {
            sums[cell / STRIPES] += cells[cell];
        }
    }

    private void addChecked(int group, long value) {
        long before = sums[group];
        long after = before + value;
        if (((before ^ after) & (value ^ after)) < 0) {
            wraps = StateArrays.grow(wraps, group + 1);
            wraps[group] += Long.signum(value);
        }
        sums[group] = after;
    }
}
