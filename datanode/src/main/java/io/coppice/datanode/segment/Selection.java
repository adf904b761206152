package io.coppice.datanode.segment;

import io.coppice.engine.vector.Rows;

/// Rising positions in a chunk: `rows[from]` to `rows[from + count - 1]`. Readers need at least one.
public record Selection(int[] rows, int from, int count) {
    /// Below one row in this many, values are fetched singly instead of copying their span.
    private static final int SPARSE = 24;

    public static Selection all(int count) {
        return new Selection(Rows.all(count), 0, count);
    }

    int row(int index) {
        return rows[from + index];
    }

    int first() {
        return rows[from];
    }

    /// The number of positions from the first to the last.
    int span() {
        return rows[from + count - 1] - rows[from] + 1;
    }

    boolean isContiguous() {
        return span() == count;
    }

    boolean isSparse() {
        return count == 1 || span() > count * SPARSE;
    }

    /// Whether these are the chunk's first rows, so that each one's index is its position.
    public boolean isPrefix() {
        return row(count - 1) == count - 1;
    }
}
