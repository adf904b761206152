package io.coppice.planner.algebra;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.JoinKind;
import io.coppice.engine.types.SqlType;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;

/// An inner or left join whose right input is a function of `arguments`, which read the left row.
public final class LateralRel extends CoppiceRel {
    public final JoinKind kind;
    public final List<RexNode> arguments;
    public final RexNode condition;

    /// Not an input, since its outer values are this node's arguments rather than the enclosing query's.
    public final RelNode right;

    public LateralRel(
            JoinKind kind,
            RelNode left,
            RelNode right,
            List<RexNode> arguments,
            RexNode condition) {
        super(left);
        this.kind = kind;
        this.right = right;
        this.arguments = arguments;
        this.condition = condition;
    }

    @Override
    List<SqlType> types() {
        return Lists.concat(Rels.types(input()), Rels.types(right));
    }

    @Override
    List<?> terms() {
        return List.of(kind, right, arguments, condition);
    }

    @Override
    RelNode withInputs(List<RelNode> inputs) {
        return new LateralRel(kind, inputs.getFirst(), right, arguments, condition);
    }

    @Override
    List<RexNode> expressions() {
        return Lists.append(arguments, condition);
    }

    @Override
    RelNode mapExpressions(UnaryOperator<RexNode> change) {
        return new LateralRel(
                kind, input(), right, Lists.map(arguments, change), change.apply(condition));
    }
}
