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
        if (condition instanceof Expr.IsNull(Expr.Column column)) {
            return byNull(column.index(), true);
        }
        if (condition instanceof Expr.Not(Expr.IsNull(Expr.Column column))) {
            return byNull(column.index(), false);
        }
        Evaluator evaluator = new Compiler(environment).compile(condition);
        return (batch, out) -> trueRows((LongVector) evaluator.evaluate(batch), batch.size(), out);
    }

    private static Selector byNull(int column, boolean wanted) {
        return (batch, out) -> {
            boolean[] nulls = batch.column(column).nulls();
            int count = batch.size();
            if (nulls == null) {
                int kept = wanted ? 0 : count;
                System.arraycopy(Rows.all(kept), 0, out, 0, kept);
                return kept;
            }
            int flip = wanted ? 0 : 1;
            int kept = 0;
            for (int row = 0; row < count; row++) {
                out[kept] = row;
                kept += (nulls[row] ? 1 : 0) ^ flip;
            }
            return kept;
        };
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
                int before = count;
                count = next.selector().select(next.subset().of(batch, out, count), kept);
                for (int i = 0; count < before && i < count; i++) {
                    out[i] = out[kept[i]];
                }
            }
            return count;
        }
    }
}
