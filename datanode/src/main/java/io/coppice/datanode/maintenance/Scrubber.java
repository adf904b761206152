package io.coppice.datanode.maintenance;

import io.coppice.cluster.client.PeriodicTask;
import io.coppice.datanode.rows.RowSet;
import io.coppice.datanode.rows.Run;
import io.coppice.datanode.rows.ShardIndexes;
import io.coppice.datanode.segment.Segment;
import io.coppice.datanode.shard.GroupState;
import io.coppice.datanode.shard.Shard;
import io.coppice.engine.error.SqlError;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Finds a replica's damaged segments and indexes: those that a reader has met, and once a day all the others.
public final class Scrubber implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Scrubber.class);
    private static final Duration INTERVAL = Duration.ofDays(1);
    private static final Duration WHILE_DAMAGED = Duration.ofMinutes(10);

    private final GroupState state;
    private final PeriodicTask task;
    private volatile long verifiedNanos = System.nanoTime();
    private volatile boolean damaged;
    private volatile boolean closed;
    private long alarmsHeard;

    public Scrubber(GroupState state) {
        this.state = state;
        task =
                PeriodicTask.onOwnThread(
                        Duration.ofMillis(250), "scrub-" + state.group(), this::round);
    }

    /// Damage that is known is looked for now and then, since its table may have been dropped.

    private void round() {
        long alarms = Segment.damageReports();
        if (System.nanoTime() - verifiedNanos > (damaged ? WHILE_DAMAGED : INTERVAL).toNanos()) {
            verify();
            alarmsHeard = alarms;
        } else if (alarms > alarmsHeard && !damaged) {
            // The alarm may be another replica's, and says nothing of indexes.
            verifySegments();
            alarmsHeard = alarms;
        }
    }

    public boolean hasFoundDamage() {
        return damaged;
    }

    /// Reads every segment, and compares every index with them. Returns a message for each that is damaged.
    public List<String> verify() {
        List<String> messages = verifySegments();
        verifiedNanos = System.nanoTime();
        // An index is mended here, from segments that are sound.
        if (messages.isEmpty()) {
            state.tables().shards().forEach(shard -> messages.addAll(verifyIndexes(shard)));
        }
        return messages;
    }

    private List<String> verifySegments() {
        List<String> messages = new ArrayList<>();
        for (Shard shard : state.tables().shards()) {
            try (RowSet rows = shard.rows().tryAcquire()) {
                for (Run run : rows == null || closed ? List.<Run>of() : rows.runs()) {
                    try {
                        if (!run.file().verify()) {
                            shard.setUntidy(true);
                        }
                    } catch (SqlError e) {
                        messages.add(
                                e.getMessage()
                                        + ", in table \""
                                        + shard.layout().table().name()
                                        + "\"");
                    }
                }
            }
        }
        if (!damaged) {
            messages.forEach(LOG::error);
        }
        damaged = !messages.isEmpty();
        return messages;
    }

    private List<String> verifyIndexes(Shard shard) {
        try (RowSet rows = shard.rows().tryAcquire()) {
            if (rows == null || closed || rows.runs().isEmpty()) {
                return List.of();
            }
            ShardIndexes stored = ShardIndexes.of(shard.key(), rows.runs().getFirst());
            return shard.layout().indexes().stream()
                    .flatMap(index -> stored.verify(index, rows.runs()).stream())
                    .toList();
        }
    }

    @Override
    public void close() {
        closed = true;
        task.close();
    }
}
