package io.coppice.catalog.model;

import io.coppice.engine.stored.Stored;

/// What makes a table a materialized view.
///
/// @param rule the oid that `pg_rewrite` gives the query
/// @param populated false from WITH NO DATA until the next refresh
@Stored(fields = "query rule populated")
public record Materialization(Definition query, long rule, boolean populated) {
    public Materialization with(Definition other) {
        return new Materialization(other, rule, populated);
    }

    public Materialization withData(boolean has) {
        return new Materialization(query, rule, has);
    }
}
