package io.coppice.planner.bind;

import io.coppice.catalog.model.Column;
import java.util.List;
import java.util.Optional;

/// The relations whose rows the session makes up: those of `pg_catalog`, `information_schema` and `coppice`.
public interface SystemRelations {
    SystemRelations NONE = (_, _) -> Optional.empty();

    /// A plan reads it as `PlanNode.SessionRows(source, ...)`, always with all its columns.
    record Definition(String source, long oid, List<Column> columns) {}

    Optional<Definition> find(String schema, String name);
}
