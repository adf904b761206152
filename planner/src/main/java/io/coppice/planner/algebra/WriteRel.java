package io.coppice.planner.algebra;

import io.coppice.catalog.model.Table;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.WriteAction;
import io.coppice.engine.types.SqlType;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/// Changes rows of a table. Nothing is moved across it.
public final class WriteRel extends CoppiceRel {
    public final Table table;

    /// The input column with the distribution key that leads to each row's shard; -1 if there is one shard.
    public final int keyColumn;

    /// The input columns that the action gives; an insert gives the table's as they are stored.
    /// Negative ones are those of [WriteAction].
    public final List<Integer> outputs;

    private final List<RexNode> expressions;
    private final Function<List<Expr>, ActionMaker> action;

    /// An action whose column numbers are settled last, once unused columns are gone.
    public interface ActionMaker {
        WriteAction make(IntUnaryOperator newIndex, List<Integer> outputs);
    }

    /// The action evaluates `expressions` itself, over columns of its own, and is given them once they are optimized.
    public WriteRel(
            RelNode input,
            Table table,
            int keyColumn,
            List<Integer> outputs,
            List<RexNode> expressions,
            Function<List<Expr>, ActionMaker> action) {
        super(input);
        this.table = table;
        this.keyColumn = keyColumn;
        this.outputs = outputs;
        this.expressions = expressions;
        this.action = action;
    }

    public WriteAction action() {
        return maker().make(index -> index, outputs);
    }

    private ActionMaker maker() {
        return action.apply(Lists.map(expressions, EngineExpressions::lower));
    }

    /// The same write, giving only `kept`, over an input that keeps its columns elsewhere.
    public WriteRel over(RelNode input, IntUnaryOperator newIndex, List<Integer> kept) {
        return new WriteRel(
                input,
                table,
                keyColumn < 0 ? -1 : newIndex.applyAsInt(keyColumn),
                Lists.map(kept, column -> column < 0 ? column : newIndex.applyAsInt(column)),
                expressions,
                values ->
                        (place, chosen) ->
                                action.apply(values).make(place.compose(newIndex), chosen));
    }

    /// The input columns that it needs whatever its outputs are.
    public ImmutableBitSet columnsRead() {
        if (action() instanceof WriteAction.Insert) {
            return ImmutableBitSet.range(Rels.width(input()));
        }
        ImmutableBitSet read = CallColumns.read(place -> maker().make(place, List.of()));
        return keyColumn < 0 ? read : read.set(keyColumn);
    }

    @Override
    List<SqlType> types() {
        List<SqlType> given = Rels.types(input());
        return Lists.map(outputs, column -> outputType(column, given));
    }

    private static SqlType outputType(int column, List<SqlType> given) {
        return switch (column) {
            case WriteAction.PARTITION -> SqlType.OID;
            case WriteAction.UPDATED -> SqlType.BOOL;
            default -> given.get(column < 0 ? WriteAction.oldColumn(0) - column : column);
        };
    }

    @Override
    List<?> terms() {
        return List.of(action, outputs, expressions);
    }

    @Override
    RelNode withInputs(List<RelNode> inputs) {
        return new WriteRel(inputs.getFirst(), table, keyColumn, outputs, expressions, action);
    }

    @Override
    List<RexNode> expressions() {
        return expressions;
    }

    @Override
    RelNode mapExpressions(UnaryOperator<RexNode> change) {
        return new WriteRel(
                input(), table, keyColumn, outputs, Lists.map(expressions, change), action);
    }
}
