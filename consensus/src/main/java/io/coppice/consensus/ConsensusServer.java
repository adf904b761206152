package io.coppice.consensus;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import org.apache.ratis.conf.RaftProperties;
import org.apache.ratis.protocol.ClientId;
import org.apache.ratis.protocol.GroupManagementRequest;
import org.apache.ratis.protocol.RaftClientReply;
import org.apache.ratis.protocol.RaftGroup;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.protocol.exceptions.TimeoutIOException;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.statemachine.StateMachine;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Hosts a node's replicas of any number of groups.
///
/// @param <C> the commands in their logs
public final class ConsensusServer<C> implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ConsensusServer.class);
    private static final Pattern GROUP_FOLDER = Pattern.compile("[-0-9a-f]{36}");
    private static final Duration SNAPSHOT_CHECK_INTERVAL = Duration.ofMillis(500);

    /// @param alone whether no group of this node can ever have a second member, so that it opens no port
    ///     and waits for no election
    /// @param sharedLog where commands go in place of Ratis's log, which only a node that is alone may ask for.
    ///     What is there is replayed either way
    /// @param isOnlyCopy whether a group has one copy as far as the catalog knows. Only if its own
    ///     log says so too does a replica serve without a lease
    public record Options(
            int node,
            Path folder,
            String host,
            int port,
            boolean alone,
            @Nullable SharedLog sharedLog,
            IntPredicate isOnlyCopy,
            @Nullable Tls tls) {}

    /// PEM files for mutual TLS.
    public record Tls(Path authority, Path certificate, Path key) {}

    private final Path folder;
    private final @Nullable SharedLog sharedLog;
    private final RaftServer server;
    private final Map<Integer, LogFolder> folders = new ConcurrentHashMap<>();
    private final Map<Integer, MachineAdapter<C>> adapters = new ConcurrentHashMap<>();
    private final Map<Integer, Replica<C>> replicas = new ConcurrentHashMap<>();
    private final ClientId client = ClientId.randomId();
    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(
                    Thread.ofVirtual().name("snapshots").factory());

    /// Starts the server and recovers the groups in its folder.
    ///
    /// @param machines makes the empty state of a group; this server closes it
    /// @throws IOException with a message for the operator
    @SuppressWarnings("FutureReturnValueIgnored") // The task handles its own failures.
    public ConsensusServer(Options options, IntFunction<? extends Machine<C>> machines)
            throws IOException {
        folder = Durable.createDirectories(options.folder());
        sharedLog = options.sharedLog();
        if (!options.alone()) {
            requireFree(options.host(), options.port());
        }
        recoverAll();
        RaftProperties properties = RatisSettings.of(folder, options.alone());
        StateMachine.Registry registry =
                id -> {
                    int group = number(id);
                    RatisSettings.prepareForGroup(properties);
                    MachineAdapter<C> adapter =
                            new MachineAdapter<>(
                                    machines.apply(group),
                                    folderOf(id),
                                    options.sharedLog(),
                                    () -> options.alone() || options.isOnlyCopy().test(group));
                    adapters.put(group, adapter);
                    return adapter;
                };
        server =
                RaftServer.newBuilder()
                        .setServerId(Member.peerId(options.node()))
                        .setProperties(properties)
                        .setParameters(networkFor(options).asParameters())
                        .setOption(RaftStorage.StartupOption.RECOVER)
                        .setStateMachineRegistry(registry)
                        .build();
        try {
            server.start();
        } catch (IOException | CompletionException e) {
            close();
            throw unreadable(e);
        }
        adapters.forEach(
                (group, adapter) -> replicas.put(group, new Replica<>(group, adapter, sharedLog)));
        long interval = SNAPSHOT_CHECK_INTERVAL.toMillis();
        timer.scheduleWithFixedDelay(
                this::takeDueSnapshots, interval, interval, TimeUnit.MILLISECONDS);
    }

    private void recoverAll() throws IOException {
        try {
            for (Path log : Durable.list(folder)) {
                if (GROUP_FOLDER.matcher(log.getFileName().toString()).matches()) {
                    UUID id = UUID.fromString(log.getFileName().toString());
                    recover(number(RaftGroupId.valueOf(id)));
                }
            }
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    private void recover(int group) throws IOException {
        LogFolder log = new LogFolder(logOf(group));
        log.recover();
        folders.put(group, log);
    }

    private LogFolder folderOf(RaftGroupId id) {
        return requireNonNull(folders.get(number(id)));
    }

    private IOException unreadable(Exception cause) {
        return new IOException(
                "the logs in " + folder + " cannot be read: " + cause.getMessage(), cause);
    }

    /// Ratis opens the port last, when it has read every log.
    private static void requireFree(String host, int port) throws IOException {
        try (ServerSocket trial = new ServerSocket()) {
            trial.bind(new InetSocketAddress(host, port));
        } catch (IOException e) {
            throw new IOException(
                    "cannot listen on " + host + ":" + port + " for replication: " + e.getMessage(),
                    e);
        }
    }

    private PeerNetwork networkFor(Options options) throws IOException {
        if (options.alone()) {
            return new PeerNetwork(null, null, this::folderOf);
        }
        return new PeerNetwork(
                new InetSocketAddress(options.host(), options.port()),
                options.tls() == null ? null : new PeerTls(options.tls()),
                this::folderOf);
    }

    /// Those that are open now.
    public List<Replica<C>> replicas() {
        return List.copyOf(replicas.values());
    }

    public boolean hasLog(int group) {
        return Files.exists(logOf(group));
    }

    /// Opens a replica, or opens it again, with whatever past it has.
    ///
    /// @param founders the voters until its log names others; none to wait for a leader's call
    public synchronized Replica<C> open(int group, List<Member> founders) throws IOException {
        stop(group);
        recover(group);
        try {
            manage(
                    GroupManagementRequest.newAdd(
                            client,
                            server.getId(),
                            0,
                            RaftGroup.valueOf(
                                    groupId(group), founders.stream().map(Member::toPeer).toList()),
                            !hasLog(group)));
        } catch (IOException | RuntimeException e) {
            stop(group);
            throw e;
        }
        Replica<C> replica = new Replica<>(group, requireNonNull(adapters.get(group)), sharedLog);
        replicas.put(group, replica);
        return replica;
    }

    /// Stops a replica and deletes its log and snapshot, all or nothing.
    public synchronized void erase(int group) throws IOException {
        stop(group);
        if (sharedLog != null) {
            sharedLog.erase(logOf(group));
        }
        Durable.deleteAtomically(logOf(group), folder.resolve("erased"));
    }

    private void stop(int group) throws IOException {
        if (replicas.remove(group) != null) {
            manage(
                    GroupManagementRequest.newRemove(
                            client, server.getId(), 0, groupId(group), false, false));
        }
        MachineAdapter<C> adapter = adapters.remove(group);
        if (adapter != null) {
            adapter.release();
        }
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
            } catch (TimeoutIOException e) {
                // Ratis lets the timer of an earlier request fail a later one, whose snapshot is
                // still taken.
                LOG.debug("A snapshot was not confirmed", e);
            } catch (IOException | RuntimeException e) {
                LOG.warn("A snapshot failed and will be tried again: {}", e.toString());
            }
        }
    }

    @Override
    public void close() throws IOException {
        timer.close();
        replicas.values().forEach(Replica::prepareToStop);
        server.close();
        for (MachineAdapter<C> adapter : adapters.values()) {
            adapter.release();
        }
    }

    private Path logOf(int group) {
        return folder.resolve(groupId(group).getUuid().toString());
    }

    /// Ratis reserves the id of all zeros, hence the one.
    private static RaftGroupId groupId(int group) {
        return RaftGroupId.valueOf(new UUID(1, group));
    }

    private static int number(RaftGroupId id) {
        return (int) id.getUuid().getLeastSignificantBits();
    }
}
