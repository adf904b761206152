package io.coppice.coordinator.txn;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Entry;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.UserType;
import io.coppice.cluster.client.CatalogMessages;
import io.coppice.cluster.shard.ShardMessages;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.types.EnumType;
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

    /// A committed catalog with the whole log.
    ///
    /// @param over the version of the committed one
    /// @param since the first change that was made on top of it
    private record Overlay(long over, Catalog merged, int since) {
        Overlay with(Map<Long, Optional<Entry>> changes) {
            return new Overlay(over, merged.with(changes), since);
        }
    }

    private @Nullable Overlay overlay;

    /// Spares every statement of a long migration a pass over the log.
    private boolean editedEnum;

    /// `committed` with these changes.
    synchronized Catalog over(Catalog committed) {
        return log.isEmpty() ? committed : overlayOn(committed).merged();
    }

    private Overlay overlayOn(Catalog committed) {
        if (overlay == null || overlay.over() != committed.version()) {
            Map<Long, Optional<Entry>> last = new HashMap<>();
            log.forEach(change -> last.put(change.oid(), Optional.ofNullable(change.after())));
            overlay = new Overlay(committed.version(), committed.with(last), log.size());
        }
        return overlay;
    }

    /// @param after null to drop the entry
    synchronized void record(Catalog committed, long oid, @Nullable Entry after) {
        Overlay current = overlayOn(committed);
        Entry before = current.merged().find(oid).orElse(null);
        log.add(new CatalogMessages.Change(oid, before, after));
        editedEnum |= before instanceof UserType;
        overlay = current.with(Map.of(oid, Optional.ofNullable(after)));
        if (log.getLast().redefinesTable()) {
            unsentTables.add(oid);
        }
    }

    /// The tables that have changed since the last call, which the groups have yet to hear of.
    synchronized List<ShardMessages.Redefinition> takeUnsent(Catalog committed) {
        if (unsentTables.isEmpty()) {
            return List.of();
        }
        List<ShardMessages.Redefinition> tables =
                unsentTables.stream().map(oid -> redefinitionOf(oid, committed)).toList();
        unsentTables.clear();
        return tables;
    }

    private ShardMessages.Redefinition redefinitionOf(long oid, Catalog committed) {
        return new ShardMessages.Redefinition(oid, (Table) over(committed).find(oid).orElse(null));
    }

    synchronized int size() {
        return log.size();
    }

    /// Call between statements, when the groups have heard of all that stays.
    synchronized void truncate(int size) {
        Map<Long, Optional<Entry>> restored = new HashMap<>();
        while (log.size() > size) {
            CatalogMessages.Change undone = log.removeLast();
            restored.put(undone.oid(), Optional.ofNullable(undone.before()));
        }
        if (!restored.isEmpty()) {
            unsentTables.clear();
            // What an entry was before holds only for the committed catalog that it was read from.
            overlay = overlay != null && size >= overlay.since() ? overlay.with(restored) : null;
        }
    }

    /// For each entry, what the transaction found and what it leaves.
    synchronized List<CatalogMessages.Change> net() {
        Map<Long, CatalogMessages.Change> net = new LinkedHashMap<>();
        log.forEach(change -> net.merge(change.oid(), change, CatalogEdits::combined));
        return Lists.filter(
                net.values(), change -> change.before() != null || change.after() != null);
    }

    /// See [CatalogEditor#newLabels].
    synchronized List<EnumType.Label> newLabels() {
        if (!editedEnum) {
            return List.of();
        }
        List<EnumType.Label> added = new ArrayList<>();
        for (CatalogMessages.Change change : net()) {
            if (change.before() instanceof UserType before
                    && change.after() instanceof UserType after) {
                added.addAll(after.labelsSince(before));
            }
        }
        return added;
    }

    private static CatalogMessages.Change combined(
            CatalogMessages.Change first, CatalogMessages.Change last) {
        return new CatalogMessages.Change(first.oid(), first.before(), last.after());
    }
}
