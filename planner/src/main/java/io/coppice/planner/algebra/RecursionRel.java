package io.coppice.planner.algebra;

import io.coppice.engine.types.SqlType;
import java.util.List;
import org.apache.calcite.rel.RelNode;

/// WITH RECURSIVE: the seed, then the step over the rows last given, until it gives none.
public final class RecursionRel extends CoppiceRel {
    public final int recursion;
    public final boolean distinct;

    public RecursionRel(int recursion, RelNode seed, RelNode step, boolean distinct) {
        super(seed.getCluster(), List.of(seed, step));
        this.recursion = recursion;
        this.distinct = distinct;
    }

    @Override
    List<SqlType> types() {
        return Rels.types(input());
    }

    @Override
    List<?> terms() {
        return List.of(recursion, distinct);
    }

    @Override
    RelNode withInputs(List<RelNode> inputs) {
        return new RecursionRel(recursion, inputs.get(0), inputs.get(1), distinct);
    }
}
