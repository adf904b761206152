package io.coppice.datanode.group;

import io.coppice.catalog.model.Topology;
import io.coppice.cluster.client.CatalogMessages;
import io.coppice.cluster.client.ClusterClient;
import io.coppice.cluster.client.NodeFolder;
import io.coppice.cluster.client.PeriodicTask;
import io.coppice.cluster.lock.LockWaits;
import io.coppice.cluster.replica.Replicas;
import io.coppice.consensus.Durable;
import io.coppice.consensus.Machine;
import io.coppice.consensus.Replica;
import io.coppice.consensus.SharedLog;
import io.coppice.datanode.maintenance.Backlog;
import io.coppice.datanode.rows.NodeIndexes;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The replica groups that a datanode holds.
public final class ReplicaGroups implements AutoCloseable {
    private final NodeFolder folder;
    private final ClusterClient cluster;
    private final Replicas<GroupCommand, ReplicaGroup> replicas;
    private final PeriodicTask heartbeat;
    private long topologyVersion;

    /// Recovers the groups that the node has already.
    public ReplicaGroups(
            NodeFolder folder,
            @Nullable SharedLog sharedLog,
            NodeIndexes indexes,
            ClusterClient cluster)
            throws IOException {
        this.folder = folder;
        this.cluster = cluster;
        LockWaits waits = new LockWaits(cluster);

        replicas =
                new Replicas<>(
                        folder,
                        "log",
                        sharedLog,
                        cluster,
                        new Replicas.Kind<>() {
                            @Override
                            public Machine<GroupCommand> newMachine(int group) {
                                return new GroupMachine(
                                        group, folder.resolve("group" + group), indexes);
                            }

                            @Override
                            public ReplicaGroup newService(Replica<GroupCommand> replica) {
                                return new ReplicaGroup(replica, cluster, waits, indexes);
                            }

                            @Override
                            public void erase(int group) throws IOException {
                                Durable.deleteTree(folder.resolve("group" + group));
                            }
                        });
        heartbeat = PeriodicTask.every(Duration.ofMillis(250), "datanode-heartbeat", this::beat);
    }

    private void beat() {
        long horizon = cluster.heartbeat(0);
        replicas.all().forEach(group -> group.state().raiseHorizon(horizon));
        if (cluster.topology().version() > topologyVersion) {
            topologyVersion = cluster.topology().version();
            replicas.wake();
        }
        if (!folder.isUpgraded()
                && cluster.callAgainIfLost(
                        Topology.CATALOG_GROUP, new CatalogMessages.IsUpgraded())) {
            folder.noteUpgraded();
        }
    }

    /// @throws SqlError `NOT_LEADER` if this node has no replica of it, or none yet
    public ReplicaGroup get(int group) {
        return replicas.get(group);
    }

    public List<Backlog> backlogs() {
        return replicas.all().stream().map(ReplicaGroup::backlog).toList();
    }

    @Override
    public void close() throws IOException {
        heartbeat.close();
        replicas.close();
    }
}
