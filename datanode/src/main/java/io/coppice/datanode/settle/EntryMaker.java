package io.coppice.datanode.settle;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.GlobalKey;
import io.coppice.catalog.model.Index;
import io.coppice.catalog.model.KeyTable;
import io.coppice.cluster.shard.KeyMessages;
import io.coppice.datanode.rows.IndexKeyEncoder;
import io.coppice.datanode.rows.IndexLayout;
import io.coppice.datanode.rows.RowFetcher;
import io.coppice.datanode.rows.Version;
import io.coppice.datanode.shard.GroupAccess;
import io.coppice.datanode.shard.Shard;
import io.coppice.datanode.shard.TableVersion;
import io.coppice.datanode.write.RowLocation;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.vector.Batch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Makes the entries that the rows of one table have in one key table, for one thread. An entry is boxed,
/// with the key table's columns.
final class EntryMaker {
    private final TableVersion leaf;
    private final IndexLayout index;
    private final KeyTable keyTable;
    private final IndexKeyEncoder encoder;
    private final RowFetcher fetcher;

    EntryMaker(GroupAccess access, TableVersion leaf, GlobalKey key) {
        this.leaf = leaf;
        index = leaf.layout().btree(key.index());
        keyTable = new KeyTable(access.definition(key.keyTable()).table());
        encoder = new IndexKeyEncoder(index);
        fetcher = new RowFetcher(index.inputs());
    }

    static EntryMaker of(GroupAccess access, KeyMessages.LeafKey key) {
        TableVersion leaf = access.definition(key.table());
        return new EntryMaker(access, leaf, leaf.table().globalKeyOf(key.index()).orElseThrow());
    }

    TableVersion leaf() {
        return leaf;
    }

    /// The leaf's.
    Index index() {
        return index.index();
    }

    KeyTable keyTable() {
        return keyTable;
    }

    /// One for each version, which is null if it needs none.
    List<@Nullable Object @Nullable []> entriesOf(Shard shard, List<Version> versions) {
        List<@Nullable Object @Nullable []> entries = new ArrayList<>(versions.size());
        int shardIndex = leaf.indexOf(shard);
        Batch inputs = fetcher.fetch(versions);
        for (int row = 0; row < versions.size(); row++) {
            @Nullable Object[] key = keyOf(inputs.row(row));
            entries.add(key == null ? null : entry(key, shardIndex, versions.get(row).id()));
        }
        return entries;
    }

    /// Hands on the entries of those versions that have one.
    void forEachEntry(Shard shard, Stream<Version> versions, Consumer<@Nullable Object[]> action) {
        ShardDelta.inBatches(
                versions,
                Batch.TARGET_ROWS,
                some -> entriesOf(shard, some).stream().filter(Objects::nonNull).forEach(action));
    }

    /// Null if the row needs no entry.
    ///
    /// @param row with the leaf's columns
    @Nullable Object @Nullable [] keyOf(Batch row) {
        List<Integer> positions =
                Lists.map(index.inputs(), input -> leaf.table().positionOf(input.id()));
        return keyOf(row.select(positions).row(0));
    }

    private @Nullable Object @Nullable [] keyOf(@Nullable Object[] inputs) {
        @Nullable Object[] key = encoder.keyValuesOf(inputs);
        return key != null && keyTable.needsEntry(key) ? key : null;
    }

    @Nullable Object[] entry(@Nullable Object[] key, int shardIndex, long id) {
        @Nullable Object[] entry = Arrays.copyOf(key, keyTable.table().columns().size());
        entry[keyTable.positionOf(KeyTable.Location.PARTITION)] = leaf.table().oid();
        entry[keyTable.positionOf(KeyTable.Location.SHARD_INDEX)] = (long) shardIndex;
        entry[keyTable.positionOf(KeyTable.Location.ROW_ID)] = id;
        return entry;
    }

    static RowLocation locationIn(KeyTable keyTable, @Nullable Object[] entry) {
        ToLongFunction<KeyTable.Location> part =
                which -> (Long) requireNonNull(entry[keyTable.positionOf(which)]);
        return new RowLocation(
                part.applyAsLong(KeyTable.Location.PARTITION),
                Math.toIntExact(part.applyAsLong(KeyTable.Location.SHARD_INDEX)),
                part.applyAsLong(KeyTable.Location.ROW_ID));
    }
}
