package io.coppice.engine.expr;

import io.coppice.engine.plan.Expr;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.LongVector;
import io.coppice.engine.vector.Rows;
import io.coppice.engine.vector.Vector;
import io.coppice.engine.vector.VectorBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// CASE: each condition sees the rows still open, and each result only the rows that chose it.
final class CaseEvaluator implements Evaluator {
    private record Branch(Compiler.Conditional condition, Compiler.Conditional result) {}

    private final List<Branch> branches;
    private final Compiler.Conditional otherwise;
    private final Interleaver results;
    private final @Nullable ConstantChoice labels;
    private final VectorBuffer rowLists = new VectorBuffer();

    CaseEvaluator(Expr.Case choice, Compiler compiler) {
        branches = choice.branches().stream().map(when -> branchOf(when, compiler)).toList();
        otherwise = compiler.conditional(choice.otherwise());
        results = new Interleaver(choice.type());
        labels = ConstantChoice.of(choice);
    }

    @Override
    public Vector evaluate(Batch batch) {
        int openCount = batch.size();
        int[] open = rowLists.starts(openCount);
        int[] chosen = rowLists.ends(openCount);
        System.arraycopy(Rows.all(openCount), 0, open, 0, openCount);
        if (labels != null) {
            labels.start(openCount);
        } else {
            results.start(openCount);
        }
        for (int branch = 0; branch < branches.size() && openCount > 0; branch++) {
            LongVector truths =
                    (LongVector) branches.get(branch).condition().evaluate(batch, open, openCount);
            int chosenCount = 0;
            for (int i = 0; i < openCount; i++) {
                int row = open[i];
                chosen[chosenCount] = row;
                open[i - chosenCount] = row;
                chosenCount += (int) truths.values()[i] & (truths.isNull(i) ? 0 : 1);
            }
            openCount -= chosenCount;
            take(branch, branches.get(branch).result(), batch, chosen, chosenCount);
        }
        take(branches.size(), otherwise, batch, open, openCount);
        return labels != null ? labels.finish(batch.size()) : results.finish();
    }

    private void take(int branch, Compiler.Conditional result, Batch batch, int[] rows, int count) {
        if (labels != null) {
            labels.add(branch, rows, count);
        } else if (count > 0) {
            results.add(result.evaluate(batch, rows, count), Rows.all(count), rows, count);
        }
    }

    private static Branch branchOf(Expr.When when, Compiler compiler) {
        return new Branch(
                compiler.conditional(when.condition()), compiler.conditional(when.result()));
    }
}
