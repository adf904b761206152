package io.coppice.coordinator.algebra;

import io.coppice.catalog.model.Table;
import io.coppice.engine.plan.WriteAction;
import io.coppice.engine.types.SqlType;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.util.ImmutableBitSet;

/// Changes or locks rows of a table. Nothing is moved across it.
public final class WriteRel extends CoppiceRel {
    public final Table table;

    /// The input column with the distribution key that leads to each row's shard; -1 if there is one shard.
    public final int keyColumn;

    /// The input columns that the action gives; for an insert, the table's.
    public final List<Integer> outputs;

    /// Makes the action, given its outputs and where each input column has gone.
    public final ActionMaker action;

    /// An action whose column numbers are settled last, once unused columns are gone.
    public interface ActionMaker {
        WriteAction make(IntUnaryOperator newIndex, List<Integer> outputs);
    }

    public WriteRel(
            RelNode input, Table table, int keyColumn, List<Integer> outputs, ActionMaker action) {
        super(input);
        this.table = table;
        this.keyColumn = keyColumn;
        this.outputs = outputs;
        this.action = action;
    }

    public WriteAction action() {
        return action.make(index -> index, outputs);
    }

    @Override
    List<SqlType> types() {
        return Lists.map(outputs, Rels.types(input())::get);
    }

    @Override
    List<?> terms() {
        return List.of(action, outputs);
    }

    @Override
    RelNode withInputs(List<RelNode> inputs) {
        return new WriteRel(inputs.getFirst(), table, keyColumn, outputs, action);
    }

    /// The input columns that it needs whatever its outputs are.
    public ImmutableBitSet columnsRead() {
        return action() instanceof WriteAction.Insert
                ? ImmutableBitSet.range(Rels.width(input()))
                : CallColumns.read(place -> action.make(place, List.of()))
                        .setIf(Math.max(keyColumn, 0), keyColumn >= 0);
    }
}
