package io.coppice.consensus;

import static io.coppice.consensus.JournalGroup.ALONE;
import static io.coppice.consensus.JournalGroup.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.ratis.proto.RaftProtos.RequestVoteReplyProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteRequestProto;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReplicaTest {
    private JournalGroup group;

    @BeforeEach
    void prepare(@TempDir Path folder) {
        group = new JournalGroup(folder);
    }

    @AfterEach
    void stopAll() throws IOException {
        group.close();
    }

    @Test
    void aGroupOfOneKeepsItsStateOnAnyPort() throws IOException {
        group.start(0, ALONE);
        group.leader().submit("a");
        group.leader().snapshot();
        group.leader().submit("b");
        group.stop(0);

        group.start(0, ALONE);
        assertThat(group.leader().submit("c")).isEqualTo("abc");
    }

    @Test
    void aReplicaThatCannotApplyStops() throws IOException {
        group.start(0, ALONE);
        Replica<String> replica = group.leader();

        assertThatThrownBy(() -> replica.submit("poison")).isInstanceOf(NotLeader.class);
        assertThatThrownBy(() -> replica.submit("a")).isInstanceOf(NotLeader.class);
        assertThatThrownBy(replica::serve).isInstanceOf(NotLeader.class);
    }

    @Test
    void threeSurviveOneLossAndALoneLeaderStopsReading() throws IOException {
        List<Member> members = group.startThree();
        int first = group.awaitLeader();
        group.replica(first).submit("a");
        group.stop(first);

        Replica<String> second = group.leader();
        for (int i = 0; i < 20; i++) {
            second.submit("b" + " ".repeat(1 << 20));
        }
        second.snapshot();
        group.start(first, members);
        await(() -> group.text(first).equals("a" + "b".repeat(20)));

        int last = group.awaitLeader();
        group.stop((last + 1) % 3);
        group.stop((last + 2) % 3);
        await(() -> !group.serves(last));
        assertThatThrownBy(() -> group.replica(last).submit("c")).isInstanceOf(NotLeader.class);
    }

    @Test
    void theVotersOutliveAStaleDamagedOrMissingFileOfRatis() throws IOException {
        group.start(0, ALONE);
        group.leader().submit("a");
        Path votersFile = group.logOf(0).resolve("current/raft-meta.conf");
        await(() -> Files.exists(votersFile));
        byte[] stale = Files.readAllBytes(votersFile);
        List<Member> members = List.of(JournalGroup.member(0), JournalGroup.member(1));
        group.stop(0);

        group.start(0, members);
        group.startBlank(1, members);
        group.leader().membership().readdress(members.getFirst());
        group.leader().membership().change(members).join();
        group.leader().submit("b");
        group.replica(0).snapshot();
        group.close();

        for (byte[] content : Arrays.asList(stale, new byte[] {-1}, null)) {
            Files.delete(votersFile);
            if (content != null) {
                Files.write(votersFile, content);
            }
            for (LogTail.LogFile covered : LogTail.filesIn(votersFile.getParent())) {
                Files.delete(covered.path());
            }
            group.start(0, members);
            assertThat(group.replica(0).membership().voters()).containsExactlyInAnyOrder(0, 1);
            assertThat(group.serves(0)).isFalse();
            group.stop(0);
        }
    }

    @Test
    void commandsThatShareAnEntryKeepTheirOrderAndResultsEverywhere() throws Exception {
        List<Member> members = group.startThree();
        int first = group.awaitLeader();
        Replica<String> leader = group.replica(first);
        List<CompletableFuture<Object>> results = new ArrayList<>();
        long before;
        Thread sender;
        synchronized (leader.machine()) { // Holds the first entry up.
            results.add(leader.submitAsync("a"));
            await(() -> group.text((first + 1) % 3).equals("a"));
            before = leader.membership().committedIndex();
            sender = Thread.startVirtualThread(() -> leader.submit("b"));
            await(() -> sender.getState() == Thread.State.WAITING);
            results.add(leader.submitAsync("c"));
            results.add(leader.submitAsync("d"));
        }
        sender.join();

        assertThat(results).map(leader::await).containsExactly("a", "abc", "abcd");
        assertThat(leader.membership().committedIndex()).isEqualTo(before + 1);
        for (Member member : members) {
            await(() -> group.text(member.node()).equals("abcd"));
        }
    }

    @Test
    void theReplicationPortTurnsAwayWhatItDoesNotKnow() throws IOException {
        String address = group.startThree().getFirst().address();
        int port = Integer.parseInt(address.substring(address.indexOf(':') + 1));
        try (Socket stranger = new Socket(InetAddress.getLoopbackAddress(), port)) {
            stranger.getOutputStream().write('P');
            assertThat(stranger.getInputStream().read()).isEqualTo(-1);
        }
        try (PeerLink link = new PeerLink(() -> address, null)) {
            assertThatThrownBy(
                            () ->
                                    link.call(
                                            PeerConnection.Kind.VOTE,
                                            RequestVoteRequestProto.getDefaultInstance(),
                                            RequestVoteReplyProto.parser(),
                                            Duration.ofSeconds(60)))
                    .isInstanceOf(IOException.class);
        }
        assertThat(group.leader().submit("a")).isEqualTo("a");
        assertThat(group.replica(0).hasStopped()).isFalse();
    }
}
