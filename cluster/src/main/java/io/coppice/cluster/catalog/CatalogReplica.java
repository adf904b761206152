package io.coppice.cluster.catalog;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Topology;
import io.coppice.cluster.client.CatalogMessages;
import io.coppice.cluster.client.CatalogMessages.Counter;
import io.coppice.cluster.client.ClusterClient;
import io.coppice.cluster.client.LeadershipErrors;
import io.coppice.cluster.client.NodeFolder;
import io.coppice.cluster.client.PeriodicTask;
import io.coppice.cluster.client.Scheduler;
import io.coppice.cluster.client.TopologyChange;
import io.coppice.cluster.commit.CommitParticipants;
import io.coppice.cluster.commit.Decision;
import io.coppice.cluster.commit.Outcome;
import io.coppice.cluster.commit.TransactionId;
import io.coppice.cluster.lease.CoordinatorLease;
import io.coppice.cluster.lease.LeaseExpiry;
import io.coppice.cluster.lease.RenewLease;
import io.coppice.cluster.recovery.CommitRecovery;
import io.coppice.cluster.replica.ReplicaService;
import io.coppice.consensus.Durability;
import io.coppice.consensus.NotLeader;
import io.coppice.consensus.Replica;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.transport.Done;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// One replica of the catalog, and what it does while it leads.
final class CatalogReplica implements ReplicaService {
    private static final Logger LOG = LoggerFactory.getLogger(CatalogReplica.class);

    private static final int PIECE_BYTES = 1 << 20;

    private final Replica<CatalogCommand> log;
    private final CatalogMachine machine;
    private final SnapshotHorizon horizon;
    private final SnapshotBarrier barrier;
    private final LeaseExpiry leases;
    private final PasswordGuard guard;
    private final NodeFolder folder;
    private final Map<Counter, CounterAllocator> numbers = new EnumMap<>(Counter.class);
    private final SequenceAllocator sequences;
    private final PeriodicTask recovery;
    private final PeriodicTask revocation;

    CatalogReplica(
            Replica<CatalogCommand> log,
            ClusterClient cluster,
            PasswordGuard guard,
            NodeFolder folder) {
        this.folder = folder;
        this.log = log;
        this.guard = guard;
        machine = (CatalogMachine) log.machine();
        for (Counter counter : Counter.values()) {
            numbers.put(
                    counter,
                    new CounterAllocator(
                            log, counter, counter == Counter.TIMESTAMP ? 1 << 24 : 256));
        }
        Scheduler clock = cluster.scheduler();
        horizon = new SnapshotHorizon(clock::nanos);
        barrier = new SnapshotBarrier(machine::prepared);
        leases = new LeaseExpiry(clock);
        sequences = new SequenceAllocator(log, machine, clock);
        revocation =
                PeriodicTask.every(
                        CoordinatorLease.ROUND,
                        "lease-expiry",
                        () ->
                                leases.due(log.serve(), machine.topology(), cluster.node())
                                        .forEach(this::change));
        CommitRecovery rounds = new CommitRecovery(new Unfinished(), cluster);
        recovery =
                PeriodicTask.every(
                        Duration.ofMillis(250),
                        "catalog-recovery",
                        () -> {
                            log.serve();
                            rounds.run();
                        });
    }

    CatalogMessages.Enrolled enrol(CatalogMessages.Enrol request) {
        log.serve();
        TopologyChange.Register node = request.node();
        if (request.cluster() != null && !request.cluster().equals(machine.cluster())) {
            throw SqlError.of(
                    SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE,
                    "the data of node %s belongs to another cluster",
                    node.address());
        }
        guard.checkArrival(node, machine.catalog());
        Topology topology = change(node);
        int id =
                topology.nodes().stream()
                        .filter(known -> node.identity().equals(known.identity()))
                        .findFirst()
                        .orElseThrow()
                        .id();
        return new CatalogMessages.Enrolled(requireNonNull(machine.cluster()), id, topology);
    }

    /// A change that is refused or changes nothing is not logged.
    Topology change(TopologyChange change) {
        Topology before = topology();
        if (TopologyPlanner.after(before, change).equals(before)) {
            return machine.topology();
        }
        TopologyChange logged = folder.isUpgraded() ? change : inFormatOne(change, before);
        if (log.submit(new CatalogCommand.TopologyChanged(logged, UUID.randomUUID()))
                instanceof SqlError.Report refusal) {
            throw refusal.toError();
        }
        return machine.topology();
    }

    /// The earlier release can read the log until the upgrade is done. It knows no revocation, but a registration
    /// ends a lease too.
    private static TopologyChange inFormatOne(TopologyChange change, Topology topology) {
        return change instanceof TopologyChange.RevokeLease(int node, _)
                ? TopologyChange.Register.again(topology.node(node), false)
                : change;
    }

    Topology topology() {
        log.serve();
        return machine.topology();
    }

    CatalogMessages.News hear(CatalogMessages.Heartbeat beat) {
        long term = log.serve();
        Topology topology = machine.topology();
        List<Integer> coordinators =
                topology.nodes(Topology.Role.COORDINATOR).stream().map(Topology.Node::id).toList();
        long oldest = horizon.hear(term, coordinators, beat.node(), beat.oldestSnapshot());
        return new CatalogMessages.News(topology, oldest, guard.hasPassword(machine.catalog()));
    }

    boolean renew(RenewLease request) {
        return leases.renew(log.serve(), machine.topology(), request);
    }

    /// The timestamps are given while the version is the newest. So they are later than every commit
    /// that it holds, and earlier than every write that was planned with the next.
    CatalogMessages.Moment takeTimestamps(int count) {
        while (true) {
            log.serve();
            long version = machine.catalog().version();
            long first = take(Counter.TIMESTAMP, count);
            boolean settled = machine.isSettled();
            boolean readable = settled || barrier.isOpen(log.serve());
            if (machine.catalog().version() == version) {
                return new CatalogMessages.Moment(
                        first, version, machine.topology().version(), settled, readable);
            }
        }
    }

    Done holdSnapshots(TransactionId transaction) {
        log.serve();
        barrier.closeFor(transaction);
        return Done.DONE;
    }

    CatalogMessages.Moment awaitSnapshot() {
        return barrier.pass(log.serve(), () -> takeTimestamps(1));
    }

    long take(Counter counter, int count) {
        return requireNonNull(numbers.get(counter)).take(count);
    }

    CatalogMessages.CatalogUpdate read(long since) {
        log.serve();
        return machine.updateSince(since);
    }

    CatalogMessages.Undecided undecided() {
        log.serve();
        return new CatalogMessages.Undecided(machine.undecidedEntries());
    }

    SequenceAllocator sequences() {
        return sequences;
    }

    Done prepare(CatalogMessages.PrepareCatalog request) {
        guard.checkChanges(request.changes(), topology());
        CatalogCommand entry =
                new CatalogCommand.Prepared(request.participants(), request.changes());
        TransactionId transaction = request.participants().transaction();
        barrier.notePreparing(transaction, log.serve());
        if (submitInPieces(entry) instanceof Optional<?> refusal && refusal.isPresent()) {
            barrier.noteEnded(transaction);
            throw SqlError.of(
                            SqlState.SERIALIZATION_FAILURE,
                            "could not serialize access due to concurrent DDL")
                    .detail("%s", refusal.get());
        }
        return Done.DONE;
    }

    /// Logs a command of any size.
    private Object submitInPieces(CatalogCommand command) {
        byte[] encoded = machine.encode(command);
        if (encoded.length <= PIECE_BYTES) {
            return log.await(log.submitEncoded(command, encoded, Durability.IMMEDIATE));
        }
        long term = log.serve();
        UUID name = UUID.randomUUID();
        for (int start = 0; start < encoded.length; start += PIECE_BYTES) {
            byte[] bytes =
                    Arrays.copyOfRange(
                            encoded, start, Math.min(encoded.length, start + PIECE_BYTES));
            log.submit(new CatalogCommand.Piece(term, name, bytes));
        }
        Object answer = log.submit(new CatalogCommand.Oversized(term, name));
        if (answer.equals(false)) {
            throw LeadershipErrors.notLeading(Topology.CATALOG_GROUP);
        }
        return answer;
    }

    Outcome decide(Decision proposal) {
        Outcome outcome = (Outcome) log.submit(new CatalogCommand.Decided(proposal));
        barrier.noteEnded(proposal.transaction());
        return outcome;
    }

    @Override
    public void close() {
        recovery.stop();
        revocation.stop();
        try {
            sequences.settle();
        } catch (NotLeader | SqlError e) {
            LOG.debug("Sequences will skip some values", e);
        }
    }

    /// The catalog holds no locks for open transactions, and prepares before any other group does.
    private final class Unfinished implements CommitRecovery.Participant {
        @Override
        public int group() {
            return Topology.CATALOG_GROUP;
        }

        @Override
        public Collection<TransactionId> open() {
            return List.of();
        }

        @Override
        public Collection<CommitParticipants> prepared() {
            return machine.prepared();
        }

        @Override
        public Collection<Decision> decisions() {
            return machine.decisions();
        }

        @Override
        public void abandon(TransactionId transaction) {
            throw new IllegalArgumentException(transaction + " is not open in the catalog");
        }

        @Override
        public void forget(List<TransactionId> transactions) {
            log.submit(new CatalogCommand.Forgotten(transactions));
        }
    }
}
