package io.coppice.planner.algebra;

import io.coppice.catalog.model.Table;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.SortKey;
import io.coppice.engine.plan.WriteAction;
import io.coppice.engine.types.SqlType;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/// FOR UPDATE and its kin: locks the stored rows behind each row of the input, and passes it on. Nothing is moved across it.
public final class LockRel extends CoppiceRel {
    /// @param key the column with the distribution key that leads to each row's shard; -1 if there is one shard
    public record Lock(
            Table table,
            int key,
            WriteAction.Locator row,
            WriteAction.RowLock strength,
            WriteAction.Waiting waiting) {
        public Lock renumbered(IntUnaryOperator newIndex) {
            int newKey = key < 0 ? -1 : newIndex.applyAsInt(key);
            return new Lock(table, newKey, row.renumbered(newIndex), strength, waiting);
        }

        public WriteAction.LockRows action(@Nullable Expr limit, List<Integer> outputs) {
            return new WriteAction.LockRows(table.ref(), row, strength, waiting, limit, outputs);
        }
    }

    public final List<Lock> locks;

    /// The order in which to lock.
    public final List<SortKey> order;

    /// How many rows to give, or a null for all. Those that are skipped do not count.
    public final RexNode limit;

    public final boolean withTies;

    public LockRel(
            RelNode input, List<Lock> locks, List<SortKey> order, RexNode limit, boolean withTies) {
        super(input);
        this.locks = locks;
        this.order = order;
        this.limit = limit;
        this.withTies = withTies;
    }

    /// The same locks over an input that keeps its columns elsewhere.
    public LockRel over(RelNode input, IntUnaryOperator newIndex) {
        return new LockRel(
                input,
                Lists.map(locks, lock -> lock.renumbered(newIndex)),
                CallColumns.renumber(order, newIndex),
                limit,
                withTies);
    }

    public ImmutableBitSet columnsRead() {
        return CallColumns.read(newIndex -> over(input(), newIndex));
    }

    @Override
    List<SqlType> types() {
        return Rels.types(input());
    }

    @Override
    List<?> terms() {
        return List.of(Lists.map(locks, Lock::row), order, limit, withTies);
    }

    @Override
    RelNode withInputs(List<RelNode> inputs) {
        return new LockRel(inputs.getFirst(), locks, order, limit, withTies);
    }

    @Override
    List<RexNode> expressions() {
        return List.of(limit);
    }

    @Override
    RelNode mapExpressions(UnaryOperator<RexNode> change) {
        return new LockRel(input(), locks, order, change.apply(limit), withTies);
    }
}
