package io.coppice.catalog.model;

import io.coppice.engine.stored.Stored;
import java.util.List;

/// The replica groups that know every table and have a copy of every reference table, and so may hold
/// shards. A new group joins them in a transaction, which is why this is not part of the [Topology].
///
/// @param asOf the version of the catalog whose tables the newest groups were given
@Stored(tag = "ServingGroups", fields = "ids asOf")
public record ServingGroups(List<Integer> ids, long asOf) implements Entry {
    public static final long OID = 2;

    @Override
    public long oid() {
        return OID;
    }
}
