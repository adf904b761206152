package io.coppice.engine.aggregate;

import io.coppice.engine.plan.AggregateCall;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import java.util.Iterator;
import java.util.List;

/// One call of a hash aggregation, from its input to its results.
interface GroupedCall extends AutoCloseable {
    /// As [GroupedStates#add].
    void add(Batch input, int[] groups, int groupCount);

    /// The value for each group, as batches of one column. It is asked for once.
    Iterator<Batch> results(int groupCount);

    /// The memory that grows with the groups. What grows with the rows, the call spills by itself.
    long retainedBytes();

    @Override
    default void close() {}

    static GroupedCall of(
            AggregateCall call,
            PlanNode.Aggregate.Stage stage,
            List<SqlType> inputTypes,
            AggregateContext context,
            boolean hasKeys) {
        return GroupedStates.stateType(call) == null
                ? new SingleStageCall(call, inputTypes, context, hasKeys)
                : new InMemory(GroupedStates.of(call, stage, inputTypes, context.environment()));
    }

    /// A call whose states stay small.
    record InMemory(GroupedStates states) implements GroupedCall {
        @Override
        public void add(Batch input, int[] groups, int groupCount) {
            states.add(input, groups, groupCount);
        }

        @Override
        public Iterator<Batch> results(int groupCount) {
            return List.of(new Batch(groupCount, states.results(groupCount))).iterator();
        }

        @Override
        public long retainedBytes() {
            return states.retainedBytes();
        }
    }
}
