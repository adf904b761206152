package io.coppice.cluster.task;

import com.fasterxml.jackson.annotation.JsonIgnore;
import io.coppice.cluster.commit.TransactionHandle;
import io.coppice.engine.plan.QueryProfile;
import io.coppice.engine.vector.Batch;
import io.coppice.transport.Request;
import io.coppice.transport.exchange.QueryRun;
import io.coppice.transport.exchange.Schedule;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// Runs tasks at once, and answers when all have ended.
///
/// @param plan the id under which the node is to keep the schedule's fragments or, if those are left out, has kept them
/// @param joins whether the transaction is first to join the group of the only task
/// @param shared the coordinator's own run, in a direct call
public record RunTasks(
        Schedule schedule,
        @Nullable UUID plan,
        TransactionHandle transaction,
        List<Schedule.Slot> tasks,
        boolean joins,
        @JsonIgnore @Nullable QueryRun shared)
        implements Request<RunTasks.Finished> {

    /// Why nothing has run.
    public enum Refusal {
        UNKNOWN_PLAN,
        NOT_JOINED
    }

    /// The same, with the plan in another form.
    public RunTasks with(Schedule other, @Nullable UUID id) {
        return new RunTasks(other, id, transaction, tasks, joins, shared);
    }

    /// @param profiles in the order of the tasks
    /// @param lastRows null if the tasks have sent all their rows, and said so
    public record Finished(
            List<QueryProfile.TaskProfile> profiles,
            @Nullable List<Batch> lastRows,
            @Nullable Refusal refusal) {
        public static Finished refusing(Refusal reason) {
            return new Finished(List.of(), null, reason);
        }
    }
}
