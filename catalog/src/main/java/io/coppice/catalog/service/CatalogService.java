package io.coppice.catalog.service;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.client.CatalogMessages;
import io.coppice.catalog.client.CatalogMessages.CatalogContent;
import io.coppice.catalog.client.CatalogMessages.Counter;
import io.coppice.catalog.client.CatalogMessages.FormGroups;
import io.coppice.catalog.client.CatalogMessages.Heartbeat;
import io.coppice.catalog.client.CatalogMessages.Membership;
import io.coppice.catalog.client.CatalogMessages.Moment;
import io.coppice.catalog.client.CatalogMessages.News;
import io.coppice.catalog.client.CatalogMessages.NextValue;
import io.coppice.catalog.client.CatalogMessages.PrepareCatalog;
import io.coppice.catalog.client.CatalogMessages.ReadCatalog;
import io.coppice.catalog.client.CatalogMessages.Register;
import io.coppice.catalog.client.CatalogMessages.SetValue;
import io.coppice.catalog.client.CatalogMessages.TakeNumbers;
import io.coppice.catalog.client.CatalogMessages.TakeTimestamps;
import io.coppice.catalog.client.Chore;
import io.coppice.catalog.client.ClusterClient;
import io.coppice.catalog.client.Leadership;
import io.coppice.catalog.commit.Ballot;
import io.coppice.catalog.commit.CommitMessages.Decide;
import io.coppice.catalog.commit.Decision;
import io.coppice.catalog.commit.Outcome;
import io.coppice.catalog.commit.TransactionId;
import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Entry;
import io.coppice.catalog.model.Topology;
import io.coppice.catalog.recovery.Recovery;
import io.coppice.consensus.ConsensusServer;
import io.coppice.consensus.Member;
import io.coppice.consensus.NotLeader;
import io.coppice.consensus.Replica;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.transport.Address;
import io.coppice.transport.Done;
import io.coppice.transport.Request;
import io.coppice.transport.Transport;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// One coordinator's replica of the catalog. It answers requests while it leads.
public final class CatalogService implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(CatalogService.class);

    private final CatalogMachine machine = new CatalogMachine();
    private final Horizon horizon = new Horizon(System::nanoTime);
    private final Transport transport;
    private final ConsensusServer<CatalogCommand> server;
    private final Replica<CatalogCommand> log;
    private final Map<Counter, NumberSource> numbers = new EnumMap<>(Counter.class);
    private final Sequences sequences;
    private final Chore recovery;

    /// @param coordinators all of them, this one included. With several, each replicates on its port plus one
    public CatalogService(Path folder, List<Address> coordinators, ClusterClient cluster)
            throws IOException {
        transport = cluster.transport();
        List<Address> peers =
                coordinators.stream().sorted(Comparator.comparing(Address::toString)).toList();
        Address own = transport.address();
        boolean alone = peers.size() == 1;
        server =
                new ConsensusServer<>(
                        new ConsensusServer.Options(
                                peers.indexOf(own),
                                folder,
                                own.host(),
                                alone ? 0 : own.port() + 1,
                                alone),
                        _ -> machine);
        log =
                server.join(
                        Topology.CATALOG_GROUP,
                        peers.stream()
                                .map(
                                        peer ->
                                                new Member(
                                                        peers.indexOf(peer),
                                                        peer.host()
                                                                + ":"
                                                                + (alone ? 0 : peer.port() + 1)))
                                .toList());
        for (Counter counter : Counter.values()) {
            numbers.put(
                    counter,
                    new NumberSource(log, counter, counter == Counter.TIMESTAMP ? 1 << 24 : 256));
        }
        sequences = new Sequences(log, machine);
        answerRequests();
        Recovery rounds = new Recovery(new Unfinished(), cluster, System::nanoTime);
        recovery =
                Chore.every(
                        Duration.ofMillis(250),
                        "catalog-recovery",
                        () -> {
                            log.serve();
                            rounds.run();
                        });
    }

    private void answerRequests() {
        answer(Register.class, this::register);
        answer(FormGroups.class, this::formGroups);
        answer(Heartbeat.class, this::hear);
        answer(TakeTimestamps.class, this::takeTimestamps);
        answer(
                TakeNumbers.class,
                request -> requireNonNull(numbers.get(request.counter())).take(request.count()));
        answer(ReadCatalog.class, _ -> readCatalog());
        answer(NextValue.class, request -> sequences.next(request.sequence()));
        answer(CatalogMessages.PeekValue.class, request -> sequences.peek(request.sequence()));
        answer(
                SetValue.class,
                request -> {
                    sequences.set(request.sequence(), request.value(), request.called());
                    return Done.DONE;
                });
        answer(PrepareCatalog.class, this::prepare);
        answer(
                Decide.class,
                request -> (Outcome) log.submit(new CatalogCommand.Decided(request.proposal())));
    }

    private <R, Q extends Request<R>> void answer(Class<Q> type, Function<Q, R> handler) {
        transport.handle(type, Leadership.reporting(handler));
    }

    private Membership register(Register node) {
        log.serve();
        if (node.cluster() != null && !node.cluster().equals(machine.cluster())) {
            throw SqlError.of(
                    SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE,
                    "the data of node %s belongs to another cluster",
                    node.address());
        }
        int id = (Integer) log.submit(new CatalogCommand.AddNode(node, UUID.randomUUID()));
        return new Membership(requireNonNull(machine.cluster()), id, machine.topology());
    }

    private Done formGroups(FormGroups request) {
        log.serve();
        Topology topology = machine.topology();
        if (topology.groups().isEmpty()
                && topology.nodes(Topology.Role.DATANODE).size()
                        >= Math.max(request.datanodes(), request.replicas())) {
            log.submit(new CatalogCommand.AddGroups(request.replicas()));
        }
        return Done.DONE;
    }

    private News hear(Heartbeat beat) {
        long term = log.serve();
        Topology topology = machine.topology();
        List<Integer> coordinators =
                topology.nodes(Topology.Role.COORDINATOR).stream().map(Topology.Node::id).toList();
        return new News(
                topology, horizon.hear(term, coordinators, beat.node(), beat.oldestSnapshot()));
    }

    /// The version is read first, so that the timestamp is later than every commit that it holds.
    private Moment takeTimestamps(TakeTimestamps request) {
        log.serve();
        long version = machine.catalog().version();
        return new Moment(
                requireNonNull(numbers.get(Counter.TIMESTAMP)).take(request.count()), version);
    }

    private CatalogContent readCatalog() {
        log.serve();
        Catalog catalog = machine.catalog();
        return new CatalogContent(catalog.version(), catalog.all(Entry.class));
    }

    private Done prepare(PrepareCatalog request) {
        CatalogCommand entry = new CatalogCommand.Prepared(request.ballot(), request.changes());
        byte[] encoded = machine.encode(entry);
        if (encoded.length > Replica.MAX_ENTRY_BYTES) {
            throw SqlError.of(
                            SqlState.PROGRAM_LIMIT_EXCEEDED,
                            "the transaction changes too many definitions")
                    .hint("Spread its DDL over several transactions.");
        }
        if (log.await(log.submitEncoded(entry, encoded)) instanceof Optional<?> refusal
                && refusal.isPresent()) {
            throw SqlError.of(
                            SqlState.SERIALIZATION_FAILURE,
                            "could not serialize access due to concurrent DDL")
                    .detail("%s", refusal.get());
        }
        return Done.DONE;
    }

    @Override
    public void close() throws IOException {
        recovery.close();
        try {
            sequences.settle();
        } catch (NotLeader | SqlError e) {
            LOG.debug("Sequences will skip some values", e);
        }
        server.close();
    }

    /// The catalog holds no locks for open transactions, and prepares before any other group does.
    private final class Unfinished implements Recovery.Participant {
        @Override
        public int group() {
            return Topology.CATALOG_GROUP;
        }

        @Override
        public Collection<TransactionId> open() {
            return List.of();
        }

        @Override
        public Collection<Ballot> prepared() {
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
