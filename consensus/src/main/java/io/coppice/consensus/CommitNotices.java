package io.coppice.consensus;

import java.time.Duration;
import java.util.function.LongSupplier;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;

/// Tells a busy follower only now and then how far the log is committed, so that it applies many entries
/// at a time. No commit waits for a follower to apply, and Raft lets a follower know less than its leader.
final class CommitNotices {
    static final Duration INTERVAL = Duration.ofMillis(50);

    private final LongSupplier nanoClock;
    private long told = -1;
    private long toldNanos;

    CommitNotices(LongSupplier nanoClock) {
        this.nanoClock = nanoClock;
        toldNanos = nanoClock.getAsLong() - INTERVAL.toNanos();
    }

    /// A heartbeat tells all, so a follower that falls idle catches up.
    AppendEntriesRequestProto pace(AppendEntriesRequestProto request) {
        long now = nanoClock.getAsLong();
        if (request.getEntriesCount() == 0 || now - toldNanos >= INTERVAL.toNanos()) {
            told = request.getLeaderCommit();
            toldNanos = now;
            return request;
        }
        return request.toBuilder()
                .setLeaderCommit(Math.min(told, request.getLeaderCommit()))
                .build();
    }
}
