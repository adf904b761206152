package io.coppice.engine.aggregate;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.expr.DecimalKernel;
import io.coppice.engine.types.Numeric;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.LongVector;
import io.coppice.engine.vector.Vector;
import io.coppice.engine.vector.VectorBuilder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// `sum` of integers and decimals: in longs of one scale, with an exact remainder for a group that
/// overflows or meets another scale.
final class ExactSums implements GroupedStates {
    private static final int NO_SCALE = -1;
    private static final int BYTES_PER_REMAINDER = 48;

    private static final int FEW_GROUPS = 16;
    private static final int STRIPES = 8;

    private final int argument;
    private final SqlType type;
    private int scale = NO_SCALE;
    private long[] sums = {};
    private @Nullable Numeric[] remainders = {};

    /// Which groups have added to their long. While `allSeen`, that is the first `knownGroups`,
    /// and the loop is spared the marking.
    private boolean[] seen = {};

    private boolean allSeen;
    private int knownGroups;

    /// No sum is further from zero than this, so additions need no check while it is small.
    private double reach;

    ExactSums(int argument, SqlType type, boolean seesEveryRow) {
        this.argument = argument;
        this.type = type;
        allSeen = seesEveryRow;
    }

    @Override
    public void add(Batch input, int[] groups, int groupCount) {
        Vector values = input.column(argument);
        sums = StateArrays.grow(sums, groupCount);
        if (scale == NO_SCALE && values instanceof LongVector longs) {
            scale = longs.scale();
        }
        if (allSeen
                && values instanceof LongVector longs
                && longs.scale() == scale
                && longs.nulls() == null) {
            addAll(longs.values(), input.size(), groups, groupCount);
            knownGroups = input.size() > 0 ? groupCount : knownGroups;
            return;
        }
        markKnownGroups(groupCount);
        allSeen = false;
        for (int row = 0; row < input.size(); row++) {
            if (values.isNull(row)) {
                continue;
            }
            if (values instanceof LongVector longs && longs.scale() == scale) {
                seen[groups[row]] = true;
                addTo(groups[row], longs.values()[row]);
            } else {
                Object value = values.value(row);
                addRemainder(
                        groups[row],
                        value instanceof Long integer ? Numeric.of(integer) : (Numeric) value);
            }
        }
    }

    @Override
    public Vector results(int groupCount) {
        sums = StateArrays.grow(sums, groupCount);
        markKnownGroups(groupCount);
        if (remainders.length == 0) {
            return new LongVector(
                    type, sums, StateArrays.nullsOf(seen, groupCount), Math.max(scale, 0));
        }
        VectorBuilder results = VectorBuilder.of(type);
        for (int group = 0; group < groupCount; group++) {
            Numeric total = group < remainders.length ? remainders[group] : null;
            if (seen[group]) {
                Numeric rest = Numeric.of(sums[group], scale);
                total = total == null ? rest : total.add(rest);
            }
            results.append(
                    total == null || type.kind() == TypeKind.NUMERIC
                            ? total
                            : (Object) asBigint(total));
        }
        return results.build();
    }

    @Override
    public long retainedBytes() {
        return (long) sums.length * Long.BYTES
                + seen.length
                + (long) remainders.length * BYTES_PER_REMAINDER;
    }

    private void markKnownGroups(int groupCount) {
        seen = StateArrays.grow(seen, groupCount);
        if (allSeen) {
            Arrays.fill(seen, 0, knownGroups, true);
        }
    }

    private void addAll(long[] values, int count, int[] groups, int groupCount) {
        reach += Math.scalb((double) count, DecimalKernel.magnitudeBits(values, count));
        long[] totals = sums;
        if (reach > Long.MAX_VALUE / 2.0) {
            for (int row = 0; row < count; row++) {
                addTo(groups[row], values[row]);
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

    private void addTo(int group, long value) {
        long before = sums[group];
        long after = before + value;
        if (((before ^ after) & (value ^ after)) < 0) {
            addRemainder(group, Numeric.of(before, scale));
            after = value;
        }
        sums[group] = after;
    }

    private void addRemainder(int group, Numeric value) {
        remainders = StateArrays.grow(remainders, group + 1);
        Numeric before = remainders[group];
        remainders[group] = before == null ? value : before.add(value);
    }

    private static long asBigint(Numeric total) {
        if (!total.fitsLong()) {
            throw SqlError.of(SqlState.NUMERIC_VALUE_OUT_OF_RANGE, "bigint out of range");
        }
        return total.unscaledLong();
    }
}
