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
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/// A join whose left input is the one that is kept. The mirrored kinds appear only in physical plans.
public final class JoinRel extends Join {
    public final JoinKind kind;

    /// The conditions that rules have derived for its inputs, over the columns of both. A condition can change
    /// past recognition on its way down, and would be derived for ever if the join did not remember it.
    public final Set<RexNode> derived;

    private final boolean semiJoinDone;
    private @Nullable List<JoinKey> keys;

    public JoinRel(JoinKind kind, RelNode left, RelNode right, RexNode condition) {
        this(kind, left, right, condition, Set.of(), false);
    }

    private JoinRel(
            JoinKind kind,
            RelNode left,
            RelNode right,
            RexNode condition,
            Set<RexNode> derived,
            boolean semiJoinDone) {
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
        this.derived = derived;
        this.semiJoinDone = semiJoinDone;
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

    /// The equalities that a hash join can use.
    public List<JoinKey> keys() {
        if (keys == null) {
            keys = JoinKey.all(conjuncts(), leftWidth());
        }
        return keys;
    }

    public ImmutableBitSet leftColumns() {
        return ImmutableBitSet.range(leftWidth());
    }

    /// As the condition numbers them.
    public ImmutableBitSet rightColumns() {
        return ImmutableBitSet.range(leftWidth(), leftWidth() + Rels.width(right));
    }

    /// Whether a left row that can match nothing may as well be missing.
    public boolean dropsUnmatchedLeft() {
        return kind == JoinKind.INNER || kind == JoinKind.SEMI;
    }

    /// Whether a right row that can match nothing may as well be missing. NOT IN must see a null.
    public boolean dropsUnmatchedRight() {
        return kind != JoinKind.FULL && kind != JoinKind.MARK_IN;
    }

    public JoinRel with(RelNode newLeft, RelNode newRight) {
        return new JoinRel(kind, newLeft, newRight, condition, derived, semiJoinDone);
    }

    public JoinRel withCondition(RexNode newCondition) {
        return new JoinRel(kind, left, right, newCondition, derived, semiJoinDone);
    }

    public JoinRel withKind(JoinKind newKind) {
        return new JoinRel(newKind, left, right, condition, derived, semiJoinDone);
    }

    public JoinRel havingDerived(List<RexNode> terms) {
        return new JoinRel(
                kind,
                left,
                right,
                condition,
                Set.copyOf(Lists.concat(derived, terms)),
                semiJoinDone);
    }

    /// The same join, whose inputs are to get no further semi join.
    public JoinRel withSemiJoinDone() {
        return new JoinRel(kind, left, right, condition, derived, true);
    }

    @Override
    public boolean isSemiJoinDone() {
        return semiJoinDone;
    }

    @Override
    public Join copy(
            RelTraitSet traits,
            RexNode newCondition,
            RelNode newLeft,
            RelNode newRight,
            JoinRelType type,
            boolean newSemiJoinDone) {
        return new JoinRel(kind, newLeft, newRight, newCondition, derived, newSemiJoinDone);
    }

    @Override
    protected RelDataType deriveRowType() {
        return new RowType(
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

    @Override
    public int deepHashCode() {
        return getId();
    }

    @Override
    public boolean deepEquals(@Nullable Object other) {
        return equals(other);
    }
}
