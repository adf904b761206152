package io.coppice.cluster.client;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Entry;
import io.coppice.catalog.model.Sequence;
import io.coppice.catalog.model.SequencePosition;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.Topology;
import io.coppice.cluster.commit.CommitParticipants;
import io.coppice.cluster.commit.TransactionId;
import io.coppice.engine.stored.Stored;
import io.coppice.transport.Done;
import io.coppice.transport.Request;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// What the catalog's leader answers.
public final class CatalogMessages {
    private CatalogMessages() {}

    /// @param cluster the one that the node's data belongs to, unless it is new
    public record Enrol(@Nullable UUID cluster, TopologyChange.Register node)
            implements Request<Enrolled> {}

    public record Enrolled(UUID cluster, int node, Topology topology) {}

    public record ChangeTopology(TopologyChange change) implements Request<Topology> {}

    /// Whether the cluster has been upgraded to the format of this release.
    public record IsUpgraded() implements Request<Boolean> {}

    public record ReadTopology() implements Request<Topology> {}

    /// @param oldestSnapshot from a coordinator: it has no snapshot below this, and never will
    public record Heartbeat(int node, long oldestSnapshot) implements Request<News> {}

    /// @param horizon no snapshot is older
    /// @param hasPassword whether clients need one to act as the bootstrap role
    public record News(Topology topology, long horizon, boolean hasPassword) {}

    public record TakeTimestamps(int count) implements Request<Moment> {}

    /// @param timestamp the first of those asked for; it is later than the commit of `catalogVersion`
    /// @param topologyVersion read after the timestamp was given
    /// @param settled whether no change of definitions was prepared, so that a later version is yet to be announced
    /// @param readable whether `catalogVersion` has the definitions of every commit whose rows the timestamp sees
    public record Moment(
            long timestamp,
            long catalogVersion,
            long topologyVersion,
            boolean settled,
            boolean readable) {}

    /// From a prepared transaction that has changed rows as well as definitions, before it takes its timestamp.
    /// No moment is readable from then until it is decided.
    public record HoldSnapshots(TransactionId transaction) implements Request<Done> {}

    /// Takes one timestamp, after a short wait for a readable moment.
    public record AwaitSnapshot() implements Request<Moment> {}

    /// @param since the version that the asker has
    public record ReadCatalog(long since) implements Request<CatalogUpdate> {}

    /// @param whole whether `entries` are all that there are, and not only those that have changed
    public record CatalogUpdate(
            long version, boolean whole, List<Entry> entries, List<Long> dropped) {
        /// @param known the catalog whose version was asked with
        public Catalog applyTo(Catalog known) {
            if (whole) {
                return new Catalog(version, entries);
            }
            Map<Long, Optional<Entry>> changes = new HashMap<>();
            entries.forEach(entry -> changes.put(entry.oid(), Optional.of(entry)));
            dropped.forEach(oid -> changes.put(oid, Optional.empty()));
            return known.with(changes, version);
        }
    }

    /// Asks for the entries that prepared transactions will write if they commit.
    public record ReadUndecided() implements Request<Undecided> {}

    public record Undecided(List<Entry> entries) {}

    /// The numbers that are never given out twice.
    public enum Counter {
        TIMESTAMP,
        OID,
        SHARD
    }

    /// Answered with the first of `count` consecutive numbers.
    public record TakeNumbers(Counter counter, int count) implements Request<Long> {}

    /// Takes `count` values, or those that are left before the sequence ends or starts over.
    public record NextValues(Sequence sequence, long count) implements Request<ValueRange> {}

    /// At least one value. Each is an increment after the one before.
    public record ValueRange(long first, long count) {}

    /// Reads where a sequence stands, without moving it.
    public record PeekValue(Sequence sequence) implements Request<SequencePosition> {}

    /// @param called whether `value` counts as given already
    public record SetValue(Sequence sequence, long value, boolean called)
            implements Request<Done> {}

    /// Checks and holds a transaction's DDL. It is sent before any other group's prepare.
    public record PrepareCatalog(CommitParticipants participants, List<Change> changes)
            implements Request<Done> {}

    /// Replaces, creates or drops an entry, provided that it is still as the transaction found it.
    @Stored(fields = "oid before after")
    public record Change(long oid, @Nullable Entry before, @Nullable Entry after) {
        /// Whether a table changes in a way that the replica groups must hear of. See [Table#annotated].
        public boolean redefinesTable() {
            return (before instanceof Table old && after instanceof Table next)
                    ? old.version() != next.version()
                    : before instanceof Table || after instanceof Table;
        }
    }
}
