package io.coppice.coordinator.txn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coppice.cluster.commit.TransactionId;
import io.coppice.coordinator.txn.ScriptedCluster.Member;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class NotifierTest {
    private static final long DATABASE = 5;

    private ScriptedCluster cluster;
    private Node first;
    private Node second;

    /// A coordinator with one session that listens.
    private final class Node {
        final Member member = cluster.addCoordinator();
        final Notifier notifier = new Notifier(member.client, member.locks);
        final List<SqlState> endings = new ArrayList<>();
        final Listener listener = new Listener(DATABASE, reason -> endings.add(reason.state()));
        private long transactions;

        Node() throws IOException {
            commit(listener, new ChannelAction.Listen("news"), () -> {});
            cluster.clock.eachRound(
                    () -> {
                        if (!member.standsStill) {
                            notifier.review();
                        }
                    });
        }

        void send(String payload, Runnable commit) {
            Notification notification = new Notification(1, "news", payload);
            commit(new Listener(DATABASE, _ -> {}), new ChannelAction.Notify(notification), commit);
        }

        private void commit(Listener own, ChannelAction action, Runnable commit) {
            ChannelActions actions = new ChannelActions();
            actions.add(action);
            member.client.freshTopology();
            TransactionId id = new TransactionId(member.client.node(), 1, ++transactions);
            notifier.commit(id, own, actions, commit);
        }

        List<String> received() {
            return Stream.generate(listener::poll)
                    .takeWhile(Objects::nonNull)
                    .map(Notification::payload)
                    .toList();
        }
    }

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        cluster = new ScriptedCluster(folder);
        first = new Node();
        second = new Node();
    }

    @AfterEach
    void stop() {
        cluster.close();
    }

    @Test
    void nothingIsHeardBeforeTheCommitOrWithoutOne() {
        first.send("kept", () -> assertThat(second.received()).isEmpty());
        assertThatThrownBy(() -> first.send("lost", failing(SqlState.SERIALIZATION_FAILURE)))
                .isInstanceOf(SqlError.class);
        cluster.clock.pass(20);

        assertThat(second.received()).containsExactly("kept");
        assertThat(second.endings).isEmpty();
    }

    @Test
    void commitsThatOverlapAreHeardInOneOrderEverywhere() {
        first.send(
                "one",
                () -> {
                    second.send("two", () -> {});
                    cluster.clock.pass(20);
                    assertThat(second.received()).isEmpty();
                });

        assertThat(first.received()).containsExactly("one", "two");
        assertThat(second.received()).containsExactly("one", "two");
    }

    @Test
    void aCoordinatorThatJoinsDuringTheCommitIsToldToo() {
        List<Node> third = new ArrayList<>();
        first.send("late", () -> third.add(newNode()));

        assertThat(third.getFirst().received()).containsExactly("late");
    }

    @Test
    void andEndsItsListenersIfTheSenderThenDies() {
        first.send(
                "?",
                () -> {
                    Node third = newNode();
                    first.member.crash();
                    cluster.clock.pass(10);
                    assertThat(third.endings).containsExactly(SqlState.ADMIN_SHUTDOWN);
                });
    }

    private Node newNode() {
        try {
            return new Node();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Test
    void listenersAreEndedWhenTheOutcomeIsUnknown() {
        assertThatThrownBy(() -> first.send("?", failing(SqlState.TRANSACTION_RESOLUTION_UNKNOWN)))
                .isInstanceOf(SqlError.class);
        cluster.clock.pass(1);

        assertThat(second.received()).isEmpty();
        assertThat(second.endings).containsExactly(SqlState.ADMIN_SHUTDOWN);
    }

    @Test
    void listenersAreEndedWhenTheSenderDiesDuringItsCommit() {
        first.send(
                "?",
                () -> {
                    first.member.crash();
                    cluster.clock.pass(7);
                    assertThat(second.endings).isEmpty();
                    cluster.clock.pass(3);
                    assertThat(second.endings).containsExactly(SqlState.ADMIN_SHUTDOWN);
                });
    }

    @Test
    void aListenerIsEndedWhenItsCoordinatorHasLostItsLease() {
        second.member.standsStill = true;
        cluster.clock.pass(10);
        first.send("missed", () -> {});
        second.member.standsStill = false;
        cluster.clock.pass(1);

        assertThat(second.endings).containsExactly(SqlState.ADMIN_SHUTDOWN);
        assertThat(first.endings).isEmpty();
    }

    @Test
    void aListenerThatNeverReadsIsEndedBeforeItsQueueOutgrowsTheLimit() {
        String payload = "x".repeat(7000);
        for (long sent = 0; sent <= Listener.MAX_QUEUED_BYTES; sent += payload.length()) {
            first.send(payload, () -> {});
            assertThat(first.received()).hasSize(1);
        }

        assertThat(second.listener.queueUsage()).isBetween(0.99, 1.0);
        assertThat(second.endings).containsExactly(SqlState.PROGRAM_LIMIT_EXCEEDED);
        assertThat(first.endings).isEmpty();
    }

    private static Runnable failing(SqlState state) {
        return () -> {
            throw SqlError.of(state, "the commit failed");
        };
    }
}
