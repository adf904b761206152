package io.coppice.planner.algebra;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.types.SqlType;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;

/// Rows of expressions that hold no column, subquery or outer value.
public final class RowsRel extends CoppiceRel {
    public final List<List<RexNode>> rows;
    private final List<SqlType> types;

    public RowsRel(RelOptCluster cluster, List<List<RexNode>> rows, List<SqlType> types) {
        super(cluster, List.of());
        this.rows = rows;
        this.types = types;
    }

    @Override
    List<SqlType> types() {
        return types;
    }

    @Override
    List<?> terms() {
        return List.of(rows, types);
    }

    @Override
    List<RexNode> expressions() {
        return rows.stream().flatMap(List::stream).toList();
    }

    @Override
    RelNode mapExpressions(UnaryOperator<RexNode> change) {
        return new RowsRel(getCluster(), Lists.map(rows, row -> Lists.map(row, change)), types);
    }
}
