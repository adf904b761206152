package io.coppice.planner.algebra;

import java.util.List;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rel.type.RelDataType;

/// UNION ALL of inputs that the binder has already brought to the same types.
public final class UnionRel extends Union {
    UnionRel(List<RelNode> inputs) {
        super(
                inputs.getFirst().getCluster(),
                inputs.getFirst().getTraitSet(),
                List.of(),
                inputs,
                true);
    }

    @Override
    public SetOp copy(RelTraitSet traits, List<RelNode> newInputs, boolean keepsDuplicates) {
        return new UnionRel(newInputs);
    }

    @Override
    protected RelDataType deriveRowType() {
        return getInput(0).getRowType();
    }
}
