package io.coppice.datanode.scan;

import io.coppice.datanode.segment.Selection;
import io.coppice.engine.expr.Selector;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.VectorBuffer;

/// One step in choosing a chunk's rows. It belongs to one thread, and learns how much it drops.
abstract sealed class RowFilter permits TermFilter, HintFilter {
    private final double costPerRow;
    private final VectorBuffer positions = new VectorBuffer();
    private long seen = 2;
    private long passed = 1;

    /// @param costPerRow in units of one comparison of packed integers
    RowFilter(double costPerRow) {
        this.costPerRow = costPerRow;
    }

    /// @param chunk one that it [#appliesTo]
    /// @param out takes the rows that pass, unless all do; it may be the candidates' own array
    final Selection filter(Chunk chunk, Selection candidates, int[] out) {
        int count = select(chunk, candidates, out);
        seen += candidates.count();
        passed += count;
        return count == candidates.count() ? candidates : new Selection(out, 0, count);
    }

    final double costPerRowDropped() {
        return costPerRow / (1 - passRate());
    }

    final double passRate() {
        return (double) passed / seen;
    }

    abstract boolean appliesTo(Chunk chunk);

    abstract int select(Chunk chunk, Selection candidates, int[] out);

    /// Selects by a test on the decoded candidates, which numbers them from zero.
    final int selectDecoded(Selector selector, Batch decoded, Selection candidates, int[] out) {
        if (candidates.isPrefix()) {
            return selector.select(decoded, out);
        }
        int[] chosen = positions.starts(candidates.count());
        int count = selector.select(decoded, chosen);
        int[] rows = candidates.rows();
        for (int i = 0; i < count; i++) {
            out[i] = rows[chosen[i]];
        }
        return count;
    }
}
