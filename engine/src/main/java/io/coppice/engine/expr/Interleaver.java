package io.coppice.engine.expr;

import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Rows;
import io.coppice.engine.vector.Vector;
import io.coppice.engine.vector.VectorBuffer;
import io.coppice.engine.vector.VectorBuilder;

/// Puts together one vector from pieces that were each computed for some of the rows.
final class Interleaver {
    private final VectorBuilder pieces;
    private final VectorBuffer buffer = new VectorBuffer();
    private int[] places = {};

    Interleaver(SqlType type) {
        pieces = VectorBuilder.of(type);
    }

    void start(int count) {
        pieces.clear();
        places = Rows.room(places, count);
    }

    /// Says that `rows[i]` takes the value at `sourceRows[i]`.
    void add(Vector source, int[] sourceRows, int[] rows, int count) {
        int first = pieces.size();
        for (int i = 0; i < count; i++) {
            places[rows[i]] = first + i;
        }
        pieces.append(source, sourceRows, count);
    }

    Vector finish() {
        return buffer.gather(pieces.build(), places, pieces.size());
    }
}
