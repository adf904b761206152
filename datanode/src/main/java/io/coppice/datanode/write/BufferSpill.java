package io.coppice.datanode.write;

import io.coppice.datanode.rows.BufferedRow;
import io.coppice.datanode.rows.RowBuffer;
import io.coppice.datanode.rows.RowSet;
import io.coppice.datanode.rows.RowStore;
import io.coppice.datanode.rows.RunRewriter;
import io.coppice.datanode.rows.SegmentFolder;
import io.coppice.datanode.rows.TableLayout;
import io.coppice.datanode.shard.GroupAccess;
import io.coppice.datanode.shard.ShardWrites;
import io.coppice.engine.collect.Lists;
import java.util.List;
import java.util.stream.Stream;

/// Moves a transaction's buffered rows in one shard to a segment.
record BufferSpill(GroupAccess access, ShardWrites own, TableLayout layout) {
    /// Call it while the shard is held exclusively.
    ///
    /// Rows from before the table's last change stay in the buffer: written out, they would keep its
    /// new columns even if that change were rolled back.
    void write() {
        RowStore store = own.rows();
        List<BufferedRow> all = store.current().buffer().rows();
        int redefined = access.transaction().redefinedAt(layout.table().oid());
        int older = (int) all.stream().takeWhile(row -> row.born() < redefined).count();
        if (all.size() - older < older) {
            return;
        }
        try (RunRewriter rewrite = new RunRewriter(all.subList(older, all.size()), List.of(), 0)) {
            SegmentFolder scratch = access.scratch();
            rewrite.write(scratch, scratch.disk(), layout, false, access.cancellation());
            rewrite.carryOverDeaths();
            store.replace(
                    RowBuffer.of(Lists.filter(all.subList(0, older), row -> row.died() > 0)),
                    Stream.concat(store.current().runs().stream(), rewrite.result().stream())
                            .toList());
        }
        own.memory().hold(store.current().buffer().estimatedBytes());
    }

    /// Gives the segment its index entries. Call it once the shard is free again.
    void index() {
        try (RowSet rows = own.rows().acquire()) {
            layout.indexes().forEach(rows::prepare);
        }
    }
}
