package io.coppice.coordinator.txn;

import io.coppice.cluster.client.ClusterClient;
import io.coppice.cluster.commit.CommitMessages;
import io.coppice.cluster.commit.CommitParticipants;
import io.coppice.cluster.commit.Decision;
import io.coppice.cluster.commit.Outcome;
import io.coppice.cluster.commit.TransactionId;
import io.coppice.cluster.recovery.CommitRecovery;
import io.coppice.cluster.shard.ShardMessages;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.transport.Done;
import io.coppice.transport.Request;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/// A replica group's leader that keeps only what the commit protocol needs, with the real recovery.
final class ScriptedGroup implements CommitRecovery.Participant {
    /// The names of the messages that it has carried out.
    final List<String> heard = new ArrayList<>();

    /// How each transaction has ended here.
    final Map<TransactionId, Outcome> ended = new HashMap<>();

    private final int id;
    private final ClusterClient client;
    private final CommitRecovery recovery;
    private final Set<TransactionId> open = new HashSet<>();
    private final Map<TransactionId, CommitParticipants> prepared = new HashMap<>();
    private final Map<TransactionId, Decision> decisions = new HashMap<>();
    private final Map<Class<?>, Runnable> before = new HashMap<>();
    private final Map<Class<?>, Runnable> after = new HashMap<>();

    ScriptedGroup(int id, ClusterClient client) {
        this.id = id;
        this.client = client;
        recovery = new CommitRecovery(this, client);
        client.transport().handle(ClusterClient.AreYouLeader.class, _ -> Done.DONE);
        accept(ShardMessages.Join.class, request -> open.add(request.transaction()));
        accept(CommitMessages.Abandon.class, request -> abandon(request.transaction()));
        accept(CommitMessages.Fence.class, request -> abandon(request.transaction()));
        accept(CommitMessages.CommitAlone.class, this::commitAlone);
        accept(CommitMessages.Prepare.class, request -> prepare(request.participants()));
        accept(CommitMessages.Finish.class, request -> request.decisions().forEach(this::finish));
        answer(CommitMessages.Decide.class, request -> decide(request.proposal()));
    }

    /// Runs `step` once, when the next such message has arrived and before it is carried out.
    void before(Class<?> message, Runnable step) {
        before.put(message, step);
    }

    /// Runs `step` once, when the next such message has been carried out and before it is answered.
    void after(Class<?> message, Runnable step) {
        after.put(message, step);
    }

    void recover() {
        client.freshTopology();
        recovery.run();
    }

    private <Q extends Request<Done>> void accept(Class<Q> type, Consumer<Q> handler) {
        answer(
                type,
                request -> {
                    handler.accept(request);
                    return Done.DONE;
                });
    }

    private <R, Q extends Request<R>> void answer(Class<Q> type, Function<Q, R> handler) {
        client.transport()
                .handle(
                        type,
                        request -> {
                            Optional.ofNullable(before.remove(type)).ifPresent(Runnable::run);
                            R reply = handler.apply(request);
                            heard.add(type.getSimpleName());
                            Optional.ofNullable(after.remove(type)).ifPresent(Runnable::run);
                            return reply;
                        });
    }

    void commitAlone(CommitMessages.CommitAlone request) {
        TransactionId transaction = request.transaction();
        leaveOpen(transaction);
        ended.put(
                transaction,
                new Outcome(client.commitTimestamp(transaction.coordinator(), request.lease())));
    }

    private void prepare(CommitParticipants participants) {
        leaveOpen(participants.transaction());
        prepared.put(participants.transaction(), participants);
    }

    private void leaveOpen(TransactionId transaction) {
        if (!open.remove(transaction)) {
            throw SqlError.of(SqlState.NOT_LEADER, "the transaction is not open here");
        }
    }

    private Outcome decide(Decision proposal) {
        if (prepared.containsKey(proposal.transaction())) {
            decisions.put(proposal.transaction(), proposal);
            finish(proposal);
        }
        Decision first = decisions.get(proposal.transaction());
        return first == null ? Outcome.FORGOTTEN : first.outcome();
    }

    private void finish(Decision decision) {
        if (prepared.remove(decision.transaction()) != null
                || open.remove(decision.transaction())) {
            ended.put(decision.transaction(), decision.outcome());
        }
    }

    @Override
    public int group() {
        return id;
    }

    @Override
    public Collection<TransactionId> open() {
        return open;
    }

    @Override
    public Collection<CommitParticipants> prepared() {
        return prepared.values();
    }

    @Override
    public Collection<Decision> decisions() {
        return decisions.values();
    }

    @Override
    public void abandon(TransactionId transaction) {
        if (open.remove(transaction)) {
            ended.put(transaction, Outcome.ABORTED);
        }
    }

    @Override
    public void forget(List<TransactionId> transactions) {
        transactions.forEach(decisions::remove);
    }
}
