package io.coppice.datanode.group;

import io.coppice.catalog.client.Chore;
import io.coppice.catalog.client.ClusterClient;
import io.coppice.catalog.client.Leadership;
import io.coppice.catalog.client.NodeFolder;
import io.coppice.catalog.lock.Waits;
import io.coppice.catalog.model.Topology;
import io.coppice.consensus.ConsensusServer;
import io.coppice.consensus.Member;
import io.coppice.consensus.Replica;
import io.coppice.datanode.upkeep.Backlog;
import io.coppice.transport.Address;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/// The replicas that a datanode holds. It follows the topology, and joins each group that names it.
public final class ReplicaGroups implements AutoCloseable {
    private final NodeFolder folder;
    private final ClusterClient cluster;
    private final Waits waits;
    private final Map<Integer, GroupMachine> machines = new ConcurrentHashMap<>();
    private final Map<Integer, ReplicaGroup> groups = new ConcurrentHashMap<>();
    private final Chore heartbeat;
    private @Nullable ConsensusServer<GroupCommand> server;

    /// Recovers the groups that the node has already.
    public ReplicaGroups(NodeFolder folder, ClusterClient cluster) throws IOException {
        this.folder = folder;
        this.cluster = cluster;
        waits = new Waits(cluster);
        joinNewGroups();
        heartbeat = Chore.every(Duration.ofMillis(250), "datanode-heartbeat", this::beat);
    }

    private void beat() {
        long horizon = cluster.heartbeat(0);
        groups.values().forEach(group -> group.state().raiseHorizon(horizon));
        try {
            joinNewGroups();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void joinNewGroups() throws IOException {
        Topology topology = cluster.topology();
        for (Topology.ReplicaGroup group : topology.groups()) {
            if (group.nodes().contains(cluster.node()) && !groups.containsKey(group.id())) {
                boolean alone = group.nodes().size() == 1;
                List<Member> members =
                        topology.members(group.id()).stream()
                                .map(
                                        node ->
                                                new Member(
                                                        node.id(),
                                                        node.address().host()
                                                                + ":"
                                                                + logPort(node.address(), alone)))
                                .toList();
                Replica<GroupCommand> log = server(alone).join(group.id(), members);
                groups.put(
                        group.id(),
                        new ReplicaGroup(machine(group.id()), log, alone, cluster, waits));
            }
        }
    }

    private static int logPort(Address node, boolean alone) {
        return alone ? 0 : node.port() + 1;
    }

    private ConsensusServer<GroupCommand> server(boolean alone) throws IOException {
        if (server == null) {
            Address own = cluster.transport().address();
            server =
                    new ConsensusServer<>(
                            new ConsensusServer.Options(
                                    cluster.node(),
                                    folder.resolve("log"),
                                    own.host(),
                                    logPort(own, alone),
                                    alone),
                            this::machine);
        }
        return server;
    }

    private GroupMachine machine(int group) {
        return machines.computeIfAbsent(
                group, _ -> new GroupMachine(group, folder.resolve("group" + group)));
    }

    public List<Backlog> backlogs() {
        return groups.values().stream().map(ReplicaGroup::backlog).toList();
    }

    /// @throws SqlError `NOT_LEADER` if this node has no replica of it, or none yet
    public ReplicaGroup get(int group) {
        ReplicaGroup found = groups.get(group);
        if (found == null) {
            heartbeat.wake();
            throw Leadership.notLeading(group);
        }
        return found;
    }

    @Override
    public void close() throws IOException {
        heartbeat.close();
        groups.values().forEach(ReplicaGroup::close);
        if (server != null) {
            server.close();
        }
    }
}
