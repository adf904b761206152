package io.coppice.engine.aggregate;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.Numeric;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.LongVector;
import io.coppice.engine.vector.ObjectVector;
import io.coppice.engine.vector.Vector;
import io.coppice.engine.vector.VectorBuilder;
import io.coppice.engine.vector.WideDecimals;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// `sum` of integers and decimals: in longs for each of a few scales, and boxed for any other values.
final class ExactSums implements GroupedStates {
    /// Quotients come in about this many.
    private static final int MAX_SCALES = 4;

    private static final int QUICK_SCALES = 48;
    private static final int BYTES_PER_REMAINDER = 48;

    private final int argument;
    private final SqlType type;
    private final List<ScaledSums> byScale = new ArrayList<>(1);
    private @Nullable Numeric[] remainders = {};

    /// Whether every row so far has added to the first scale, so that every group has.
    private boolean uniform;

    ExactSums(int argument, SqlType type, boolean seesEveryRow) {
        this.argument = argument;
        this.type = type;
        uniform = seesEveryRow;
    }

    @Override
    public void add(Batch input, int[] groups, int groupCount) {
        Vector values = input.column(argument);
        int count = input.size();
        if (!hasValue(values, count)) {
            uniform &= count == 0;
            return; // The scale of nulls says nothing.
        }
        if (values instanceof LongVector longs) {
            ScaledSums sums = ofScale(longs.scale());
            if (sums != null) {
                uniform &= byScale.size() == 1 && longs.nulls() == null;
                sums.add(longs, count, groups, groupCount, uniform);
                return;
            }
        }
        uniform = false;
        @Nullable ScaledSums[] ready = new ScaledSums[QUICK_SCALES];
        WideDecimals unboxed = values instanceof ObjectVector objects ? objects.decimals() : null;
        boolean[] nulls = values.nulls();
        for (int row = 0; row < count; row++) {
            if (nulls != null && nulls[row]) {
                continue;
            }
            ScaledSums sums =
                    unboxed == null
                            ? null
                            : readyFor(unboxed.highs()[row], unboxed.scales()[row], ready);
            if (unboxed != null && sums != null) {
                sums.add(groups[row], unboxed.highs()[row], unboxed.lows()[row]);
            } else {
                add((Numeric) values.value(row), groups[row], groupCount, ready);
            }
        }
    }

    private static @Nullable ScaledSums readyFor(
            long high, int scale, @Nullable ScaledSums[] ready) {
        return high == (short) high && scale < QUICK_SCALES ? ready[scale] : null;
    }

    private void add(Numeric value, int group, int groupCount, @Nullable ScaledSums[] ready) {
        boolean fits = value.fits128Bits() && value.highBits() == (short) value.highBits();
        ScaledSums sums = fits ? readyFor(value.highBits(), value.scale(), ready) : null;
        if (sums == null && fits) {
            sums = prepare(value.scale(), groupCount, ready);
        }
        if (sums != null) {
            sums.add(group, value.highBits(), value.unscaledLong());
        } else {
            remainders = StateArrays.grow(remainders, group + 1);
            remainders[group] = plus(remainders[group], value);
        }
    }

    @Override
    public Vector results(int groupCount) {
        Vector plain =
                byScale.size() == 1 && remainders.length == 0
                        ? byScale.getFirst().asLongs(type, groupCount)
                        : null;
        if (plain != null) {
            return plain;
        }
        VectorBuilder results = VectorBuilder.of(type);
        for (int group = 0; group < groupCount; group++) {
            Numeric total = group < remainders.length ? remainders[group] : null;
            for (ScaledSums sums : byScale) {
                total = plus(total, sums.of(group));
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
        long bytes = (long) remainders.length * BYTES_PER_REMAINDER;
        for (ScaledSums sums : byScale) {
            bytes += sums.retainedBytes();
        }
        return bytes;
    }

    private static boolean hasValue(Vector values, int count) {
        int nulls = 0;
        while (nulls < count && values.isNull(nulls)) {
            nulls++;
        }
        return nulls < count;
    }

    private @Nullable ScaledSums prepare(int scale, int groupCount, @Nullable ScaledSums[] ready) {
        ScaledSums sums = ofScale(scale);
        if (sums != null) {
            sums.makeRoomForWide(groupCount);
            if (scale < QUICK_SCALES) {
                ready[scale] = sums;
            }
        }
        return sums;
    }

    private @Nullable ScaledSums ofScale(int scale) {
        for (int i = 0; i < byScale.size(); i++) {
            if (byScale.get(i).scale == scale) {
                return byScale.get(i);
            }
        }
        if (byScale.size() == MAX_SCALES) {
            return null;
        }
        byScale.add(new ScaledSums(scale));
        return byScale.getLast();
    }

    private static @Nullable Numeric plus(@Nullable Numeric left, @Nullable Numeric right) {
        return left == null ? right : right == null ? left : left.add(right);
    }

    private static long asBigint(Numeric total) {
        if (!total.fitsLong()) {
            throw SqlError.of(SqlState.NUMERIC_VALUE_OUT_OF_RANGE, "bigint out of range");
        }
        return total.unscaledLong();
    }
}
