package io.coppice.datanode.rows;

import static java.util.Objects.requireNonNull;

import io.coppice.datanode.segment.Segment;
import io.coppice.datanode.segment.SegmentColumn;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.StoredColumn;
import io.coppice.engine.types.SqlType;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;

/// An open segment, with the index and projection files that are derived from it.
public final class SegmentFile {
    /// In a projection: the position of the row in the segment that it was made from.
    public static final StoredColumn SOURCE_POSITION =
            new StoredColumn(-100, "source_position", SqlType.INT4, null);

    private final SegmentFolder folder;
    private final long name;
    private final Segment segment;
    private final SegmentColumn ids;
    private final DerivedFiles derived;
    private final AtomicInteger holders = new AtomicInteger(1);

    private SegmentFile(SegmentFolder folder, long name) {
        this.folder = folder;
        this.name = name;
        segment = Segment.open(folder.segment(name));
        ids = requireNonNull(segment.column(StoredColumn.ROW_ID.id()));
        derived = new DerivedFiles(folder, name, segment);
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

    public void retain() {
        holders.incrementAndGet();
    }

    public void release() {
        if (holders.decrementAndGet() == 0) {
            segment.release();
            derived.close();
            folder.delete(name);
        }
    }

    public DerivedFiles derived() {
        return derived;
    }

    /// @throws SqlError XX001 if the segment or one of its projections is damaged
    public void verify() {
        segment.verify();
        derived.verify();
    }

    /// The segment's own file, and those of the indexes whose oids are wanted.
    public List<Path> files(Predicate<Long> wanted) {
        return Lists.append(derived.paths(wanted), segment.path());
    }
}
