package io.coppice.engine.aggregate;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.expr.Bindings;
import io.coppice.engine.expr.Evaluators;
import io.coppice.engine.function.Environment;
import io.coppice.engine.hash.GroupKeys;
import io.coppice.engine.hash.GroupTable;
import io.coppice.engine.plan.AggregateCall;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.PartialAggregate;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchBuffer;
import io.coppice.engine.vector.BatchSink;
import io.coppice.engine.vector.Rows;
import io.coppice.engine.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// Turns rows into the keys and partial states of their groups, for one thread.
public final class PartialAggregator {
    private final int keyCount;
    private final List<SqlType> inputTypes;
    private final List<AggregateCall> calls = new ArrayList<>();
    private final UnaryOperator<Batch> inputs;
    private final Environment environment;
    private @Nullable Groups groups;

    public PartialAggregator(
            List<Expr> keys, List<PartialAggregate> aggregates, Bindings bindings) {
        keyCount = keys.size();
        environment = bindings.environment();
        List<Expr> expressions = new ArrayList<>(keys);
        for (PartialAggregate each : aggregates) {
            List<Integer> arguments =
                    Lists.map(each.arguments(), argument -> Lists.intern(expressions, argument));
            Integer filter =
                    each.filter().equals(Expr.Constant.TRUE)
                            ? null
                            : Integer.valueOf(Lists.intern(expressions, each.filter()));
            calls.add(
                    new AggregateCall(
                            each.signature(),
                            arguments,
                            false,
                            filter,
                            List.of(),
                            each.stateType()));
        }
        inputTypes = Lists.map(expressions, Expr::type);
        inputs = Evaluators.projection(expressions, bindings);
    }

    /// One that takes what another gives, and gives the same with each group once.
    public static PartialAggregator merging(List<Expr> keys, List<PartialAggregate> aggregates) {
        return new PartialAggregator(
                Lists.generate(keys.size(), i -> new Expr.Column(i, keys.get(i).type())),
                Lists.generate(
                        aggregates.size(), i -> overStates(aggregates.get(i), keys.size() + i)),
                Bindings.NONE);
    }

    private static PartialAggregate overStates(PartialAggregate aggregate, int column) {
        return new PartialAggregate(
                aggregate.overStates(column).signature(),
                List.of(new Expr.Column(column, aggregate.stateType())),
                Expr.Constant.TRUE,
                aggregate.type(),
                aggregate.stateType());
    }

    /// @param rows not empty
    public void add(Batch rows) {
        if (groups == null) {
            groups = new Groups();
        }
        groups.add(inputs.apply(rows));
    }

    public int groupCount() {
        return groups == null ? 0 : groups.count();
    }

    /// The part of [#retainedBytes] that the states take.
    public long stateBytes() {
        return groups == null ? 0 : groups.stateBytes();
    }

    public long retainedBytes() {
        return groups == null ? 0 : groups.retainedBytes();
    }

    /// Passes on a row for each group, and starts again.
    ///
    /// @return false if the sink wanted no more
    public boolean flush(BatchSink sink) {
        Groups finished = groups;
        groups = null;
        return finished == null
                || new BatchBuffer().emit(finished.rows(), null, finished.count(), sink);
    }

    /// Forgets all rows, as it must after one has failed.
    public void clear() {
        groups = null;
    }

    private final class Groups {
        private final GroupTable table = new GroupTable(keyCount);
        private final GroupKeys keys = new GroupKeys(table, inputTypes.subList(0, keyCount));
        private final List<GroupedStates> states =
                Lists.map(
                        calls,
                        call ->
                                GroupedStates.of(
                                        call,
                                        PlanNode.Aggregate.Stage.PARTIAL,
                                        inputTypes,
                                        environment));
        private int[] zeros = {};

        void add(Batch input) {
            int[] numbers;
            if (keyCount == 0) {
                zeros = Rows.room(zeros, input.size());
                numbers = zeros;
            } else {
                numbers = keys.add(input.select(Lists.range(0, keyCount)));
            }
            states.forEach(each -> each.add(input, numbers, count()));
        }

        int count() {
            return keyCount == 0 ? 1 : table.size();
        }

        long retainedBytes() {
            return keys.retainedBytes() + stateBytes();
        }

        long stateBytes() {
            return states.stream().mapToLong(GroupedStates::retainedBytes).sum();
        }

        Batch rows() {
            Vector[] results =
                    states.stream().map(each -> each.results(count())).toArray(Vector[]::new);
            return new Batch(count(), keys.columns()).withColumns(results);
        }
    }
}
