package io.coppice.cluster.task;

import io.coppice.cluster.commit.TransactionHandle;
import io.coppice.engine.exec.Cancellation;
import io.coppice.engine.exec.TaskHost;
import io.coppice.transport.Request;
import io.coppice.transport.exchange.Schedule;

/// Lets a coordinator in the same JVM run a task itself. Only a direct call can carry it.
public record BorrowShard(
        TransactionHandle transaction, Schedule.Slot task, Cancellation cancellation)
        implements Request<TaskHost> {}
