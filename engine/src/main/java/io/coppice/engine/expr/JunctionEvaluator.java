package io.coppice.engine.expr;

import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.LongVector;
import io.coppice.engine.vector.Rows;
import io.coppice.engine.vector.Vector;
import io.coppice.engine.vector.VectorBuffer;
import java.util.Arrays;
import java.util.List;

/// AND and OR in three-valued logic. One term with the decisive value settles a row.
final class JunctionEvaluator implements Evaluator {
    private final long decisive;
    private final List<Compiler.Conditional> terms;
    private final VectorBuffer buffer = new VectorBuffer();

    JunctionEvaluator(boolean decisive, List<Compiler.Conditional> terms) {
        this.decisive = decisive ? 1 : 0;
        this.terms = terms;
    }

    @Override
    public Vector evaluate(Batch batch) {
        int open = batch.size();
        int[] rows = buffer.starts(open);
        long[] out = buffer.longs(open);
        boolean[] unknown = buffer.flags(open);
        System.arraycopy(Rows.all(open), 0, rows, 0, open);
        Arrays.fill(out, 0, open, decisive ^ 1);
        Arrays.fill(unknown, 0, open, false);
        boolean anyUnknown = false;
        for (int term = 0; term < terms.size() && open > 0; term++) {
            LongVector truths = (LongVector) terms.get(term).evaluate(batch, rows, open);
            long[] values = truths.values();
            boolean[] nulls = truths.nulls();
            anyUnknown |= nulls != null;
            int stillOpen = 0;
            // No branch on the values, which fall at random.
            for (int i = 0; i < open; i++) {
                int row = rows[i];
                int isNull = nulls != null && nulls[i] ? 1 : 0;
                int undecided = (int) ((values[i] ^ decisive) | isNull) & 1;
                out[row] = decisive ^ undecided;
                unknown[row] = (((unknown[row] ? 1 : 0) | isNull) & undecided) != 0;
                rows[stillOpen] = row;
                stillOpen += undecided;
            }
            open = stillOpen;
        }
        return new LongVector(SqlType.BOOL, out, anyUnknown ? unknown : null);
    }
}
