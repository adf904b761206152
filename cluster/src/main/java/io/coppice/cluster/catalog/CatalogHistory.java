package io.coppice.cluster.catalog;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Entry;
import io.coppice.cluster.client.CatalogMessages.CatalogUpdate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;

/// Which entries the latest commits changed, so that a coordinator can catch up on those alone. The
/// applying thread adds to it; any may read it.
final class CatalogHistory {
    private static final int VERSIONS_KEPT = 1024;

    private final NavigableMap<Long, List<Long>> changedBy = new ConcurrentSkipListMap<>();

    /// Call it before the version can be seen.
    void add(long version, Collection<Long> oids) {
        changedBy.put(version, List.copyOf(oids));
        changedBy.headMap(version - VERSIONS_KEPT, true).clear();
    }

    /// What brings the catalog of version `since` up to `current`.
    CatalogUpdate update(long since, Catalog current) {
        long version = current.version();
        List<List<Long>> commits =
                List.copyOf(
                        changedBy.subMap(Math.min(since, version), false, version, true).values());
        if (commits.size() != version - since) {
            return new CatalogUpdate(version, true, current.all(Entry.class), List.of());
        }
        List<Entry> written = new ArrayList<>();
        List<Long> dropped = new ArrayList<>();
        for (long oid : commits.stream().flatMap(List::stream).distinct().toList()) {
            current.find(oid).ifPresentOrElse(written::add, () -> dropped.add(oid));
        }
        return new CatalogUpdate(version, false, written, dropped);
    }
}
