package io.coppice.coordinator.txn;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Entry;
import io.coppice.catalog.model.ServingGroups;
import io.coppice.catalog.model.Table;
import io.coppice.cluster.lock.LockWaits;
import io.coppice.cluster.shard.ShardMessages;
import io.coppice.coordinator.cluster.Snapshot;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.exec.Cancellation;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// The transaction that copies shards to other groups and then changes where their tables point.
///
/// The copy is made while the tables are written to, and is brought up to date in rounds. Writers are
/// kept out only for the last round and the commit. Until then nothing but this transaction knows of
/// the copy, so whatever cuts it off leaves the shards where they were.
public final class ShardTransfer {
    /// A round that takes longer leaves too much for the last one, unless many have.
    private static final Duration SHORT_ROUND = Duration.ofMillis(200);

    private static final int ROUNDS_TO_SHORTEN = 5;

    /// How long new writers queue while the open ones finish, before they are let in again. It doubles
    /// every few attempts, or else a stream of slower transactions would keep the shard for ever.
    private static final Duration FIRST_PATIENCE = Duration.ofMillis(300);

    private static final int ATTEMPTS_TO_DOUBLE = 3;
    private static final int ATTEMPTS_TO_STOP_WRITERS = 15;

    /// A shard of a table, and the groups between which it is copied.
    public record Leg(long table, long shard, int source, int target) {}

    public enum Phase {
        COPYING,
        CATCHING_UP,
        SWITCHING
    }

    /// Hears of each phase as it begins.
    public interface Watcher {
        /// @param rowsSent asks the datanodes
        void entered(Phase phase, LongSupplier rowsSent);
    }

    private final ClientTransaction transaction;
    private final StatementAttempt attempt;
    private final Watcher watcher;
    private @Nullable Snapshot shipped;

    private ShardTransfer(
            ClientTransaction transaction, StatementAttempt attempt, Watcher watcher) {
        this.transaction = transaction;
        this.attempt = attempt;
        this.watcher = watcher;
    }

    /// Runs `body` in a transaction of its own, again if it has to restart, and commits.
    public static void run(
            Transactions node,
            Cancellation cancellation,
            Watcher watcher,
            Consumer<ShardTransfer> body) {
        try (ClientSession session = new ClientSession(node, ServingGroups.OID)) {
            ClientTransaction transaction = session.begin(Isolation.READ_COMMITTED, false);
            transaction.execute(
                    cancellation,
                    LockWaits.Timeouts.NONE,
                    scope -> {
                        ShardTransfer relocation =
                                new ShardTransfer(transaction, (StatementAttempt) scope, watcher);
                        try {
                            body.accept(relocation);
                            return relocation;
                        } finally {
                            relocation.holdVersionsSince(null);
                        }
                    });
            transaction.commit();
        }
    }

    public Catalog catalog() {
        return attempt.catalog();
    }

    /// Keeps DDL and other moves away from the tables of a colocation.
    public void lockColocation(long colocation) {
        attempt.locks()
                .lock(LockGrant.Key.placement(ServingGroups.OID), TableLock.ROW_SHARE, false);
        attempt.locks().lock(LockGrant.Key.placement(colocation), TableLock.EXCLUSIVE, false);
    }

    /// Keeps DDL and moves away from all tables.
    public void lockAllTables() {
        attempt.editor().lockAllTables();
    }

    /// Gives new groups the definition of every table.
    public void introduceTables(List<Integer> groups) {
        List<ShardMessages.Redefinition> tables =
                catalog().all(Table.class).stream()
                        .map(table -> new ShardMessages.Redefinition(table.oid(), table))
                        .toList();
        attempt.callJoined(
                groups, (group, handle) -> new ShardMessages.Define(group, handle, tables));
    }

    /// @param legs of tables that lie alike: those of one colocation, or reference tables
    /// @param outcome the entries to commit once the copies are whole
    public void transfer(List<Leg> legs, List<? extends Entry> outcome) {
        legs.forEach(
                leg ->
                        List.of(leg.source(), leg.target())
                                .forEach(group -> attempt.leaderOf(group, true)));
        Set<Integer> targets = legs.stream().map(Leg::target).collect(Collectors.toSet());
        LongSupplier rowsSent = () -> targets.stream().mapToLong(this::arrivalsIn).sum();
        if (!legs.isEmpty()) {
            watcher.entered(Phase.COPYING, rowsSent);
            shipAndStage(legs, targets);
            stopWriters(legs, targets, rowsSent);
        }
        outcome.forEach(attempt.editor()::put);
        // From here on the groups refuse the old definitions. So even a writer whose
        // coordinator was out of reach commits before the last round or not at all.
        attempt.settle();
        ship(legs);
    }

    private Long arrivalsIn(int group) {
        return transaction
                .participants()
                .call(group, new ShardMessages.CountArrivals(group, transaction.id()));
    }

    private void stopWriters(List<Leg> legs, Set<Integer> targets, LongSupplier rowsSent) {
        LockGrant.Key writers = LockGrant.Key.writersOf(catalog().table(legs.getFirst().table()));
        for (int attempts = 0, round = 1; attempts < ATTEMPTS_TO_STOP_WRITERS; round++) {
            watcher.entered(Phase.CATCHING_UP, rowsSent);
            long start = System.nanoTime();
            shipAndStage(legs, targets);
            if (System.nanoTime() - start < SHORT_ROUND.toNanos() || round > ROUNDS_TO_SHORTEN) {
                Duration patience =
                        FIRST_PATIENCE.multipliedBy(1L << (attempts++ / ATTEMPTS_TO_DOUBLE));
                watcher.entered(Phase.SWITCHING, rowsSent);
                if (attempt.locks().tryLock(writers, TableLock.EXCLUSIVE, patience)) {
                    return;
                }
                watcher.entered(Phase.CATCHING_UP, rowsSent);
                CompletableFuture<Boolean> timer =
                        new CompletableFuture<Boolean>()
                                .completeOnTimeout(
                                        true, patience.toMillis(), TimeUnit.MILLISECONDS);
                attempt.cancellation().await(timer);
            }
        }
        throw SqlError.of(
                        SqlState.LOCK_NOT_AVAILABLE,
                        "could not move a shard of table \"%s\" while a transaction kept writing to it or its colocated tables",
                        catalog().table(legs.getFirst().table()).name())
                .hint("Try again when long transactions have ended.");
    }

    private void shipAndStage(List<Leg> legs, Set<Integer> targets) {
        ship(legs);
        attempt.callJoined(targets, (group, _) -> new ShardMessages.Stage(group, transaction.id()));
    }

    private void ship(List<Leg> legs) {
        long since = shipped == null ? 0 : shipped.timestamp();
        attempt.nextStep();
        attempt.readLatest();
        for (Leg leg : legs) {
            attempt.callJoined(
                    List.of(leg.source()),
                    (group, handle) ->
                            new ShardMessages.ShipRows(
                                    group, handle, leg.table(), leg.shard(), since, leg.target()));
        }
        holdVersionsSince(attempt.shareSnapshot());
    }

    private void holdVersionsSince(@Nullable Snapshot next) {
        if (shipped != null) {
            shipped.close();
        }
        shipped = next;
    }
}
