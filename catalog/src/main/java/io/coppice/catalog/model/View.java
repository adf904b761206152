package io.coppice.catalog.model;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.stored.Stored;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// A stored query. `sql`, `searchPath` and `uses` are what format 1 had in place of `query`, and only its
/// migration reads them.
///
/// @param rule the oid that `pg_rewrite` gives the query
@Stored(tag = "View", fields = "oid schema name columns sql searchPath uses query rule rowType")
public record View(
        long oid,
        long schema,
        String name,
        List<Column> columns,
        @Nullable String sql,
        @Nullable List<String> searchPath,
        @Nullable List<Use> uses,
        Definition query,
        long rule,
        @Nullable RowTypeOids rowType)
        implements Entry, TypedRelation {
    /// A relation that a query of format 1 reads, as it was named when the view was made.
    ///
    /// @param columnNames by id, all the columns that it had
    @Stored(fields = "relation schema name columnNames columnsRead")
    public record Use(
            long relation,
            long schema,
            String name,
            Map<Integer, String> columnNames,
            List<Integer> columnsRead) {}

    public View(
            long oid,
            long schema,
            String name,
            List<Column> columns,
            Definition query,
            long rule,
            @Nullable RowTypeOids rowType) {
        this(oid, schema, name, columns, null, null, null, query, rule, rowType);
    }

    /// Whether it is of format 1, and has no `query` yet.
    public boolean isText() {
        return query == null;
    }

    List<ObjectAddress> references() {
        return isText()
                ? Lists.map(requireNonNull(uses), use -> ObjectAddress.of(use.relation()))
                : query.references();
    }

    @Override
    public String noun() {
        return "view";
    }

    public View moved(long otherSchema, String otherName) {
        return new View(oid, otherSchema, otherName, columns, query, rule, rowType);
    }
}
