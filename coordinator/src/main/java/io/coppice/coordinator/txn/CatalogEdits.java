package io.coppice.coordinator.txn;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Entry;
import io.coppice.catalog.model.Table;
import io.coppice.cluster.client.CatalogMessages;
import io.coppice.cluster.shard.ShardMessages;
import io.coppice.engine.collect.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// A transaction's changes to the catalog, in order, so that any tail of them can be undone.
final class CatalogEdits {
    private final List<CatalogMessages.Change> log = new ArrayList<>();
    private final Set<Long> unsentTables = new LinkedHashSet<>();
    private @Nullable Catalog merged;
    private long mergedOver;

    /// `committed` with these changes.
    synchronized Catalog over(Catalog committed) {
        if (log.isEmpty()) {
            return committed;
        }
        if (merged == null || mergedOver != committed.version()) {
            Map<Long, Optional<Entry>> last = new HashMap<>();
            log.forEach(change -> last.put(change.oid(), Optional.ofNullable(change.after())));
            merged = committed.with(last);
            mergedOver = committed.version();
        }
        return merged;
    }

    /// @param after null to drop the entry
    synchronized void record(Catalog committed, long oid, @Nullable Entry after) {
        Entry before =
                log.reversed().stream()
                        .filter(change -> change.oid() == oid)
                        .findFirst()
                        .map(change -> Optional.ofNullable(change.after()))
                        .orElseGet(() -> committed.find(oid))
                        .orElse(null);
        log.add(new CatalogMessages.Change(oid, before, after));
        merged = null;
        if (before instanceof Table || after instanceof Table) {
            unsentTables.add(oid);
        }
    }

    /// The tables that have changed since the last call, which the groups have yet to hear of.
    synchronized List<ShardMessages.Redefinition> takeUnsent(Catalog committed) {
        if (unsentTables.isEmpty()) {
            return List.of();
        }
        List<ShardMessages.Redefinition> tables =
                unsentTables.stream()
                        .map(
                                oid ->
                                        new ShardMessages.Redefinition(
                                                oid,
                                                (Table) over(committed).find(oid).orElse(null)))
                        .toList();
        unsentTables.clear();
        return tables;
    }

    synchronized int size() {
        return log.size();
    }

    /// Call between statements, when the groups have heard of all that stays.
    synchronized void truncate(int size) {
        if (log.size() > size) {
            log.subList(size, log.size()).clear();
            unsentTables.clear();
            merged = null;
        }
    }

    /// For each entry, what the transaction found and what it leaves.
    synchronized List<CatalogMessages.Change> net() {
        Map<Long, CatalogMessages.Change> net = new LinkedHashMap<>();
        log.forEach(
                change ->
                        net.merge(
                                change.oid(),
                                change,
                                (first, last) ->
                                        new CatalogMessages.Change(
                                                first.oid(), first.before(), last.after())));
        return Lists.filter(
                net.values(), change -> change.before() != null || change.after() != null);
    }
}
