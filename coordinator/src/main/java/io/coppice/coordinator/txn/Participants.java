package io.coppice.coordinator.txn;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Topology;
import io.coppice.cluster.client.CatalogMessages;
import io.coppice.cluster.client.ClusterClient;
import io.coppice.cluster.commit.CommitMessages;
import io.coppice.cluster.commit.CommitParticipants;
import io.coppice.cluster.commit.Decision;
import io.coppice.cluster.commit.Outcome;
import io.coppice.cluster.commit.ReadCheck;
import io.coppice.cluster.commit.TransactionId;
import io.coppice.cluster.lease.CoordinatorLease;
import io.coppice.cluster.recovery.CommitRecovery;
import io.coppice.cluster.shard.ShardMessages;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.transport.Address;
import io.coppice.transport.Done;
import io.coppice.transport.Request;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// The replica groups that a transaction has joined, and the ways to end it in all of them.
final class Participants {
    private static final Logger LOG = LoggerFactory.getLogger(Participants.class);

    private static final Duration PATIENCE_WITH_CLEAN_UP = Duration.ofSeconds(2);

    private final ClusterClient client;
    private final CatalogLease catalogLease;
    private final CoordinatorLease lockLease;
    private final TransactionId id;
    private volatile SortedMap<Integer, Address> leaders = Collections.emptySortedMap();

    /// The groups in which a serializable transaction has only read. They log nothing for it.
    private volatile Map<Integer, Address> readers = Map.of();

    Participants(
            ClusterClient client,
            CatalogLease catalogLease,
            CoordinatorLease lockLease,
            TransactionId id) {
        this.client = client;
        this.catalogLease = catalogLease;
        this.lockLease = lockLease;
        this.id = id;
    }

    SortedMap<Integer, Address> leaders() {
        return leaders;
    }

    synchronized Address join(int group) {
        Address leader = leaders.get(group);
        if (leader == null) {
            // Joining twice could hide that a leader has lost what was read.
            leader = readers.containsKey(group) ? stopReading(group) : askToJoin(group);
            leaders = leadersWith(group, leader);
        }
        return leader;
    }

    synchronized Address joinToRead(int group) {
        Address leader = leaders.getOrDefault(group, readers.get(group));
        if (leader == null) {
            leader = askToJoin(group);
            Map<Integer, Address> more = new TreeMap<>(readers);
            more.put(group, leader);
            readers = more;
        }
        return leader;
    }

    boolean hasJoined(int group) {
        return leaders.containsKey(group) || readers.containsKey(group);
    }

    private Address askToJoin(int group) {
        return client.ask(group, new ShardMessages.Join(group, id), true).leader();
    }

    private Address stopReading(int group) {
        Map<Integer, Address> fewer = new TreeMap<>(readers);
        Address leader = requireNonNull(fewer.remove(group));
        readers = fewer;
        return leader;
    }

    /// Lets the groups that were only read forget the transaction. Nobody waits for that.
    void releaseReaders() {
        readers.keySet().forEach(group -> client.scheduler().execute(() -> abandonIn(group)));
    }

    SortedMap<Integer, Address> leadersWith(int group, Address leader) {
        SortedMap<Integer, Address> more = new TreeMap<>(leaders);
        more.put(group, leader);
        return more;
    }

    /// Counts a group as joined, because a request that joins it is about to be sent.
    synchronized void add(int group, Address leader) {
        leaders = leadersWith(group, leader);
    }

    /// Takes back [#add], because that request was refused.
    synchronized void remove(int group) {
        SortedMap<Integer, Address> fewer = new TreeMap<>(leaders);
        fewer.remove(group);
        leaders = fewer;
    }

    /// Sends a request to the node that holds the transaction's part in a group.
    <R> R call(int group, Request<R> request) {
        try {
            Address leader = leaders.get(group);
            return client.transport()
                    .call(requireNonNull(leader != null ? leader : readers.get(group)), request);
        } catch (SqlError e) {
            throw ClusterClient.wasNotCarriedOut(e) ? lost(e) : e;
        }
    }

    private SqlError lost(SqlError cause) {
        client.doubtLeaders();
        return SqlError.of(
                        SqlState.SERIALIZATION_FAILURE,
                        "could not serialize access because a datanode lost the transaction")
                .detail("%s", cause.getMessage())
                .hint("Run the transaction again.");
    }

    /// Sends each group a request, all at once, and waits for every answer.
    void callAll(Collection<Integer> groups, IntFunction<Request<Done>> requests) {
        inParallel(groups, group -> call(group, requests.apply(group)));
    }

    /// For work that is mostly short. Groups in this process take turns, since waking a thread would cost more.
    void forEach(Collection<Integer> groups, IntConsumer work) {
        if (areNear()) {
            groups.forEach(work::accept);
        } else {
            inParallel(groups, work);
        }
    }

    boolean areNear() {
        return !Lists.any(List.copyOf(leaders.values()), leader -> !leader.isInProcess());
    }

    void inParallel(Collection<Integer> groups, IntConsumer work) {
        List<CompletableFuture<Void>> calls = new ArrayList<>();
        for (Iterator<Integer> rest = groups.iterator(); rest.hasNext(); ) {
            int group = rest.next();
            calls.add(
                    CompletableFuture.runAsync(
                            () -> work.accept(group),
                            rest.hasNext() ? client.scheduler() : Runnable::run));
        }
        try {
            CompletableFuture.allOf(calls.toArray(CompletableFuture<?>[]::new)).join();
        } catch (CompletionException e) {
            throw SqlError.from(e);
        }
    }

    void undo(int after, int through, boolean keepLocks) {
        callInTurn(group -> new ShardMessages.Undo(group, id, after, through, keepLocks));
    }

    /// @throws SqlError 40001 if a group has lost the transaction
    void confirmOpen() {
        callInTurn(group -> new ShardMessages.ConfirmOpen(group, id));
    }

    private void callInTurn(IntFunction<Request<Done>> requests) {
        try {
            leaders.keySet().forEach(group -> call(group, requests.apply(group)));
        } catch (SqlError e) {
            throw ClusterClient.mayHaveBeenCarriedOut(e) ? lost(e) : e;
        }
    }

    void interrupt(int statement) {
        leaders.keySet().forEach(group -> interruptIn(group, statement));
    }

    private void interruptIn(int group, int statement) {
        attempt(() -> call(group, new ShardMessages.Interrupt(group, id, statement)));
    }

    void abandon() {
        leaders.keySet().forEach(this::abandonIn);
    }

    private void abandonIn(int group) {
        attempt(() -> call(group, new CommitMessages.Abandon(group, id)));
    }

    /// See [CommitMessages] for the protocol.
    ///
    /// @param sharesRows whether it has written rows that other sessions can read
    /// @param lease see [ClusterClient#commitTimestamp]
    /// @param check null unless the transaction is serializable
    void commit(
            List<CatalogMessages.Change> definitions,
            boolean sharesRows,
            long lease,
            @Nullable ReadCheck check) {
        if (!definitions.isEmpty() || leaders.size() > 1) {
            commitInTwoPhases(definitions, sharesRows, lease, check);
        } else if (!leaders.isEmpty()) {
            int group = leaders.firstKey();
            try {
                call(
                        group,
                        check == null
                                ? new CommitMessages.CommitAlone(group, id, lease)
                                : new CommitMessages.CommitValidated(group, check, lease, readers));
            } catch (SqlError e) {
                if (!ClusterClient.mayHaveBeenCarriedOut(e)) {
                    throw e;
                }
                fence(group, lease);
                throw unknown(e.getMessage());
            }
        }
    }

    /// A commit that is still on its way must not land after its client has looked for it, or another session has
    /// taken over its locks. If no leader can stop it, the end of its lease does.
    private void fence(int group, long lease) {
        try {
            client.callAgainIfLost(group, new CommitMessages.Fence(group, id));
        } catch (SqlError e) {
            if (lease != 0 && lockLease.number() == lease) {
                LOG.warn(
                        "Giving up this coordinator's lease to stop a commit in doubt: {}",
                        e.getMessage());
                attempt(lockLease::revoke);
            }
        }
    }

    private void commitInTwoPhases(
            List<CatalogMessages.Change> definitions,
            boolean sharesRows,
            long lease,
            @Nullable ReadCheck check) {
        Stream<Integer> catalog =
                definitions.isEmpty() ? Stream.empty() : Stream.of(Topology.CATALOG_GROUP);
        CommitParticipants participants =
                new CommitParticipants(
                        id, Stream.concat(catalog, leaders.keySet().stream()).toList());
        Decision proposal =
                new Decision(
                        participants, prepare(participants, definitions, sharesRows, lease, check));
        Decision decision = new Decision(participants, decide(proposal));
        if (definitions.isEmpty() && !areNear()) {
            client.scheduler().execute(() -> finish(decision));
        } else {
            finish(decision); // Table locks are held until the groups have any new definitions.
        }
        if (!decision.outcome().committed()) {
            throw SqlError.of(
                            SqlState.SERIALIZATION_FAILURE,
                            "could not serialize access because the commit was taken for abandoned")
                    .hint("Run the transaction again.");
        }
    }

    /// Returns the outcome to propose.
    private Outcome prepare(
            CommitParticipants participants,
            List<CatalogMessages.Change> definitions,
            boolean sharesRows,
            long lease,
            @Nullable ReadCheck check) {
        try {
            if (!definitions.isEmpty()) {
                client.call(
                        Topology.CATALOG_GROUP,
                        new CatalogMessages.PrepareCatalog(participants, definitions));
                catalogLease.announce();
            }
            forEach(
                    leaders.keySet(),
                    group -> call(group, new CommitMessages.Prepare(group, participants)));
            if (sharesRows && !definitions.isEmpty()) {
                client.callAgainIfLost(
                        Topology.CATALOG_GROUP, new CatalogMessages.HoldSnapshots(id));
            }
            long timestamp = client.commitTimestamp(id.coordinator(), lease);
            if (check != null) {
                callAll(
                        Lists.concat(leaders.keySet(), readers.keySet()),
                        group -> new CommitMessages.Validate(group, check, timestamp));
            }
            return new Outcome(timestamp);
        } catch (RuntimeException | Error e) {
            // Only this coordinator can propose a commit, so the abort needs no decision first.
            Decision abort = new Decision(participants, Outcome.ABORTED);
            briefly(
                    () -> {
                        attempt(() -> decideAbort(participants, abort));
                        finish(abort);
                    });
            SqlError error = SqlError.from(e);
            throw ClusterClient.mayHaveBeenCarriedOut(error) ? lost(error) : error;
        }
    }

    private void decideAbort(CommitParticipants participants, Decision abort) {
        client.callAgainIfLost(participants.decider(), new CommitMessages.Decide(abort));
    }

    /// Gives up waiting for work that may be stuck on a group without a leader, and lets it go on.
    private void briefly(Runnable work) {
        CompletableFuture.runAsync(work, client.scheduler())
                .completeOnTimeout(null, PATIENCE_WITH_CLEAN_UP.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }

    private Outcome decide(Decision proposal) {
        long remembered = client.scheduler().after(CommitRecovery.MEMORY);
        Outcome outcome;
        try {
            outcome =
                    client.callAgainIfLost(
                            proposal.participants().decider(), new CommitMessages.Decide(proposal));
        } catch (SqlError e) {
            throw unknown(e.getMessage());
        }
        // After so long, an abort may have been logged by a recovery that came after a forgotten
        // commit.
        boolean late = client.scheduler().hasPassed(remembered);
        if (outcome.equals(Outcome.FORGOTTEN) || (late && !outcome.committed())) {
            throw unknown("The deciding group no longer remembers it.");
        }
        return outcome;
    }

    private void finish(Decision decision) {
        forEach(decision.participants().followers(), group -> finishIn(group, decision));
    }

    /// Recovery finishes again what a power cut takes back. Later DDL counts on these definitions, so it cannot wait for that.
    private void finishIn(int group, Decision decision) {
        CommitMessages.Finish request =
                new CommitMessages.Finish(
                        group,
                        List.of(decision),
                        decision.participants().decider() == Topology.CATALOG_GROUP);
        attempt(() -> client.callAgainIfLost(group, request));
    }

    private static SqlError unknown(@Nullable String reason) {
        return SqlError.of(
                        SqlState.TRANSACTION_RESOLUTION_UNKNOWN,
                        "it is not known whether the transaction committed")
                .detail("%s", reason)
                .hint("It has committed everywhere or nowhere. Read its rows to find out.");
    }

    /// For what recovery does anyway if it is not done now.
    private void attempt(Runnable message) {
        try {
            message.run();
        } catch (RuntimeException e) {
            LOG.debug("Transaction {} is left to recovery", id, e);
        }
    }
}
