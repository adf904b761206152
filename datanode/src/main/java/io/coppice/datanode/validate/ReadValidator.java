package io.coppice.datanode.validate;

import io.coppice.catalog.model.Table;
import io.coppice.cluster.commit.ReadCheck;
import io.coppice.cluster.commit.TransactionHandle;
import io.coppice.cluster.commit.TransactionId;
import io.coppice.datanode.rows.RowSet;
import io.coppice.datanode.shard.GroupAccess;
import io.coppice.datanode.shard.GroupState;
import io.coppice.datanode.shard.OpenTransaction;
import io.coppice.datanode.shard.Shard;
import io.coppice.datanode.shard.ShardRead;
import io.coppice.datanode.shard.ShardWrites;
import io.coppice.datanode.shard.TableVersion;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.exec.Cancellation;
import io.coppice.engine.plan.TableRef;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;

/// Makes sure that a transaction's reads in one group would have given the same at its commit timestamp. If that
/// holds in every group, it might as well have run all at once at that moment.
///
/// Marks are set before timestamps are taken. So each commit with an earlier timestamp is marked or applied by
/// now, and looking at the marked ones first and the applied ones next misses none.
public final class ReadValidator {
    /// Of two commits that are in each other's way, the first in this order waits and the other fails. So waits
    /// form no circle, and one of the two succeeds.
    private static final Comparator<TransactionId> PRECEDENCE =
            Comparator.comparingLong(TransactionId::session)
                    .thenComparingLong(TransactionId::number);

    /// Readers wait for the waiting transaction's own marks meanwhile.
    private static final Duration PATIENCE = Duration.ofSeconds(3);

    private final GroupAccess.Host host;
    private final GroupState state;
    private final ReadCheck check;
    private final long timestamp;

    public ReadValidator(GroupAccess.Host host, ReadCheck check, long timestamp) {
        this.host = host;
        this.check = check;
        this.timestamp = timestamp;
        state = host.state();
    }

    /// @throws SqlError 40001 if they might not
    public void run() {
        long term = host.serve();
        state.requireOpenOrPrepared(check.transaction(), term)
                .reads()
                .toValidate()
                .forEach(this::validate);
        check.partitioned().forEach(this::requireSamePartitions);
        // Marks are lost with the leadership, and versions with the horizon.
        if (host.serve() != term || check.snapshot() < state.horizon()) {
            throw OpenTransaction.lost();
        }
    }

    /// Spares a transaction that has written in a group the rest of its work, if the commits that are applied there
    /// have already changed what it read.
    ///
    /// @throws SqlError 40001 in that case
    public static void failEarly(GroupAccess.Host host, TransactionHandle handle) {
        OpenTransaction transaction = host.state().findOpen(handle.id());
        long latest = host.latestCommit();
        if (transaction == null
                || latest <= handle.snapshot()
                || !Lists.any(transaction.writes(), ShardWrites::hasChanges)
                || !transaction.reads().isCheckDue()) {
            return;
        }
        transaction
                .reads()
                .toValidate()
                .forEach(
                        (shard, reads) -> {
                            if (shard.newestCommit() > handle.snapshot()
                                    && new ShardOverlap(shard, reads)
                                            .existsWithCommits(handle.snapshot(), latest)) {
                                throw overtaken(shard.layout().table().name());
                            }
                        });
    }

    private void validate(Shard shard, List<ShardRead> reads) {
        Table table = shard.layout().table();
        settleRedefinitions(table.oid(), table.name());
        ShardOverlap overlap = new ShardOverlap(shard, reads);
        while (!settleCommits(shard, overlap)) {
            Thread.onSpinWait();
        }
        if (!shard.equals(state.tables().findShard(shard.id()))
                || overlap.existsWithCommits(check.snapshot(), timestamp)) {
            throw overtaken(table.name());
        }
    }

    /// Returns false if one has gone from the list meanwhile: being prepared gives it another entry there.
    private boolean settleCommits(Shard shard, ShardOverlap overlap) {
        for (ShardWrites other : shard.writers()) {
            if (mayCommitEarlier(other.transaction())) {
                boolean overlaps;
                try (RowSet added = other.rows().tryAcquire()) {
                    if (added == null) {
                        return false;
                    }
                    overlaps = overlap.existsWith(other, added);
                }
                if (overlaps) {
                    awaitOrFail(other.transaction(), shard.layout().table().name());
                }
            }
        }
        return true;
    }

    private void requireSamePartitions(TableRef table) {
        settleRedefinitions(table.id(), table.name());
        TableVersion now = state.tables().find(table.id());
        if (now == null || now.table().version() != table.version()) {
            throw overtaken(table.name());
        }
    }

    /// A move, a TRUNCATE or a new partition marks no row of the shards that were read.
    private void settleRedefinitions(long table, String name) {
        Lists.filter(state.redefiners(table), this::mayCommitEarlier)
                .forEach(other -> awaitOrFail(other, name));
    }

    private boolean mayCommitEarlier(OpenTransaction other) {
        return other.isCommitting()
                && !other.id().equals(check.transaction())
                && !other.commitsAfter(timestamp);
    }

    private void awaitOrFail(OpenTransaction other, String table) {
        boolean ended =
                other.ended().isDone()
                        || (PRECEDENCE.compare(check.transaction(), other.id()) < 0
                                && new Cancellation().await(other.ended(), PATIENCE));
        if (!ended) {
            throw overtaken(table);
        }
    }

    private static SqlError overtaken(String table) {
        return SqlError.of(
                        SqlState.SERIALIZATION_FAILURE,
                        "could not serialize access due to read/write dependencies among transactions")
                .detail(
                        "Another transaction has changed what this one read in table \"%s\".",
                        table)
                .hint("The transaction might succeed if retried.");
    }
}
