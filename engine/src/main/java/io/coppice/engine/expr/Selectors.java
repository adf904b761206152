package io.coppice.engine.expr;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.function.Environment;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.LongVector;
import io.coppice.engine.vector.Rows;
import java.util.List;

/// Compiles conditions to selectors. Only "true" matters here, so a null term ends a row's AND.
final class Selectors {
    private Selectors() {}

    static Selector compile(Expr condition, Environment environment) {
        Selector simple = IntegerSelector.of(condition);
        if (simple != null) {
            return simple;
        }
        if (condition instanceof Expr.And(var terms) && !DictionaryEvaluator.suits(condition)) {
            return new AllOf(
                    Lists.map(
                            terms,
                            term -> new Term(new RowSubset(term), compile(term, environment))));
        }
        Evaluator evaluator = new Compiler(environment).compile(condition);
        return (batch, out) -> trueRows((LongVector) evaluator.evaluate(batch), batch.size(), out);
    }

    private static int trueRows(LongVector truths, int count, int[] out) {
        long[] values = truths.values();
        boolean[] nulls = truths.nulls();
        int kept = 0;
        for (int row = 0; nulls == null && row < count; row++) {
            out[kept] = row;
            kept += (int) values[row];
        }
        for (int row = 0; nulls != null && row < count; row++) {
            out[kept] = row;
            kept += (int) values[row] & (nulls[row] ? 0 : 1);
        }
        return kept;
    }

    private record Term(RowSubset subset, Selector selector) {}

    private static final class AllOf implements Selector {
        private final List<Term> terms;
        private int[] kept = {};

        AllOf(List<Term> terms) {
            this.terms = terms;
        }

        @Override
        public int select(Batch batch, int[] out) {
            int count = batch.size();
            kept = Rows.room(kept, count);
            System.arraycopy(Rows.all(count), 0, out, 0, count);
            for (int term = 0; term < terms.size() && count > 0; term++) {
                Term next = terms.get(term);
                count = next.selector().select(next.subset().of(batch, out, count), kept);
                for (int i = 0; i < count; i++) {
                    out[i] = out[kept[i]];
                }
            }
            return count;
        }
    }
}
