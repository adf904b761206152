package io.coppice.cluster.recovery;

import io.coppice.cluster.client.ClusterClient;
import io.coppice.cluster.client.Scheduler;
import io.coppice.cluster.commit.CommitMessages.Decide;
import io.coppice.cluster.commit.CommitMessages.Finish;
import io.coppice.cluster.commit.CommitMessages.StillRunning;
import io.coppice.cluster.commit.CommitParticipants;
import io.coppice.cluster.commit.Decision;
import io.coppice.cluster.commit.Outcome;
import io.coppice.cluster.commit.TransactionId;
import io.coppice.engine.error.SqlError;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/// Ends, on a group's leader, what coordinators have left unfinished. One thread calls [#run] in turn.
///
/// Nothing here relies on its timing: a coordinator that was only slow finds that the first logged
/// decision has won.
public final class CommitRecovery {
    /// How long a coordinator may be out of reach before its open transactions are dropped.
    /// Writers of their rows wait this long after its death, so it is near the length of a failover.
    private static final Duration ABSENCE = Duration.ofSeconds(3);

    /// How long a decision stays, for a coordinator that lost the answer to ask again.
    public static final Duration MEMORY = Duration.ofSeconds(15);

    private static final int MAX_BATCH = 5000;

    /// The group that is looked after.
    public interface Participant {
        int group();

        /// Transactions that hold locks and have not begun to commit.
        Collection<TransactionId> open();

        Collection<CommitParticipants> prepared();

        /// The decisions logged here, but for those whose prepare may still be on its way to the log.
        Collection<Decision> decisions();

        void abandon(TransactionId transaction);

        void forget(List<TransactionId> transactions);
    }

    private final Participant participant;
    private final ClusterClient cluster;
    private final Scheduler clock;
    private final Map<Integer, Long> absentSince = new HashMap<>();
    private Set<TransactionId> seenLastRound = Set.of();
    private Map<TransactionId, Long> decidedSince = Map.of();

    public CommitRecovery(Participant participant, ClusterClient cluster) {
        this.participant = participant;
        this.cluster = cluster;
        clock = cluster.scheduler();
    }

    /// One round. It leaves alone the transactions that have begun since the round before.
    public void run() {
        List<CommitParticipants> prepared = List.copyOf(participant.prepared());
        List<TransactionId> open = List.copyOf(participant.open());
        Set<TransactionId> present = new HashSet<>(open);
        prepared.forEach(participants -> present.add(participants.transaction()));
        Set<TransactionId> orphans =
                orphansAmong(present.stream().filter(seenLastRound::contains).toList());
        seenLastRound = present;

        open.stream().filter(orphans::contains).filter(this::mayDrop).forEach(participant::abandon);
        prepared.stream()
                .filter(participants -> orphans.contains(participants.transaction()))
                .forEach(this::resolve);
        spreadOldDecisions();
    }

    private Set<TransactionId> orphansAmong(List<TransactionId> candidates) {
        Set<TransactionId> orphans = new HashSet<>(candidates);
        Map<Integer, List<TransactionId>> byCoordinator =
                candidates.stream().collect(Collectors.groupingBy(TransactionId::coordinator));
        absentSince.keySet().retainAll(byCoordinator.keySet());
        byCoordinator.forEach(
                (coordinator, transactions) -> {
                    try {
                        cluster.callNode(coordinator, new StillRunning(transactions))
                                .transactions()
                                .forEach(orphans::remove);
                        absentSince.remove(coordinator);
                    } catch (SqlError _) {
                        absentSince.putIfAbsent(coordinator, clock.nanos());
                    }
                });
        return orphans;
    }

    private boolean mayDrop(TransactionId orphan) {
        Long since = absentSince.get(orphan.coordinator());
        return since == null || clock.nanos() - since > ABSENCE.toNanos();
    }

    /// Logs an abort before undoing anything, and so learns of a commit that came first.
    private void resolve(CommitParticipants participants) {
        Outcome outcome =
                cluster.callAgainIfLost(
                        participants.decider(),
                        new Decide(new Decision(participants, Outcome.ABORTED)));
        if (participants.decider() != participant.group()) {
            cluster.callAgainIfLost(
                    participant.group(),
                    new Finish(
                            participant.group(),
                            List.of(new Decision(participants, outcome)),
                            true));
        }
    }

    private void spreadOldDecisions() {
        long now = clock.nanos();
        Map<TransactionId, Long> since = new HashMap<>();
        List<Decision> old = new ArrayList<>();
        for (Decision decision : participant.decisions()) {
            long first = decidedSince.getOrDefault(decision.transaction(), now);
            since.put(decision.transaction(), first);
            if (now - first > MEMORY.toNanos() && old.size() < MAX_BATCH) {
                old.add(decision);
            }
        }
        decidedSince = since;
        if (!old.isEmpty()) {
            Map<Integer, List<Decision>> byGroup = new HashMap<>();
            for (Decision decision : old) {
                for (int group : decision.participants().followers()) {
                    byGroup.computeIfAbsent(group, _ -> new ArrayList<>()).add(decision);
                }
            }
            byGroup.forEach(
                    (group, decisions) ->
                            cluster.callAgainIfLost(group, new Finish(group, decisions, true)));
            participant.forget(old.stream().map(Decision::transaction).toList());
        }
    }
}
