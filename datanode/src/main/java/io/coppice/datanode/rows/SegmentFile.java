package io.coppice.datanode.rows;

import static java.util.Objects.requireNonNull;

import io.coppice.cluster.client.DiskReserve;
import io.coppice.datanode.segment.Segment;
import io.coppice.datanode.segment.SegmentColumn;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.StoredColumn;
import io.coppice.engine.types.SqlType;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// An open segment, with its projections.
public final class SegmentFile {
    /// In a projection: the position of the row in the segment that it was made from.
    public static final StoredColumn SOURCE_POSITION =
            new StoredColumn(-100, "source_position", SqlType.INT4, null);

    private final SegmentFolder folder;
    private final long name;
    private final Segment segment;
    private final SegmentColumn ids;
    private final SegmentIds idSet;
    private final ProjectionFiles projections;
    private final AtomicInteger holders = new AtomicInteger(1);
    private volatile @Nullable ShardIndexes indexes;

    private SegmentFile(SegmentFolder folder, long name) {
        this.folder = folder;
        this.name = name;
        segment = Segment.open(folder.segment(name));
        ids = requireNonNull(segment.column(StoredColumn.ROW_ID.id()));
        projections = new ProjectionFiles(folder, name, segment);
        idSet = new SegmentIds(segment);
    }

    /// Opens a segment, which the caller then holds. When the last holder lets go, its files are
    /// deleted: whatever needs them longer has links of its own.
    public static SegmentFile open(SegmentFolder folder, long name) {
        return new SegmentFile(folder, name);
    }

    public long name() {
        return name;
    }

    public Segment segment() {
        return segment;
    }

    long rowId(int position) {
        return ids.longAt(position);
    }

    SegmentIds ids() {
        return idSet;
    }

    /// Says which shard its rows are of. The caller holds it.
    public synchronized void belongTo(ReplicaKey shard) {
        if (indexes == null) {
            indexes = folder.indexes().register(shard, this);
        }
    }

    ShardIndexes indexes() {
        return requireNonNull(indexes, "the segment's shard");
    }

    DiskReserve disk() {
        return folder.disk();
    }

    public void retain() {
        holders.incrementAndGet();
    }

    boolean tryRetain() {
        return holders.getAndUpdate(count -> count == 0 ? 0 : count + 1) > 0;
    }

    /// A write that fails has its space back at once. All other files go in the background, since
    /// the last to let go of them is often the thread that applies the log.
    public void release() {
        if (holders.decrementAndGet() == 0) {
            boolean committed = indexes != null && indexes.unregister(this);
            if (folder.isScratch() && !committed) {
                delete();
            } else {
                folder.indexes().inBackground(this::delete);
            }
        }
    }

    private void delete() {
        segment.release();
        projections.close();
        folder.delete(name);
    }

    public ProjectionFiles projections() {
        return projections;
    }

    /// @return false if some of its partial aggregates are to be built again
    /// @throws SqlError XX001 if the segment or one of its sorted projections is damaged
    public boolean verify() {
        segment.verify();
        return projections.verify();
    }

    /// The segment's own file, and those of the projections whose oids are wanted.
    public List<Path> files(Predicate<Long> wanted) {
        return Lists.append(projections.paths(wanted), segment.path());
    }
}
