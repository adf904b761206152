package io.coppice.engine.aggregate;

import io.coppice.engine.sort.VectorOrder;
import io.coppice.engine.types.Representation;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.LongVector;
import io.coppice.engine.vector.ObjectVector;
import io.coppice.engine.vector.Rows;
import io.coppice.engine.vector.Vector;
import io.coppice.engine.vector.VectorBuffer;
import io.coppice.engine.vector.VectorBuilder;
import io.coppice.engine.vector.WideDecimals;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// `min` and `max`: in longs while the input is longs of one scale, and boxed from then on.
final class MinMaxStates implements GroupedStates {
    /// Far more than the error of an approximation.
    private static final double TOLERANCE = 1e-12;

    private final int argument;
    private final SqlType type;
    private final boolean greatest;
    private int scale;
    private long[] best = {};
    private boolean[] seen = {};
    private @Nullable FoldStates boxed;

    /// For each group, a float that its best wide decimal is sure to reach; negated for `min`.
    private double[] bars = {};

    private final VectorBuffer contenders = new VectorBuffer();

    MinMaxStates(int argument, SqlType type, boolean greatest) {
        this.argument = argument;
        this.type = type;
        this.greatest = greatest;
    }

    @Override
    public void add(Batch input, int[] groups, int groupCount) {
        Vector values = input.column(argument);
        if (boxed == null
                && values instanceof LongVector longs
                && (best.length == 0 || longs.scale() == scale)) {
            addLongs(longs, input.size(), groups, groupCount);
            return;
        }
        if (boxed == null) {
            FoldStates folds = new FoldStates(0, type, this::better);
            if (best.length > 0) {
                folds.add(
                        new Batch(groupCount, results(groupCount)),
                        Rows.all(groupCount),
                        groupCount);
            }
            boxed = folds;
        }
        WideDecimals decimals = values instanceof ObjectVector objects ? objects.decimals() : null;
        if (decimals != null) {
            addContenders(boxed, values, decimals, input.size(), groups, groupCount);
        } else {
            boxed.add(new Batch(input.size(), values), groups, groupCount);
        }
    }

    /// Boxes only the rows that are not plainly behind an earlier one of their group.
    private void addContenders(
            FoldStates folds,
            Vector values,
            WideDecimals decimals,
            int count,
            int[] groups,
            int groupCount) {
        if (bars.length < groupCount) {
            int known = bars.length;
            bars = Arrays.copyOf(bars, 2 * groupCount);
            Arrays.fill(bars, known, bars.length, Double.NEGATIVE_INFINITY);
        }
        int[] rows = contenders.starts(count);
        int[] theirGroups = contenders.ends(count);
        int found = 0;
        for (int row = 0; row < count; row++) {
            double value = greatest ? decimals.approximation(row) : -decimals.approximation(row);
            if (!(value < bars[groups[row]]) && !values.isNull(row)) {
                double bar = value - Math.abs(value) * TOLERANCE;
                bars[groups[row]] = bar > bars[groups[row]] ? bar : bars[groups[row]];
                rows[found] = row;
                theirGroups[found++] = groups[row];
            }
        }
        folds.add(
                new Batch(found, new VectorBuffer().gather(values, rows, found)),
                theirGroups,
                groupCount);
    }

    private Object better(Object old, Object next) {
        return Integer.signum(type.compare(next, old)) == (greatest ? -1 : 1) ? old : next;
    }

    @Override
    public Vector results(int groupCount) {
        if (boxed != null) {
            return boxed.results(groupCount);
        }
        return best.length == 0
                ? VectorBuilder.repeat(type, null, groupCount)
                : new LongVector(
                        type,
                        StateArrays.grow(best, groupCount),
                        StateArrays.nullsOf(seen, groupCount),
                        scale);
    }

    @Override
    public long retainedBytes() {
        return (long) best.length * (Long.BYTES + 1)
                + (long) bars.length * Double.BYTES
                + (boxed == null ? 0 : boxed.retainedBytes());
    }

    private void addLongs(LongVector values, int count, int[] groups, int groupCount) {
        scale = values.scale();
        best = StateArrays.grow(best, groupCount);
        seen = StateArrays.grow(seen, groupCount);
        boolean floats = type.representation() == Representation.FLOAT;
        if (groupCount == 1 && count > 0 && !floats && values.nulls() == null) {
            best[0] = bestOf(values.values(), count, seen[0] ? best[0] : values.values()[0]);
            seen[0] = true;
            return;
        }
        for (int row = 0; row < count; row++) {
            if (!values.isNull(row)) {
                int group = groups[row];
                long value = values.values()[row];
                long old = seen[group] ? best[group] : value;
                seen[group] = true;
                if (floats) {
                    int order =
                            Long.compare(
                                    VectorOrder.orderedBits(value), VectorOrder.orderedBits(old));
                    best[group] = order == (greatest ? -1 : 1) ? old : value;
                } else {
                    best[group] = greatest ? Math.max(old, value) : Math.min(old, value);
                }
            }
        }
    }

    private long bestOf(long[] values, int count, long first) {
        long flip = greatest ? 0 : -1;
        long most = first ^ flip;
        for (int row = 0; row < count; row++) {
            most = Math.max(most, values[row] ^ flip);
        }
        return most ^ flip;
    }
}
