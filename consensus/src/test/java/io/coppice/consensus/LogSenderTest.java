package io.coppice.consensus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class LogSenderTest {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private record Call(PeerConnection connection, AppendEntriesRequestProto request) {}

    @Test
    void aCallThatHangsGetsHeartbeatsBesideItAndEndsWhenTheyFail(@TempDir Path folder)
            throws IOException {
        try (ServerSocket silent = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
                JournalGroup group = new JournalGroup(folder)) {
            List<Member> members =
                    List.of(
                            JournalGroup.member(0),
                            JournalGroup.member(1),
                            new Member(2, "127.0.0.1:" + silent.getLocalPort()));
            group.start(0, members);
            group.start(1, members);

            Call hanging = nextAppend(silent);
            Call beside = nextAppend(silent);
            while (beside.request().getLeaderTerm() != hanging.request().getLeaderTerm()) {
                hanging.connection().close();
                hanging = beside;
                beside = nextAppend(silent);
            }
            assertThat(beside.request().getEntriesList()).isEmpty();
            assertThat(beside.request().hasPreviousLog()).isFalse();
            beside.connection().close();

            try (PeerConnection first = hanging.connection()) {
                assertThatThrownBy(() -> first.receive(PATIENCE)).isInstanceOf(EOFException.class);
            }
            assertThat(group.leader().submit("a")).isEqualTo("a");
        }
    }

    /// Passes over requests for votes, and callers that have given up.
    private static Call nextAppend(ServerSocket port) throws IOException {
        while (true) {
            try {
                PeerConnection connection = PeerConnection.answer(port.accept(), null);
                PeerConnection.Frame frame = connection.receive(PATIENCE);
                if (frame.kind() == PeerConnection.Kind.APPEND) {
                    return new Call(connection, AppendEntriesRequestProto.parseFrom(frame.body()));
                }
                connection.close();
            } catch (EOFException _) {
                // The next caller may stay.
            }
        }
    }

    @Test
    void aBusyFollowerHearsOfCommitsAtIntervalsAndAnIdleOneAtOnce() {
        AtomicLong clock = new AtomicLong();
        CommitNotices notices = new CommitNotices(clock::get);

        assertThat(notices.pace(entryAfter(5)).getLeaderCommit()).isEqualTo(5);
        assertThat(notices.pace(entryAfter(6)).getLeaderCommit()).isEqualTo(5);
        assertThat(notices.pace(entryAfter(3)).getLeaderCommit()).isEqualTo(3);
        clock.addAndGet(CommitNotices.INTERVAL.toNanos());
        assertThat(notices.pace(entryAfter(7)).getLeaderCommit()).isEqualTo(7);
        AppendEntriesRequestProto heartbeat = entryAfter(8).toBuilder().clearEntries().build();
        assertThat(notices.pace(heartbeat).getLeaderCommit()).isEqualTo(8);
    }

    private static AppendEntriesRequestProto entryAfter(long committed) {
        return AppendEntriesRequestProto.newBuilder()
                .setLeaderCommit(committed)
                .addEntries(LogEntryProto.newBuilder().setIndex(committed + 1))
                .build();
    }
}
