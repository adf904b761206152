package io.coppice.catalog.service;

import io.coppice.catalog.client.CatalogMessages;
import io.coppice.catalog.client.CatalogMessages.Change;
import io.coppice.catalog.client.CatalogMessages.Counter;
import io.coppice.catalog.commit.Ballot;
import io.coppice.catalog.commit.Decision;
import io.coppice.catalog.commit.Outcome;
import io.coppice.catalog.commit.TransactionId;
import io.coppice.catalog.model.Access;
import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Database;
import io.coppice.catalog.model.Entry;
import io.coppice.catalog.model.Role;
import io.coppice.catalog.model.Schema;
import io.coppice.catalog.model.Sequence;
import io.coppice.catalog.model.SequencePosition;
import io.coppice.catalog.model.Topology;
import io.coppice.catalog.service.CatalogCommand.Prepared;
import io.coppice.consensus.Machine;
import io.coppice.engine.serial.Serial;
import io.coppice.transport.Done;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The catalog's replicated state. It is small, so it lives in memory and a snapshot is one file.
final class CatalogMachine implements Machine<CatalogCommand> {
    private static final int FORMAT = 1;
    private static final long DEFAULT_DATABASE_OID = 5;
    private static final long PUBLIC_SCHEMA_OID = 2200;
    private static final long FIRST_SHARD_ID = 1001;

    private record Logged(int format, CatalogCommand command) {}

    private record Image(
            int format,
            long appliedIndex,
            @Nullable UUID cluster,
            Topology topology,
            long version,
            List<Entry> entries,
            Map<Counter, Long> counters,
            Map<Long, SequencePosition> sequences,
            List<Prepared> prepared,
            List<Decision> decisions) {}

    private final Map<Counter, Long> counters =
            new EnumMap<>(
                    Map.of(
                            Counter.TIMESTAMP,
                            1L,
                            Counter.OID,
                            Entry.FIRST_USER_OID,
                            Counter.SHARD,
                            FIRST_SHARD_ID));
    private final Map<Long, SequencePosition> sequences = new ConcurrentHashMap<>();
    private final Map<TransactionId, Prepared> prepared = new ConcurrentHashMap<>();
    private final Map<TransactionId, Decision> decisions = new ConcurrentHashMap<>();
    private volatile @Nullable UUID cluster;
    private volatile Topology topology = new Topology(0, List.of(), List.of());
    private volatile Catalog catalog =
            new Catalog(
                    1,
                    Stream.concat(
                                    Role.predefined().stream(),
                                    Stream.of(
                                            new Database(
                                                    DEFAULT_DATABASE_OID, Database.DEFAULT_NAME),
                                            new Schema(
                                                    PUBLIC_SCHEMA_OID,
                                                    DEFAULT_DATABASE_OID,
                                                    Schema.PUBLIC),
                                            Access.ofPublicSchema(PUBLIC_SCHEMA_OID)))
                            .toList());
    private long appliedIndex = -1;

    Catalog catalog() {
        return catalog;
    }

    Topology topology() {
        return topology;
    }

    @Nullable UUID cluster() {
        return cluster;
    }

    @Nullable SequencePosition sequence(long counter) {
        return sequences.get(counter);
    }

    List<Ballot> prepared() {
        return prepared.values().stream().map(Prepared::ballot).toList();
    }

    Collection<Decision> decisions() {
        return decisions.values();
    }

    @Override
    public Object apply(Position position, CatalogCommand command) {
        appliedIndex = position.index();
        return switch (command) {
            case CatalogCommand.AddNode(var node, var newCluster) -> addNode(node, newCluster);
            case CatalogCommand.AddGroups(int replicas) -> addGroups(replicas);
            case CatalogCommand.Reserve(var counter, long count) ->
                    counters.merge(counter, count, Long::sum) - count;
            case CatalogCommand.MoveSequence move ->
                    move.term() == position.term() && moveSequence(move);
            case Prepared entry -> prepare(entry);
            case CatalogCommand.Decided(var proposal) -> decide(proposal);
            case CatalogCommand.Forgotten(var transactions) ->
                    decisions.keySet().removeAll(Set.copyOf(transactions));
        };
    }

    private int addNode(CatalogMessages.Register node, UUID newCluster) {
        cluster = Objects.requireNonNullElse(cluster, newCluster);
        List<Topology.Node> nodes = new ArrayList<>(topology.nodes());
        int id =
                nodes.stream()
                        .filter(known -> known.identity().equals(node.identity()))
                        .mapToInt(Topology.Node::id)
                        .findFirst()
                        .orElse(nodes.stream().mapToInt(Topology.Node::id).max().orElse(0) + 1);
        nodes.removeIf(known -> known.id() == id);
        nodes.add(new Topology.Node(id, node.identity(), node.role(), node.address()));
        nodes.sort(Comparator.comparingInt(Topology.Node::id));
        topology = new Topology(topology.version() + 1, List.copyOf(nodes), topology.groups());
        return id;
    }

    /// One group for each datanode, held by it and the nodes after it.
    private Done addGroups(int replicas) {
        if (topology.groups().isEmpty()) {
            List<Topology.Node> nodes = topology.nodes(Topology.Role.DATANODE);
            List<Topology.ReplicaGroup> groups =
                    IntStream.range(0, nodes.size())
                            .mapToObj(
                                    first ->
                                            new Topology.ReplicaGroup(
                                                    first + 1,
                                                    IntStream.range(first, first + replicas)
                                                            .mapToObj(
                                                                    i ->
                                                                            nodes.get(
                                                                                            i
                                                                                                    % nodes
                                                                                                            .size())
                                                                                    .id())
                                                            .toList()))
                            .toList();
            topology = new Topology(topology.version() + 1, topology.nodes(), groups);
        }
        return Done.DONE;
    }

    private boolean moveSequence(CatalogCommand.MoveSequence move) {
        sequences.put(move.counter(), move.position());
        return true;
    }

    /// Returns the reason for a refusal, if there is one.
    private Optional<String> prepare(Prepared entry) {
        if (decisions.containsKey(entry.ballot().transaction())) {
            return Optional.of("The transaction has been rolled back.");
        }
        List<Change> held =
                prepared.values().stream().flatMap(other -> other.changes().stream()).toList();
        Optional<String> conflict = CatalogChanges.conflict(catalog, held, entry.changes());
        if (conflict.isEmpty()) {
            prepared.put(entry.ballot().transaction(), entry);
        }
        return conflict;
    }

    private Outcome decide(Decision proposal) {
        Decision first = decisions.get(proposal.transaction());
        if (first != null) {
            return first.outcome();
        }
        Prepared entry = prepared.remove(proposal.transaction());
        if (proposal.outcome().committed()) {
            if (entry == null) {
                return Outcome.FORGOTTEN;
            }
            commit(entry.changes());
        }
        decisions.put(proposal.transaction(), proposal);
        return proposal.outcome();
    }

    private void commit(List<Change> changes) {
        catalog = catalog.with(CatalogChanges.asMap(changes.stream()), catalog.version() + 1);
        for (Change change : changes) {
            if (change.before() instanceof Sequence old
                    && !(change.after() instanceof Sequence kept
                            && kept.counter() == old.counter())) {
                sequences.remove(old.counter());
            }
        }
    }

    @Override
    public byte[] encode(CatalogCommand command) {
        return Serial.write(new Logged(FORMAT, command));
    }

    @Override
    public CatalogCommand decode(byte[] entry) {
        Logged logged = Serial.read(entry, Logged.class);
        requireFormat(logged.format());
        return logged.command();
    }

    @Override
    public long appliedIndex() {
        return appliedIndex;
    }

    @Override
    public void checkpoint(long index, Path folder) throws IOException {
        appliedIndex = index;
        Files.write(
                folder.resolve("catalog"),
                Serial.write(
                        new Image(
                                FORMAT,
                                index,
                                cluster,
                                topology,
                                catalog.version(),
                                catalog.all(Entry.class),
                                counters,
                                sequences,
                                List.copyOf(prepared.values()),
                                List.copyOf(decisions.values()))));
    }

    @Override
    public void restore(Path folder) throws IOException {
        Image image = Serial.read(Files.readAllBytes(folder.resolve("catalog")), Image.class);
        requireFormat(image.format());
        appliedIndex = image.appliedIndex();
        cluster = image.cluster();
        topology = image.topology();
        catalog = new Catalog(image.version(), image.entries());
        counters.putAll(image.counters());
        sequences.clear();
        sequences.putAll(image.sequences());
        prepared.clear();
        image.prepared().forEach(entry -> prepared.put(entry.ballot().transaction(), entry));
        decisions.clear();
        image.decisions().forEach(decision -> decisions.put(decision.transaction(), decision));
    }

    private static void requireFormat(int format) {
        if (format != FORMAT) {
            throw new IllegalStateException(
                    "the catalog is in format "
                            + format
                            + ", and this release reads format "
                            + FORMAT);
        }
    }

    /// What a leader keeps in memory is tied to its term, and so needs no clearing.
    @Override
    public void leadershipLost() {}

    @Override
    public void close() {}
}
