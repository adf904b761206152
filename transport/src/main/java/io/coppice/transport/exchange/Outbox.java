package io.coppice.transport.exchange;

import io.coppice.engine.hash.ShardRouter;
import io.coppice.engine.plan.Routing;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchSink;
import io.coppice.engine.vector.CodedBatchBuilder;
import io.coppice.engine.vector.Rows;
import io.coppice.transport.Address;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// Sorts one task's rows by partition, and sends them on in batches worth sending.
final class Outbox implements BatchSink {
    private static final long MAX_BATCH_BYTES = 1 << 20;
    private static final int FULL_BATCH_ROWS = Batch.TARGET_ROWS * 3 / 4;

    interface BatchSender {
        /// @return whether the last batch's partition wants more
        boolean send(Address host, List<Exchange.PartitionBatch> batches, boolean last);
    }

    private final BatchSender transmitter;
    private final Flow flow;
    private final List<SqlType> types;
    private final Schedule.Slot sender;
    private final int firstRows;
    private final Map<Integer, PartitionBuffer> buffers = new HashMap<>();

    Outbox(Flow flow, Schedule.Slot sender, BatchSender transmitter) {
        this(flow, sender, flow.retained() ? FULL_BATCH_ROWS : 1, transmitter);
    }

    /// @param firstRows how many make the first batch. One lets them reach a LIMIT or a client at once
    Outbox(Flow flow, Schedule.Slot sender, int firstRows, BatchSender transmitter) {
        this.firstRows = firstRows;
        this.transmitter = transmitter;
        this.flow = flow;
        this.sender = sender;
        types = flow.source().root().types();
        boolean toAll = flow.source().routing() instanceof Routing.Repartition;
        for (Schedule.Slot reader : flow.readers()) {
            if (toAll || flow.partitionOf(reader) == flow.partitionOf(sender)) {
                buffers.computeIfAbsent(flow.partitionOf(reader), PartitionBuffer::new);
            }
        }
    }

    @Override
    public boolean accept(Batch batch) {
        if (flow.source().routing()
                instanceof Routing.Repartition(var columns, var hash, int shardCount)) {
            Rows.byPartition(
                    new ShardRouter(hash, shardCount).shardsOf(batch.select(columns)),
                    shardCount,
                    (partition, rows) -> add(partition, batch, rows, rows.length));
        } else {
            add(flow.partitionOf(sender), batch, Rows.all(batch.size()), batch.size());
        }
        return !buffers.isEmpty();
    }

    /// Sends what is left, and with it the word that nothing follows.
    void finish() {
        for (Address host : flow.hosts()) {
            List<Exchange.PartitionBatch> rest = new ArrayList<>(1);
            for (PartitionBuffer buffer : buffers.values()) {
                if (buffer.rows.size() > 0 && buffer.hosts.contains(host)) {
                    rest.add(buffer.partitionBatch());
                }
            }
            transmitter.send(host, rest, true);
        }
    }

    private CodedBatchBuilder newRows() {
        return new CodedBatchBuilder(
                types, !flow.retained() && flow.source().routing() instanceof Routing.Repartition);
    }

    private void add(int partition, Batch batch, int[] rows, int count) {
        PartitionBuffer buffer = buffers.get(partition);
        if (buffer == null) {
            return;
        }
        if (buffer.rows.size() >= FULL_BATCH_ROWS / 4 && buffer.rows.wouldDecode(batch)) {
            buffer.flush();
        }
        buffer.rows.append(batch, rows, count);
        if (buffer.rows.size() >= buffer.enoughRows
                || buffer.rows.retainedBytes() > MAX_BATCH_BYTES) {
            buffer.flush();
        }
        if (buffer.hosts.isEmpty()) {
            buffers.remove(partition);
        }
    }

    private final class PartitionBuffer {
        final int partition;

        /// Those that still want rows.
        final List<Address> hosts;

        CodedBatchBuilder rows = newRows();

        /// Doubles with each batch.
        int enoughRows = firstRows;

        PartitionBuffer(int partition) {
            this.partition = partition;
            hosts = new ArrayList<>(flow.hostsOf(partition));
        }

        Exchange.PartitionBatch partitionBatch() {
            return new Exchange.PartitionBatch(partition, rows.build());
        }

        void flush() {
            List<Exchange.PartitionBatch> batches = List.of(partitionBatch());
            hosts.removeIf(host -> !transmitter.send(host, batches, false));
            enoughRows = Math.min(rows.size() * 2, FULL_BATCH_ROWS);
            rows = newRows();
        }
    }
}
