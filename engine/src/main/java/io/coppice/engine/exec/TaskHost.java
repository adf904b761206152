package io.coppice.engine.exec;

import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.prune.ScanHints;
import io.coppice.engine.vector.BatchSink;
import java.util.function.Consumer;

/// The leaves of a plan and its writes, which only the node that runs a task can supply. Each method
/// returns false if the demand wanted no more.
public interface TaskHost {
    /// Runs a `Scan`, `Write` or `SessionRows` node.
    boolean produce(PlanNode node, RowConsumer consumer, Task task);

    /// The rows that other fragments send.
    interface Inputs {
        /// @param hints for the senders, which may ignore them
        boolean receive(PlanNode.Receive node, ScanHints hints, BatchSink sink);

        /// Tells the senders that this node will not be read.
        void decline(PlanNode.Receive node);

        /// Whether every task gets the same rows.
        boolean isBroadcast(PlanNode.Receive node);

        /// Sends what `rows` pushes to this fragment's tasks, and waits until each has done the same.
        Share shuffle(PlanNode.Shuffle node, Consumer<BatchSink> rows);
    }

    /// The rows that a shuffle brought to one task.
    interface Share extends AutoCloseable {
        boolean replay(BatchSink sink);

        @Override
        void close();
    }
}
