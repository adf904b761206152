package io.coppice.coordinator.session;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.Topology;
import io.coppice.cluster.client.PeriodicTask;
import io.coppice.coordinator.cluster.Cluster;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.coordinator.ddl.drop.ExpiredPartitions;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.Times;
import io.coppice.sql.ast.Sourced;
import io.coppice.sql.ast.Statement;
import io.coppice.sql.ast.Utility;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Drops expired partitions: for VACUUM, and by itself on the coordinator that leads the catalog.
final class Retention implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Retention.class);

    private static final Duration INTERVAL = Duration.ofMinutes(1);

    /// The table's new statements queue behind the wait for its lock.
    private static final Map<String, String> SETTINGS =
            Map.of("lock_timeout", "1s", "application_name", "retention");

    private static final Sourced<Statement> ACTIVITY =
            new Sourced<>(new Utility.NoOp("VACUUM"), "dropping expired partitions");

    private final Sessions sessions;
    private final PeriodicTask rounds;

    Retention(Sessions sessions) {
        this.sessions = sessions;
        rounds = PeriodicTask.onOwnThread(INTERVAL, "retention", this::dropEverywhere);
    }

    static boolean isDue(Session session, long oid) {
        return session.block().transaction().catalog().find(oid).orElse(null) instanceof Table table
                && !ExpiredPartitions.of(table, Times.now()).isEmpty();
    }

    /// Commits the session's transaction, so that the log names only what is gone.
    static void drop(Session session, long table, boolean skipLocked) {
        List<Table> dropped =
                StatementContext.execute(
                        session,
                        session.cancellation(),
                        context ->
                                new ExpiredPartitions(new DdlContext(context.scope(), context))
                                        .drop(table, skipLocked));
        session.block().commitImplicit();
        for (Table partition : dropped) {
            LOG.info(
                    "Dropped partition \"{}\" of database \"{}\", which was past its retention",
                    partition.name(),
                    session.database().name());
        }
    }

    private void dropEverywhere() {
        Cluster cluster = sessions.cluster;
        if (!cluster.client()
                .lastKnownLeader(Topology.CATALOG_GROUP)
                .equals(Optional.of(cluster.address()))) {
            return;
        }
        Catalog catalog = cluster.catalog();
        for (Table table : catalog.userTables()) {
            if (!catalog.schemaOf(table).isTemporary()
                    && !ExpiredPartitions.of(table, Times.now()).isEmpty()) {
                dropInOwnSession(catalog, table);
            }
        }
    }

    private void dropInOwnSession(Catalog catalog, Table table) {
        long database = catalog.schemaOf(table).database();
        try (Session session = sessions.openWithoutClient(database, SETTINGS, LOG)) {
            session.asStatement(
                    ACTIVITY,
                    () -> {
                        drop(session, table.oid(), false);
                        return table;
                    });
        } catch (SqlError error) {
            if (error.state() != SqlState.LOCK_NOT_AVAILABLE) {
                LOG.warn(
                        "Expired partitions of table \"{}\" are kept for now: {}",
                        table.name(),
                        error.getMessage());
            }
        }
    }

    @Override
    public void close() {
        rounds.stop();
    }
}
