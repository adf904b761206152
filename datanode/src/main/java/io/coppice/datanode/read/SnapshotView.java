package io.coppice.datanode.read;

import io.coppice.datanode.key.KeyRange;
import io.coppice.datanode.rows.BufferedRow;
import io.coppice.datanode.rows.IndexLayout;
import io.coppice.datanode.rows.KeyCursor;
import io.coppice.datanode.rows.RowIds;
import io.coppice.datanode.rows.RowSet;
import io.coppice.datanode.rows.Version;
import io.coppice.datanode.shard.GroupAccess;
import io.coppice.datanode.shard.OpenTransaction;
import io.coppice.datanode.shard.Shard;
import io.coppice.datanode.shard.ShardWrites;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.plan.IndexLookup;
import io.coppice.engine.plan.StoredColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/// A shard's committed rows at a timestamp, overlaid with a transaction's own up to a statement. It
/// keeps their files open until it is closed.
public final class SnapshotView implements AutoCloseable {
    /// Later than every commit, and earlier than the death of a live row.
    static final long LATEST = BufferedRow.ALIVE - 1;

    /// Committed or own rows, and what of them is visible.
    ///
    /// @param replaced the committed rows that the transaction has deleted, up to `statement`
    /// @param rechecked the rows that show in their live versions, if added up to `statement`
    public record Layer(
            RowSet rows,
            long stamp,
            @Nullable RowIds replaced,
            @Nullable RowIds rechecked,
            int statement) {
        boolean isRechecked(long id) {
            return rechecked != null && rechecked.containsAt(statement, id);
        }

        /// Cursors that together give the visible versions whose keys are in a range.
        public List<KeyCursor> cursors(IndexLayout index, KeyRange range, boolean backward) {
            return Lists.map(
                    rows.cursors(index, range, backward, stamp),
                    all -> new VisibleCursor(all, this));
        }

        public boolean shows(Version version) {
            return version.isVisibleAt(
                            rechecked != null && isRechecked(version.id()) ? LATEST : stamp)
                    && (replaced == null || !replaced.containsAt(statement, version.id()));
        }
    }

    private final List<Layer> layers = new ArrayList<>(2);
    private final AtomicBoolean closed = new AtomicBoolean();

    private SnapshotView(
            Shard shard,
            @Nullable ShardWrites own,
            @Nullable RowIds rechecked,
            long timestamp,
            int statement) {
        layers.add(
                new Layer(
                        shard.rows().acquire(),
                        timestamp,
                        own == null ? null : own.deleted(),
                        rechecked,
                        statement));
        if (own != null) {
            RowSet rows = own.rows().tryAcquire();
            if (rows == null) {
                close();
                throw OpenTransaction.lost();
            }
            layers.add(new Layer(rows, statement, null, null, statement));
        }
    }

    /// What a statement reads. Wait for the commits that matter first.
    ///
    /// @param columns those to be read. With `ROW_ID`, the rows may be on their way to be changed or locked
    public static SnapshotView of(GroupAccess access, Shard shard, List<StoredColumn> columns) {
        ShardWrites own = access.findWrites(shard);
        RowIds rechecked = own == null ? null : own.rechecked().of(access.handle());
        SnapshotView view =
                new SnapshotView(
                        shard,
                        own,
                        rechecked != null && columns.contains(StoredColumn.ROW_ID)
                                ? rechecked
                                : null,
                        access.handle().snapshot(),
                        access.statement() - 1);
        try {
            access.requireSnapshot(shard); // Only now, so that no cleaning can come between.
        } catch (SqlError e) {
            view.close();
            throw e;
        }
        return view;
    }

    /// Every commit so far and all the transaction's writes, as constraints must see them.
    public static SnapshotView latest(GroupAccess access, Shard shard) {
        access.awaitCommits(shard, _ -> true);
        return applied(access, shard);
    }

    /// [#latest] without the commits under way.
    public static SnapshotView applied(GroupAccess access, Shard shard) {
        return new SnapshotView(shard, access.findWrites(shard), null, LATEST, Integer.MAX_VALUE);
    }

    /// The committed rows, then the transaction's own if it has any.
    public List<Layer> layers() {
        return layers;
    }

    /// The visible versions whose keys are in a range.
    ///
    /// @param order with ANY, they come source by source
    public KeyCursor cursor(IndexLayout index, KeyRange range, IndexLookup.Order order) {
        List<KeyCursor> sources = new ArrayList<>();
        for (Layer layer : layers) {
            sources.addAll(layer.cursors(index, range, order == IndexLookup.Order.BACKWARD));
        }
        return new MergedCursor(sources, order);
    }

    /// Some visible version whose key is in a range, if there is one.
    public @Nullable Version find(IndexLayout index, KeyRange range) {
        for (Layer layer : layers.reversed()) {
            Version found = layer.rows().find(index, range, layer::shows);
            if (found != null) {
                return found;
            }
        }
        return null;
    }

    @Override
    public void close() {
        if (!closed.getAndSet(true)) {
            layers.forEach(layer -> layer.rows().close());
        }
    }

    private record VisibleCursor(KeyCursor all, Layer layer) implements KeyCursor {
        @Override
        public boolean next() {
            while (all.next()) {
                if (layer.shows(all.version())) {
                    return true;
                }
            }
            return false;
        }

        @Override
        public byte[] key() {
            return all.key();
        }

        @Override
        public Version version() {
            return all.version();
        }
    }
}
