package io.coppice.engine.expr;

import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BytesVector;
import io.coppice.engine.vector.CodeMemo;
import io.coppice.engine.vector.Dictionary;
import io.coppice.engine.vector.DictionarySeries;
import io.coppice.engine.vector.DictionaryVector;
import io.coppice.engine.vector.Rows;
import io.coppice.engine.vector.Vector;
import io.coppice.engine.vector.VectorBuffer;
import io.coppice.engine.vector.VectorBuilder;

/// Evaluates an expression of one column with a large dictionary, for the first row that has each code.
final class MemoEvaluator implements Evaluator {
    /// Each task of each query may hold this much, outside its budget.
    private static final long MAX_RETAINED_BYTES =
            Math.min(16 << 20, Runtime.getRuntime().maxMemory() / 512);

    private final int column;
    private final Evaluator inner;
    private final SqlType type;
    private final CodeMemo memo = new CodeMemo();
    private final VectorBuffer asked = new VectorBuffer();
    private final VectorBuffer output = new VectorBuffer();
    private VectorBuilder results;
    private DictionarySeries series = new DictionarySeries(false);
    private int[] places = {};

    MemoEvaluator(int column, Evaluator inner, SqlType type) {
        this.column = column;
        this.inner = inner;
        this.type = type;
        results = VectorBuilder.of(type);
    }

    /// @param batch the column is a [DictionaryVector]
    @Override
    public Vector evaluate(Batch batch) {
        DictionaryVector coded = (DictionaryVector) batch.column(column);
        int count = batch.size();
        if (!memo.knows(coded.dictionary()) || results.retainedBytes() > MAX_RETAINED_BYTES) {
            memo.forget();
            series = new DictionarySeries(false);
            results = VectorBuilder.of(type);
        }
        if (count == 0 || !memo.covers(coded, count)) {
            return inner.evaluate(batch);
        }
        places = Rows.room(places, count);
        memo.find(coded, count, places, (rows, askedCount) -> compute(batch, rows, askedCount));
        Vector all = results.build();
        return all instanceof BytesVector strings
                ? output.coded(
                        strings,
                        new Dictionary(strings.withoutNulls(), results.size(), series),
                        places,
                        count)
                : output.gather(all, places, count);
    }

    private int[] compute(Batch batch, int[] rows, int count) {
        Vector[] columns = batch.columns().clone();
        columns[column] = asked.gather(batch.column(column), rows, count);
        int first = results.size();
        results.append(inner.evaluate(new Batch(count, columns)), count);
        return Rows.range(first, first + count);
    }
}
