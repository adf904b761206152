package io.coppice.cluster.client;

import io.coppice.catalog.model.Topology;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.transport.Address;
import io.coppice.transport.Transport;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Finds and remembers the leader of each group. All its holders are asked at once, so one that is
/// silent holds up nobody.
final class LeaderCache {
    private static final Duration LONGEST_PAUSE = Duration.ofMillis(25);

    /// Questions must not take the time that busy nodes need for their election.
    private static final Duration LONGEST_REST = Duration.ofMillis(100);

    /// @param identity that of the node expected at the address, if it is known
    private record Candidate(int group, Address address, @Nullable UUID identity) {}

    private final Transport transport;
    private final List<Address> coordinators;
    private final Supplier<Topology> topology;
    private final Map<Integer, Address> known = new ConcurrentHashMap<>();
    private final Set<Candidate> beingAsked = ConcurrentHashMap.newKeySet();
    private final Map<Candidate, String> excuses = new ConcurrentHashMap<>();
    private final Map<Candidate, Long> restNanos = new ConcurrentHashMap<>();
    private final Scheduler scheduler;
    private volatile @Nullable String stoppedBecause;

    LeaderCache(
            Transport transport,
            List<Address> coordinators,
            Supplier<Topology> topology,
            Scheduler scheduler) {
        this.scheduler = scheduler;
        this.transport = transport;
        this.coordinators = coordinators;
        this.topology = topology;
    }

    @Nullable Address lastKnown(int group) {
        return known.get(group);
    }

    /// @throws SqlError 57P03 if none has answered by the deadline
    Address find(int group, long deadlineNanos) {
        for (int attempt = 0; ; attempt++) {
            Address leader = known.get(group);
            if (leader != null) {
                return leader;
            }
            askAround(group);
            pause(group, attempt, deadlineNanos);
        }
    }

    /// Has the holders asked in the background.
    void askAround(int group) {
        for (Candidate candidate : candidates(group)) {
            if (beingAsked.add(candidate)) {
                scheduler.execute(() -> ask(candidate));
            }
        }
    }

    private void ask(Candidate candidate) {
        try {
            transport.call(
                    candidate.address(),
                    new ClusterClient.AreYouLeader(candidate.group(), candidate.identity()));
            known.put(candidate.group(), candidate.address());
            excuses.remove(candidate);
            restNanos.remove(candidate);
        } catch (SqlError e) {
            doubt(candidate.group(), candidate.address());
            excuses.put(
                    candidate,
                    e.state() == SqlState.NOT_LEADER
                            ? "It does not lead."
                            : e.report()
                                    .fields()
                                    .getOrDefault(SqlError.Field.DETAIL, e.report().message()));
            long rest =
                    restNanos.merge(
                            candidate,
                            TimeUnit.MILLISECONDS.toNanos(1),
                            (last, _) -> Math.min(LONGEST_REST.toNanos(), last * 3 / 2));
            scheduler.sleep(Duration.ofNanos(rest));
        } finally {
            beingAsked.remove(candidate);
        }
    }

    private List<Candidate> candidates(int group) {
        List<Topology.Node> holders = topology.get().members(group);
        Stream<Candidate> seeds =
                (group == Topology.CATALOG_GROUP ? coordinators : List.<Address>of())
                        .stream()
                                .filter(seed -> isUnlisted(seed, holders))
                                .map(seed -> new Candidate(group, seed, null));
        return Stream.concat(
                        holders.stream()
                                .map(node -> new Candidate(group, node.address(), node.identity())),
                        seeds)
                .toList();
    }

    private static boolean isUnlisted(Address seed, List<Topology.Node> holders) {
        return holders.stream().noneMatch(node -> node.address().equals(seed));
    }

    void doubt(int group, Address node) {
        known.remove(group, node);
    }

    void doubtReplicaGroups() {
        known.keySet().removeIf(group -> group != Topology.CATALOG_GROUP);
    }

    /// Waits a little before another attempt, or gives up.
    void pause(int group, int attempt, long deadlineNanos) {
        requireRunning();
        if (scheduler.hasPassed(deadlineNanos)) {
            List<Candidate> candidates = candidates(group);
            String reasons =
                    candidates.stream().map(this::excuseOf).collect(Collectors.joining("\n"));
            throw SqlError.of(
                            SqlState.CANNOT_CONNECT_NOW,
                            "%s has no leader among its nodes %s",
                            Topology.nameOf(group),
                            candidates.stream()
                                    .map(candidate -> candidate.address().toString())
                                    .collect(Collectors.joining(", ")))
                    .detail("%s", reasons)
                    .hint("A majority of them must be running and able to reach each other.");
        }
        long growing = TimeUnit.MICROSECONDS.toNanos(250) * (attempt + 1L);
        scheduler.sleep(Duration.ofNanos(Math.min(LONGEST_PAUSE.toNanos(), growing)));
    }

    private String excuseOf(Candidate candidate) {
        return candidate.address() + ": " + excuses.getOrDefault(candidate, "It has not answered.");
    }

    void requireRunning() {
        String reason = stoppedBecause;
        if (reason != null) {
            throw SqlError.of(SqlState.ADMIN_SHUTDOWN, "%s", reason);
        }
    }

    void stop(String reason) {
        if (stoppedBecause == null) {
            stoppedBecause = reason;
        }
    }
}
