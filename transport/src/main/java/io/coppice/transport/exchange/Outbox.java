package io.coppice.transport.exchange;

import io.coppice.engine.hash.ShardRouter;
import io.coppice.engine.plan.Routing;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchBuilder;
import io.coppice.engine.vector.BatchSink;
import io.coppice.engine.vector.Rows;
import io.coppice.transport.Address;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// Sorts one task's rows by partition, and sends them on in batches worth sending.
final class Outbox implements BatchSink {
    private static final long MAX_PARCEL_BYTES = 1 << 20;
    private static final int FULL_PARCEL_ROWS = Batch.TARGET_ROWS * 3 / 4;

    interface Courier {
        /// @return whether the last parcel's partition wants more
        boolean send(Address host, List<Exchange.Parcel> parcels, boolean last);
    }

    private final Courier courier;
    private final Flow flow;
    private final List<SqlType> types;
    private final Schedule.Slot sender;
    private final Map<Integer, Lane> lanes = new HashMap<>();

    Outbox(Flow flow, Schedule.Slot sender, Courier courier) {
        this.courier = courier;
        this.flow = flow;
        this.sender = sender;
        types = flow.source().root().types();
        boolean toAll = flow.source().routing() instanceof Routing.Repartition;
        for (Schedule.Slot reader : flow.readers()) {
            if (toAll || flow.partitionOf(reader) == flow.partitionOf(sender)) {
                lanes.computeIfAbsent(flow.partitionOf(reader), Lane::new);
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
        return !lanes.isEmpty();
    }

    /// Sends what is left, and with it the word that nothing follows.
    void finish() {
        for (Address host : flow.hosts()) {
            List<Exchange.Parcel> rest =
                    lanes.values().stream()
                            .filter(lane -> lane.rows.size() > 0 && lane.hosts.contains(host))
                            .map(Lane::parcel)
                            .toList();
            courier.send(host, rest, true);
        }
    }

    private void add(int partition, Batch batch, int[] rows, int count) {
        Lane lane = lanes.get(partition);
        if (lane == null) {
            return;
        }
        lane.rows.append(batch, rows, count);
        if (lane.rows.size() >= lane.enoughRows || lane.rows.retainedBytes() > MAX_PARCEL_BYTES) {
            lane.flush();
        }
        if (lane.hosts.isEmpty()) {
            lanes.remove(partition);
        }
    }

    private final class Lane {
        final int partition;

        /// Those that still want rows.
        final List<Address> hosts;

        BatchBuilder rows = new BatchBuilder(types);

        /// Doubles from one, so that the first rows reach a LIMIT or a client at once. Retained rows are not read before the last.
        int enoughRows = flow.retained() ? FULL_PARCEL_ROWS : 1;

        Lane(int partition) {
            this.partition = partition;
            hosts = new ArrayList<>(flow.hostsOf(partition));
        }

        Exchange.Parcel parcel() {
            return new Exchange.Parcel(partition, rows.build());
        }

        void flush() {
            List<Exchange.Parcel> parcels = List.of(parcel());
            hosts.removeIf(host -> !courier.send(host, parcels, false));
            enoughRows = Math.min(rows.size() * 2, FULL_PARCEL_ROWS);
            rows = new BatchBuilder(types);
        }
    }
}
