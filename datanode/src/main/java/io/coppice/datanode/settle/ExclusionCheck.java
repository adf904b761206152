package io.coppice.datanode.settle;

import io.coppice.catalog.model.Index;
import io.coppice.datanode.read.SnapshotView;
import io.coppice.datanode.rows.IndexKeyEncoder;
import io.coppice.datanode.rows.IndexLayout;
import io.coppice.datanode.rows.RowFetcher;
import io.coppice.datanode.rows.Version;
import io.coppice.datanode.shard.GroupAccess;
import io.coppice.datanode.shard.Shard;
import io.coppice.datanode.shard.TableVersion;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.transport.Transport;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Sends the keys of one shard's rows to each shard in which an exclusion constraint could find a conflict.
public final class ExclusionCheck {
    /// Many, since each batch may have to be compared with a whole shard.
    private static final int BATCH_ROWS = 1 << 16;

    private final ShardMessenger peers;
    private final TableVersion definition;
    private final Shard shard;
    private final IndexLayout index;

    ExclusionCheck(ShardMessenger peers, TableVersion definition, Shard shard, long index) {
        this.peers = peers;
        this.definition = definition;
        this.shard = shard;
        this.index = definition.layout().index(index);
    }

    /// Checks the rows that a shard has when the constraint is made.
    public static void checkAll(
            Transport transport,
            GroupAccess access,
            TableVersion definition,
            Shard shard,
            long index) {
        ExclusionCheck check =
                new ExclusionCheck(new ShardMessenger(transport, access), definition, shard, index);
        try (SnapshotView view = SnapshotView.latest(access, shard)) {
            view.layers()
                    .forEach(
                            layer ->
                                    check.check(
                                            layer.rows().versions().filter(layer::shows), true));
        }
    }

    /// @param building whether the constraint is being made
    void check(Stream<Version> rows, boolean building) {
        ShardDelta.inBatches(rows, BATCH_ROWS, some -> send(keysOf(some), building));
    }

    private Batch keysOf(List<Version> versions) {
        RowFetcher fetcher = new RowFetcher(index.inputs());
        IndexKeyEncoder encoder = new IndexKeyEncoder(index);
        List<@Nullable Object[]> keys = new ArrayList<>();
        for (int from = 0; from < versions.size(); from += Batch.TARGET_ROWS) {
            List<Version> some =
                    versions.subList(from, Math.min(versions.size(), from + Batch.TARGET_ROWS));
            Batch inputs = fetcher.fetch(some).copy();
            for (int row = 0; row < some.size(); row++) {
                List<Object> key = ExclusionKeys.withoutNulls(encoder.keyValuesOf(inputs.row(row)));
                if (key != null) {
                    key.add(some.get(row).id());
                    keys.add(key.toArray());
                }
            }
        }
        return Batch.ofRows(
                Lists.append(Lists.map(index.index().keys(), Index.Key::type), SqlType.INT8), keys);
    }

    private void send(Batch keys, boolean building) {
        if (keys.size() == 0) {
            return;
        }
        int home = definition.indexOf(shard);
        boolean staysHome = index.index().excludesWithinShard(definition.table());
        for (int place :
                staysHome
                        ? List.of(home)
                        : Lists.range(0, definition.table().distribution().shardCount())) {
            PeerMessages.Target target =
                    place == home
                            ? peers.targetIn(peers.access().group(), definition.table(), home)
                            : peers.target(definition.table(), place);
            peers.call(
                    target,
                    new PeerMessages.CheckExclusion(
                            target, index.oid(), keys, place == home, building));
        }
    }
}
