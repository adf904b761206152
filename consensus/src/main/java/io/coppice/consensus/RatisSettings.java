package io.coppice.consensus;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.ratis.conf.RaftProperties;
import org.apache.ratis.server.RaftServerConfigKeys;

/// Where Coppice departs from Ratis's defaults.
final class RatisSettings {
    private static final String STEP_DOWN = "leaderelection.leader.step-down.wait-time";
    private static final Map<String, String> SERVER =
            Map.ofEntries(
                    // Failover in two to three seconds.
                    Map.entry("rpc.timeout.min", "1s"),
                    Map.entry("rpc.timeout.max", "2s"),
                    // No second entry for each commit.
                    Map.entry("log.log-metadata.enabled", "false"),
                    // A follower appends on the thread that received the entries; see PeerService.
                    Map.entry("log.append-entries.compose.enabled", "false"),
                    // Little of the log stays in memory, and none on disk behind a snapshot.
                    Map.entry("log.segment.size.max", "8MB"),
                    Map.entry("log.segment.cache.num.max", "2"),
                    Map.entry("log.write.buffer.size", "5MB"),
                    Map.entry("log.purge.upto.snapshot.index", "true"),
                    Map.entry("log.purge.gap", "1"),
                    // The threshold is out of reach; the switch also gives a snapshot at a clean
                    // stop.
                    Map.entry("snapshot.auto.trigger.enabled", "true"),
                    Map.entry("snapshot.auto.trigger.threshold", "1000000000"),
                    // Calls are never retried, so their replies need not be kept.
                    Map.entry("retrycache.expirytime", "1s"),
                    // Snapshots travel in small pieces, and may take long to sync.
                    Map.entry("log.appender.snapshot.chunk.size.max", "2MB"),
                    Map.entry("staging.timeout", "20s"),
                    Map.entry("snapshot.trigger-when-remove.enabled", "false"),
                    // A node that was paused carries on: leases keep its reads right.
                    Map.entry("close.threshold", "365d"),
                    Map.entry(STEP_DOWN, "365d"));

    private RatisSettings() {}

    static RaftProperties of(Path folder, boolean alone) {
        RaftProperties properties = new RaftProperties();
        SERVER.forEach((key, value) -> properties.set("raft.server." + key, value));
        properties.set("raft.rpc.type", PeerNetwork.Type.class.getName());
        if (alone) {
            properties.set("raft.server.rpc.first-election.timeout.min", "1ms");
            properties.set("raft.server.rpc.first-election.timeout.max", "2ms");
        }
        RaftServerConfigKeys.setStorageDir(properties, List.of(folder.toFile()));
        return properties;
    }

    /// One setting has two meanings. To the server, which has read it by now, it is the pause after which
    /// every leader steps down. To a group it is how long a leader that lost its majority stays out of elections.
    static void prepareForGroup(RaftProperties properties) {
        properties.set("raft.server." + STEP_DOWN, "2s");
    }
}
