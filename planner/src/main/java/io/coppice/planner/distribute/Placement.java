package io.coppice.planner.distribute;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.Comparison;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.ShardHash;
import io.coppice.engine.types.SqlType;
import java.util.List;
import org.apache.calcite.util.ImmutableBitSet;

/// Where the rows of a plan node are.
sealed interface Placement {

    record Coordinator() implements Placement {}

    /// Any task can compute all the rows, and gets the same ones.
    ///
    /// @param stored whether that takes a datanode, to read reference tables
    record Everywhere(boolean stored) implements Placement {}

    /// Each row is on one shard.
    ///
    /// @param keys the columns whose value decides the shard
    /// @param keyCondition leaves out shards that would give no rows
    /// @param single whether exactly one task runs. If there are `keys`, others could, and would give no rows
    record Shards(ShardLayout layout, ImmutableBitSet keys, Expr keyCondition, boolean single)
            implements Placement {
        static Shards all(ShardLayout layout, ImmutableBitSet keys) {
            return new Shards(layout, keys, Expr.Constant.TRUE, layout.groups().size() == 1);
        }

        static Shards group(int group) {
            return all(
                    new ShardLayout(
                            ShardLayout.UNDISTRIBUTED, ShardHash.DEFAULT, List.of(group), null),
                    ImmutableBitSet.of());
        }

        /// The one shard that holds a key.
        static Shards holding(ShardLayout layout, ImmutableBitSet keys, SqlType keyType, Expr key) {
            return new Shards(
                    layout,
                    keys,
                    new Expr.Compare(Comparison.EQUAL, new Expr.Column(0, keyType), key),
                    true);
        }
    }

    /// Whether one task has all the rows.
    default boolean isWhole() {
        return !(this instanceof Shards shards) || shards.single();
    }

    default ImmutableBitSet keys() {
        return ImmutableBitSet.of();
    }

    default Placement withKeys(ImmutableBitSet keys) {
        return this instanceof Shards shards
                ? new Shards(shards.layout(), keys, shards.keyCondition(), shards.single())
                : this;
    }

    /// The placement of rows whose columns are these of ours; -1 is a computed one.
    default Placement select(List<Integer> columns) {
        return withKeys(
                ImmutableBitSet.of(
                        Lists.filter(
                                Lists.range(0, columns.size()),
                                i -> columns.get(i) >= 0 && keys().get(columns.get(i)))));
    }

    /// Whether each row is in one of the tasks that a layout has.
    default boolean isSpreadOver(ShardLayout layout) {
        return this instanceof Shards own
                && !own.single()
                && own.layout().groups().equals(layout.groups());
    }

    /// Whether rows with equal values in these columns are in one task.
    default boolean keepsTogether(List<Integer> columns) {
        return isWhole() || columns.stream().anyMatch(keys()::get);
    }

    /// Whether every task of `target` has all these rows without an exchange.
    default boolean isAvailableAt(Placement target) {
        return switch (this) {
            case Coordinator _ -> target instanceof Coordinator;
            case Everywhere(boolean stored) -> !stored || !(target instanceof Coordinator);
            case Shards own ->
                    own.single() && target instanceof Shards other && runTogether(own, other);
        };
    }

    private static boolean runTogether(Shards own, Shards other) {
        if (!own.layout().groups().equals(other.layout().groups())) {
            return false;
        }
        return own.layout().groups().size() == 1
                || (own.layout().equals(other.layout())
                        && own.keyCondition().equals(other.keyCondition()));
    }
}
