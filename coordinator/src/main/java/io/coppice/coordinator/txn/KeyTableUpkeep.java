package io.coppice.coordinator.txn;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.GlobalKey;
import io.coppice.catalog.model.Index;
import io.coppice.catalog.model.KeyScope;
import io.coppice.catalog.model.KeyTable;
import io.coppice.catalog.model.Table;
import io.coppice.cluster.commit.TransactionHandle;
import io.coppice.cluster.shard.KeyMessages;
import io.coppice.engine.collect.Lists;
import io.coppice.transport.Done;
import io.coppice.transport.Request;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/// Makes, fills, purges and drops key tables when a statement that has changed tables ends. It compares what
/// the tables need with what they have, so no command has to think of it.
final class KeyTableUpkeep {
    private final StatementAttempt attempt;
    private final CatalogEditor editor;

    /// The changed tables that had entries when the statement began, by key table.
    private final Map<Long, Set<Long>> formerLeaves = new HashMap<>();

    private final Set<Long> formerKeyTables = new LinkedHashSet<>();
    private final Set<Long> changed;
    private final List<Runnable> rowWork = new ArrayList<>();

    /// @param before the tables that it has changed, as it found them; empty for a new one
    KeyTableUpkeep(StatementAttempt attempt, Map<Long, Optional<Table>> before) {
        this.attempt = attempt;
        editor = attempt.editor();
        changed = new TreeSet<>(before.keySet());
        before.values().forEach(table -> table.ifPresent(this::remember));
    }

    private void remember(Table table) {
        for (GlobalKey key : table.globalKeys()) {
            formerKeyTables.add(key.keyTable());
            if (table.partitioning() == null) {
                formerLeaves.computeIfAbsent(key.keyTable(), _ -> new HashSet<>()).add(table.oid());
            }
        }
    }

    void run() {
        Set<Long> roots = new LinkedHashSet<>();
        for (long oid : changed) {
            if (catalog().find(oid).orElse(null) instanceof Table table && !table.holdsKeys()) {
                roots.add(catalog().rootOf(table).oid());
            }
        }
        roots.forEach(root -> provideFor(catalog().table(root)));
        formerKeyTables.stream().filter(this::isAbandoned).forEach(editor::drop);
        for (Runnable work : rowWork) {
            attempt.nextStep();
            work.run();
            attempt.nextStep();
        }
    }

    private void provideFor(Table root) {
        Map<Long, List<GlobalKey>> wanted = new HashMap<>();
        for (KeyScope scope : KeyScope.within(catalog(), root)) {
            KeyTable keyTable = provideFor(scope);
            for (Index part : scope.parts()) {
                long shard = tableOf(part).shardIds().getFirst();
                wanted.computeIfAbsent(part.table(), _ -> new ArrayList<>())
                        .add(new GlobalKey(part.oid(), keyTable.oid(), shard));
            }
        }
        for (Table table : catalog().withPartitions(root)) {
            List<GlobalKey> keys = List.copyOf(wanted.getOrDefault(table.oid(), List.of()));
            if (!Set.copyOf(keys).equals(Set.copyOf(table.globalKeys()))) {
                attempt.lockOnly(table.oid(), TableLock.SHARE_ROW_EXCLUSIVE, false);
                table.globalKeys().forEach(key -> formerKeyTables.add(key.keyTable()));
                editor.put(table.edited(draft -> draft.globalKeys = keys));
            }
        }
    }

    /// Where no entry stays, a new key table is cheaper than purging the old.
    private KeyTable provideFor(KeyScope scope) {
        List<Index> leaves =
                Lists.filter(scope.parts(), part -> tableOf(part).partitioning() == null);
        KeyTable old = existing(scope);
        List<Index> entered =
                old == null ? List.of() : Lists.filter(leaves, leaf -> isEntered(leaf, old));
        Set<Long> outdated =
                new HashSet<>(
                        old == null ? Set.of() : formerLeaves.getOrDefault(old.oid(), Set.of()));
        entered.forEach(leaf -> outdated.remove(leaf.table()));
        KeyTable keyTable;
        if (old == null || (entered.isEmpty() && !outdated.isEmpty())) {
            Table owner = tableOf(scope.top());
            keyTable =
                    KeyTable.create(
                            owner,
                            scope.top(),
                            editor::newOid,
                            editor.newShardIds(owner.shardIds().size()));
        } else {
            keyTable = old.withTypesOf(scope.top());
            purgeLater(keyTable, outdated);
        }
        if (!keyTable.equals(old)) {
            editor.put(keyTable.table());
        }
        Set<Long> complete = Set.copyOf(Lists.map(entered, Index::oid));
        fillLater(keyTable, Lists.filter(leaves, leaf -> !complete.contains(leaf.oid())));
        return keyTable;
    }

    private @Nullable KeyTable existing(KeyScope scope) {
        Table owner = tableOf(scope.top());
        return owner.globalKeys().stream()
                .flatMap(key -> findKeyTable(key.keyTable()).stream())
                .filter(keyTable -> keyTable.serves(owner, scope.top()))
                .findFirst()
                .orElse(null);
    }

    private boolean isEntered(Index leaf, KeyTable keyTable) {
        return tableOf(leaf)
                .globalKeyOf(leaf.oid())
                .filter(key -> key.keyTable() == keyTable.oid())
                .isPresent();
    }

    private void purgeLater(KeyTable keyTable, Set<Long> partitions) {
        if (!partitions.isEmpty()) {
            sendLater(
                    keyTable,
                    (group, handle) ->
                            new KeyMessages.PurgeEntries(
                                    group, handle, keyTable.oid(), partitions));
        }
    }

    private void fillLater(KeyTable keyTable, List<Index> leaves) {
        List<KeyMessages.LeafKey> keys =
                Lists.map(leaves, leaf -> new KeyMessages.LeafKey(leaf.table(), leaf.oid()));
        if (!keys.isEmpty()) {
            sendLater(
                    keyTable, (group, handle) -> new KeyMessages.FillEntries(group, handle, keys));
        }
    }

    private void sendLater(
            KeyTable keyTable, BiFunction<Integer, TransactionHandle, Request<Done>> requests) {
        rowWork.add(
                () ->
                        attempt.callJoined(
                                Set.copyOf(keyTable.table().distribution().groups()), requests));
    }

    private boolean isAbandoned(long oid) {
        KeyTable keyTable = findKeyTable(oid).orElse(null);
        return keyTable != null
                && !(catalog().findRelation(keyTable.servedIndex()).orElse(null)
                                instanceof Index index
                        && isEntered(index, keyTable));
    }

    private Optional<KeyTable> findKeyTable(long oid) {
        return catalog().find(oid).map(entry -> new KeyTable((Table) entry));
    }

    private Table tableOf(Index index) {
        return catalog().table(index.table());
    }

    private Catalog catalog() {
        return attempt.catalog();
    }
}
