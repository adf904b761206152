package io.coppice.engine.expr;

import io.coppice.engine.types.Representation;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.LongVector;
import io.coppice.engine.vector.Rows;
import io.coppice.engine.vector.Vector;
import io.coppice.engine.vector.VectorBuffer;
import io.coppice.engine.vector.VectorBuilder;
import java.util.Arrays;

/// Puts together one vector from pieces that were each computed for some of the rows. Longs of one
/// scale go straight to their places; other values are collected, and then put in order.
final class Interleaver {
    private static final int NO_SCALE = -1;

    private final SqlType type;
    private final VectorBuilder pieces;
    private final VectorBuffer placed = new VectorBuffer();
    private final VectorBuffer ordered = new VectorBuffer();
    private int[] places = {};
    private int size;
    private boolean direct;
    private boolean anyNull;
    private int scale;

    Interleaver(SqlType type) {
        this.type = type;
        pieces = VectorBuilder.of(type);
    }

    void start(int count) {
        size = count;
        pieces.clear();
        places = Rows.room(places, count);
        direct =
                type.representation() != Representation.BYTES
                        && type.representation() != Representation.OBJECT;
        anyNull = false;
        scale = NO_SCALE;
        if (direct) {
            Arrays.fill(placed.longs(count), 0, count, 0);
            Arrays.fill(placed.flags(count), 0, count, true);
        }
    }

    /// Says that `rows[i]` takes the value at `sourceRows[i]`. Each row gets one.
    void add(Vector source, int[] sourceRows, int[] rows, int count) {
        if (direct && isAllNull(source, sourceRows, count)) {
            anyNull |= count > 0;
        } else if (direct
                && source instanceof LongVector longs
                && (scale == NO_SCALE || scale == longs.scale())) {
            place(longs, sourceRows, rows, count);
        } else {
            collectPlaced();
            int first = pieces.size();
            for (int i = 0; i < count; i++) {
                places[rows[i]] = first + i;
            }
            pieces.append(source, sourceRows, count);
        }
    }

    Vector finish() {
        return direct ? placedSoFar(anyNull) : ordered.gather(pieces.build(), places, size);
    }

    private static boolean isAllNull(Vector source, int[] rows, int count) {
        boolean[] nulls = source.nulls();
        int leading = 0;
        while (nulls != null && leading < count && nulls[rows[leading]]) {
            leading++;
        }
        return leading == count;
    }

    private void place(LongVector source, int[] sourceRows, int[] rows, int count) {
        long[] values = placed.longs(size);
        boolean[] nulls = placed.flags(size);
        long[] sourceValues = source.values();
        boolean[] sourceNulls = source.nulls();
        for (int i = 0; i < count; i++) {
            values[rows[i]] = sourceValues[sourceRows[i]];
            nulls[rows[i]] = sourceNulls != null && sourceNulls[sourceRows[i]];
        }
        anyNull |= sourceNulls != null;
        scale = source.scale();
    }

    /// Rows that have no value yet come along as nulls.
    private void collectPlaced() {
        if (direct) {
            direct = false;
            pieces.append(placedSoFar(true), size);
            System.arraycopy(Rows.all(size), 0, places, 0, size);
        }
    }

    private LongVector placedSoFar(boolean withNulls) {
        return new LongVector(
                type,
                placed.longs(size),
                withNulls ? placed.flags(size) : null,
                Math.max(scale, 0));
    }
}
