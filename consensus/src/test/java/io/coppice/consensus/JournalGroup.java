package io.coppice.consensus;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/// The replicas of one group of [Journal]s, each with a server of its own.
final class JournalGroup implements AutoCloseable {
    static final List<Member> ALONE = List.of(new Member(0, "127.0.0.1:0"));

    private final Path folder;
    private final Map<Integer, ConsensusServer<String>> servers = new HashMap<>();
    private final Map<Integer, Replica<String>> replicas = new HashMap<>();
    private final Map<Integer, Journal> journals = new ConcurrentHashMap<>();

    /// For the nodes that start from now on.
    boolean logsLocally;

    private SharedLog shared;

    JournalGroup(Path folder) {
        this.folder = folder;
    }

    Replica<String> replica(int node) {
        return replicas.get(node);
    }

    Replica<String> leader() {
        return replica(awaitLeader());
    }

    String text(int node) {
        return journals.get(node).text;
    }

    Path folderOf(int node) {
        return folder.resolve("n" + node);
    }

    /// See [LogFolder].
    Path logOf(int node) {
        return folderOf(node).resolve(new UUID(1, 1).toString());
    }

    List<Member> startThree() throws IOException {
        List<Member> members = List.of(member(0), member(1), member(2));
        for (Member member : members) {
            start(member.node(), members);
        }
        return members;
    }

    @Override
    public void close() throws IOException {
        for (int node : List.copyOf(servers.keySet())) {
            stop(node);
        }
    }

    static Member member(int node) throws IOException {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return new Member(node, "127.0.0.1:" + free.getLocalPort());
        }
    }

    void start(int node, List<Member> members) throws IOException {
        start(node, members, members);
    }

    /// Starts one that waits for a leader's call.
    void startBlank(int node, List<Member> members) throws IOException {
        start(node, members, List.of());
    }

    private void start(int node, List<Member> members, List<Member> founders) throws IOException {
        int port = Integer.parseInt(members.get(node).address().substring("127.0.0.1:".length()));
        shared = logsLocally ? new SharedLog(folderOf(node).resolve("shared")) : null;
        var options =
                new ConsensusServer.Options(
                        node,
                        folderOf(node),
                        "127.0.0.1",
                        port,
                        members.size() == 1,
                        shared,
                        _ -> members.size() == 1,
                        null);
        ConsensusServer<String> server =
                new ConsensusServer<>(
                        options, _ -> journals.compute(node, (_, _) -> new Journal()));
        servers.put(node, server);
        replicas.put(
                node, server.hasLog(1) ? server.replicas().getFirst() : server.open(1, founders));
    }

    void stop(int node) throws IOException {
        replicas.remove(node);
        servers.remove(node).close();
        if (shared != null) {
            shared.close();
        }
    }

    boolean serves(int node) {
        try {
            return replicas.get(node).serve() > 0;
        } catch (NotLeader _) {
            return false;
        }
    }

    int awaitLeader() {
        await(() -> replicas.keySet().stream().anyMatch(this::serves));
        return replicas.keySet().stream().filter(this::serves).findFirst().orElseThrow();
    }

    static void await(BooleanSupplier condition) {
        for (int attempt = 0; !condition.getAsBoolean(); attempt++) {
            assertThat(attempt).as("attempts").isLessThan(6000);
            LockSupport.parkNanos(10_000_000);
        }
    }
}
