package io.coppice.cluster.task;

import com.fasterxml.jackson.annotation.JsonIgnore;
import io.coppice.cluster.commit.TransactionHandle;
import io.coppice.engine.plan.QueryProfile;
import io.coppice.transport.Request;
import io.coppice.transport.exchange.QueryRun;
import io.coppice.transport.exchange.Schedule;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Runs tasks at once, and answers when all have ended.
///
/// @param shared the coordinator's own run, in a direct call
public record RunTasks(
        Schedule schedule,
        TransactionHandle transaction,
        List<Schedule.Slot> tasks,
        @JsonIgnore @Nullable QueryRun shared)
        implements Request<RunTasks.Finished> {

    /// @param profiles in the order of the tasks
    public record Finished(List<QueryProfile.TaskProfile> profiles) {}
}
