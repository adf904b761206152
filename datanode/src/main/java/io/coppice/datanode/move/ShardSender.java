package io.coppice.datanode.move;

import static java.util.Objects.requireNonNull;

import io.coppice.cluster.shard.ShardMessages;
import io.coppice.datanode.rows.BufferedRow;
import io.coppice.datanode.rows.Deletes;
import io.coppice.datanode.rows.ReplicaKey;
import io.coppice.datanode.rows.RowSet;
import io.coppice.datanode.rows.Run;
import io.coppice.datanode.rows.TableLayout;
import io.coppice.datanode.segment.Segment;
import io.coppice.datanode.segment.SegmentReader;
import io.coppice.datanode.segment.Selection;
import io.coppice.datanode.shard.GroupAccess;
import io.coppice.datanode.shard.Shard;
import io.coppice.datanode.shard.TableVersion;
import io.coppice.datanode.write.RowEditor;
import io.coppice.engine.plan.StoredColumn;
import io.coppice.engine.plan.WriteAction.RowLock;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchBuilder;
import io.coppice.engine.vector.LongVector;
import io.coppice.transport.Done;
import io.coppice.transport.Request;
import io.coppice.transport.Transport;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/// Sends the difference between two snapshots of a shard to the group that is getting it. There the
/// rows keep their ids, and are the moving transaction's own until it commits.
public final class ShardSender {
    private static final int MESSAGE_ROWS = 16 * Segment.CHUNK_ROWS;
    private static final long MESSAGE_BYTES = 8 << 20;

    /// @param rows to add, with the table's columns and then their ids; or only the ids of rows to remove
    public record ReceiveRows(ShardMessages.ShipRows order, Batch rows, boolean remove)
            implements Request<Done> {}

    private final Transport transport;
    private final GroupAccess access;
    private final ShardMessages.ShipRows order;

    public ShardSender(Transport transport, GroupAccess access, ShardMessages.ShipRows order) {
        this.transport = transport;
        this.access = access;
        this.order = order;
    }

    public void send() {
        Shard shard = access.committedShard(order.shard());
        access.awaitCommits(shard, _ -> true);
        long until = access.handle().snapshot();
        try (RowSet rows = shard.rows().acquire()) {
            // An updated row keeps its id, so its old version must go first.
            send(rows, order.since(), until, List.of(StoredColumn.ROW_ID), true);
            send(rows, until, order.since(), shard.layout().columnsWithId(), false);
        }
        access.requireVersionsSince(order.since() == 0 ? until : order.since());
    }

    /// Sends the versions that are visible at one timestamp and not at the other. Zero sees none.
    private void send(
            RowSet rows,
            long visibleAt,
            long hiddenAt,
            List<StoredColumn> columns,
            boolean remove) {
        if (visibleAt == 0) {
            return;
        }
        BatchBuilder message = new BatchBuilder(TableLayout.typesOf(columns));
        SegmentReader reader = new SegmentReader(columns);
        for (Run run : rows.runs()) {
            for (int chunk = 0; chunk < run.segment().chunkCount(); chunk++) {
                int[] chosen = difference(run, chunk, visibleAt, hiddenAt);
                if (chosen.length > 0) {
                    message.append(
                            reader.read(
                                    run.segment(), chunk, new Selection(chosen, 0, chosen.length)));
                }
                if (message.size() >= MESSAGE_ROWS || message.retainedBytes() >= MESSAGE_BYTES) {
                    deliver(message.build(), remove);
                    message = new BatchBuilder(TableLayout.typesOf(columns));
                }
            }
        }
        message.append(
                BufferedRow.toBatch(
                        rows.buffer().rows().stream()
                                .filter(row -> isToSend(row, visibleAt, hiddenAt))
                                .toList(),
                        columns));
        deliver(message.build(), remove);
    }

    private static boolean isToSend(BufferedRow row, long visibleAt, long hiddenAt) {
        return row.isVisibleAt(visibleAt) && (hiddenAt == 0 || !row.isVisibleAt(hiddenAt));
    }

    private static int[] difference(Run run, int chunk, long visibleAt, long hiddenAt) {
        long[] unseen = run.hiddenAt(chunk, visibleAt);
        long[] unseenByOther = hiddenAt == 0 ? null : run.hiddenAt(chunk, hiddenAt);
        if (hiddenAt != 0 && Arrays.equals(unseen, unseenByOther)) {
            return new int[0];
        }
        return IntStream.range(0, run.segment().rowsIn(chunk))
                .filter(
                        row ->
                                !Deletes.isSet(unseen, row)
                                        && (hiddenAt == 0 || Deletes.isSet(unseenByOther, row)))
                .toArray();
    }

    /// Even a message without rows counts, since the first one makes the shard.
    private void deliver(Batch rows, boolean remove) {
        access.cancellation().check();
        if (rows.size() > 0 || order.since() == 0) {
            transport.call(
                    requireNonNull(access.handle().joined().get(order.target())),
                    new ReceiveRows(order, rows, remove));
        }
    }

    /// Answers [ReceiveRows] in the target group.
    public static void receive(GroupAccess access, ReceiveRows request) {
        TableVersion table = access.definition(request.order().table());
        ReplicaKey key = new ReplicaKey(access.group(), request.order().shard());
        Shard shard = access.transaction().arriving(key, table.layout());
        Batch rows = request.rows();
        long[] ids =
                Arrays.copyOf(
                        ((LongVector) rows.column(rows.columns().length - 1)).values(),
                        rows.size());
        try (RowEditor editor = new RowEditor(access, table, shard, _ -> false)) {
            if (request.remove()) {
                editor.removeKnown(ids, RowLock.UPDATE);
            } else {
                shard.skipIdsBelow(Arrays.stream(ids).max().orElse(0) + 1);
                editor.append(rows);
                editor.finish();
            }
        }
        access.transaction().rowsArrived().add(rows.size());
    }
}
