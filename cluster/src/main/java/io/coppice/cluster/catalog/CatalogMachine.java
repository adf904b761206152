package io.coppice.cluster.catalog;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Access;
import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Database;
import io.coppice.catalog.model.Entry;
import io.coppice.catalog.model.Role;
import io.coppice.catalog.model.Schema;
import io.coppice.catalog.model.Sequence;
import io.coppice.catalog.model.SequencePosition;
import io.coppice.catalog.model.ServingGroups;
import io.coppice.catalog.model.Topology;
import io.coppice.cluster.catalog.CatalogCommand.Piece;
import io.coppice.cluster.catalog.CatalogCommand.Prepared;
import io.coppice.cluster.client.CatalogMessages;
import io.coppice.cluster.client.CatalogMessages.Change;
import io.coppice.cluster.client.CatalogMessages.Counter;
import io.coppice.cluster.client.TopologyChange;
import io.coppice.cluster.commit.CommitParticipants;
import io.coppice.cluster.commit.Decision;
import io.coppice.cluster.commit.Outcome;
import io.coppice.cluster.commit.TransactionId;
import io.coppice.consensus.Machine;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.serial.Serial;
import io.coppice.engine.stored.Stored;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import java.util.zip.DeflaterInputStream;
import java.util.zip.InflaterInputStream;
import org.jspecify.annotations.Nullable;

/// The catalog's replicated state. It is small, so it lives in memory and a snapshot is one file.
final class CatalogMachine implements Machine<CatalogCommand> {
    private static final int FORMAT = 1;
    private static final long DEFAULT_DATABASE_OID = 5;
    private static final long PUBLIC_SCHEMA_OID = 2200;
    private static final long FIRST_SHARD_ID = 1001;

    private static final int COMPRESS_FROM_BYTES = 64 << 10;

    /// @param deflated in place of a large command, another record of this kind that has it
    @Stored(fields = "format command deflated")
    private record Logged(
            int format, @Nullable CatalogCommand command, byte @Nullable [] deflated) {}

    @Stored(fields = "format checksum image")
    private record CheckpointFile(int format, long checksum, byte[] image) {}

    @Stored(
            fields =
                    "appliedIndex cluster topology version entries counters sequences prepared"
                            + " decisions pieces")
    private record Image(
            long appliedIndex,
            @Nullable UUID cluster,
            Topology topology,
            long version,
            List<Entry> entries,
            Map<Counter, Long> counters,
            Map<Long, SequencePosition> sequences,
            List<Prepared> prepared,
            List<Decision> decisions,
            @Nullable List<Piece> pieces) {}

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
    private final List<Piece> pieces = new ArrayList<>();
    private final CatalogHistory history = new CatalogHistory();
    private volatile @Nullable UUID cluster;
    private volatile Topology topology = Topology.EMPTY;
    private volatile Catalog catalog = new Catalog(1, initialEntries());
    private long appliedIndex = -1;

    Catalog catalog() {
        return catalog;
    }

    CatalogMessages.CatalogUpdate updateSince(long version) {
        return history.update(version, catalog);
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

    List<CommitParticipants> prepared() {
        return prepared.values().stream().map(Prepared::participants).toList();
    }

    /// Whether no change is prepared. The catalog that is read after this has all that were.
    boolean isSettled() {
        return prepared.isEmpty();
    }

    List<Entry> undecidedEntries() {
        return prepared.values().stream()
                .flatMap(entry -> entry.changes().stream())
                .flatMap(change -> Stream.ofNullable(change.after()))
                .toList();
    }

    Collection<Decision> decisions() {
        return decisions.values();
    }

    @Override
    public Object apply(Position position, CatalogCommand command) {
        appliedIndex = position.index();
        pieces.removeIf(piece -> piece.term() != position.term());
        return switch (command) {
            case Piece piece -> piece.term() == position.term() && pieces.add(piece);
            case CatalogCommand.Oversized(long term, UUID name) ->
                    term == position.term() ? apply(position, assemble(name)) : false;
            case CatalogCommand.TopologyChanged(var change, var newCluster) ->
                    updateTopology(change, newCluster);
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

    private CatalogCommand assemble(UUID name) {
        ByteArrayOutputStream encoded = new ByteArrayOutputStream();
        Predicate<Piece> belongs = piece -> piece.command().equals(name);
        pieces.stream().filter(belongs).forEach(piece -> encoded.writeBytes(piece.bytes()));
        pieces.removeIf(belongs);
        return decode(encoded.toByteArray());
    }

    private void advance(Map<Long, Optional<Entry>> changes) {
        history.add(catalog.version() + 1, changes.keySet());
        catalog = catalog.with(changes, catalog.version() + 1);
    }

    /// Returns the new topology, or the report of a refusal.
    private Object updateTopology(TopologyChange change, UUID newCluster) {
        Topology next;
        try {
            next = TopologyPlanner.after(topology, change);
        } catch (SqlError refusal) {
            return refusal.report();
        }
        cluster = Objects.requireNonNullElse(cluster, newCluster);
        if (topology.groups().isEmpty() && !next.groups().isEmpty()) {
            Entry serving = new ServingGroups(next.groupIds(), catalog.version());
            advance(Map.of(ServingGroups.OID, Optional.of(serving)));
        }
        topology = next;
        return next;
    }

    private boolean moveSequence(CatalogCommand.MoveSequence move) {
        sequences.put(move.counter(), move.position());
        return true;
    }

    /// Returns the reason for a refusal, if there is one.
    private Optional<String> prepare(Prepared entry) {
        if (decisions.containsKey(entry.participants().transaction())) {
            return Optional.of("The transaction has been rolled back.");
        }
        List<Change> held =
                prepared.values().stream().flatMap(other -> other.changes().stream()).toList();
        Optional<String> conflict =
                CatalogChanges.conflict(
                        catalog, held, entry.changes(), entry.participants().groups());
        if (conflict.isEmpty()) {
            prepared.put(entry.participants().transaction(), entry);
        }
        return conflict;
    }

    private Outcome decide(Decision proposal) {
        Decision first = decisions.get(proposal.transaction());
        if (first != null) {
            return first.outcome();
        }
        Prepared entry = prepared.get(proposal.transaction());
        if (proposal.outcome().committed()) {
            if (entry == null) {
                return Outcome.FORGOTTEN;
            }
            commit(entry.changes());
        }
        prepared.remove(proposal.transaction());
        decisions.put(proposal.transaction(), proposal);
        return proposal.outcome();
    }

    private void commit(List<Change> changes) {
        advance(CatalogChanges.asMap(changes.stream()));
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
        byte[] plain = Serial.write(new Logged(FORMAT, command, null));
        if (plain.length < COMPRESS_FROM_BYTES || command instanceof Piece) {
            return plain;
        }
        try (InputStream deflated = new DeflaterInputStream(new ByteArrayInputStream(plain))) {
            return Serial.write(new Logged(FORMAT, null, deflated.readAllBytes()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public CatalogCommand decode(byte[] entry) {
        Logged logged = Serial.read(entry, Logged.class);
        requireFormat(logged.format());
        if (logged.command() != null) {
            return logged.command();
        }
        try (InputStream plain =
                new InflaterInputStream(
                        new ByteArrayInputStream(requireNonNull(logged.deflated())))) {
            return decode(plain.readAllBytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public long appliedIndex() {
        return appliedIndex;
    }

    @Override
    public void checkpoint(long index, Path folder) throws IOException {
        appliedIndex = index;
        byte[] image =
                Serial.write(
                        new Image(
                                index,
                                cluster,
                                topology,
                                catalog.version(),
                                catalog.all(Entry.class),
                                counters,
                                sequences,
                                List.copyOf(prepared.values()),
                                List.copyOf(decisions.values()),
                                pieces));
        Files.write(
                folder.resolve("catalog"),
                Serial.write(new CheckpointFile(FORMAT, checksum(image), image)));
    }

    @Override
    public void restore(Path folder) throws IOException {
        CheckpointFile file =
                Serial.read(Files.readAllBytes(folder.resolve("catalog")), CheckpointFile.class);
        requireFormat(file.format());
        if (checksum(file.image()) != file.checksum()) {
            throw new IOException("checkpoint " + folder + " is damaged");
        }
        Image image = Serial.read(file.image(), Image.class);
        appliedIndex = image.appliedIndex();
        cluster = image.cluster();
        topology = image.topology();
        catalog = new Catalog(image.version(), image.entries());
        pieces.clear();
        pieces.addAll(Objects.requireNonNullElse(image.pieces(), List.of()));
        counters.putAll(image.counters());
        sequences.clear();
        sequences.putAll(image.sequences());
        prepared.clear();
        image.prepared().forEach(entry -> prepared.put(entry.participants().transaction(), entry));
        decisions.clear();
        image.decisions().forEach(decision -> decisions.put(decision.transaction(), decision));
    }

    private static long checksum(byte[] bytes) {
        CRC32C checksum = new CRC32C();
        checksum.update(bytes);
        return checksum.getValue();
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

    /// Logs of format 1 are replayed on top of these, so what has been added since comes with the upgrade.
    private static List<Entry> initialEntries() {
        Stream<Entry> objects =
                Stream.of(
                        new Database(DEFAULT_DATABASE_OID, Database.DEFAULT_NAME, null),
                        new Schema(PUBLIC_SCHEMA_OID, DEFAULT_DATABASE_OID, Schema.PUBLIC),
                        Access.ofPublicSchema(PUBLIC_SCHEMA_OID));
        return Stream.concat(Role.predefined().stream(), objects).toList();
    }
}
