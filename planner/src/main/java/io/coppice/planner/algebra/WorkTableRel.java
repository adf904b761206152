package io.coppice.planner.algebra;

import io.coppice.engine.types.SqlType;
import java.util.List;
import org.apache.calcite.plan.RelOptCluster;

/// The rows that a [RecursionRel] gave last.
public final class WorkTableRel extends CoppiceRel {
    public final int recursion;
    private final List<SqlType> types;

    public WorkTableRel(RelOptCluster cluster, int recursion, List<SqlType> types) {
        super(cluster, List.of());
        this.recursion = recursion;
        this.types = types;
    }

    @Override
    List<SqlType> types() {
        return types;
    }

    @Override
    List<?> terms() {
        return List.of(recursion, types);
    }
}
