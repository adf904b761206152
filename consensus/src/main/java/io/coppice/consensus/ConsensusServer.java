package io.coppice.consensus;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import org.apache.ratis.protocol.ClientId;
import org.apache.ratis.protocol.GroupManagementRequest;
import org.apache.ratis.protocol.RaftClientReply;
import org.apache.ratis.protocol.RaftGroup;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.storage.RaftStorage;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Hosts a node's replicas of any number of groups.
///
/// @param <C> the commands in their logs
public final class ConsensusServer<C> implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ConsensusServer.class);
    private static final Duration SNAPSHOT_CHECK_INTERVAL = Duration.ofMillis(500);

    /// @param port zero for any free port, which suits only groups of one
    /// @param alone whether this node's groups have one member, and so need not wait to elect it
    public record Options(int node, Path folder, String host, int port, boolean alone) {}

    private final RaftServer server;
    private final Map<Integer, MachineAdapter<C>> adapters = new ConcurrentHashMap<>();
    private final Map<Integer, Replica<C>> replicas = new ConcurrentHashMap<>();
    private final ClientId client = ClientId.randomId();
    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(
                    Thread.ofVirtual().name("snapshots").factory());

    /// Starts the server and recovers the groups in its folder.
    ///
    /// @param machines opens the state of a group; this server closes it
    @SuppressWarnings("FutureReturnValueIgnored") // The task handles its own failures.
    public ConsensusServer(Options options, IntFunction<? extends Machine<C>> machines)
            throws IOException {
        Files.createDirectories(options.folder());
        server =
                RaftServer.newBuilder()
                        .setServerId(peerId(options.node()))
                        .setProperties(
                                RatisSettings.of(
                                        options.folder(),
                                        options.host(),
                                        options.port(),
                                        options.alone()))
                        .setOption(RaftStorage.StartupOption.RECOVER)
                        .setStateMachineRegistry(
                                id ->
                                        adapters.compute(
                                                number(id),
                                                (group, old) ->
                                                        new MachineAdapter<>(
                                                                old == null
                                                                        ? machines.apply(group)
                                                                        : old.machine())))
                        .build();
        server.start();
        long interval = SNAPSHOT_CHECK_INTERVAL.toMillis();
        timer.scheduleWithFixedDelay(
                this::takeDueSnapshots, interval, interval, TimeUnit.MILLISECONDS);
    }

    /// Returns this node's replica of a group, which is founded with `members` unless it has a past.
    public synchronized Replica<C> join(int group, List<Member> members) throws IOException {
        Replica<C> known = replicas.get(group);
        if (known != null) {
            return known;
        }
        MachineAdapter<C> recovered = adapters.get(group);
        if (recovered == null) {
            found(group, members);
        } else if (recovered.division().getRaftConf().getAllPeers().isEmpty()) {
            // The node stopped before the group's first entry, which records the members.
            manage(
                    GroupManagementRequest.newRemove(
                            client, server.getId(), 0, groupId(group), true, false));
            found(group, members);
        }
        Replica<C> replica = new Replica<>(group, requireNonNull(adapters.get(group)));
        replicas.put(group, replica);
        return replica;
    }

    private void found(int group, List<Member> members) throws IOException {
        List<RaftPeer> peers =
                members.stream()
                        .map(
                                member ->
                                        RaftPeer.newBuilder()
                                                .setId(peerId(member.node()))
                                                .setAddress(member.address())
                                                .build())
                        .toList();
        manage(
                GroupManagementRequest.newAdd(
                        client, server.getId(), 0, RaftGroup.valueOf(groupId(group), peers), true));
    }

    private void manage(GroupManagementRequest request) throws IOException {
        RaftClientReply reply = server.groupManagement(request);
        if (!reply.isSuccess()) {
            throw reply.getException();
        }
    }

    private void takeDueSnapshots() {
        for (Replica<C> replica : replicas.values()) {
            try {
                replica.snapshotIfDue();
            } catch (IOException | RuntimeException e) {
                LOG.warn("A snapshot failed and will be tried again", e);
            }
        }
    }

    @Override
    public void close() throws IOException {
        timer.close();
        server.close();
        adapters.values().forEach(adapter -> adapter.machine().close());
    }

    private static RaftPeerId peerId(int node) {
        return RaftPeerId.valueOf("node" + node);
    }

    /// Ratis reserves the id of all zeros, hence the one.
    private static RaftGroupId groupId(int group) {
        return RaftGroupId.valueOf(new UUID(1, group));
    }

    private static int number(RaftGroupId id) {
        return (int) id.getUuid().getLeastSignificantBits();
    }
}
