package io.coppice.planner.algebra;

import io.coppice.engine.types.SqlType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/// A node that Calcite has no equal of, or none that keeps PostgreSQL's meaning.
public abstract class CoppiceRel extends AbstractRelNode {
    private final List<RelNode> inputs;

    CoppiceRel(RelOptCluster cluster, List<RelNode> inputs) {
        super(cluster, cluster.traitSet());
        this.inputs = new ArrayList<>(inputs);
    }

    CoppiceRel(RelNode input) {
        this(input.getCluster(), List.of(input));
    }

    abstract List<SqlType> types();

    /// Everything but the inputs that tells this node from another of its class.
    abstract List<?> terms();

    /// The node over other inputs. A leaf is itself.
    RelNode withInputs(List<RelNode> newInputs) {
        return this;
    }

    List<RexNode> expressions() {
        return List.of();
    }

    RelNode mapExpressions(UnaryOperator<RexNode> change) {
        return this;
    }

    public RelNode input() {
        return inputs.getFirst();
    }

    @Override
    public List<RelNode> getInputs() {
        return Collections.unmodifiableList(inputs);
    }

    @Override
    public void replaceInput(int ordinal, RelNode input) {
        inputs.set(ordinal, input);
        recomputeDigest();
    }

    @Override
    public RelNode copy(RelTraitSet traits, List<RelNode> newInputs) {
        return withInputs(newInputs);
    }

    @Override
    protected RelDataType deriveRowType() {
        return new RowType(types());
    }

    @Override
    public RelWriter explainTerms(RelWriter writer) {
        for (int i = 0; i < inputs.size(); i++) {
            writer.input("input" + i, inputs.get(i));
        }
        return writer.item("terms", terms());
    }

    /// Hep hashes a node at each change below it. It merges no nodes here, so identity will do.
    @Override
    public int deepHashCode() {
        return getId();
    }

    @Override
    public boolean deepEquals(@Nullable Object other) {
        return equals(other);
    }
}
