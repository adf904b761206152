package io.coppice.engine.plan;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.types.SqlType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// One step of a fragment. Expressions and column numbers refer to the input's columns.
///
/// The order that a [Sort] or an ordered index lookup makes is kept by [Filter], [Project], [Check],
/// [Limit], [Unnest], [Write] and the nodes that lock, and by the gather of a single task.
public sealed interface PlanNode {
    /// The types of the columns produced.
    List<SqlType> types();

    default List<PlanNode> inputs() {
        return this instanceof Unary unary ? List.of(unary.input()) : List.of();
    }

    /// This node and all below it, parents first. A node's place here is its number in statistics.
    default List<PlanNode> preorder() {
        List<PlanNode> nodes = new ArrayList<>();
        addInPreorder(nodes);
        return nodes;
    }

    private void addInPreorder(List<PlanNode> nodes) {
        nodes.add(this);
        for (PlanNode input : inputs()) {
            input.addInPreorder(nodes);
        }
    }

    default boolean writes() {
        for (PlanNode input : inputs()) {
            if (input.writes()) {
                return true;
            }
        }
        return this instanceof Write || this instanceof LockInTurn;
    }

    /// A node with one input, whose columns it keeps unless it says otherwise.
    sealed interface Unary extends PlanNode {
        PlanNode input();

        @Override
        default List<SqlType> types() {
            return input().types();
        }
    }

    /// Reads the task's shard. `filter` and `outputs` refer to `columns`. It has at most one of the lookups.
    record Scan(
            TableRef table,
            String alias,
            List<StoredColumn> columns,
            Expr filter,
            List<Integer> outputs,
            @Nullable IndexLookup index,
            @Nullable InvertedLookup inverted)
            implements PlanNode {
        @Override
        public List<SqlType> types() {
            SqlType[] types = new SqlType[outputs.size()];
            Arrays.setAll(types, i -> columns.get(outputs.get(i)).type());
            return List.of(types);
        }
    }

    /// Gives the keys, then the states of the aggregates, for the rows of a scan. A group may come more than once.
    /// It takes them from an aggregate projection where it can, and computes the rest.
    ///
    /// @param input its outputs are all its columns
    /// @param read null if the scan's rows are all to be read
    record Rollup(
            Scan input,
            List<Expr> keys,
            List<PartialAggregate> aggregates,
            @Nullable ProjectionRead read)
            implements Unary {
        @Override
        public List<SqlType> types() {
            return Stream.concat(
                            keys.stream().map(Expr::type),
                            aggregates.stream().map(PartialAggregate::stateType))
                    .toList();
        }
    }

    /// Rows of expressions that read no column.
    record ValueRows(List<List<Expr>> rows, List<SqlType> types) implements PlanNode {}

    /// The rows that another fragment sends to this task. Several nodes may read one fragment.
    record Receive(int fragmentId, String alias, List<SqlType> types) implements PlanNode {}

    /// Rows that the session supplies on the coordinator, such as COPY data or a system view.
    record SessionRows(String source, List<SqlType> types) implements PlanNode {}

    record Filter(PlanNode input, Expr condition) implements Unary {}

    /// Equal subexpressions that are not volatile are evaluated once.
    record Project(PlanNode input, List<Expr> expressions) implements Unary {
        @Override
        public List<SqlType> types() {
            SqlType[] types = new SqlType[expressions.size()];
            Arrays.setAll(types, i -> expressions.get(i).type());
            return List.of(types);
        }
    }

    /// Fails on the first row for which a rule's condition is false, and adds that row as the detail.
    record Check(PlanNode input, List<Rule> rules, List<Integer> shownColumns) implements Unary {
        public record Rule(Expr condition, SqlError.Report violation) {}
    }

    /// Calls set-returning functions side by side for each row, padding the shorter with nulls. Gives
    /// the input's columns, then those of each function, then a bigint ordinal if asked.
    record Unnest(PlanNode input, List<SetCall> calls, boolean ordinality) implements Unary {
        public record SetCall(Expr.Call call, List<SqlType> columns) {}

        @Override
        public List<SqlType> types() {
            List<SqlType> types = new ArrayList<>(input.types());
            calls.forEach(call -> types.addAll(call.columns()));
            if (ordinality) {
                types.add(SqlType.INT8);
            }
            return types;
        }
    }

    /// A hash join; with no keys, a nested loop. `residual` and `outputs` number the probe's columns,
    /// then the build's, then the mark. `outputs` name only columns that the kind gives.
    ///
    /// @param alternatives if there are any, a pair must be equal on one of these as well as on `keys`
    /// @param maxLookups if positive, this is a lookup join: `build` is run for each batch of probe rows, and
    ///     its scans find the rows of that batch's keys. For probe rows past so many it is read whole, once
    record Join(
            JoinKind kind,
            PlanNode probe,
            PlanNode build,
            List<Key> keys,
            List<Key> alternatives,
            Expr residual,
            List<Integer> outputs,
            long maxLookups)
            implements PlanNode {
        public Join(
                JoinKind kind,
                PlanNode probe,
                PlanNode build,
                List<Key> keys,
                Expr residual,
                List<Integer> outputs) {
            this(kind, probe, build, keys, List.of(), residual, outputs, 0);
        }

        public Join withOutputs(List<Integer> others) {
            return new Join(kind, probe, build, keys, alternatives, residual, others, maxLookups);
        }

        public boolean looksUp() {
            return maxLookups > 0;
        }

        /// The keys of each hash table that it needs.
        public List<List<Key>> keySets() {
            return alternatives.isEmpty()
                    ? List.of(keys)
                    : alternatives.stream().map(this::keysWith).toList();
        }

        /// What the scans of a lookup join are told of each probe row.
        public List<Expr> outerKeys() {
            return Stream.concat(keys.stream(), alternatives.stream()).map(Key::probe).toList();
        }

        private List<Key> keysWith(Key alternative) {
            return Stream.concat(keys.stream(), Stream.of(alternative)).toList();
        }

        /// Each side's expression is over that side's columns; they compare as in `Expr.Compare`.
        public record Key(Expr probe, Expr build, boolean nullsMatch) {}

        @Override
        public List<SqlType> types() {
            List<SqlType> all = new ArrayList<>(probe.types());
            all.addAll(build.types());
            all.add(SqlType.BOOL);
            return outputs.stream().map(all::get).toList();
        }

        @Override
        public List<PlanNode> inputs() {
            return List.of(probe, build);
        }
    }

    /// Gives the keys, then the calls. With no keys it gives one row, even for no input.
    record Aggregate(PlanNode input, List<Integer> keys, List<AggregateCall> calls, Stage stage)
            implements Unary {
        /// PARTIAL gives states and may give a group more than once. A FINAL call has the same
        /// signature and the state as its one argument. Only WHOLE takes DISTINCT and ORDER BY.
        public enum Stage {
            WHOLE,
            PARTIAL,
            FINAL
        }

        @Override
        public List<SqlType> types() {
            List<SqlType> inputTypes = input.types();
            return Stream.concat(
                            keys.stream().map(inputTypes::get),
                            calls.stream().map(AggregateCall::type))
                    .toList();
        }
    }

    /// Directly under a [Limit], or with only projections between, it keeps just the rows needed.
    record Sort(PlanNode input, List<SortKey> keys) implements Unary {}

    /// `offset` and `count` are bigints that read no column; null means none. A row equal to the last
    /// one in `tieColumns`, if there are any, is given too.
    record Limit(PlanNode input, Expr offset, Expr count, List<Integer> tieColumns)
            implements Unary {}

    /// Sorts its input and adds a column for each call.
    record Window(
            PlanNode input, List<Integer> partition, List<SortKey> order, List<WindowCall> calls)
            implements Unary {
        @Override
        public List<SqlType> types() {
            return Stream.concat(input.types().stream(), calls.stream().map(WindowCall::type))
                    .toList();
        }
    }

    /// The rows of each input in turn.
    record Append(List<PlanNode> inputs, List<SqlType> types) implements PlanNode {}

    /// Runs `step` on the rows last given, which it reads as [WorkTable], until it gives none.
    ///
    /// @param spread whether it has several tasks. It is then the root of its fragment, and under
    ///     `distinct` the plan brings equal rows to one task
    record Recursion(int id, PlanNode seed, PlanNode step, boolean distinct, boolean spread)
            implements PlanNode {
        @Override
        public List<SqlType> types() {
            return seed.types();
        }

        @Override
        public List<PlanNode> inputs() {
            return List.of(seed, step);
        }
    }

    record WorkTable(int recursionId, List<SqlType> types) implements PlanNode {}

    /// Moves rows among the tasks of a spread [Recursion], once in each round.
    record Shuffle(PlanNode input, Routing routing) implements Unary {}

    /// Changes the task's shard, and gives one row, perhaps of no columns, for each row affected.
    record Write(PlanNode input, WriteAction action, List<SqlType> types) implements Unary {}

    /// Drops the rows of the task's shard that another transaction holds against `lock`, and locks none.
    record SkipLocked(PlanNode input, WriteAction.LockRows lock) implements Unary {}

    /// Locks rows from the coordinator, in their order, wherever they are stored.
    ///
    /// @param limit a bigint that reads no column, or a null: stop after so many rows and those that tie
    ///     with the last in `tieColumns`
    /// @param cutOff likewise: an input of so many rows may have been cut short. If they were
    ///     not enough, the statement starts again
    record LockInTurn(
            PlanNode input, List<Target> targets, Expr limit, List<Integer> tieColumns, Expr cutOff)
            implements Unary {
        /// @param key the column whose value leads to a row's shard; -1 if there is one shard
        /// @param groups the replica group of each shard index
        public record Target(
                WriteAction.LockRows lock, int key, ShardHash hash, List<Integer> groups) {}
    }

    /// On the coordinator, holds back the rows of its input until that has ended, with any write in it.
    ///
    /// @param relocates whether the rows written are also to be in the shards and partitions where they belong
    record Materialize(PlanNode input, boolean relocates) implements Unary {}
}
