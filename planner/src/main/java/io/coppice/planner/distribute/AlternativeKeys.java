package io.coppice.planner.distribute;

import io.coppice.engine.collect.Lists;
import io.coppice.planner.algebra.JoinKey;
import io.coppice.planner.algebra.JoinRel;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.planner.estimate.Estimate;
import io.coppice.planner.estimate.Selectivity;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/// One equality from each branch of an OR in a join's condition. Every matching pair is equal on one of them,
/// so a hash table for each finds all the pairs.
///
/// @param replaced the OR, if its branches say nothing more
record AlternativeKeys(List<JoinKey> keys, @Nullable RexNode replaced) {
    private static final AlternativeKeys NONE = new AlternativeKeys(List.of(), null);

    /// Further tables do not pay if the join's ordinary keys leave a row no more candidates than this.
    private static final double FEW_CANDIDATES = 8;

    static AlternativeKeys of(JoinRel join, Estimate left, Estimate right) {
        for (RexNode term : join.conjuncts()) {
            AlternativeKeys found =
                    term.isA(SqlKind.OR) && !RexTrees.isVolatile(term)
                            ? of(term, join, right)
                            : NONE;
            if (!found.keys.isEmpty() && leavesManyCandidates(join, left, right)) {
                return found;
            }
        }
        return NONE;
    }

    boolean amountTo(RexNode term) {
        return term.equals(replaced);
    }

    private static AlternativeKeys of(RexNode or, JoinRel join, Estimate right) {
        List<JoinKey> keys = new ArrayList<>();
        for (RexNode branch : RexTrees.operands(or)) {
            // A key is computed for every row, also where an earlier branch would have spared it.
            List<RexNode> safe =
                    Lists.filter(RexTrees.conjuncts(branch), term -> !RexTrees.mayFail(term));
            List<JoinKey> candidates = JoinKey.all(safe, join.leftWidth());
            if (candidates.isEmpty()) {
                return NONE;
            }
            keys.add(
                    Collections.max(
                            candidates,
                            Comparator.comparingDouble(key -> right.of(key.right()).domain())));
        }
        boolean sayMore = Lists.any(RexTrees.operands(or), branch -> branch.isA(SqlKind.AND));
        return new AlternativeKeys(keys, sayMore ? null : or);
    }

    private static boolean leavesManyCandidates(JoinRel join, Estimate left, Estimate right) {
        double values =
                Selectivity.keyValues(
                        Lists.map(join.keys(), key -> left.of(key.left())),
                        Lists.map(join.keys(), key -> right.of(key.right())));
        return join.keys().isEmpty()
                || Math.min(left.rows(), right.rows()) > FEW_CANDIDATES * values;
    }
}
