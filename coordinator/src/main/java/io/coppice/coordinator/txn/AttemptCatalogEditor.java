package io.coppice.coordinator.txn;

import io.coppice.catalog.model.Access;
import io.coppice.catalog.model.Entry;
import io.coppice.catalog.model.Sequence;
import io.coppice.catalog.model.SequencePosition;
import io.coppice.catalog.model.ServingGroups;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.Topology;
import io.coppice.cluster.client.CatalogMessages;
import io.coppice.cluster.shard.ShardMessages;
import io.coppice.coordinator.cluster.Cluster;
import io.coppice.coordinator.cluster.Usage;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.EnumType;
import io.coppice.engine.types.Hashes;
import io.coppice.engine.types.Times;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.LongStream;

/// The catalog editor of one attempt at a statement.
record AttemptCatalogEditor(
        Cluster cluster,
        ClientSession session,
        ClientTransaction transaction,
        StatementAttempt attempt)
        implements CatalogEditor {
    /// How long DROP DATABASE waits for sessions that are just closing.
    private static final Duration TIME_TO_VACATE = Duration.ofSeconds(5);

    @Override
    public long database() {
        return session.database();
    }

    @Override
    public Topology topology() {
        return cluster.topology();
    }

    @Override
    public long newOid() {
        return take(CatalogMessages.Counter.OID, 1);
    }

    @Override
    public void skipOidsBelow(long oid) {
        for (long last = newOid(); last < oid; last = newOid()) {
            take(CatalogMessages.Counter.OID, Math.clamp(oid - last, 1, Integer.MAX_VALUE));
        }
    }

    @Override
    public void lockAllTables() {
        attempt.locks()
                .lock(LockGrant.Key.placement(ServingGroups.OID), TableLock.EXCLUSIVE, false);
    }

    @Override
    public List<Long> newShardIds(int count) {
        long first = take(CatalogMessages.Counter.SHARD, count);
        return LongStream.range(first, first + count).boxed().toList();
    }

    private long take(CatalogMessages.Counter counter, int count) {
        return cluster.client()
                .callAgainIfLost(
                        Topology.CATALOG_GROUP, new CatalogMessages.TakeNumbers(counter, count));
    }

    @Override
    public void put(Entry entry) {
        attempt.edit(entry.oid(), entry);
    }

    @Override
    public void drop(long oid) {
        attempt.edit(oid, null);
        attempt.edit(-oid, null);
        attempt.edit(Access.oidFor(oid), null);
    }

    @Override
    public void lockName(long container, String name) {
        attempt.locks()
                .lock(
                        new LockGrant.Key(
                                LockGrant.Space.NAME, container, Hashes.ofBytes(Bytes.of(name))),
                        TableLock.EXCLUSIVE,
                        false);
    }

    @Override
    public boolean tryToVacate(long database) {
        return attempt.locks()
                .lockAndRestart(
                        LockGrant.Key.of(database), TableLock.ACCESS_EXCLUSIVE, TIME_TO_VACATE);
    }

    @Override
    public void readLatest() {
        attempt.readLatest();
    }

    @Override
    public void buildIndexes(Table table, List<Long> indexes) {
        attempt.callJoined(
                Set.copyOf(table.distribution().groups()),
                (group, handle) ->
                        new ShardMessages.BuildIndexes(group, handle, table.oid(), indexes));
    }

    @Override
    public void vacuum(Table table) {
        attempt.readLatest();
        cluster.usage().add(table.oid(), Usage.Measure.VACUUMS, 1);
        cluster.usage().add(table.oid(), Usage.Measure.LAST_VACUUM, Times.now());
        long horizon = cluster.beat();
        attempt.cancellation()
                .await(
                        CompletableFuture.runAsync(
                                () -> vacuumEverywhere(table, horizon),
                                Thread::startVirtualThread));
    }

    private void vacuumEverywhere(Table table, long horizon) {
        transaction
                .participants()
                .inParallel(
                        Set.copyOf(table.distribution().groups()),
                        group -> vacuumIn(group, table, horizon));
    }

    private void vacuumIn(int group, Table table, long horizon) {
        cluster.client()
                .callAgainIfLost(group, new ShardMessages.Vacuum(group, table.oid(), horizon));
    }

    @Override
    public void analyze(Table table) {
        cluster.statistics().forget(table.oid());
        cluster.usage().add(table.oid(), Usage.Measure.ANALYSES, 1);
        cluster.usage().add(table.oid(), Usage.Measure.LAST_ANALYSIS, Times.now());
    }

    @Override
    public String temporarySchema() {
        return session.useTemporarySchema();
    }

    @Override
    public void beforeCommit(Consumer<StatementScope> step) {
        transaction.beforeCommit(step);
    }

    @Override
    public void emptyAtEachCommit(long table) {
        session.transientTables().add(table);
    }

    @Override
    public void requireNoDeferredChecks(Table table, String command) {
        if (transaction.deferred().concerns(table.oid())) {
            throw SqlError.of(
                    SqlState.OBJECT_IN_USE,
                    "cannot %s \"%s\" because it has pending trigger events",
                    command,
                    table.name());
        }
    }

    @Override
    public SequencePosition positionOf(Sequence sequence) {
        return cluster.client()
                .callAgainIfLost(Topology.CATALOG_GROUP, new CatalogMessages.PeekValue(sequence));
    }

    @Override
    public boolean isEmptiedAtEachCommit(long table) {
        return session.transientTables().contains(table);
    }

    @Override
    public List<EnumType.Label> newLabels() {
        return transaction.edits().newLabels();
    }
}
