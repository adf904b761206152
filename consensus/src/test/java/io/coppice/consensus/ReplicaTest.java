package io.coppice.consensus;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReplicaTest {
    @TempDir Path folder;
    private final Map<Integer, ConsensusServer<String>> servers = new HashMap<>();
    private final Map<Integer, Replica<String>> replicas = new HashMap<>();
    private final Map<Integer, Journal> journals = new ConcurrentHashMap<>();

    /// Appends its commands to a string, which only a checkpoint saves.
    private static final class Journal implements Machine<String> {
        volatile String text = "";
        long applied = -1;

        @Override
        public byte[] encode(String command) {
            return command.getBytes(UTF_8);
        }

        @Override
        public String decode(byte[] entry) {
            return new String(entry, UTF_8);
        }

        @Override
        public long appliedIndex() {
            return applied;
        }

        @Override
        public void leadershipLost() {}

        @Override
        public void close() {}

        @Override
        public synchronized Object apply(Position position, String command) {
            if (command.equals("poison")) {
                throw new IllegalStateException("cannot apply");
            }
            applied = position.index();
            text = text.concat(command.strip());
            return text;
        }

        @Override
        public void checkpoint(long index, Path copy) throws IOException {
            applied = index;
            Files.writeString(Files.createDirectory(copy.resolve("nested")).resolve("text"), text);
            Files.writeString(copy.resolve("index"), Long.toString(index));
        }

        @Override
        public void restore(Path copy) throws IOException {
            text = Files.readString(copy.resolve("nested/text"));
            applied = Long.parseLong(Files.readString(copy.resolve("index")));
        }
    }

    @AfterEach
    void stopAll() throws IOException {
        for (int node : List.copyOf(servers.keySet())) {
            stop(node);
        }
    }

    @Test
    void aGroupOfOneKeepsItsStateOnAnyPort() throws IOException {
        List<Member> alone = List.of(new Member(0, "127.0.0.1:0"));
        start(0, alone);
        replicas.get(awaitLeader()).submit("a");
        replicas.get(0).snapshot();
        replicas.get(0).submit("b");
        stop(0);

        start(0, alone);
        assertThat(replicas.get(awaitLeader()).submit("c")).isEqualTo("abc");
    }

    @Test
    void aReplicaThatCannotApplyStops() throws IOException {
        start(0, List.of(new Member(0, "127.0.0.1:0")));
        Replica<String> replica = replicas.get(awaitLeader());

        assertThatThrownBy(() -> replica.submit("poison")).isInstanceOf(NotLeader.class);
        assertThatThrownBy(() -> replica.submit("a")).isInstanceOf(NotLeader.class);
        assertThatThrownBy(replica::serve).isInstanceOf(NotLeader.class);
    }

    @Test
    void threeSurviveOneLossAndALoneLeaderStopsReading() throws IOException {
        List<Member> members = List.of(member(0), member(1), member(2));
        for (Member member : members) {
            start(member.node(), members);
        }
        int first = awaitLeader();
        replicas.get(first).submit("a");
        stop(first);

        int second = awaitLeader();
        for (int i = 0; i < 20; i++) {
            replicas.get(second).submit("b" + " ".repeat(1 << 20));
        }
        replicas.get(second).snapshot();
        start(first, members);
        await(() -> journals.get(first).text.equals("a" + "b".repeat(20)));

        int last = awaitLeader();
        stop((last + 1) % 3);
        stop((last + 2) % 3);
        await(() -> !serves(last));
        assertThatThrownBy(() -> replicas.get(last).submit("c")).isInstanceOf(NotLeader.class);
    }

    private static Member member(int node) throws IOException {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return new Member(node, "127.0.0.1:" + free.getLocalPort());
        }
    }

    private void start(int node, List<Member> members) throws IOException {
        int port = Integer.parseInt(members.get(node).address().substring("127.0.0.1:".length()));
        var options =
                new ConsensusServer.Options(
                        node,
                        folder.resolve("n" + node),
                        "127.0.0.1",
                        port,
                        members.size() == 1,
                        _ -> members.size() == 1,
                        null);
        ConsensusServer<String> server =
                new ConsensusServer<>(
                        options, _ -> journals.compute(node, (_, _) -> new Journal()));
        servers.put(node, server);
        replicas.put(
                node, server.hasLog(1) ? server.replicas().getFirst() : server.open(1, members));
    }

    private void stop(int node) throws IOException {
        replicas.remove(node);
        servers.remove(node).close();
    }

    private boolean serves(int node) {
        try {
            return replicas.get(node).serve() > 0;
        } catch (NotLeader _) {
            return false;
        }
    }

    private int awaitLeader() {
        await(() -> replicas.keySet().stream().anyMatch(this::serves));
        return replicas.keySet().stream().filter(this::serves).findFirst().orElseThrow();
    }

    private static void await(BooleanSupplier condition) {
        for (int attempt = 0; !condition.getAsBoolean(); attempt++) {
            assertThat(attempt).as("attempts").isLessThan(6000);
            LockSupport.parkNanos(10_000_000);
        }
    }
}
