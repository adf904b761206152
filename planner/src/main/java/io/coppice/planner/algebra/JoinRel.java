package io.coppice.planner.algebra;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.JoinKind;
import io.coppice.engine.types.SqlType;
import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;

/// A join whose left input is the one that is kept. The mirrored kinds appear only in physical plans.
public final class JoinRel extends Join {
    public final JoinKind kind;

    public JoinRel(JoinKind kind, RelNode left, RelNode right, RexNode condition) {
        super(
                left.getCluster(),
                left.getCluster().traitSet(),
                List.of(),
                left,
                right,
                condition,
                Set.of(),
                calciteType(kind));
        this.kind = kind;
    }

    private static JoinRelType calciteType(JoinKind kind) {
        return switch (kind) {
            case INNER -> JoinRelType.INNER;
            case LEFT -> JoinRelType.LEFT;
            case FULL -> JoinRelType.FULL;
            case SEMI -> JoinRelType.SEMI;
            case ANTI -> JoinRelType.ANTI;
            case MARK, MARK_IN -> JoinRelType.LEFT_MARK;
            default -> throw new IllegalArgumentException(kind + " is no logical join");
        };
    }

    public int leftWidth() {
        return Rels.width(left);
    }

    public List<RexNode> conjuncts() {
        return RexTrees.conjuncts(condition);
    }

    public boolean givesRightColumns() {
        return kind == JoinKind.INNER || kind == JoinKind.LEFT || kind == JoinKind.FULL;
    }

    public boolean givesMark() {
        return kind == JoinKind.MARK || kind == JoinKind.MARK_IN;
    }

    public JoinRel with(RelNode newLeft, RelNode newRight) {
        return new JoinRel(kind, newLeft, newRight, condition);
    }

    @Override
    public Join copy(
            RelTraitSet traits,
            RexNode newCondition,
            RelNode newLeft,
            RelNode newRight,
            JoinRelType type,
            boolean semiJoinDone) {
        return new JoinRel(kind, newLeft, newRight, newCondition);
    }

    @Override
    protected RelDataType deriveRowType() {
        return ValueType.row(
                Lists.concat(
                        Rels.types(left),
                        givesRightColumns()
                                ? Rels.types(right)
                                : givesMark() ? List.of(SqlType.BOOL) : List.of()));
    }

    @Override
    public RelWriter explainTerms(RelWriter writer) {
        return super.explainTerms(writer).item("kind", kind);
    }
}
