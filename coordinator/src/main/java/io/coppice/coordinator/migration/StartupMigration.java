package io.coppice.coordinator.migration;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Database;
import io.coppice.catalog.model.Entry;
import io.coppice.catalog.model.Topology;
import io.coppice.cluster.client.CatalogMessages;
import io.coppice.cluster.lock.LockWaits;
import io.coppice.coordinator.cluster.Cluster;
import io.coppice.coordinator.txn.CatalogEditor;
import io.coppice.coordinator.txn.Isolation;
import io.coppice.coordinator.txn.StatementScope;
import io.coppice.coordinator.txn.TableLock;
import io.coppice.coordinator.txn.Transaction;
import io.coppice.coordinator.txn.TransactionSession;
import io.coppice.coordinator.txn.Transactions;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.exec.Cancellation;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Upgrades the catalog before a coordinator serves anyone. It is one transaction, so a crash leaves all of
/// format 1 or none. Each coordinator runs it, and all but the first find nothing to do.
/// A new cluster gets its conventional databases in the same way.
///
/// Until then the nodes write only what format 1 can read. Afterwards each coordinator stamps its folder with
/// the new format before it serves a client, and each datanode follows when it hears of that.
public record StartupMigration(Cluster cluster, Transactions transactions) {
    private static final Logger LOG = LoggerFactory.getLogger(StartupMigration.class);
    private static final Duration PAUSE = Duration.ofMillis(200);
    private static final Set<SqlState> PASSING =
            EnumSet.of(
                    SqlState.SERIALIZATION_FAILURE,
                    SqlState.CANNOT_CONNECT_NOW,
                    SqlState.TRANSACTION_RESOLUTION_UNKNOWN,
                    SqlState.DEADLOCK_DETECTED);

    public void run() {
        while (!isDone()) {
            LockSupport.parkNanos(PAUSE.toNanos());
        }
        cluster.folder().noteUpgraded();
    }

    private boolean isDone() {
        try {
            // DDL that format 1 left undecided may yet commit, once recovery has heard from its
            // groups.
            List<Entry> undecided =
                    cluster.client()
                            .callAgainIfLost(
                                    Topology.CATALOG_GROUP, new CatalogMessages.ReadUndecided())
                            .entries();
            if (Lists.any(undecided, FormatOne::isOfFormatOne)) {
                return false;
            }
            if (Lists.any(cluster.catalog().all(Entry.class), FormatOne::isOfFormatOne)) {
                migrate();
            }
            return true;
        } catch (SqlError error) {
            if (!PASSING.contains(error.state())) {
                throw error;
            }
            LOG.warn("The upgrade from format 1 has to wait: {}", error.getMessage());
            return false;
        }
    }

    private void migrate() {
        long database = cluster.catalog().all(Database.class).getFirst().oid();
        try (TransactionSession session = transactions.openSession(database)) {
            Transaction transaction = session.begin(Isolation.READ_COMMITTED, false);
            int count =
                    transaction.execute(new Cancellation(), LockWaits.Timeouts.NONE, this::upgrade);
            transaction.commit();
            if (count > 0) {
                LOG.info("Upgraded {} definitions from format 1", count);
            }
        }
    }

    private int upgrade(StatementScope scope) {
        CatalogEditor editor = scope.editor();
        editor.lockAllTables();
        List<Entry> old = Lists.filter(scope.catalog().all(Entry.class), FormatOne::isOfFormatOne);
        List<Entry> typed = Lists.filter(old, entry -> !(entry instanceof Database));
        typed.forEach(entry -> scope.lock(entry.oid(), TableLock.ACCESS_EXCLUSIVE, false));
        Catalog upgraded = FormatOne.upgrade(scope.catalog(), editor.topology(), editor::newOid);
        List<Entry> added =
                Lists.filter(
                        upgraded.all(Entry.class),
                        entry -> scope.catalog().find(entry.oid()).isEmpty());
        old.forEach(entry -> editor.put(upgraded.find(entry.oid()).orElseThrow()));
        added.forEach(editor::put);
        return typed.size();
    }
}
