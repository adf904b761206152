package io.coppice.engine.window;

import io.coppice.engine.plan.SortKey;
import io.coppice.engine.spill.PagedRows;
import io.coppice.engine.vector.Batch;
import java.util.List;

/// Where the peer groups of some sorted rows start. It looks at a page only when it is asked of a row there.
final class PeerGroups {
    final PagedRows rows;
    final List<SortKey> order;
    private final Boundaries changes;
    private long[] starts = {};
    private int known;

    PeerGroups(PagedRows rows, List<SortKey> order) {
        this.rows = rows;
        this.order = order;
        changes = new Boundaries(order);
    }

    /// @param row not the first of its partition
    boolean startsAt(int row) {
        while (known <= row) {
            readPage();
        }
        return (starts[row >>> 6] >>> row & 1) != 0;
    }

    private void readPage() {
        starts = starts.length > 0 ? starts : new long[Math.ceilDiv(rows.size(), Long.SIZE)];
        Batch page = rows.pageOf(known);
        boolean[] changed = changes.in(page);
        for (int place = 0; place < page.size(); place++, known++) {
            starts[known >>> 6] |= (changed[place] ? 1L : 0L) << known;
        }
    }
}
