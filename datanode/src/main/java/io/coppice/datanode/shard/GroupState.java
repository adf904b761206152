package io.coppice.datanode.shard;

import io.coppice.catalog.model.Table;
import io.coppice.cluster.commit.TransactionId;
import io.coppice.cluster.shard.ShardMessages;
import io.coppice.datanode.rows.ReplicaKey;
import io.coppice.datanode.rows.SegmentFile;
import io.coppice.datanode.rows.TableLayout;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/// What one replica of a group holds in memory: its tables, and the transactions under way.
public final class GroupState {
    private final int group;
    private final GroupTables tables;
    private final Map<TransactionId, OpenTransaction> open = new ConcurrentHashMap<>();
    private final Map<TransactionId, OpenTransaction> prepared = new ConcurrentHashMap<>();
    private final Set<OpenTransaction> redefining = new CopyOnWriteArraySet<>();
    private final AtomicLong horizon = new AtomicLong();
    private final AtomicLong latestCommit = new AtomicLong();
    private final AtomicLong bufferedBytes = new AtomicLong();

    public GroupState(int group) {
        this.group = group;
        tables = new GroupTables(group);
    }

    public int group() {
        return group;
    }

    public GroupTables tables() {
        return tables;
    }

    /// Versions that had died by this timestamp may be gone.
    public long horizon() {
        return horizon.get();
    }

    /// Raises the timestamp that no commit here lies after, which a checkpoint does not keep.
    public void raiseLatestCommit(long timestamp) {
        latestCommit.accumulateAndGet(timestamp, Math::max);
    }

    public long latestCommit() {
        return latestCommit.get();
    }

    /// About what all its buffers hold. Commits add to it, and upkeep counts afresh.
    public AtomicLong bufferedBytes() {
        return bufferedBytes;
    }

    public void raiseHorizon(long timestamp) {
        tables.forgetRetiredUpTo(horizon.accumulateAndGet(timestamp, Math::max));
    }

    /// Whether some statement may be using another definition of a table than the committed one.
    public boolean hasOtherDefinitions(long table) {
        return !redefiners(table).isEmpty() || tables.hasRetired(table);
    }

    public List<OpenTransaction> redefiners(long table) {
        return redefining.isEmpty()
                ? List.of()
                : redefining.stream().filter(transaction -> transaction.redefines(table)).toList();
    }

    public void join(TransactionId id, long term) {
        open.putIfAbsent(id, new OpenTransaction(id, term, new CompletableFuture<>()));
    }

    /// The transactions that are not prepared.
    public Collection<OpenTransaction> open() {
        return open.values();
    }

    public @Nullable OpenTransaction findOpen(TransactionId id) {
        return open.get(id);
    }

    /// @throws SqlError 40001 unless it has been open since `term` began
    public OpenTransaction require(TransactionId id, long term) {
        OpenTransaction transaction = open.get(id);
        if (transaction == null || transaction.term() != term) {
            throw OpenTransaction.lost();
        }
        return transaction;
    }

    /// [#require] for one that may be prepared by now.
    public OpenTransaction requireOpenOrPrepared(TransactionId id, long term) {
        OpenTransaction held = prepared.get(id);
        return held != null ? held : require(id, term);
    }

    void redefine(OpenTransaction transaction, int statement, ShardMessages.Redefinition change) {
        Table table = change.table();
        TableVersion definition =
                table == null
                        ? null
                        : tables.define(
                                table, (id, layout) -> uncommittedShard(transaction, id, layout));
        transaction
                .redefinitions()
                .add(new Redefinitions.Change(statement, change.oid(), definition));
        redefining.add(transaction);
    }

    /// It stays empty: until the commit, its rows are the transaction's own.
    private Shard uncommittedShard(OpenTransaction transaction, long id, TableLayout layout) {
        Shard earlier = transaction.redefinitions().findShard(id);
        if (earlier != null) {
            return earlier;
        }
        return Objects.requireNonNullElseGet(
                transaction.findArriving(id),
                () -> new Shard(new ReplicaKey(group, id), layout, 0));
    }

    /// What a transaction has done to the shards that its last definitions keep.
    public GroupChanges changesOf(OpenTransaction transaction, boolean withLocks) {
        List<ShardMessages.Redefinition> redefinitions = new ArrayList<>();
        Map<Long, TableLayout> layouts = new HashMap<>();
        for (Redefinitions.Change last : transaction.redefinitions().last()) {
            TableVersion definition = last.definition();
            redefinitions.add(
                    new ShardMessages.Redefinition(
                            last.table(), definition == null ? null : definition.table()));
            if (definition != null) {
                definition
                        .shards()
                        .keySet()
                        .forEach(shard -> layouts.put(shard, definition.layout()));
            }
        }
        List<GroupChanges.OfShard> shards = new ArrayList<>();
        for (ShardWrites writes : transaction.writes()) {
            Shard shard = writes.shard();
            boolean untouched =
                    shard.equals(tables.findShard(shard.id()))
                            && !transaction.redefines(shard.layout().table().oid());
            TableLayout layout = untouched ? shard.layout() : layouts.get(shard.id());
            if (layout != null) {
                shards.add(shard.exclusively(() -> writes.toChange(layout, withLocks)));
            }
        }
        return new GroupChanges(redefinitions, shards);
    }

    /// Makes readers wait for a transaction, which may take its commit timestamp after this.
    ///
    /// Table locks keep writers and DDL apart. Should one have been lost with its coordinator, the
    /// writer fails here: DDL announces itself and then looks for marks, and this does the reverse.
    public void markCommitting(OpenTransaction transaction) {
        synchronized (transaction) {
            transaction.requireOpen(Integer.MAX_VALUE);
            transaction.markCommitting();
        }
        for (ShardWrites writes : transaction.writes()) {
            long table = writes.shard().layout().table().oid();
            boolean outdated =
                    !transaction.redefines(table)
                            && writes.hasChanges()
                            && (!redefiners(table).isEmpty() || !isCurrent(table, writes));
            if (outdated || writes.shard().hasMoved()) {
                throw SqlError.of(
                        SqlState.SERIALIZATION_FAILURE,
                        "could not serialize access due to concurrent DDL");
            }
        }
    }

    /// A shard that was never committed belongs to a definition that has been undone.
    private boolean isCurrent(long table, ShardWrites writes) {
        TableVersion committed = tables.find(table);
        return committed != null && committed.table().version() == writes.tableVersion();
    }

    /// Holds a prepared transaction's locks and marks, in place of the open one if this is its leader.
    public void prepare(TransactionId id, GroupChanges changes, LongFunction<SegmentFile> files) {
        OpenTransaction original = open.remove(id);
        OpenTransaction held =
                new OpenTransaction(
                        id, 0, original == null ? new CompletableFuture<>() : original.ended());
        for (GroupChanges.OfShard change : changes.shards()) {
            // Even for a shard that is still to be made, as the leader has indexed these rows
            // already.
            ReplicaKey key = new ReplicaKey(group, change.shard());
            change.loads().forEach(load -> files.apply(load.segment()).belongTo(key));
            Shard shard = tables.findShard(change.shard());
            if (shard != null) {
                shard.change(() -> held.writesTo(shard).restore(change, files));
            }
        }
        held.takeReadsOf(original);
        held.markCommitting();
        changes.tables().forEach(change -> redefine(held, 1, change));
        prepared.put(id, held);
        if (original != null) {
            release(original);
        }
    }

    /// Applies a commit. New definitions show last, when their shards have their rows.
    public void commit(GroupChanges changes, long timestamp, LongFunction<SegmentFile> files) {
        raiseLatestCommit(timestamp);
        Map<Long, TableVersion> next = new HashMap<>();
        for (ShardMessages.Redefinition change : changes.tables()) {
            if (change.table() != null) {
                boolean existed = tables.find(change.oid()) != null;
                next.put(
                        change.oid(),
                        tables.install(
                                change.table(),
                                shard -> existed || changes.brings(shard) ? timestamp : 0));
            }
        }
        for (GroupChanges.OfShard change : changes.shards()) {
            Shard shard = tables.findShard(change.shard());
            if (shard != null && !change.isLocksOnly()) {
                shard.skipIdsBelow(change.nextRowId());
                if (change.departures()) {
                    shard.noteDeparture(timestamp);
                }
                shard.commit(
                        timestamp,
                        rows -> {
                            long before = rows.current().buffer().estimatedBytes();
                            change.applyTo(rows, timestamp, files);
                            bufferedBytes.addAndGet(
                                    rows.current().buffer().estimatedBytes() - before);
                        });
            }
        }
        changes.tables()
                .forEach(change -> tables.replace(change.oid(), next.get(change.oid()), timestamp));
    }

    public void endOpen(TransactionId id) {
        end(open.remove(id));
    }

    public void endPrepared(TransactionId id) {
        end(prepared.remove(id));
    }

    /// Drops a transaction unless it has begun to commit.
    public void abandon(TransactionId id) {
        OpenTransaction transaction = open.get(id);
        if (transaction != null) {
            synchronized (transaction) {
                if (!transaction.isCommitting()) {
                    transaction.forgetDefinitionsAfter(0);
                    endOpen(id);
                }
            }
        }
    }

    private void end(@Nullable OpenTransaction transaction) {
        if (transaction != null) {
            release(transaction);
            transaction.ended().complete(true);
        }
    }

    private void release(OpenTransaction transaction) {
        transaction.close();
        redefining.remove(transaction);
    }

    public void endAllOpen() {
        open.keySet().forEach(this::endOpen);
    }

    public void clear() {
        endAllOpen();
        prepared.keySet().forEach(this::endPrepared);
        tables.clear();
    }
}
