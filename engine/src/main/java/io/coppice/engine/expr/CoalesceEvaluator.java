package io.coppice.engine.expr;

import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.Rows;
import io.coppice.engine.vector.Vector;
import io.coppice.engine.vector.VectorBuffer;
import java.util.List;

/// COALESCE: each item sees only the rows for which all before it were null.
final class CoalesceEvaluator implements Evaluator {
    private final SqlType type;
    private final List<Compiler.Conditional> items;
    private final Interleaver results;
    private final VectorBuffer rowLists = new VectorBuffer();
    private int[] sourceRows = {};

    CoalesceEvaluator(SqlType type, List<Compiler.Conditional> items) {
        this.type = type;
        this.items = items;
        results = new Interleaver(type);
    }

    @Override
    public Vector evaluate(Batch batch) {
        int openCount = batch.size();
        int[] open = rowLists.starts(openCount);
        int[] chosen = rowLists.ends(openCount);
        sourceRows = Rows.room(sourceRows, openCount);
        System.arraycopy(Rows.all(openCount), 0, open, 0, openCount);
        results.start(openCount);
        for (int item = 0; item < items.size() && openCount > 0; item++) {
            Vector values = items.get(item).evaluate(batch, open, openCount);
            if (item == 0 && values.nulls() == null) {
                return values.withType(type);
            }
            int chosenCount = 0;
            for (int i = 0; i < openCount; i++) {
                if (values.isNull(i) && item < items.size() - 1) {
                    open[i - chosenCount] = open[i];
                } else {
                    sourceRows[chosenCount] = i;
                    chosen[chosenCount++] = open[i];
                }
            }
            openCount -= chosenCount;
            results.add(values, sourceRows, chosen, chosenCount);
        }
        return results.finish();
    }
}
