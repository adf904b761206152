package io.coppice.datanode.maintenance;

import io.coppice.catalog.model.Index;
import io.coppice.cluster.client.DiskReserve;
import io.coppice.cluster.client.PeriodicTask;
import io.coppice.datanode.maintenance.DiskStalls.Work;
import io.coppice.datanode.rows.BufferedRow;
import io.coppice.datanode.rows.NodeIndexes;
import io.coppice.datanode.rows.ProjectionFiles;
import io.coppice.datanode.rows.RowBuffer;
import io.coppice.datanode.rows.RowSet;
import io.coppice.datanode.rows.RowStore;
import io.coppice.datanode.rows.Run;
import io.coppice.datanode.rows.RunRewriter;
import io.coppice.datanode.rows.SegmentFolder;
import io.coppice.datanode.rows.ShardIndexes;
import io.coppice.datanode.segment.Segment;
import io.coppice.datanode.shard.GroupState;
import io.coppice.datanode.shard.Shard;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.exec.Cancellation;
import io.coppice.engine.spill.DiskSpace;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/// Flushes buffers, merges and sorts runs, drops dead versions, and builds indexes and projections.
public final class Maintenance implements AutoCloseable {
    private static final int FLUSH_ROWS = 2 * Segment.CHUNK_ROWS;
    private static final long FLUSH_BYTES = 8 << 20;

    /// For all the buffers of a group together.
    private static final long GROUP_BYTES =
            Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 64);

    /// A buffer this many times too large makes commits do the flushing.
    private static final int OVERFLOW = 4;

    /// Below this size, a buffer costs a scan less than a segment would.
    private static final int SMALL_ROWS = 256;

    private static final int SAMPLED_ROWS = 61;
    private static final Duration IDLE = Duration.ofSeconds(2);
    private static final Duration PROJECTING = Duration.ofMillis(100);

    private final GroupState state;
    private final Supplier<SegmentFolder> folder;
    private final NodeIndexes indexes;
    private final DiskReserve disk;
    private final DiskStalls stalls;
    private final Runnable filesReplaced;
    private final ReentrantLock rewriting = new ReentrantLock(true);
    private final Cancellation stop = new Cancellation();
    private final ProjectionPace pace = new ProjectionPace(System.nanoTime());
    private final PeriodicTask task;
    private int shardCount;
    private long storesLost;

    /// @param filesReplaced told when segments are no longer needed
    public Maintenance(
            GroupState state,
            NodeIndexes indexes,
            Supplier<SegmentFolder> folder,
            Runnable filesReplaced) {
        this.state = state;
        this.folder = folder;
        this.indexes = indexes;
        disk = folder.get().disk();
        stalls = new DiskStalls(disk);
        this.filesReplaced = filesReplaced;
        task =
                PeriodicTask.onOwnThread(
                        Duration.ofMillis(250), "upkeep-" + state.group(), this::round);
    }

    private void round() {
        List<Shard> shards = List.copyOf(state.tables().shards());
        stalls.forgetDroppedShards();
        if (shards.size() < shardCount) {
            filesReplaced.run();
        }
        shardCount = shards.size();
        if (indexes.replacements() > storesLost) {
            storesLost = indexes.replacements();
            shards.forEach(shard -> shard.setUntidy(true));
        }
        pace.observe(
                shards.stream().mapToLong(Maintenance::projectedRows).sum(), System.nanoTime());
        long buffered = recount();
        long fairShare = buffered > GROUP_BYTES ? buffered / shards.size() : Long.MAX_VALUE;
        for (Shard shard : shards) {
            if (shard.isUntidy() || buffer(shard).estimatedBytes() >= fairShare) {
                alone(() -> maintain(shard, fairShare));
            }
        }
    }

    /// @param fairShare the size from which a buffer must go, because all together are too large
    private void maintain(Shard shard, long fairShare) {
        shard.setUntidy(false); // First, so that a commit from here on is not missed.
        boolean atRest = false;
        try {
            boolean idle = shard.isIdleFor(IDLE);
            boolean quiet =
                    idle
                            && shard.newestCommit() <= state.horizon()
                            && !state.hasOtherDefinitions(shard.layout().table().oid());
            tidy(shard);
            if (isFull(shard, 1)
                    || (idle && buffer(shard).size() >= SMALL_ROWS)
                    || buffer(shard).estimatedBytes() >= fairShare) {
                stalls.attempt(shard, Work.FLUSH, buffer(shard).size(), () -> flush(shard));
            } else {
                stalls.forget(shard, Work.FLUSH);
            }
            dropUnusedFiles(shard);
            boolean merged = tryToMerge(shard, Work.MERGE, MergePolicy::due) || reclaim(shard);
            if (merged) {
                LockSupport.unpark(Thread.currentThread()); // There may be more, so do not pause.
            }
            long files =
                    (long) shard.rows().current().runs().size()
                            * shard.layout().table().indexes().size();
            stalls.attempt(
                    shard,
                    Work.DERIVE,
                    files,
                    () -> {
                        buildIndexes(shard);
                        buildSomeProjections(shard);
                    });
            atRest = quiet && !merged && !stalls.holdsUp(shard);
        } finally {
            if (!atRest) {
                shard.setUntidy(true);
            }
        }
    }

    /// Does all that can be done for a shard, now.
    /// On a full disk, that is only what gives space back.
    public void vacuum(Shard shard) {
        alone(
                () -> {
                    tidy(shard);
                    dropUnusedFiles(shard);
                    // Chasing a moving horizon would never end.
                    MergePolicy policy = new MergePolicy(shard.layout(), state.horizon());
                    if (disk.hasRoom()) {
                        flush(shard);
                        mergeAll(shard, policy::thorough, disk);
                        buildIndexes(shard);
                        forEachRun(shard, run -> run.file().projections().complete(shard.layout()));
                    } else {
                        mergeAll(shard, policy::reclaimable, disk.urgent());
                    }
                });
    }

    /// Slows a committer down when flushing has fallen behind.
    public void makeRoom(Shard shard) {
        if (isFull(shard, OVERFLOW)) {
            alone(
                    () -> {
                        if (isFull(shard, OVERFLOW)) {
                            flush(shard);
                        }
                    });
        }
    }

    /// Flushes the largest buffers if all together have overflowed.
    ///
    /// @param patience how many times over they may have, before the caller must do the work
    public void makeRoomInGroup(int patience) {
        if (state.bufferedBytes().get() > patience * GROUP_BYTES) {
            alone(this::flushLargest);
        }
    }

    private void flushLargest() {
        Map<Shard, Long> sizes =
                state.tables().shards().stream()
                        .collect(
                                Collectors.toMap(
                                        shard -> shard, shard -> buffer(shard).estimatedBytes()));
        sizes.entrySet().stream()
                .sorted(Map.Entry.<Shard, Long>comparingByValue().reversed())
                .takeWhile(_ -> recount() > GROUP_BYTES)
                .forEachOrdered(largest -> flush(largest.getKey()));
    }

    private long recount() {
        long bytes =
                state.tables().shards().stream()
                        .mapToLong(shard -> buffer(shard).estimatedBytes())
                        .sum();
        state.bufferedBytes().set(bytes);
        return bytes;
    }

    private void alone(Runnable work) {
        rewriting.lock();
        try {
            stop.check();
            work.run();
        } finally {
            rewriting.unlock();
        }
    }

    private static RowBuffer buffer(Shard shard) {
        return shard.rows().current().buffer();
    }

    private static boolean isFull(Shard shard, int times) {
        return buffer(shard).size() >= FLUSH_ROWS * times
                || buffer(shard).estimatedBytes() >= FLUSH_BYTES * times;
    }

    /// Forgets what no snapshot can ask about. A buffer of a few hot rows thus never needs a flush.
    private void tidy(Shard shard) {
        long horizon = state.horizon();
        shard.change(() -> dropDeadRows(shard, horizon));
    }

    private static void dropDeadRows(Shard shard, long horizon) {
        if (!shard.rows().isClosed()) {
            RowSet rows = shard.rows().current();
            rows.runs().forEach(run -> run.deletes().forgetUpTo(horizon));
            List<BufferedRow> all = rows.buffer().rows();
            if (isHalfDead(all, horizon)) {
                List<BufferedRow> alive = all.stream().filter(row -> row.died() > horizon).toList();
                shard.rows().replace(RowBuffer.of(alive), rows.runs());
            }
        }
    }

    /// Judged by a sample, since writers wait meanwhile and a buffer's rows lie all over the heap.
    private static boolean isHalfDead(List<BufferedRow> rows, long horizon) {
        int sampled = Math.min(rows.size(), SAMPLED_ROWS);
        int dead = 0;
        for (int i = 0; i < sampled; i++) {
            BufferedRow row = rows.get((int) ((long) i * rows.size() / sampled));
            if (row.died() <= horizon) {
                dead++;
            }
        }
        return dead > 0 && dead * 2 >= sampled;
    }

    private void flush(Shard shard) {
        List<BufferedRow> rows = buffer(shard).rows();
        if (!rows.isEmpty()) {
            rewrite(shard, new RunRewriter(rows, List.of(), state.horizon()), disk.urgent());
        }
    }

    private boolean reclaim(Shard shard) {
        return tryToMerge(shard, Work.RECLAIM, MergePolicy::reclaimable);
    }

    /// Returns false if there was nothing to merge, or no room for it.
    private boolean tryToMerge(
            Shard shard, Work work, BiFunction<MergePolicy, List<Run>, List<Run>> choice) {
        try (RowSet rows = shard.rows().tryAcquire()) {
            MergePolicy policy = new MergePolicy(shard.layout(), state.horizon());
            List<Run> chosen = rows == null ? List.of() : choice.apply(policy, rows.runs());
            if (chosen.isEmpty()) {
                stalls.forget(shard, work);
                return false;
            }
            long keptRows = chosen.stream().mapToLong(policy::keptRows).sum();
            DiskSpace space = work == Work.RECLAIM ? disk.urgent() : disk;
            return stalls.attempt(shard, work, keptRows, () -> merge(shard, chosen, space));
        }
    }

    private void mergeAll(Shard shard, UnaryOperator<List<Run>> choice, DiskSpace space) {
        while (true) {
            try (RowSet rows = shard.rows().tryAcquire()) {
                List<Run> chosen = rows == null ? List.of() : choice.apply(rows.runs());
                if (chosen.isEmpty()) {
                    return;
                }
                merge(shard, chosen, space);
            }
        }
    }

    private void merge(Shard shard, List<Run> runs, DiskSpace space) {
        rewrite(shard, new RunRewriter(List.of(), runs, state.horizon()), space);
        filesReplaced.run();
    }

    /// The layout is read after the rows were chosen, so it has every column that they have.
    private void rewrite(Shard shard, RunRewriter rewrite, DiskSpace space) {
        try (rewrite) {
            rewrite.write(folder.get(), space, shard.layout(), true, stop);
            rewrite.result().ifPresent(run -> index(shard, run, rewrite.sourceRuns(), space));
            shard.change(
                    () -> {
                        if (!shard.rows().isClosed()) {
                            rewrite.carryOverDeaths();
                            install(shard.rows(), rewrite);
                        }
                    });
        }
    }

    /// A merge moves no entries of a btree, since they name rows by id.
    private static void index(Shard shard, Run written, List<Run> sources, DiskSpace space) {
        ShardIndexes stored = ShardIndexes.of(shard.key(), written);
        if (sources.isEmpty()) {
            shard.layout().btrees().forEach(index -> stored.cover(index, written, space));
        } else {
            stored.inherit(written, sources);
        }
        shard.layout().inverted().forEach(index -> stored.cover(index, written, space));
    }

    private static void install(RowStore store, RunRewriter rewrite) {
        RowBuffer buffer = store.current().buffer();
        List<Run> runs = new ArrayList<>(store.current().runs());
        int place =
                rewrite.sourceRuns().isEmpty()
                        ? runs.size()
                        : runs.indexOf(rewrite.sourceRuns().getFirst());
        runs.removeAll(rewrite.sourceRuns());
        rewrite.result().ifPresent(run -> runs.add(place, run));
        int flushed = rewrite.sourceRows().size();
        if (flushed == 0) {
            store.replaceMerged(runs);
        } else {
            store.replace(RowBuffer.of(buffer.rows().subList(flushed, buffer.size())), runs);
        }
    }

    private void buildIndexes(Shard shard) {
        forEachRun(
                shard,
                run -> {
                    ShardIndexes stored = ShardIndexes.of(shard.key(), run);
                    shard.layout().indexes().forEach(index -> stored.cover(index, run, disk));
                });
    }

    /// Leaves the rest to the next round after a while, since flushes wait meanwhile, and commits may wait for those.
    private void buildSomeProjections(Shard shard) {
        if (!hasProjections(shard)) {
            return;
        }
        long start = System.nanoTime();
        try (RowSet rows = shard.rows().tryAcquire()) {
            List<Run> runs = rows == null ? List.of() : rows.runs();
            List<Run> merging = new MergePolicy(shard.layout(), state.horizon()).due(runs);
            for (Run run : Lists.except(runs, merging)) {
                stop.check();
                ProjectionFiles files = run.file().projections();
                if (files.isComplete(shard.layout())) {
                    continue;
                }
                long now = System.nanoTime();
                if (!pace.mayWork(now)) {
                    shard.setUntidy(true);
                    return;
                }
                if (now - start > PROJECTING.toNanos()) {
                    shard.setUntidy(true);
                    LockSupport.unpark(Thread.currentThread());
                    return;
                }
                files.complete(shard.layout());
                pace.worked(now, System.nanoTime());
            }
        }
    }

    private static boolean hasProjections(Shard shard) {
        return Lists.any(
                shard.layout().table().indexes(), index -> index.kind() == Index.Kind.PROJECTION);
    }

    private static long projectedRows(Shard shard) {
        return hasProjections(shard)
                ? shard.rows().current().runs().stream()
                        .mapToLong(run -> run.segment().rowCount())
                        .sum()
                : 0;
    }

    private void dropUnusedFiles(Shard shard) {
        indexes.find(shard.key())
                .ifPresent(stored -> dropUnused(shard, stored.oids(), stored::drop));
        forEachRun(
                shard,
                run -> {
                    ProjectionFiles projections = run.file().projections();
                    dropUnused(
                            shard,
                            projections.sizes().keySet(),
                            unused -> {
                                shard.change(() -> unused.forEach(projections::drop));
                                filesReplaced.run();
                            });
                });
    }

    /// @param built listed before the definitions are read, so that a new index never seems unused
    private void dropUnused(Shard shard, Set<Long> built, Consumer<List<Long>> drop) {
        if (!state.hasOtherDefinitions(shard.layout().table().oid())) {
            List<Long> unused = Lists.filter(built, oid -> !shard.layout().needsDerived(oid));
            if (!unused.isEmpty()) {
                drop.accept(unused);
            }
        }
    }

    private void forEachRun(Shard shard, Consumer<Run> work) {
        try (RowSet rows = shard.rows().tryAcquire()) {
            for (Run run : rows == null ? List.<Run>of() : rows.runs()) {
                stop.check();
                work.accept(run);
            }
        }
    }

    @Override
    public void close() {
        stop.cancel(SqlError.of(SqlState.ADMIN_SHUTDOWN, "this node is shutting down"));
        task.close();
    }
}
