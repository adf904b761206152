package io.coppice.planner.algebra;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.types.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;

/// Calls set-returning functions side by side for each row. Gives the input's columns, then those of
/// each call, then an ordinal if asked.
public final class UnnestRel extends CoppiceRel {
    public final List<RexNode> calls;
    public final List<List<SqlType>> callColumns;
    public final boolean ordinality;

    public UnnestRel(
            RelNode input,
            List<RexNode> calls,
            List<List<SqlType>> callColumns,
            boolean ordinality) {
        super(input);
        this.calls = calls;
        this.callColumns = callColumns;
        this.ordinality = ordinality;
    }

    public UnnestRel over(RelNode input, UnaryOperator<RexNode> change) {
        return new UnnestRel(input, Lists.map(calls, change), callColumns, ordinality);
    }

    @Override
    List<SqlType> types() {
        List<SqlType> types = new ArrayList<>(Rels.types(input()));
        callColumns.forEach(types::addAll);
        return ordinality ? Lists.append(types, SqlType.INT8) : types;
    }

    @Override
    List<?> terms() {
        return List.of(calls, callColumns, ordinality);
    }

    @Override
    RelNode withInputs(List<RelNode> inputs) {
        return over(inputs.getFirst(), call -> call);
    }

    @Override
    List<RexNode> expressions() {
        return calls;
    }

    @Override
    RelNode mapExpressions(UnaryOperator<RexNode> change) {
        return over(input(), change);
    }
}
