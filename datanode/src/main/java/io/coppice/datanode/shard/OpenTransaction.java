package io.coppice.datanode.shard;

import io.coppice.cluster.commit.TransactionId;
import io.coppice.datanode.rows.TableLayout;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.exec.Cancellation;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/// A transaction's part in one group: on the leader from its first write or lock, and on every
/// replica once it is prepared.
public final class OpenTransaction {
    /// @param definition null if the table is dropped
    record Redefined(int statement, long table, @Nullable TableVersion definition) {
        void forgetBufferIndexes() {
            if (definition != null) {
                definition.shards().values().forEach(Shard::forgetBufferIndexes);
            }
        }
    }

    private record Interruption(int statement, Cancellation cancellation) {}

    private final TransactionId id;
    private final long term;
    private final CompletableFuture<Boolean> ended;
    private final Map<Shard, ShardWrites> writes = new ConcurrentHashMap<>();
    private final Map<Long, Shard> arriving = new ConcurrentHashMap<>(0);
    private final LongAdder rowsArrived = new LongAdder();
    private final List<Redefined> redefined = new CopyOnWriteArrayList<>();
    private Interruption interruption = new Interruption(0, new Cancellation());
    private volatile CompletableFuture<Boolean> nextRelease = new CompletableFuture<>();
    private volatile int undoneThrough;
    private volatile boolean committing;
    private volatile boolean closed;

    /// @param ended shared with the object that stands for the same transaction once it is prepared
    OpenTransaction(TransactionId id, long term, CompletableFuture<Boolean> ended) {
        this.id = id;
        this.term = term;
        this.ended = ended;
    }

    public TransactionId id() {
        return id;
    }

    /// The term in which its locks were taken.
    public long term() {
        return term;
    }

    /// Whether it may have a commit timestamp already, so that readers must wait for [#ended].
    public boolean isCommitting() {
        return committing;
    }

    void markCommitting() {
        committing = true;
    }

    public CompletableFuture<Boolean> ended() {
        return ended;
    }

    /// Completes when it next gives up a lock or a row. Take it while the shard is held exclusively.
    public CompletableFuture<Boolean> nextRelease() {
        return nextRelease;
    }

    public Collection<ShardWrites> writes() {
        return writes.values();
    }

    public @Nullable ShardWrites findWrites(Shard shard) {
        return writes.get(shard);
    }

    public synchronized ShardWrites writesTo(Shard shard) {
        requireOpen(Integer.MAX_VALUE);
        return writes.computeIfAbsent(
                shard,
                _ -> {
                    ShardWrites added = new ShardWrites(this, shard);
                    shard.writers().add(added);
                    return added;
                });
    }

    /// A shard that it is bringing from another group, before any definition here names it.
    public Shard arriving(long shard, TableLayout layout) {
        return arriving.computeIfAbsent(shard, _ -> new Shard(shard, layout, 0));
    }

    @Nullable Shard findArriving(long shard) {
        return arriving.get(shard);
    }

    public LongAdder rowsArrived() {
        return rowsArrived;
    }

    /// Refuses the late work of a statement that has been undone, or of a transaction that is over.
    public void requireOpen(int statement) {
        if (closed || committing || statement <= undoneThrough) {
            throw lost();
        }
    }

    public static SqlError lost() {
        return SqlError.of(
                        SqlState.SERIALIZATION_FAILURE,
                        "could not serialize access because a datanode lost the transaction")
                .detail("The leader of a replica group changed or restarted before the commit.")
                .hint("Run the transaction again.");
    }

    /// What stops the requests of a statement that are not part of a plan.
    public synchronized Cancellation interruption(int statement) {
        if (statement > interruption.statement()) {
            interruption = new Interruption(statement, new Cancellation());
        }
        return statement == interruption.statement()
                ? interruption.cancellation()
                : new Cancellation();
    }

    List<Redefined> redefined() {
        return redefined;
    }

    @Nullable Redefined lastRedefinition(long table) {
        for (int i = redefined.size() - 1; i >= 0; i--) {
            if (redefined.get(i).table() == table) {
                return redefined.get(i);
            }
        }
        return null;
    }

    /// The number of the last statement that changed a table's definition, or zero.
    public int redefinedAt(long table) {
        Redefined last = lastRedefinition(table);
        return last == null ? 0 : last.statement();
    }

    /// The last state of each table that it has changed.
    Collection<Redefined> finalRedefinitions() {
        Map<Long, Redefined> last = new LinkedHashMap<>();
        redefined.forEach(change -> last.put(change.table(), change));
        return last.values();
    }

    public synchronized void undo(int after, int through, boolean keepLocks) {
        requireOpen(Integer.MAX_VALUE);
        undoneThrough = Math.max(undoneThrough, through);
        writes.values().forEach(shard -> shard.undoAfter(after, keepLocks));
        forgetDefinitionsAfter(after);
        CompletableFuture<Boolean> released = nextRelease;
        nextRelease = new CompletableFuture<>();
        released.complete(true);
    }

    private void forgetDefinitionsAfter(int statement) {
        for (Redefined change : redefined) {
            if (change.statement() > statement) {
                change.forgetBufferIndexes();
            }
        }
        redefined.removeIf(change -> change.statement() > statement);
    }

    /// Releases its locks and rows, and leaves [#ended] to the caller.
    synchronized void close() {
        closed = true;
        writes.values().forEach(ShardWrites::close);
        redefined.forEach(Redefined::forgetBufferIndexes);
        nextRelease.complete(true);
    }
}
