package io.coppice.datanode.settle;

import io.coppice.catalog.model.Index;
import io.coppice.catalog.model.KeyTable;
import io.coppice.catalog.model.Table;
import io.coppice.cluster.shard.KeyMessages.Edit;
import io.coppice.datanode.key.KeyRange;
import io.coppice.datanode.read.SnapshotView;
import io.coppice.datanode.rows.IndexLayout;
import io.coppice.datanode.rows.RowFetcher;
import io.coppice.datanode.rows.RowSet;
import io.coppice.datanode.rows.Version;
import io.coppice.datanode.segment.Segment;
import io.coppice.datanode.shard.GroupAccess;
import io.coppice.datanode.shard.Shard;
import io.coppice.datanode.shard.TableVersion;
import io.coppice.datanode.write.DeferrableKeys;
import io.coppice.datanode.write.LockRequest;
import io.coppice.datanode.write.RowEditor;
import io.coppice.datanode.write.RowLocation;
import io.coppice.datanode.write.Violations;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.plan.WriteAction;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Reads and changes the entries in one shard of a key table. They are rows like any others, so whoever meets
/// an uncommitted one waits for its transaction.
final class KeyShard {
    private final GroupAccess access;
    private final TableVersion definition;
    private final KeyTable keyTable;
    private final Shard shard;
    private final IndexLayout index;
    private final RowFetcher fetcher;

    KeyShard(GroupAccess access, long table, int shardIndex) {
        this.access = access;
        definition = access.definition(table);
        keyTable = new KeyTable(definition.table());
        shard = definition.shardAt(shardIndex);
        index = definition.layout().btree(keyTable.index().oid());
        fetcher = new RowFetcher(definition.layout().columns());
    }

    static Stream<Version> versionsIn(SnapshotView view) {
        return view.layers().stream()
                .map(layer -> layer.rows().versions().filter(layer::shows))
                .reduce(Stream.empty(), Stream::concat);
    }

    void apply(Edit edit, Batch entries) {
        try (RowEditor editor = editor(edit)) {
            if (edit == Edit.REMOVE) {
                try (SnapshotView view = SnapshotView.latest(access, shard)) {
                    remove(editor, stored(view, entries));
                }
            } else {
                editor.insert(entries);
                editor.finish();
            }
        }
    }

    void purge(Set<Long> partitions) {
        try (RowEditor editor = editor(Edit.REMOVE);
                SnapshotView view = SnapshotView.latest(access, shard)) {
            ShardDelta.inBatches(
                    versionsIn(view),
                    Segment.CHUNK_ROWS,
                    some -> remove(editor, within(partitions, some)));
        }
    }

    private List<Version> within(Set<Long> partitions, List<Version> entries) {
        Vector tables =
                fetcher.fetch(entries).column(keyTable.positionOf(KeyTable.Location.PARTITION));
        return IntStream.range(0, entries.size())
                .filter(row -> partitions.contains((Long) tables.get(row)))
                .mapToObj(entries::get)
                .toList();
    }

    /// Nobody else can want them, since the transaction has locked their rows.
    private static void remove(RowEditor editor, List<Version> entries) {
        long[] ids = entries.stream().mapToLong(Version::id).distinct().toArray();
        editor.claim(ids, ids.length, LockRequest.latest(WriteAction.RowLock.UPDATE, true));
    }

    /// Checks the entries that a deferrable key has added without a look.
    ///
    /// @param defers whether only to tell if the check might wait or fail
    boolean checkUnique(Batch entries, boolean defers) {
        try (RowEditor editor = editor(Edit.ADD_UNCHECKED);
                SnapshotView view = SnapshotView.applied(access, shard)) {
            DeferrableKeys keys = new DeferrableKeys(editor, index);
            List<Version> own = Lists.filter(stored(view, entries), entry -> isOwn(editor, entry));
            if (defers) {
                return keys.areInDoubt(own);
            }
            keys.requireUnique(own);
            return false;
        }
    }

    /// Whoever repeats the key of a committed entry checks it.
    private static boolean isOwn(RowEditor editor, Version entry) {
        try (RowSet own = editor.own().rows().acquire()) {
            return own.live(entry.id()) != null;
        }
    }

    /// The rows that have some keys after every commit so far.
    ///
    /// @param keys in their first columns
    List<PeerMessages.Holder> holders(Batch keys) {
        List<PeerMessages.Holder> holders = new ArrayList<>();
        try (SnapshotView view = SnapshotView.latest(access, shard)) {
            for (int row = 0; row < keys.size(); row++) {
                Version entry = view.find(index, KeyRange.only(encoded(keys.row(row))));
                if (entry != null) {
                    holders.add(new PeerMessages.Holder(row, locationOf(entry)));
                }
            }
        }
        return holders;
    }

    /// The row that has one key, if any, once those who are adding or removing it have ended.
    List<PeerMessages.Holder> awaitHolder(Batch key) {
        try (RowEditor editor = editor(Edit.RESERVE)) {
            @Nullable Object[] entry = editor.awaitHolder(index, encoded(key.row(0)));
            return entry == null
                    ? List.of()
                    : List.of(new PeerMessages.Holder(0, EntryMaker.locationIn(keyTable, entry)));
        }
    }

    /// The versions of those of some entries that are there.
    private List<Version> stored(SnapshotView view, Batch entries) {
        List<Version> found = new ArrayList<>();
        for (int row = 0; row < entries.size(); row++) {
            @Nullable Object[] entry = entries.row(row);
            RowLocation wanted = EntryMaker.locationIn(keyTable, entry);
            KeyRange range = KeyRange.only(encoded(entry));
            for (SnapshotView.Layer layer : view.layers()) {
                Predicate<Version> isIt =
                        version -> layer.shows(version) && locationOf(version).equals(wanted);
                Optional.ofNullable(layer.rows().find(index, range, isIt)).ifPresent(found::add);
            }
        }
        return found;
    }

    private byte[] encoded(@Nullable Object[] values) {
        return index.format().encode(Arrays.copyOf(values, keyTable.keyWidth()));
    }

    private RowLocation locationOf(Version entry) {
        return EntryMaker.locationIn(keyTable, fetcher.fetch(entry));
    }

    private RowEditor editor(Edit edit) {
        RowEditor editor =
                new RowEditor(access, definition, shard, _ -> edit != Edit.ADD_UNCHECKED);
        editor.reportDuplicates(entry -> duplicate(edit, fetcher.fetch(entry)));
        return editor;
    }

    /// The error names the table of the row, and its index.
    private SqlError duplicate(Edit edit, @Nullable Object[] entry) {
        if (edit == Edit.RESERVE) {
            return Violations.concurrentUpdate(access.handle());
        }
        Table leaf = access.definition(EntryMaker.locationIn(keyTable, entry).table()).table();
        Index violated = leaf.index(leaf.globalKeyIn(keyTable.oid()).orElseThrow().index());
        @Nullable Object[] key = Arrays.copyOf(entry, keyTable.keyWidth());
        return edit == Edit.FILL
                ? Violations.cannotIndex(leaf, violated, key)
                : Violations.duplicate(leaf, violated, key);
    }
}
