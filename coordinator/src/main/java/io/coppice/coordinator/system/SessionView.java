package io.coppice.coordinator.system;

import io.coppice.catalog.model.Sequence;
import io.coppice.catalog.model.SequencePosition;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.Topology;
import io.coppice.cluster.client.CatalogMessages;
import io.coppice.coordinator.cluster.Cluster;
import io.coppice.coordinator.ddl.DdlRunner;
import io.coppice.coordinator.manage.ClusterAdmin;
import io.coppice.coordinator.settings.Settings;
import io.coppice.coordinator.system.describe.NameScope;
import io.coppice.coordinator.txn.StatementScope;
import io.coppice.coordinator.txn.TransactionSession;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.function.CallSite;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.access.Identity;
import io.coppice.planner.access.RolePrivileges;
import io.coppice.planner.bind.CursorRows;
import io.coppice.planner.bind.PlanningContext;
import io.coppice.transport.Address;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// What system relations and coordinator-only functions see of the statement that uses them.
public interface SessionView extends NameScope {
    static SessionView of(CallSite site) {
        return site.service(SessionView.class);
    }

    /// @throws SqlError 0A000 while a statement is only being described
    StatementScope scope();

    DdlRunner ddl();

    /// Runs `body` as a statement inside this one, under the same role. If it fails, its writes, its
    /// DDL and its changes of settings are undone, and this statement may go on.
    <T> T nest(Function<SessionView, T> body);

    TransactionSession transactions();

    Settings settings();

    Cluster cluster();

    ClusterAdmin manager();

    ClusterStatistics statistics();

    int sessionId();

    long serverStartTime();

    /// How many triggers are running, each inside the one before.
    int triggerDepth();

    Address clientAddress();

    Address serverAddress();

    Stream<NamedStatement> preparedStatements();

    /// @param resultTypes null if it returns no rows
    record NamedStatement(
            String name,
            String text,
            long prepared,
            List<SqlType> parameterTypes,
            @Nullable List<SqlType> resultTypes,
            boolean fromSql) {}

    /// The session's declared cursors.
    List<DeclaredCursor> cursors();

    /// @param created a timestamp
    record DeclaredCursor(
            String name, String text, boolean holdable, boolean scrolls, long created) {}

    /// What each session of every coordinator is doing.
    List<Activity> activities();

    /// Cancels a session's statement, or ends the session.
    void signal(int sessionId, boolean terminate);

    void warn(SqlError warning);

    Identity identity();

    @Override
    default RolePrivileges rights() {
        PlanningContext context = planning();
        return new RolePrivileges(context.catalog(), context.database(), identity().current());
    }

    /// @throws SqlError 25006 in a read-only transaction
    void requireWritable(String command);

    /// @throws SqlError 25001 inside a transaction block
    void refuseBlock(String command);

    default SequencePosition positionOf(Sequence sequence) {
        return cluster()
                .client()
                .callAgainIfLost(Topology.CATALOG_GROUP, new CatalogMessages.PeekValue(sequence));
    }

    /// A part of the address of the row of `table` that a cursor is on.
    ///
    /// @param moving whether the statement may move the row to another shard or partition
    @Nullable Object cursorAddress(
            String cursor, Table table, CursorRows.Part part, boolean moving);
}
