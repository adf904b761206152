package io.coppice.coordinator.manage;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Index;
import io.coppice.catalog.model.KeyTable;
import io.coppice.catalog.model.Table;
import io.coppice.cluster.shard.KeyMessages;
import io.coppice.cluster.shard.KeyMessages.Digest;
import io.coppice.cluster.shard.KeyMessages.LeafKey;
import io.coppice.coordinator.txn.StatementScope;
import io.coppice.coordinator.txn.TableLock;
import io.coppice.engine.collect.Lists;
import io.coppice.transport.Address;
import io.coppice.transport.Transport;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/// Compares every global key with its rows, as one statement sees them.
public record KeyVerifier(StatementScope scope, Transport transport) {
    /// Returns a message for each key that disagrees.
    public List<String> verify() {
        List<String> messages = new ArrayList<>();
        for (Table table : scope.catalog().all(Table.class)) {
            if (table.holdsKeys()) {
                verify(new KeyTable(table)).ifPresent(messages::add);
            }
        }
        return messages;
    }

    /// One that is newer than the snapshot is passed over.
    private Optional<String> verify(KeyTable keyTable) {
        Catalog catalog = scope.catalog();
        Index index = (Index) catalog.findRelation(keyTable.servedIndex()).orElseThrow();
        Table owner = catalog.table(index.table());
        scope.lock(owner.oid(), TableLock.ROW_SHARE, false); // Its shards must not move meanwhile.

        List<LeafKey> keys = leafKeys(owner, keyTable);
        if (Lists.any(keys, key -> scope.keyTableFor(key.table(), key.index()).isEmpty())) {
            return Optional.empty();
        }
        Digest all = Digest.EMPTY;
        for (int group : Set.copyOf(keyTable.table().distribution().groups())) {
            Address leader = scope.leaderOf(group, false);
            all =
                    all.plus(
                            transport.call(
                                    leader,
                                    new KeyMessages.DigestEntries(
                                            group, scope.handle(), keyTable.oid(), keys)));
        }
        return flawIn(all)
                .map(
                        flaw ->
                                "index \"%s\" of table \"%s\" %s"
                                        .formatted(index.name(), owner.name(), flaw));
    }

    private List<LeafKey> leafKeys(Table owner, KeyTable keyTable) {
        List<LeafKey> keys = new ArrayList<>();
        for (Table table : scope.catalog().withPartitions(owner)) {
            if (table.partitioning() == null) {
                table.globalKeyIn(keyTable.oid())
                        .ifPresent(key -> keys.add(new LeafKey(table.oid(), key.index())));
            }
        }
        return keys;
    }

    private static Optional<String> flawIn(Digest digest) {
        if (digest.rows() != digest.entries() || digest.checksum() != 0) {
            return Optional.of(
                    "has %d entries that do not match its %d rows"
                            .formatted(digest.entries(), digest.rows()));
        }
        return digest.duplicates() == 0
                ? Optional.empty()
                : Optional.of("has %d duplicate keys".formatted(digest.duplicates()));
    }
}
