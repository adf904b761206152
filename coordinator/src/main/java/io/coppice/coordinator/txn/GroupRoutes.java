package io.coppice.coordinator.txn;

import static java.util.Objects.requireNonNull;

import io.coppice.cluster.commit.TransactionHandle;
import io.coppice.cluster.lock.LockWaits;
import io.coppice.coordinator.cluster.Cluster;
import io.coppice.engine.error.SqlError;
import io.coppice.transport.Address;
import io.coppice.transport.Done;
import io.coppice.transport.Request;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/// An attempt's way to the leaders of replica groups, and what its requests carry there.
final class GroupRoutes {
    private final StatementAttempt attempt;
    private final Cluster cluster;
    private final ClientTransaction transaction;
    private final LockWaits.Timeouts timeouts;
    private final boolean optimistic;

    /// @param optimistic whether a task may join a group whose leader is only guessed
    GroupRoutes(
            StatementAttempt attempt,
            Cluster cluster,
            ClientTransaction transaction,
            LockWaits.Timeouts timeouts,
            boolean optimistic) {
        this.attempt = attempt;
        this.cluster = cluster;
        this.transaction = transaction;
        this.timeouts = timeouts;
        this.optimistic = optimistic;
    }

    Address leaderOf(int group, boolean writes) {
        if (writes) {
            attempt.noteWriting();
            return transaction.join(group);
        }
        if (attempt.recordsReads()) {
            return transaction.joinToRead(group);
        }
        Address joined = transaction.participants().leaders().get(group);
        return joined != null ? joined : cluster.client().leaderOf(group);
    }

    SoleTask soleTask(int group, boolean writes) {
        Participants participants = transaction.participants();
        Address guess = cluster.client().lastKnownLeader(group).orElse(null);
        boolean couldJoin =
                optimistic
                        && writes
                        && guess != null
                        && !participants.hasJoined(group)
                        && cluster.transport().isConnected(guess);
        PlanShape shape =
                couldJoin || attempt.snapshot().isBorrowed()
                        ? attempt.admission().plans().shape()
                        : PlanShape.OTHER;
        if (couldJoin && shape != PlanShape.OTHER) {
            Address leader = requireNonNull(guess);
            attempt.noteWriting();
            return new SoleTask(
                    leader,
                    handle(shape, participants.leadersWith(group, leader)),
                    transaction.joinByRequest(group, leader));
        }
        Address leader = leaderOf(group, writes);
        return new SoleTask(leader, handle(shape, participants.leaders()), null);
    }

    TransactionHandle handle() {
        return handle(PlanShape.OTHER, transaction.participants().leaders());
    }

    private TransactionHandle handle(PlanShape shape, Map<Integer, Address> joined) {
        boolean delegates = attempt.snapshot().isBorrowed() && shape == PlanShape.INDEX_READ;
        boolean needsOwn =
                !attempt.snapshot().isBorrowed() || !(delegates || shape == PlanShape.PLAIN_INSERT);
        if (delegates) {
            attempt.snapshot().delegate();
        }
        return new TransactionHandle(
                transaction.id(),
                needsOwn ? attempt.timestamp() : attempt.snapshot().current().timestamp(),
                delegates,
                attempt.statement(),
                transaction.upcomingStatement(),
                transaction.isolation().keepsSnapshot(),
                attempt.recordsReads(),
                attempt.admission().overlaps(),
                timeouts.lockMillis(),
                timeouts.deadlockMillis(),
                joined);
    }

    /// Joins groups and sends each a request, all at once.
    void callJoined(
            Collection<Integer> groups,
            BiFunction<Integer, TransactionHandle, Request<Done>> requests) {

        groups.forEach(group -> leaderOf(group, true));
        TransactionHandle handle = handle();
        interruptibly(
                () ->
                        transaction
                                .participants()
                                .callAll(groups, group -> requests.apply(group, handle)));
    }

    /// Joins a group and sends it a request.
    <R> R callJoined(int group, Function<TransactionHandle, Request<R>> request) {
        leaderOf(group, true);
        List<R> answer = new ArrayList<>(1);
        interruptibly(
                () -> answer.add(transaction.participants().call(group, request.apply(handle()))));
        return answer.getFirst();
    }

    /// Sends a request to each joined group, one after the other, since they may call on each other.
    <R> List<R> callInTurn(BiFunction<Integer, TransactionHandle, Request<R>> requests) {
        TransactionHandle handle = handle();
        List<R> answers = new ArrayList<>();
        interruptibly(
                () -> {
                    for (int group : handle.joined().keySet()) {
                        answers.add(
                                transaction
                                        .participants()
                                        .call(group, requests.apply(group, handle)));
                    }
                });
        return answers;
    }

    /// [#callInTurn] for requests that change no row, and so can run at once.
    <R> List<R> callEach(BiFunction<Integer, TransactionHandle, Request<R>> requests) {
        TransactionHandle handle = handle();
        Participants participants = transaction.participants();
        Map<Integer, R> answers = new ConcurrentSkipListMap<>();
        AtomicReference<@Nullable SqlError> first = new AtomicReference<>();
        IntConsumer call =
                group -> {
                    try {
                        answers.put(group, participants.call(group, requests.apply(group, handle)));
                    } catch (SqlError e) {
                        // The others may be waiting for locks, and a deadlock's victim must let go
                        // of its own.
                        if (first.compareAndSet(null, e) && !participants.areNear()) {
                            participants.interrupt(handle.statement());
                        }
                        throw requireNonNull(first.get());
                    }
                };
        interruptibly(() -> participants.forEach(handle.joined().keySet(), call));
        return List.copyOf(answers.values());
    }

    /// Runs requests that may wait on datanodes, and passes a cancellation on to those.
    private void interruptibly(Runnable calls) {
        Runnable interrupt = () -> transaction.participants().interrupt(attempt.statement());
        try (var _ = attempt.cancellation().subscribe(_ -> Thread.startVirtualThread(interrupt))) {
            attempt.cancellation().check();
            calls.run();
        } catch (SqlError e) {
            attempt.cancellation().check();
            throw e;
        }
    }
}
