package io.coppice.engine.exec;

import io.coppice.engine.plan.AggregateCall;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.prune.ScanHints;
import io.coppice.engine.prune.Summary;
import io.coppice.engine.vector.BatchBuffer;
import io.coppice.engine.vector.BatchBuilder;
import io.coppice.engine.vector.BatchSink;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/// Takes count, min and max from the summaries of whole chunks, as partial states.
final class SummaryAnswers implements ScanHints.SummarySink {
    private static final Set<String> ANSWERABLE =
            Set.of(AggregateCall.COUNT, AggregateCall.MIN, AggregateCall.MAX);

    private final List<AggregateCall> calls;
    private final BatchBuilder states;

    SummaryAnswers(PlanNode.Aggregate partial) {
        calls = partial.calls();
        states = new BatchBuilder(partial.types());
    }

    static boolean canAnswer(PlanNode.Aggregate node) {
        return node.keys().isEmpty()
                && node.calls().stream().allMatch(SummaryAnswers::isAnswerable);
    }

    private static boolean isAnswerable(AggregateCall call) {
        return ANSWERABLE.contains(call.signature()) && call.filter() == null && !call.distinct();
    }

    @Override
    public synchronized boolean offer(long rows, IntFunction<Summary> summaries) {
        @Nullable Object[] state = new Object[calls.size()];
        for (int i = 0; i < state.length; i++) {
            AggregateCall call = calls.get(i);
            Summary summary =
                    call.arguments().isEmpty()
                            ? null
                            : summaries.apply(call.arguments().getFirst());
            if (summary == null || call.signature().equals(AggregateCall.COUNT)) {
                state[i] = rows - (summary == null ? 0 : summary.nulls());
            } else if (summary.exact() || summary.allNull()) {
                state[i] =
                        call.signature().equals(AggregateCall.MIN) ? summary.min() : summary.max();
            } else {
                return false;
            }
        }
        states.appendRow(state);
        return true;
    }

    synchronized void emit(BatchSink sink) {
        new BatchBuffer().emit(states.build(), null, states.size(), sink);
    }
}
