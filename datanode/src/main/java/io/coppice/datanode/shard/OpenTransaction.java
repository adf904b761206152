package io.coppice.datanode.shard;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Index;
import io.coppice.cluster.commit.TransactionId;
import io.coppice.datanode.rows.ReplicaKey;
import io.coppice.datanode.rows.TableLayout;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.exec.Cancellation;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/// A transaction's part in one group: on the leader from its first write or lock, and on every
/// replica once it is prepared.
public final class OpenTransaction {
    private record Interruption(int statement, Cancellation cancellation) {}

    private final TransactionId id;
    private final long term;
    private final CompletableFuture<Boolean> ended;
    private final Map<Shard, ShardWrites> writes = new ConcurrentHashMap<>();
    private final Map<Long, Shard> arriving = new ConcurrentHashMap<>(0);
    private final LongAdder rowsArrived = new LongAdder();
    private final Redefinitions redefinitions = new Redefinitions();
    private Interruption interruption = new Interruption(0, new Cancellation());
    private volatile CompletableFuture<Boolean> nextRelease = new CompletableFuture<>();

    /// Ranges of undone statements, each from above its key through its value. An outer statement
    /// lies below those inside it, and goes on when they are undone.
    private final NavigableMap<Integer, Integer> undone = new ConcurrentSkipListMap<>();

    /// Empty until it reads as a serializable transaction. That may be while a shard is held, so it takes no lock.
    private final AtomicReference<@Nullable TransactionReads> reads = new AtomicReference<>();

    /// Whether it was prepared from the log alone, by a replica that had not seen its statements.
    private volatile boolean readsUnknown;

    private volatile boolean committing;
    private volatile boolean closed;

    /// Known ahead of the commit only if that is in this group alone. Zero otherwise.
    private volatile long commitTimestamp;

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

    /// Says that it is about to be logged, in this group alone.
    public void commitsAloneAt(long timestamp) {
        commitTimestamp = timestamp;
    }

    /// Whether its client may have heard of its commit, as it does before all groups of several have applied it.
    public boolean mayBeAcknowledged() {
        return committing && commitTimestamp == 0;
    }

    /// False if that is not known.
    public boolean commitsAfter(long snapshot) {
        return commitTimestamp > snapshot;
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

    /// See `ShardMessages.FindChanged`.
    public List<Integer> findChanged(long shard, long[] ids, int since) {
        return writes().stream()
                .filter(own -> own.shard().id() == shard)
                .flatMap(own -> own.findChanged(ids, since).stream())
                .toList();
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
    public Shard arriving(ReplicaKey shard, TableLayout layout) {
        return arriving.computeIfAbsent(shard.shard(), _ -> new Shard(shard, layout, 0));
    }

    @Nullable Shard findArriving(long shard) {
        return arriving.get(shard);
    }

    public TransactionReads reads() {
        if (readsUnknown) {
            throw lost();
        }
        return requireNonNull(
                reads.updateAndGet(known -> known != null ? known : new TransactionReads()));
    }

    /// @param original what stood for the transaction before it was prepared, if this replica had it
    void takeReadsOf(@Nullable OpenTransaction original) {
        readsUnknown = original == null;
        reads.set(original == null ? null : original.reads.get());
    }

    public LongAdder rowsArrived() {
        return rowsArrived;
    }

    /// Refuses the late work of a statement that has been undone, or of a transaction that is over.
    public void requireOpen(int statement) {
        Map.Entry<Integer, Integer> range = undone.lowerEntry(statement);
        if (closed || committing || (range != null && statement <= range.getValue())) {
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

    Redefinitions redefinitions() {
        return redefinitions;
    }

    boolean redefines(long table) {
        return redefinitions.lastOf(table) != null;
    }

    /// The number of the last statement that changed a table's definition, or zero.
    public int redefinedAt(long table) {
        Redefinitions.Change last = redefinitions.lastOf(table);
        return last == null ? 0 : last.statement();
    }

    public synchronized void undo(int after, int through, boolean keepLocks) {
        requireOpen(Integer.MAX_VALUE);
        if (reads.get() != null && !keepLocks) {
            reads().noteUndone();
        }
        undone.merge(after, through, Math::max);
        undone.tailMap(after, false).clear();
        writes.values().forEach(shard -> shard.undoAfter(after, keepLocks));
        forgetDefinitionsAfter(after);
        CompletableFuture<Boolean> released = nextRelease;
        nextRelease = new CompletableFuture<>();
        released.complete(true);
    }

    /// Takes back definitions, and at once deletes the files of the indexes that only they had.
    void forgetDefinitionsAfter(int statement) {
        for (Redefinitions.Change change : redefinitions.undoAfter(statement)) {
            for (Shard shard : change.shards()) {
                List<Long> unwanted =
                        requireNonNull(change.definition()).table().indexes().stream()
                                .map(Index::oid)
                                .filter(index -> !keeps(change.table(), shard, index))
                                .toList();
                shard.forgetIndexes(shard.rows(), unwanted);
                ShardWrites own = writes.get(shard);
                if (own != null) {
                    shard.forgetIndexes(own.rows(), unwanted);
                }
            }
        }
    }

    private boolean keeps(long table, Shard shard, long index) {
        Redefinitions.Change left = redefinitions.lastOf(table);
        return shard.layout().needsDerived(index)
                || (left != null
                        && left.definition() != null
                        && left.definition().layout().needsDerived(index));
    }

    /// Releases its locks and rows, and leaves [#ended] to the caller.
    synchronized void close() {
        closed = true;
        writes.values().forEach(ShardWrites::close);
        for (Redefinitions.Change change : redefinitions.all()) {
            change.shards().forEach(shard -> shard.forgetIndexes(shard.rows(), List.of()));
        }
        nextRelease.complete(true);
    }
}
