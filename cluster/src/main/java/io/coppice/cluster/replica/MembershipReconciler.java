package io.coppice.cluster.replica;

import io.coppice.catalog.model.Topology;
import io.coppice.cluster.client.ClusterClient;
import io.coppice.cluster.client.TopologyChange;
import io.coppice.cluster.replica.ReplicaMessages.Condition;
import io.coppice.consensus.Follower;
import io.coppice.consensus.Membership;
import io.coppice.consensus.Replica;
import io.coppice.engine.error.SqlError;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// While its replica leads, brings the group's voters into line with the topology, one step a round.
///
/// It keeps no plan of its own, so whoever leads next carries on. Copies are added before others are
/// taken away. A lost replica is put out and taken in again, which sends it a snapshot.
final class MembershipReconciler {
    private static final Logger LOG = LoggerFactory.getLogger(MembershipReconciler.class);

    /// A follower this many entries behind can take over at once.
    private static final long NEARLY_CAUGHT_UP = 500;

    /// For how many rounds the node that should lead must have been fit to.
    private static final int ROUNDS_FIT = 4;

    /// How many rounds a leader that has to go waits for its transactions to end.
    private static final int ROUNDS_POLITE = 10;

    private final Replica<?> replica;
    private final Membership membership;
    private final ReplicaService service;
    private final ClusterClient cluster;
    private CompletableFuture<?> change = CompletableFuture.completedFuture(true);
    private int roundsFit;
    private int roundsAsked;

    MembershipReconciler(Replica<?> replica, ReplicaService service, ClusterClient cluster) {
        this.replica = replica;
        this.service = service;
        this.cluster = cluster;
        membership = replica.membership();
    }

    void round() {
        Topology.ReplicaGroup plan = cluster.topology().findGroup(replica.group()).orElse(null);
        if (plan == null
                || cluster.node() == 0
                || !replica.seemsToLead()
                || !change.isDone()
                || !membership.isStable()) {
            roundsFit = 0;
            return;
        }
        Set<Integer> voters = membership.voters();
        Map<Integer, Condition> conditions = inspect(plan.holders());
        List<Integer> fit =
                membership.followers().stream()
                        .filter(follower -> isFit(follower) && isSound(conditions, follower))
                        .map(Follower::node)
                        .toList();
        if (service.isDamaged()) {
            fit.stream().findFirst().ifPresent(membership::handOver);
        } else if (!plan.settled()
                || !voters.equals(Set.copyOf(plan.nodes()))
                || conditions.containsValue(Condition.LOST)) {
            replica.serve();
            step(cluster.freshTopology(), voters, conditions, fit);
        } else if (replica.group() != Topology.CATALOG_GROUP) {
            yieldTo(plan.nodes().getFirst(), fit);
        }
    }

    private static boolean isSound(Map<Integer, Condition> conditions, Follower follower) {
        return conditions.get(follower.node()) == Condition.SOUND;
    }

    private boolean isFit(Follower follower) {
        return follower.responsive()
                && follower.matchIndex()
                        >= Math.max(0, membership.committedIndex() - NEARLY_CAUGHT_UP);
    }

    /// Nodes out of reach are left out.
    private Map<Integer, Condition> inspect(List<Integer> nodes) {
        Map<Integer, Condition> conditions = new HashMap<>();
        for (int node : nodes) {
            try {
                if (node != cluster.node()) {
                    conditions.put(
                            node,
                            cluster.callNode(
                                    node, new ReplicaMessages.Inspect(replica.group(), node)));
                }
            } catch (SqlError e) {
                LOG.debug("Node {} is out of reach", node, e);
            }
        }
        return conditions;
    }

    private void step(
            Topology topology,
            Set<Integer> voters,
            Map<Integer, Condition> conditions,
            List<Integer> fit) {
        Topology.ReplicaGroup plan = topology.findGroup(replica.group()).orElseThrow();
        List<Integer> others = voters.stream().filter(node -> node != cluster.node()).toList();
        for (int node : others) {
            boolean removed = topology.node(node).state() == Topology.State.REMOVED;
            if ((removed || conditions.get(node) == Condition.LOST)
                    && canDoWithout(node, voters, fit)
                    && (removed || isSound())) {
                LOG.warn(
                        "{} drops the replica on node {}, which is {}",
                        Topology.nameOf(plan.id()),
                        node,
                        removed ? "removed" : "damaged or missing");
                dismiss(topology, voters, node);
                return;
            }
        }
        List<Integer> missing =
                plan.nodes().stream().filter(node -> !voters.contains(node)).toList();
        Optional<Integer> leaving =
                others.stream().filter(node -> !plan.nodes().contains(node)).findFirst();
        if (!missing.isEmpty()) {
            Predicate<Integer> isReady =
                    node -> conditions.getOrDefault(node, Condition.UNREADY) != Condition.UNREADY;
            missing.stream()
                    .filter(isReady)
                    // A node at a voter's address would be counted twice.
                    .filter(node -> hasFreeAddress(topology, voters, node))
                    .findFirst()
                    .ifPresent(node -> admit(topology, voters, node));
        } else if (!plan.nodes().contains(cluster.node())) {
            plan.nodes().stream().filter(fit::contains).findFirst().ifPresent(this::leaveTo);
        } else if (leaving.isPresent()) {
            leaving.filter(node -> canDoWithout(node, voters, fit))
                    .ifPresent(node -> dismiss(topology, voters, node));
        } else if (!plan.settled()) {
            cluster.change(new TopologyChange.Arrived(plan.id(), plan.epoch()));
        }
    }

    private static boolean hasFreeAddress(Topology topology, Set<Integer> voters, int node) {
        return voters.stream()
                .noneMatch(
                        voter ->
                                topology.node(voter)
                                        .address()
                                        .equals(topology.node(node).address()));
    }

    /// Whether the others that are fit, with this one, are a majority of those who would remain.
    private static boolean canDoWithout(int node, Set<Integer> voters, List<Integer> fit) {
        return 2 * (1 + fit.stream().filter(other -> other != node).count()) > voters.size() - 1;
    }

    /// No copy is made from a damaged one, nor dropped for its sake.
    private boolean isSound() {
        return service.verify().isEmpty();
    }

    private void admit(Topology topology, Set<Integer> voters, int node) {
        if (!service.canBeFollowed() || !isSound()) {
            return;
        }
        if (voters.size() == 1) {
            membership.readdress(Replicas.member(topology.node(cluster.node())));
        }
        try {
            replica.snapshot();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        cluster.callNode(
                node,
                new ReplicaMessages.OpenReplica(replica.group(), node, membership.standing()));
        changeTo(topology, Stream.concat(voters.stream(), Stream.of(node)));
    }

    private void dismiss(Topology topology, Set<Integer> voters, int node) {
        changeTo(topology, voters.stream().filter(voter -> voter != node));
    }

    private void changeTo(Topology topology, Stream<Integer> voters) {
        change =
                membership
                        .change(voters.map(node -> Replicas.member(topology.node(node))).toList())
                        .whenComplete((_, failure) -> noteFailure(failure));
    }

    private void noteFailure(Throwable failure) {
        if (failure != null) {
            LOG.info(
                    "A change of the voters of {} will be tried again",
                    Topology.nameOf(replica.group()),
                    failure);
        }
    }

    private void leaveTo(int successor) {
        if (!service.whenQuiet(() -> membership.handOver(successor))
                && ++roundsAsked > ROUNDS_POLITE) {
            roundsAsked = 0;
            membership.handOver(successor);
        }
    }

    /// Spreading the leaders is never worth a transaction.
    private void yieldTo(int preferred, List<Integer> fit) {
        roundsFit = fit.contains(preferred) ? roundsFit + 1 : 0;
        if (roundsFit >= ROUNDS_FIT && !service.whenQuiet(() -> membership.handOver(preferred))) {
            roundsFit = -5 * ROUNDS_FIT;
        }
    }
}
