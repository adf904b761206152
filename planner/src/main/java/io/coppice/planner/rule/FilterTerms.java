package io.coppice.planner.rule;

import io.coppice.engine.collect.Lists;
import io.coppice.planner.algebra.JoinRel;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import java.util.List;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/// Which terms of a condition may move. One that is volatile or needs the session is pinned: it stays where it was written.
final class FilterTerms {
    private FilterTerms() {}

    static boolean isMovable(RexNode term) {
        return !RexTrees.isVolatile(term) && !RexTrees.contains(term, RexTrees::callsSession);
    }

    /// The movable terms that read only these columns.
    static List<RexNode> within(List<RexNode> terms, ImmutableBitSet columns) {
        return Lists.filter(
                terms, term -> columns.contains(RexTrees.columns(term)) && isMovable(term));
    }

    /// The join over inputs that are filtered by terms which number columns as its condition does.
    static JoinRel filterInputs(JoinRel join, List<RexNode> onLeft, List<RexNode> onRight) {
        return join.with(
                Rels.filter(join.getLeft(), onLeft),
                Rels.filter(join.getRight(), RexTrees.shift(Rex.and(onRight), -join.leftWidth())));
    }
}
